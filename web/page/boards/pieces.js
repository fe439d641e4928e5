import { svg } from "../dom.js";

const STEP_MILLISECONDS = 220;

/**
 * @param {Point} at
 * @param {string} kind Its classes.
 * @param {SVGElement[]} parts
 */
function piece({ x, y }, kind, ...parts) {
  const shadow = svg("circle", { class: "shadow", cx: 0.03, cy: 0.05, r: 0.48 });
  return svg("g", { class: kind, style: `translate: ${x}px ${y}px` }, shadow, ...parts);
}

/**
 * @param {Point} at
 * @param {string} colour
 */
export function stone(at, colour) {
  return piece(at, `stone ${colour}`, svg("circle", { class: "body", r: 0.48 }));
}

/**
 * A man of draughts or backgammon.
 * @param {Point} at
 * @param {string} colour
 */
export function man(at, colour) {
  return piece(at, `man ${colour}`, svg("circle", { class: "body", r: 0.47 }), svg("circle", { class: "groove", r: 0.33 }));
}

/**
 * @param {Point} at
 * @param {string | number} text
 * @param {string} kind
 */
export function label({ x, y }, text, kind) {
  // Browsers space text badly at a size below one unit.
  return svg("text", { class: kind, transform: `translate(${x} ${y}) scale(0.02)` }, String(text));
}

/**
 * Brings a piece along a path to where it is drawn.
 * @param {SVGElement | undefined} moved
 * @param {Point[]} path
 * @param {number} stepsBefore
 */
export function slide(moved, path, stepsBefore = 0) {
  if (!moved || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  moved.parentNode?.append(moved);
  moved.animate(
    path.map(({ x, y }) => ({ translate: `${x}px ${y}px`, easing: "ease-in-out" })),
    { duration: STEP_MILLISECONDS * (path.length - 1), delay: STEP_MILLISECONDS * stepsBefore, fill: "backwards" },
  );
}
