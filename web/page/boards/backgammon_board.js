import { svg } from "../dom.js";
import { label, man, slide } from "./pieces.js";

const POINT = 1.08; // Its width.
const FRAME = 0.55;
const BAR = 1.15;
const TRAY = 1.1;
const DEPTH = 11.6;
const LEFT = 0.3;
const HALF = 6 * POINT;
const TRAY_LEFT = LEFT + 2 * HALF + BAR + 0.25;
const WIDTH = TRAY_LEFT + TRAY + 0.25;
const HEIGHT = DEPTH + 2 * FRAME;
const STACK = 5; // Checkers beyond so many are a number.
const COLOURS = ["white", "black"];
const BARS = [25, 26];
const TRAYS = [0, 27];
// Of a die's 3 by 3 spots, those that each face has.
const SPOTS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/** Where things are, with one side's home at the bottom right. */
class Geometry {
  /** @param {number} near */
  constructor(near) {
    this.near = near;
  }

  /** @param {number} place */
  column(place) {
    if (BARS.includes(place)) return { x: LEFT + HALF + BAR / 2, low: place !== BARS[this.near] };
    if (TRAYS.includes(place)) return { x: TRAY_LEFT + TRAY / 2, low: place === TRAYS[this.near] };
    const index = place <= 12 ? 12 - place : place - 13;
    return { x: LEFT + (index + 0.5) * POINT + (index >= 6 ? BAR : 0), low: place <= 12 === (this.near === 0) };
  }

  /**
   * @param {number} place
   * @param {number} depth From the edge.
   */
  inward(place, depth) {
    const { x, low } = this.column(place);
    return { x, y: low ? HEIGHT - FRAME - depth : FRAME + depth };
  }

  /**
   * @param {number} place
   * @param {number} below The checkers that are under this one.
   */
  slot(place, below) {
    if (TRAYS.includes(place)) return this.inward(place, 0.22 + 0.33 * below);
    const height = 0.97 * Math.min(below, STACK - 1);
    return this.inward(place, BARS.includes(place) ? DEPTH / 2 - 1 - height : 0.5 + height);
  }

  /** @param {number} place */
  area(place) {
    const { x, low } = this.column(place);
    return { x: x - POINT / 2, y: low ? HEIGHT / 2 + 0.5 : FRAME, width: POINT, height: DEPTH / 2 - 0.5 };
  }
}

/** @param {Geometry} geometry */
function drawTable(geometry) {
  const parts = [svg("rect", { class: "frame", width: WIDTH, height: HEIGHT, rx: WIDTH / 60 })];
  for (const x of [LEFT, LEFT + HALF + BAR]) {
    parts.push(svg("rect", { class: "baize", x, y: FRAME, width: HALF, height: DEPTH }));
  }
  for (const tray of TRAYS) parts.push(svg("rect", { class: "tray", rx: 0.08, ...geometry.area(tray) }));
  for (let point = 1; point <= 24; point++) {
    const number = geometry.near === 0 ? point : 25 - point;
    const [base, tip] = [geometry.inward(point, 0), geometry.inward(point, 4.9)];
    const d = `M${base.x - POINT / 2} ${base.y}h${POINT}L${tip.x} ${tip.y}Z`;
    parts.push(
      svg("path", { class: number % 2 === 0 ? "point even" : "point", d }),
      label(geometry.inward(point, -FRAME / 2), number, "point-number"),
    );
  }
  return parts;
}

/**
 * @param {BackgammonBoard} board
 * @param {number} near
 */
function drawDice({ dice, unplayed, roller }, near) {
  const middle = LEFT + HALF / 2 + (roller === near ? HALF + BAR : 0);
  return [...dice].reverse().map((die, index) => {
    const played = dice.length > 2 ? index < dice.length - unplayed.length : !unplayed.includes(die);
    const x = middle + 1.15 * (index - (dice.length - 1) / 2);
    return svg(
      "g",
      { class: `die ${COLOURS[roller]}${played ? " taken" : ""}`, transform: `translate(${x} ${HEIGHT / 2})` },
      svg("rect", { x: -0.45, y: -0.45, width: 0.9, height: 0.9, rx: 0.17 }),
      ...SPOTS[die - 1].map((spot) =>
        svg("circle", { cx: 0.24 * ((spot % 3) - 1), cy: 0.24 * (Math.floor(spot / 3) - 1), r: 0.08 }),
      ),
    );
  });
}

