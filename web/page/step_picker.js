import { svg } from "./dom.js";

// A finger that moves no further than this has tapped.
const TAP_PIXELS = 8;

/**
 * Lets a person make a step, by clicks, a drag or the keys. It marks the steps that the server allows, and passes on any
 * other too, for the server to complete or to say what is wrong with it.
 */
export class StepPicker {
  // The places stay the same elements while a piece is picked up, since a touch ends if its element is taken away.
  /** @type {Map<number, SVGElement>} */
  #spots = new Map();
  /** @type {Drawing | undefined} */
  #drawing;
  /** @type {Step[]} */
  #steps = [];
  /** A step has been made, and the board is yet to be drawn again. */
  #waiting = false;
  /** @type {number | undefined} The place whose piece is picked up. */
  #held;
  /** @type {Point & { place: number, lifted: boolean } | undefined} Where the pointer went down. */
  #press;
  /** @type {number | undefined} The keyboard's place. */
  #cursor;
  /** @type {Point | undefined} Where that last was. */
  #lastSeen;
  #element;
  #onStep;

  /**
   * @param {HTMLElement} element
   * @param {(step: Step) => void} onStep
   */
  constructor(element, onStep) {
    this.#element = element;
    this.#onStep = onStep;
    element.addEventListener("pointerdown", (event) => this.#pointerDown(event));
    element.addEventListener("pointerup", (event) => this.#pointerUp(event));
    // Browsers ignore touch-action on the parts of a picture, and from any other place a swipe should scroll.
    element.addEventListener("touchstart", (event) => this.#isOwn(this.#press?.place) && event.preventDefault(), {
      passive: false,
    });
  }

  /**
   * Returns what to draw over the board.
   * @param {Drawing} drawing
   * @param {Step[]} steps
   */
  offer(drawing, steps) {
    const changed = String(steps) !== String(this.#steps);
    this.#drawing = drawing;
    this.#steps = steps;
    this.#waiting = false;
    this.#spots = new Map((steps.length > 0 ? drawing.places : []).map((place) => [place, spot(drawing, place)]));
    if (changed) this.drop();
    else this.#draw();
    return svg("g", { class: "picker" }, ...this.#spots.values());
  }

  /** Puts the piece down again, unless no other can move. */
  drop() {
    const [first] = this.#steps;
    this.#held = this.#steps.every(([from, to]) => from === first[0] && from !== to) ? first?.[0] : undefined;
    this.#draw();
  }

  /**
   * Up and down go to the nearest place that way. Left and right go through them all, as one reads.
   * @param {number} dx
   * @param {number} dy
   */
  moveCursor(dx, dy) {
    this.#element.focus({ preventScroll: true }); // Or Enter would go to the last button pressed.
    const places = this.#places();
    const index = places.findIndex(({ place }) => place === this.#cursor);
    if (index < 0) {
      this.#lastSeen = { x: (this.#drawing?.width ?? 0) / 2, y: (this.#drawing?.height ?? 0) / 2 };
    } else if (dx !== 0) {
      this.#cursor = places[(index + dx + places.length) % places.length].place;
    } else {
      const ahead = places.filter(({ y }) => (y - places[index].y) * dy > 0);
      this.#cursor = nearest(ahead, places[index]) ?? this.#cursor;
    }
    this.#draw();
  }

  pickAtCursor() {
    if (this.#cursor !== undefined) this.#click(this.#cursor);
  }

  /** @param {PointerEvent} event */
  #pointerDown(event) {
    const place = placeUnder(event);
    this.#press = undefined;
    if (event.button !== 0 || !event.isPrimary || place === undefined) return;
    this.#cursor = this.#lastSeen = undefined;
    const lifted = this.#canLift(place);
    if (lifted) this.#held = place;
    this.#press = { x: event.x, y: event.y, place, lifted };
    this.#draw();
  }

  /**
   * A touch that the browser takes for a scroll never comes here.
   * @param {PointerEvent} event
   */
  #pointerUp(event) {
    const [press, place] = [this.#press, placeUnder(event)];
    this.#press = undefined;
    if (!press) return;
    if (place === press.place || Math.hypot(event.x - press.x, event.y - press.y) <= TAP_PIXELS) {
      if (!press.lifted) this.#click(press.place);
    } else if (place !== undefined && this.#isOwn(press.place)) {
      this.#make([press.place, place]);
    }
  }

  /** @param {number} place */
  #click(place) {
    if (place === this.#held) {
      this.drop();
    } else if (this.#canLift(place)) {
      this.#held = place;
      this.#draw();
    } else {
      this.#make([this.#held ?? place, place]);
    }
  }

  /** @param {Step} step */
  #make(step) {
    if (this.#waiting) return;
    this.#waiting = true;
    if (this.#allows(step)) {
      this.#steps = [];
      this.drop();
    }
    this.#onStep(step);
  }

  /** @param {(number | undefined)[]} step */
  #allows([from, to]) {
    return this.#steps.some((step) => step[0] === from && step[1] === to);
  }

  /** @param {number | undefined} place */
  #isOwn(place) {
    return place !== undefined && this.#drawing?.hasNearPiece?.(place) === true;
  }

  /**
   * Whether its piece can move, and the piece in hand is neither that one nor able to go there.
   * @param {number} place
   */
  #canLift(place) {
    const movable = this.#steps.some(([from, to]) => from === place && to !== place);
    return movable && place !== this.#held && !this.#allows([this.#held, place]);
  }

