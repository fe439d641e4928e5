import { svg } from "../dom.js";
import { label, slide, stone } from "./pieces.js";

const CELL = 1.2;
const RIM = 0.25;
const CAPTION_LINE = 0.5;
const LETTER_WIDTH = 0.18;

/**
 * X and o are plain stones, and other letters are written on theirs.
 * @param {Point} at
 * @param {string} letter
 */
function pieceOf(at, letter) {
  if (!/[a-z]/i.test(letter)) return label(at, letter, "sign-on-grid");
  const piece = stone(at, letter === letter.toUpperCase() ? "black" : "white");
  if (!"Xo".includes(letter)) piece.append(label({ x: 0, y: 0 }, letter.toUpperCase(), "stack-number"));
  return piece;
}

/**
 * @param {GridBoard} board
 * @param {Scene} scene
 * @returns {Drawing}
 */
export function drawGrid({ rows, columns, pieces, caption }, { near }) {
  const lines = caption.split("\n").filter(Boolean);
  const foot = RIM + rows * CELL;
  const width = 2 * RIM + Math.max(columns * CELL, ...lines.map((line) => line.length * LETTER_WIDTH));
  const height = foot + RIM + lines.length * CAPTION_LINE;
  const left = (width - columns * CELL) / 2;

  /** @param {number} point */
  function place(point) {
    const area = { x: left + (point % columns) * CELL, y: RIM + Math.floor(point / columns) * CELL, width: CELL, height: CELL };
    return { x: area.x + CELL / 2, y: area.y + CELL / 2, area };
  }

  const places = [...pieces].map((_, point) => point);
  const standing = new Map(
    places.filter((point) => pieces[point] !== ".").map((point) => [point, pieceOf(place(point), pieces[point])]),
  );
  return {
    width,
    height,
    parts: [
      svg("rect", { class: "wood", width, height, rx: width / 60 }),
      ...places.map((point) => svg("rect", { class: "lines", "stroke-width": 0.025, ...place(point).area })),
      ...lines.map((line, i) => label({ x: width / 2, y: foot + RIM / 2 + (i + 0.5) * CAPTION_LINE }, line, "caption")),
      ...standing.values(),
    ],
    places,
    place,
    trace: ({ steps }) => steps.map(([from, to]) => [place(from), place(to)]),
    hasNearPiece: (point) => (near === "black" ? /[A-Z]/ : /[a-z]/).test(pieces[point]),
    animate({ steps: [[from, to]] }) {
      if (from !== to) slide(standing.get(to), [place(from), place(to)]);
    },
  };
}
