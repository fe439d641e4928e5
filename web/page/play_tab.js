import { ask, download, pause } from "./api.js";
import { BoardPanel } from "./board.js";
import { attempt } from "./connection.js";
import { agrees, byId, byIdAs, html, setPressed, setText, wireButtons } from "./dom.js";
import { colourOf, playName } from "./format.js";
import { fillSettings, newRequest, refreshNetworks, showSettings } from "./play_settings.js";
import { lastPlayOf, statusOf } from "./play_status.js";
import { opinionParts, playerRows } from "./side_panel.js";

// An instant reply would hide what the person's own move did, and what Spar threw.
const LEAST_THOUGHT_MILLISECONDS = 600;

/**
 * In a count, a click on any stone disputes its group.
 * @param {Board} board
 * @returns {Step[]}
 */
function disputes(board) {
  return board.kind === "go" ? [...board.stones].flatMap((stone, point) => (stone === "." ? [] : [[point, point]])) : [];
}

/** The game lives here and in the tab's storage. The server checks all of it with each request. */
class HumanGame {
  #site;
  #board = new BoardPanel(byId("play-board"), (step) => this.#change({ steps: [...(this.#now?.request.steps ?? []), step] }));
  /** @type {{ request: PlayRequest, state: PlayState, opinion?: Opinion } | undefined} What is on show. */
  #now;
  /** Counts the changes, so that the answer to an earlier one can be dropped. */
  #changes = 0;
  /** Why the last step was not allowed, if it was not. */
  #refusal = "";
  #hint = false;
  #ownership = false;

  /** @param {Site} site */
  constructor(site) {
    this.#site = site;
    const { picker } = this.#board;
    byId("ownership").hidden = !site.has_ownership;
    this.keys = {
      ...wireButtons({
        "new-game": () => this.#newGame(),
        undo: () => this.#undo(),
        "play-on": () => this.#undo(), // The person's pass.
        hint: () => this.#advise(!this.#hint, this.#ownership),
        ownership: () => this.#advise(this.#hint, !this.#ownership),
        pass: () => this.#play("pass"),
        resign: () => this.#change({ resigned: true, steps: [] }),
        "download-play": () => {
          const request = this.#now?.request;
          if (request) attempt("download", () => download("play/record", `game.${site.extension}`, request));
        },
      }),
      ArrowLeft: () => picker.moveCursor(-1, 0),
      ArrowRight: () => picker.moveCursor(1, 0),
      ArrowUp: () => picker.moveCursor(0, -1),
      ArrowDown: () => picker.moveCursor(0, 1),
      Enter: () => picker.pickAtCursor(),
      " ": () => picker.pickAtCursor(),
      Escape: () => picker.drop(),
    };
  }

