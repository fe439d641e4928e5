import { svg } from "../dom.js";
import { label, stone } from "./pieces.js";

const COLUMNS = "ABCDEFGHJKLMNOPQRST";
const LEAST_OWNERSHIP = 0.1;

/**
 * @param {number} size
 * @returns {number[]}
 */
function starPoints(size) {
  const edge = size >= 13 ? 3 : 2;
  const middle = (size - 1) / 2;
  const lines = size >= 7 ? [edge, size - 1 - edge] : [];
  if (size % 2 === 1 && size >= 15) lines.push(middle);
  const points = lines.flatMap((y) => lines.map((x) => y * size + x));
  return size % 2 === 1 && size >= 5 ? [...points, middle * size + middle] : points;
}

/**
 * @param {GoBoard} board
 * @param {Scene} scene
 * @returns {Drawing}
 */
export function drawGo({ size, stones }, { ownership, dead }) {
  const lettering = Math.max(0.4, size / 24);
  const margin = 0.62 + lettering;
  const width = size - 1 + 2 * margin;
  /** @type {(point: number) => Point} */
  const at = (point) => ({ x: margin + (point % size), y: margin + Math.floor(point / size) });

  const parts = [svg("rect", { class: "wood", width, height: width, rx: width / 60 })];
  const letters = svg("g", { class: "coordinates", style: `font-size: ${lettering * 26}px` });
  let grid = "";
  for (let line = 0; line < size; line++) {
    const along = margin + line;
    grid += `M${margin} ${along}h${size - 1}M${along} ${margin}v${size - 1}`;
    for (const edge of [0.08 + lettering / 2, width - 0.08 - lettering / 2]) {
      letters.append(label({ x: along, y: edge }, COLUMNS[line], ""), label({ x: edge, y: along }, size - line, ""));
    }
  }
  parts.push(letters, svg("path", { class: "lines", d: grid, "stroke-width": 0.012 + size / 800 }));
  for (const { x, y } of starPoints(size).map(at)) parts.push(svg("circle", { class: "star", cx: x, cy: y, r: 0.085 }));

  [...stones].forEach((letter, point) => {
    const owner = ownership?.[point] ?? 0;
    const own = { b: owner, w: -owner }[letter];
    if (own !== undefined) {
      const taken = dead ? dead.includes(point) : own < -0.5;
      parts.push(stone(at(point), `${letter === "b" ? "black" : "white"}${taken ? " taken" : ""}`));
    }
    if (Math.abs(owner) < LEAST_OWNERSHIP || (own ?? 0) > 0) return;
    const side = 0.1 + 0.3 * Math.abs(owner);
    const { x, y } = at(point);
    const kind = `owner ${owner > 0 ? "black" : "white"}`;
    parts.push(svg("rect", { class: kind, x: x - side / 2, y: y - side / 2, width: side, height: side, rx: 0.04 }));
  });

  return {
    width,
    height: width,
    parts,
    places: [...stones].map((_, point) => point),
    trace: ({ steps }) => steps.map(([from, to]) => [at(from), at(to)]),
    place(point) {
      const { x, y } = at(point);
      return { x, y, area: { x: x - 0.5, y: y - 0.5, width: 1, height: 1 } };
    },
  };
}
