import { svg } from "./dom.js";

/** Lets a person pick one of the steps that the server allows: by clicks, a drag or the keys. */
export class StepPicker {
  #layer = svg("g", { class: "picker" });
  /** @type {Drawing | undefined} */
  #drawing;
  /** @type {Step[]} */
  #steps = [];
  /** @type {number | undefined} The place whose piece is picked up. */
  #held;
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
    /** @type {(event: PointerEvent) => number} NaN if there is none. */
    const placeUnder = ({ x, y }) => Number(document.elementFromPoint(x, y)?.getAttribute("data-place") ?? NaN);
    let pressed = NaN;
    element.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      this.#cursor = this.#lastSeen = undefined;
      this.#pick((pressed = placeUnder(event)));
    });
    element.addEventListener("pointerup", (event) => {
      const place = placeUnder(event);
      if (pressed === this.#held && place !== pressed && this.#stepTo(place)) this.#pick(place);
      pressed = NaN;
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
    if (changed) this.drop();
    else this.#draw();
    return this.#layer;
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
    if (this.#cursor !== undefined) this.#pick(this.#cursor);
  }

  /** @param {number} place */
  #stepTo(place) {
    return this.#steps.find(([from, to]) => to === place && (from === this.#held || from === to));
  }

  /** @param {number} place */
  #pick(place) {
    const step = this.#stepTo(place);
    if (step) {
      this.#steps = [];
      this.drop();
      this.#onStep(step);
    } else if (place !== this.#held && this.#steps.some(([from]) => from === place)) {
      this.#held = place;
      this.#draw();
    } else {
      this.drop();
    }
  }

  /** Those that can be picked now, in reading order. */
  #places() {
    const drawing = this.#drawing;
    if (!drawing) return [];
    /** @type {Map<number, string>} */
    const roles = new Map();
    for (const [from, to] of this.#steps) roles.set(from, from === to ? "vacant" : "movable");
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
    this.#layer.replaceChildren(
      ...places.map(({ place, role, x, y, area }) =>
        svg(
          "g",
          { class: place === this.#cursor ? `${role} cursor` : role },
          svg("circle", { class: "sign", cx: x, cy: y, r: role === "target" ? 0.24 : 0.48 }),
          svg("circle", { class: "focus", cx: x, cy: y, r: 0.56 }),
          svg("rect", { "data-place": place, ...area }),
        ),
      ),
    );
  }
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
