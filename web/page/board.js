import { drawBackgammon } from "./backgammon_board.js";
import { html, svg } from "./dom.js";
import { drawDraughts } from "./draughts_board.js";
import { drawGo } from "./go_board.js";
import { markChoices, markLast } from "./marks.js";
import { StepPicker } from "./step_picker.js";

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
    const drawing =
      board.kind === "go"
        ? drawGo(board, scene)
        : board.kind === "draughts"
          ? drawDraughts(board, scene)
          : drawBackgammon(board, scene);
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
