import { ask, attempt, download } from "./api.js";
import { BoardPanel } from "./board.js";
import { byId, byIdAs, setPressed, setText, svg, wireButtons } from "./dom.js";
import { colourOf, playName } from "./format.js";
import { balance, opinionParts, playerRows } from "./side_panel.js";

const AUTOPLAY_MILLISECONDS = 800;
// Holding an arrow key down must not ask for a search of every position.
const SETTLE_MILLISECONDS = 200;

/**
 * How the game swung, with player 0's share from the bottom.
 * @param {Site} site
 * @param {(Opinion | null | undefined)[]} opinions
 */
function swingGraph(site, opinions) {
  const last = Math.max(opinions.length - 1, 1);
  const heights = opinions.map((opinion) => opinion && 1 - balance(site, opinion.value));
  let height = 0.5;
  const outline = heights.map((known, index) => `L${index} ${(height = known ?? height)}`).join("");
  return svg(
    "svg",
    { viewBox: `0 0 ${last} 1`, preserveAspectRatio: "none" },
    svg("rect", { class: colourOf(site, 1), width: last, height: 1 }),
    svg("path", { class: colourOf(site, 0), d: `M0 1${outline}V1Z` }),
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
    this.#slider.addEventListener("pointerup", () => this.#slider.blur());
    this.keys = wireButtons({
      "first-frame": () => this.#go(0),
      "previous-frame": () => this.#go(this.#frame - 1),
      "next-frame": () => this.#go(this.#frame + 1),
      "last-frame": () => this.#go(Infinity),
      autoplay: () => this.setAutoplay(this.#autoplay === 0),
      "search-again": () => {
        this.#searchAgain = !this.#searchAgain;
        this.#draw();
      },
      "download-game": () => {
        const id = this.#replay?.id;
        if (id) attempt(() => download(`game/record?id=${id}`, `${id}.${site.extension}`));
      },
    });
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
    setText("game-result", replay.result?.text ?? "Unfinished");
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
    this.#draw(forward);
  }

  #draw(animated = false) {
    const [site, replay, frame] = [this.#site, this.#replay, this.#frame];
    if (!replay) return;
    const { board, play, opinion: stored } = replay.frames[frame];
    const unstored = replay.frames.every(({ opinion }) => !opinion?.moves.length);
    const searching = this.#searchAgain || !stored?.moves.length;
    const opinion = (searching && this.#fresh[frame]) || stored;
    const last = replay.frames[frame - 1]?.play ?? undefined;

    const ownership = play ? (this.#searchAgain ? opinion?.ownership : undefined) : replay.owners;
    this.#board.show({ board, near: "white", last, choices: opinion?.moves, ownership }, animated ? last : undefined);
    byId("games-players").replaceChildren(...playerRows(site, replay.players, board, play?.side));
    byId("games-opinion").replaceChildren(...(opinion ? opinionParts(site, opinion, play?.name) : []));
    byId("swing").replaceChildren(swingGraph(site, replay.frames.map((one, index) => one.opinion ?? this.#fresh[index])));
    this.#slider.value = String(frame);
    setText("frame-count", `${frame} / ${replay.plays}`);
    setText("frame-move", play ? `${site.sides[play.side]} plays ${playName(play)}` : "The end of the game");
    const source = this.#fresh[frame] ? "A new search, by the best network" : "Searching…";
    setText("opinion-source", !play ? "" : searching ? source : "The search during the game");
    setPressed("search-again", this.#searchAgain);
    byId("search-again").hidden = unstored && !site.has_ownership;

    clearTimeout(this.#settling);
    if (play && searching && !this.#fresh[frame]) {
      this.#settling = setTimeout(() => attempt(() => this.#search(replay, frame)), SETTLE_MILLISECONDS);
    }
  }

  /**
   * One at a time. Drawing again then asks for the position that has come on show meanwhile.
   * @param {Replay} replay
   * @param {number} frame
   */
  async #search(replay, frame) {
    if (this.#awaiting) return;
    this.#awaiting = true;
    const opinion = await ask(`game/opinion?id=${replay.id}&frame=${frame}`).finally(() => (this.#awaiting = false));
    if (replay === this.#replay) this.#fresh[frame] = opinion;
    this.#draw();
  }
}
