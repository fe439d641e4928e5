import { drawBackgammon } from "./boards/backgammon_board.js";
import { html, svg } from "./dom.js";
import { drawDraughts } from "./boards/draughts_board.js";
import { drawGo } from "./boards/go_board.js";
import { drawGrid } from "./boards/grid_board.js";
import { markChoices, markLast } from "./boards/marks.js";
import { StepPicker } from "./step_picker.js";

/**
 * @param {Exclude<Board, TextBoard>} board
 * @param {Scene} scene
 */
function draw(board, scene) {
  if (board.kind === "go") return drawGo(board, scene);
  if (board.kind === "draughts") return drawDraughts(board, scene);
  return board.kind === "grid" ? drawGrid(board, scene) : drawBackgammon(board, scene);
}

/** A board of any game, on which a person may pick the next step. */
export class BoardPanel {
  /**
   * @param {HTMLElement} element
   * @param {(step: Step) => void} onStep
   */
  constructor(element, onStep = () => {}) {
    this.element = element;
    this.picker = new StepPicker(element, onStep);
  }

  /**
   * @param {Scene} scene
   * @param {Play} [moved] A play that has just been made.
   */
  show(scene, moved) {
    const { board } = scene;
    if (board.kind === "text") {
      this.element.replaceChildren(html("pre", {}, board.text));
      return;
    }
    const drawing = draw(board, scene);
    this.element.style.setProperty("--shape", String(drawing.width / drawing.height));
    this.element.replaceChildren(
      svg(
        "svg",
        { class: `${board.kind} near-${scene.near}${scene.dead ? " counting" : ""}`, viewBox: `0 0 ${drawing.width} ${drawing.height}` },
        svg("g", {}, ...drawing.parts),
        ...(scene.last ? [markLast(drawing, scene.last)] : []),
        ...markChoices(drawing, scene.choices ?? []),
        this.picker.offer(drawing, scene.next ?? []),
      ),
    );
    if (moved?.steps.length) drawing.animate?.(moved);
  }
}