  /** Those that can be picked now, in reading order. */
  #places() {
    const drawing = this.#drawing;
    if (!drawing) return [];
    /** @type {Map<number, string>} */
    const roles = new Map();
    for (const [from, to] of this.#steps) roles.set(from, from === to ? "open" : "movable");
    for (const [from, to] of this.#steps) {
      if (from === this.#held) roles.set(from, "held").set(to, "target");
    }
    return [...roles]
      .map(([place, role]) => ({ place, role, ...drawing.place(place, role === "target" ? "to" : "from") }))
      .sort((a, b) => a.area.y - b.area.y || a.x - b.x);
  }

  #draw() {
    const places = this.#places();
    if (this.#lastSeen && !places.some(({ place }) => place === this.#cursor)) {
      this.#cursor = nearest(places, this.#lastSeen);
    }
    this.#lastSeen = places.find(({ place }) => place === this.#cursor) ?? this.#lastSeen;
    for (const element of this.#spots.values()) element.removeAttribute("class");
    for (const { place, role, x, y } of places) {
      const element = this.#spots.get(place);
      element?.setAttribute("class", place === this.#cursor ? `${role} cursor` : role);
      element?.firstElementChild?.replaceChildren(
        svg("circle", { class: "sign", cx: x, cy: y, r: role === "target" ? 0.24 : 0.48 }),
        svg("circle", { class: "focus", cx: x, cy: y, r: 0.56 }),
      );
    }
  }
}

/**
 * Room for a place's marks, and what a pointer hits there.
 * @param {Drawing} drawing
 * @param {number} place
 */
function spot(drawing, place) {
  return svg("g", {}, svg("g"), svg("rect", { "data-place": place, ...drawing.place(place, "to").area }));
}

/** @param {Point} pointer */
function placeUnder({ x, y }) {
  const place = document.elementFromPoint(x, y)?.getAttribute("data-place");
  return place ? Number(place) : undefined;
}

/**
 * @param {(Point & { place: number })[]} places
 * @param {Point} point
 * @returns {number | undefined}
 */
function nearest(places, point) {
  const distance = (/** @type {Point} */ { x, y }) => Math.hypot(2 * (x - point.x), y - point.y);
  return places.toSorted((a, b) => distance(a) - distance(b))[0]?.place;
}
