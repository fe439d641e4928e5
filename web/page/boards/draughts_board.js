import { svg } from "../dom.js";
import { label, man, slide } from "./pieces.js";

const SQUARE = 1.25;
const FRAME = 0.3;
const CROWN = "M-.2 .14L-.24 -.12L-.11 -.01L0 -.19L.11 -.01L.24 -.12L.2 .14Z";

/**
 * @param {DraughtsBoard} board
 * @param {Scene} scene
 * @returns {Drawing}
 */
export function drawDraughts({ size, pieces, taken }, { near, last }) {
  const inner = size * SQUARE;
  const width = inner + 2 * FRAME;

  /** @param {number} number */
  function at(number) {
    const index = near === "black" ? pieces.length - number : number - 1;
    const row = Math.floor(index / (size / 2));
    const column = 2 * (index % (size / 2)) + 1 - (row % 2);
    return { x: FRAME + (column + 0.5) * SQUARE, y: FRAME + (row + 0.5) * SQUARE };
  }

  /** @param {number} number */
  function place(number) {
    const { x, y } = at(number);
    return { x, y, area: { x: x - SQUARE / 2, y: y - SQUARE / 2, width: SQUARE, height: SQUARE } };
  }

  const parts = [
    svg("rect", { class: "frame", width, height: width, rx: width / 60 }),
    svg("rect", { class: "light-squares", x: FRAME, y: FRAME, width: inner, height: inner }),
  ];
  const visited = last?.steps.flat() ?? [];
  /** @type {Map<number, SVGElement>} */
  const men = new Map();
  [...pieces].forEach((letter, index) => {
    const number = index + 1;
    const { area } = place(number);
    parts.push(
      svg("rect", { class: visited.includes(number) ? "square visited" : "square", ...area }),
      label({ x: area.x + 0.15, y: area.y + 0.14 }, number, "square-number"),
    );
    if (letter === ".") return;
    const colour = "bB".includes(letter) ? "black" : "white";
    const piece = man(at(number), taken.includes(number) ? `${colour} taken` : colour);
    if ("BW".includes(letter)) piece.append(svg("path", { class: "crown", d: CROWN }));
    men.set(number, piece);
  });

  return {
    width,
    height: width,
    parts: [...parts, ...men.values()],
    // The lit squares show a move that has been made.
    trace: ({ steps }, made) => (made ? [] : steps.map(([from, to]) => [at(from), at(to)])),
    places: [...pieces].map((_, index) => index + 1),
    place,
    hasNearPiece: (number) => pieces[number - 1].toLowerCase() === near[0],
    animate({ steps }) {
      const route = [steps[0][0], ...steps.map(([, to]) => to)];
      slide(men.get(route[route.length - 1]), route.map(at));
    },
  };
}