/**
 * On the bar: in its middle, or at its owner's end. Once offered, it lies before the other side.
 * @param {BackgammonBoard} board
 * @param {number} near
 */
function drawCube({ cube, roller }, near) {
  if (!cube || cube.crawford) return [];
  const { value, owner, offered } = cube;
  const x = offered ? LEFT + HALF / 2 + (roller === near ? 0 : HALF + BAR) : LEFT + HALF + BAR / 2;
  const y = offered || owner === null ? HEIGHT / 2 : owner === near ? HEIGHT - FRAME - 0.3 : FRAME + 0.3;
  return [
    svg(
      "g",
      { class: "cube", transform: `translate(${x} ${y})` },
      svg("rect", { x: -0.45, y: -0.45, width: 0.9, height: 0.9, rx: 0.1 }),
      label({ x: 0, y: 0 }, offered ? 2 * value : value, "cube-number"),
    ),
  ];
}

/**
 * Those where a player's checkers can be.
 * @param {number} side
 */
function placesOf(side) {
  return [TRAYS[side], BARS[side], ...Array.from({ length: 24 }, (_, index) => index + 1)];
}

/**
 * A player's own number for a place.
 * @param {number} side
 * @param {number} place
 */
function ownNumber(side, place) {
  if (place === BARS[side]) return 25;
  if (place === TRAYS[side]) return 0;
  return side === 0 ? place : 25 - place;
}

/**
 * @param {BackgammonBoard} board
 * @param {Scene} scene
 * @returns {Drawing}
 */
export function drawBackgammon(board, scene) {
  const near = COLOURS.indexOf(scene.near);
  const geometry = new Geometry(near);
  const parts = [...drawTable(geometry), ...drawDice(board, near), ...drawCube(board, near)];

  /** @type {SVGElement[][]} */
  const stacks = Array.from({ length: 28 }, () => []);
  COLOURS.forEach((colour, side) => {
    for (const place of placesOf(side)) {
      for (let below = 0; below < board.men[side][ownNumber(side, place)]; below++) {
        const { x, y } = geometry.slot(place, below);
        const edge = { class: `borne-off ${colour}`, x: x - 0.47, y: y - 0.14, width: 0.94, height: 0.28, rx: 0.08 };
        const piece = place === TRAYS[side] ? svg("rect", edge) : man({ x, y }, colour);
        if (below >= STACK && place !== TRAYS[side]) piece.append(label({ x: 0, y: 0 }, below + 1, "stack-number"));
        stacks[place].push(piece);
      }
    }
  });

  /** @type {Drawing["trace"]} */
  function trace({ side, steps }, made) {
    const men = [...board.men[side]];
    /** @type {(leave: number, arrive: number) => [Point, Point]} */
    const move = (leave, arrive) => [
      geometry.slot(leave, --men[ownNumber(side, leave)]),
      geometry.slot(arrive, men[ownNumber(side, arrive)]++),
    ];
    if (made) for (const [from, to] of [...steps].reverse()) move(to, from);
    return steps.map(([from, to]) => move(from, to));
  }

  return {
    width: WIDTH,
    height: HEIGHT,
    parts: [...parts, ...stacks.flat()],
    trace,
    places: placesOf(near),
    hasNearPiece: (place) => place !== TRAYS[near] && board.men[near][ownNumber(near, place)] > 0,
    place(place, end) {
      const men = board.men[board.roller][ownNumber(board.roller, place)];
      return { ...geometry.slot(place, end === "from" ? men - 1 : men), area: geometry.area(place) };
    },
    animate(play) {
      /** @type {{ to: number, first: number, path: Point[] }[]} One for each man that moved. */
      const journeys = [];
      trace(play, true).forEach(([start, end], first) => {
        const [from, to] = play.steps[first];
        const going = journeys.find((journey) => journey.to === from);
        if (going) Object.assign(going, { to, path: [...going.path, end] });
        else journeys.push({ to, first, path: [start, end] });
      });
      for (const { to, first, path } of journeys.reverse()) {
        if (!TRAYS.includes(to)) slide(stacks[to].pop(), path, first);
      }
    },
  };
}
