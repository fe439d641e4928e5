import { ask } from "./api.js";
import { BoardPanel } from "./board.js";
import { attempt, save } from "./connection.js";
import { byId, byIdAs, setPressed, setText, svg, wireButtons } from "./dom.js";
import { colourOf, playName, resultText } from "./format.js";
import { balance, opinionParts, playerRows } from "./side_panel.js";

const AUTOPLAY_MILLISECONDS = 800;
// Holding an arrow key down must not ask for a search of every position.
const SETTLE_MILLISECONDS = 200;

/**
 * How the game swung: a column for each position that has a value, with player 0's share from the bottom.
 * @param {Site} site
 * @param {Replay} replay
 * @param {Opinion[]} fresh
 */
function swingGraph(site, { frames, result }, fresh) {
  const last = Math.max(frames.length - 1, 1);
  const shares = frames.map((frame, index) => {
    if (!frame.play) return result ? 1 - (result.winner ?? 0.5) : undefined;
    const opinion = frame.opinion ?? fresh[index];
    return opinion && balance(site, opinion.value);
  });
  /** @type {(side: number, edge: number) => SVGElement} */
  const columns = (side, edge) => {
    const outlines = shares.map((share, index) => (share === undefined ? "" : `M${index - 0.5} ${edge}h1V${1 - share}h-1Z`));
    return svg("path", { class: colourOf(site, side), d: outlines.join("") });
  };
  return svg(
    "svg",
    { viewBox: `0 0 ${last} 1`, preserveAspectRatio: "none" },
    columns(0, 1),
    columns(1, 0),
    svg("path", { class: "even", d: `M0 .5H${last}` }),
  );
}

/** Steps through one game. */
export class GameViewer {
  #site;
  #board = new BoardPanel(byId("games-board"));
  #slider = byIdAs("frame", HTMLInputElement);
  /** @type {Replay | undefined} */
  #replay;
  #frame = 0;
  /** @type {Opinion[]} The best network's, by frame. */
  #fresh = [];
  #searchAgain = false;
  #awaiting = false;
  #settling = 0;
  #autoplay = 0;

  /** @param {Site} site */
  constructor(site) {
    this.#site = site;
    this.#slider.addEventListener("input", () => this.#go(this.#slider.valueAsNumber));
    this.keys = wireButtons({
      "first-frame": () => this.#go(0),
      "previous-frame": () => this.#go(this.#frame - 1),
      "next-frame": () => this.#go(this.#frame + 1),
      "last-frame": () => this.#go(Infinity),
      autoplay: () => {
        if (this.#frame === this.#replay?.plays) this.#go(0);
        this.setAutoplay(this.#autoplay === 0);
      },
      "search-again": () => {
        this.#searchAgain = !this.#searchAgain;
        this.redraw();
      },
      "download-game": () => {
        const { id } = this;
        if (id) save(`game/record?id=${id}`, `${id}.${site.extension}`);
      },
    });
  }

  /** Of the open game, or empty. */
  get id() {
    return this.#replay?.id ?? "";
  }

  /**
   * @param {Replay} replay
   * @param {number} frame
   */
  open(replay, frame) {
    this.#replay = replay;
    this.#fresh = [];
    this.#frame = NaN;
    this.#slider.max = String(replay.frames.length - 1);
    setText("game-title", replay.title);
    setText("game-result", replay.result ? resultText(replay.result) : "Unfinished");
    this.#go(frame);
  }

  /** @param {boolean} on */
  setAutoplay(on) {
    clearInterval(this.#autoplay);
    this.#autoplay = on ? setInterval(() => this.#go(this.#frame + 1), AUTOPLAY_MILLISECONDS) : 0;
    setPressed("autoplay", on);
  }

  /** @param {number} wanted */
  #go(wanted) {
    if (!this.#replay) return;
    const last = this.#replay.frames.length - 1;
    const frame = Math.max(0, Math.min(wanted, last));
    const forward = frame === this.#frame + 1;
    this.#frame = frame;
    if (frame === last) this.setAutoplay(false);
    this.redraw(forward);
  }

  redraw(animated = false) {
    const [site, replay, frame] = [this.#site, this.#replay, this.#frame];
    if (!replay) return;
    const { board, play, opinion: stored } = replay.frames[frame];
    const searching = this.#searchAgain || !stored?.moves.length;
    const opinion = (searching && this.#fresh[frame]) || stored;
    const last = replay.frames[frame - 1]?.play ?? undefined;

    const ownership = play ? (this.#searchAgain ? opinion?.ownership : undefined) : replay.owners;
    this.#board.show({ board, near: "white", last, choices: opinion?.moves, ownership }, animated ? last : undefined);
    byId("games-players").replaceChildren(...playerRows(site, replay.players, board, play?.side));
    byId("games-opinion").replaceChildren(...(opinion ? opinionParts(site, opinion, play?.name) : []));
    byId("swing").replaceChildren(swingGraph(site, replay, this.#fresh));
    this.#slider.value = String(frame);
    setText("frame-count", `${frame} / ${replay.plays}`);
    setText("frame-move", play ? `${site.sides[play.side]} plays ${playName(play)}` : "The end of the game");
    const source = this.#fresh[frame] ? "A new search, by the best network" : "Searching…";
    setText("opinion-source", !play ? "" : searching ? source : "The search during the game");
    setPressed("search-again", this.#searchAgain);

    clearTimeout(this.#settling);
    const unsearched = replay.frames.findIndex((one, index) => one.play && !this.#fresh[index]);
    const next = play && searching && !this.#fresh[frame] ? frame : this.#searchAgain ? unsearched : -1;
    if (next >= 0 && !byId("games-tab").hidden) {
      this.#settling = setTimeout(() => attempt("search", () => this.#search(replay, next)), SETTLE_MILLISECONDS);
    }
  }

  /**
   * One at a time. Drawing again then asks for the next, which is the position on show if that needs it.
   * @param {Replay} replay
   * @param {number} frame
   */
  async #search(replay, frame) {
    if (this.#awaiting) return;
    this.#awaiting = true;
    try {
      const opinion = await ask(`game/opinion?id=${replay.id}&frame=${frame}`);
      if (replay === this.#replay) this.#fresh[frame] = opinion;
    } catch (error) {
      if (frame === this.#frame) setText("opinion-source", "No new search could be made");
      throw error;
    } finally {
      this.#awaiting = false;
    }
    this.redraw();
  }
}