  /** Whether the person has moved, or begun to. */
  get #begun() {
    const now = this.#now;
    return now !== undefined && (now.request.steps.length > 0 || lastPlayOf(now.state.plays, now.request.side) >= 0);
  }

  /** Goes on with the game that a reload or an error broke off. One not yet begun takes the latest best network. */
  resume() {
    attempt("play", async () => {
      const best = await refreshNetworks(this.#site);
      const saved = sessionStorage.getItem(this.#site.id);
      /** @type {PlayRequest} */
      const request = saved === null ? newRequest() : JSON.parse(saved);
      showSettings(request);
      if (request.as_best && request.network !== best) {
        /** @type {PlayState} */
        const { plays } = await ask("play/state", request);
        if (lastPlayOf(plays, request.side) < 0) request.network = best;
      }
      await this.#advance(request);
    });
  }

  async #newGame() {
    if (this.#begun && !this.#now?.state.result && !(await agrees("abandon"))) return;
    attempt("play", async () => {
      await refreshNetworks(this.#site);
      await this.#advance(newRequest());
    });
  }

  /**
   * The form always shows the game on the board. So a setting takes effect at once, or else is put back.
   * @param {string} id Of the one that has changed.
   */
  async applySetting(id) {
    const request = this.#now?.request;
    const fresh = newRequest();
    if (!request) this.resume();
    else if (id === "strength") this.#change({ strength: fresh.strength });
    else if (id === "network") this.#change({ network: fresh.network, as_best: fresh.as_best });
    else if (!this.#begun) this.#change({ ...fresh, seed: request.seed });
    else if (await agrees("abandon")) this.#change(fresh);
    else showSettings(request);
  }

  /** @param {Partial<PlayRequest>} change */
  #change(change) {
    const request = this.#now?.request;
    if (request) attempt("play", () => this.#advance({ ...request, ...change }));
  }

  /** @param {string} name */
  #play(name) {
    if (this.#now) this.#change({ moves: [...this.#now.request.moves, name], steps: [] });
  }

  #undo() {
    if (!this.#now) return;
    const { request, state } = this.#now;
    const own = lastPlayOf(state.plays, request.side);
    if (request.resigned) this.#change({ resigned: false });
    else if (request.steps.length > 0) this.#change({ steps: request.steps.slice(0, -1) });
    else if (own >= 0) this.#change({ moves: request.moves.slice(0, own) });
  }

  /**
   * Shows the request, and plays on until the person is to move.
   * @param {PlayRequest} request
   */
  async #advance(request) {
    const change = ++this.#changes;
    /** @type {Play | undefined} */
    let reply;
    while (change === this.#changes) {
      /** @type {PlayState} */
      const state = await ask("play/state", request);
      if (state.made !== null) {
        request = { ...request, moves: [...request.moves, state.made], steps: [] };
        continue;
      }
      if (change !== this.#changes) return;
      this.#refusal = state.refusal ?? "";
      if (state.refusal !== null) return this.#draw();
      request = { ...request, dead: state.count?.dead, steps: state.result ? [] : request.steps };
      this.#now = { request, state };
      this.#hint = false;
      sessionStorage.setItem(this.#site.id, JSON.stringify(request));
      showSettings(request);
      this.#draw(reply);
      if (state.turn === null) return;
      if (state.turn === request.side) return this.#ownership ? this.#fetchOpinion() : undefined;
      [reply] = /** @type {[Play, unknown]} */ (
        await Promise.all([ask("play/move", request), pause(LEAST_THOUGHT_MILLISECONDS)])
      );
      request = { ...request, moves: [...request.moves, reply.name] };
    }
  }

  /**
   * @param {boolean} hint
   * @param {boolean} ownership
   */
  #advise(hint, ownership) {
    [this.#hint, this.#ownership] = [hint, ownership];
    this.#draw();
    if (hint || ownership) attempt("search", () => this.#fetchOpinion());
  }

  async #fetchOpinion() {
    const now = this.#now;
    if (!now || now.opinion || now.state.turn !== now.request.side) return;
    now.opinion = await ask("play/opinion", now.request);
    if (now === this.#now) this.#draw();
  }

  /** @param {Play} [moved] */
  #draw(moved) {
    if (!this.#now) return;
    const site = this.#site;
    const { request, state, opinion } = this.#now;
    const mine = state.turn === request.side;
    const entering = request.steps.length > 0;
    const advice = this.#hint ? opinion : undefined;
    const last = state.plays.at(-1);
    const scene = {
      board: state.board,
      near: colourOf(site, request.side),
      last: entering || last?.points || (advice && state.board.kind === "backgammon") ? undefined : last,
      choices: advice?.moves,
      dead: state.count?.dead,
      ownership: state.count?.owners ?? (this.#ownership ? opinion?.ownership : undefined),
      next: state.count ? disputes(state.board) : mine ? state.next : [],
    };
    this.#board.show(scene, last?.points ? undefined : moved);

    const [title, detail] = statusOf(site, request, state);
    setText("status-title", title);
    setText("status-detail", this.#refusal ? `${this.#refusal[0].toUpperCase()}${this.#refusal.slice(1)}.` : detail);
    byId("status").className = state.result ? "over" : !mine ? "thinking" : this.#refusal ? "refused" : "";
    const spar = `${site.has_run ? `Network ${request.network}` : "Spar"}, ${site.strengths[request.strength].toLowerCase()}`;
    const names = request.side === 0 ? ["You", spar] : [spar, "You"];
    byId("play-players").replaceChildren(...playerRows(site, names, state.board, state.turn));
    byId("play-opinion").replaceChildren(...(advice ? opinionParts(site, advice) : []));
    byId("move-list").replaceChildren(...state.plays.map((play) => html("li", {}, playName(play))));
    byId("move-list").scrollTop = byId("move-list").scrollHeight;
    this.#drawButtons(request, state);
  }

  /**
   * @param {PlayRequest} request
   * @param {PlayState} state
   */
  #drawButtons({ side, steps, resigned }, { turn, others, board, count }) {
    const open = turn === side ? others : [];
    const enabled = {
      undo: resigned || this.#begun,
      hint: turn === side && steps.length === 0,
      pass: open.includes("pass"),
      resign: turn !== null,
    };
    for (const [id, on] of Object.entries(enabled)) byIdAs(id, HTMLButtonElement).disabled = !on;
    byId("play-on").hidden = !count;
    byId("pass").hidden = board.kind === "go" ? count !== null : !enabled.pass;
    byId("pass").classList.toggle("primary", board.kind !== "go");
    setPressed("hint", this.#hint);
    setPressed("ownership", this.#ownership);
    const buttons = open.filter((name) => name !== "pass").map((name) => html("button", {}, name));
    for (const button of buttons) button.onclick = () => this.#play(button.textContent);
    byId("other-moves").replaceChildren(...buttons);
  }
}

/**
 * @param {Site} site
 * @returns {Tab}
 */
export function playTab(site) {
  fillSettings(site);
  setText("origin", site.origin && `Origin: ${site.origin}`);
  const game = new HumanGame(site);
  byId("settings").addEventListener("change", ({ target }) => target instanceof Element && game.applySetting(target.id));
  return { show: () => game.resume(), keys: game.keys };
}
