// What is drawn over any board: the last move, and the moves that a search likes.

import { svg } from "../dom.js";
import { label } from "./pieces.js";

/** @param {[Point, Point]} step */
function isStill([from, to]) {
  return from.x === to.x && from.y === to.y;
}

/** @param {[Point, Point]} step */
function arrow([from, to]) {
  const length = Math.hypot(to.x - from.x, to.y - from.y) - 0.15;
  const degrees = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  return svg("path", {
    class: "arrow",
    d: `M.15 -.07H${length - 0.42}V-.24L${length} 0L${length - 0.42} .24V.07H.15Z`,
    transform: `translate(${from.x} ${from.y}) rotate(${degrees})`,
  });
}

/**
 * @param {Drawing} drawing
 * @param {Play} play
 */
export function markLast(drawing, play) {
  const marks = drawing
    .trace(play, true)
    .map((step) => (isStill(step) ? svg("circle", { cx: step[1].x, cy: step[1].y, r: 0.13 }) : arrow(step)));
  return svg("g", { class: "last" }, ...marks);
}

/**
 * @param {Drawing} drawing
 * @param {Choice[]} choices The best first.
 */
export function markChoices(drawing, choices) {
  const marks = choices.map((choice, rank) => {
    // Without shares, more than one set of arrows would be a tangle.
    if (rank > 0 && !choice.share) return svg("g");
    const weight = Math.min(1, (choice.share ?? 1) / (choices[0].share || 1));
    const text = choice.share === undefined ? "" : Math.round(100 * choice.share);
    const parts = drawing
      .trace(choice, false)
      .flatMap((step) =>
        isStill(step)
          ? [svg("circle", { cx: step[1].x, cy: step[1].y, r: 0.42 }), label(step[1], text, "share")]
          : [arrow(step)],
      );
    return svg("g", { class: rank === 0 ? "choice best" : "choice", style: `--weight: ${weight}` }, ...parts);
  });
  return marks.reverse();
}
