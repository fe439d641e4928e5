import { ask, pause } from "./api.js";
import { BoardPanel } from "./board.js";
import { attempt, poll, save } from "./connection.js";
import { agrees, byId, byIdAs, html, setPressed, setText, wireButtons } from "./dom.js";
import { colourOf, playName } from "./format.js";
import { fillSettings, newRequest, refreshNetworks, showSettings } from "./play_settings.js";
import { lastPlayOf, statusOf, writtenPlays } from "./play_status.js";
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
  #board = new BoardPanel(byId("play-board"), (step) => this.#step(step));
  /** @type {{ request: PlayRequest, state: PlayState, opinion?: Opinion } | undefined} What is on show. */
  #now;
  /** @type {PlayRequest | undefined} The same, with any move that is on its way to the server. */
  #latest;
  /** Counts the changes, so that the answer to an earlier one can be dropped. */
  #changes = 0;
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
          if (request) save("play/record", `game.${site.extension}`, request);
        },
      }),
      ArrowLeft: () => picker.moveCursor(-1, 0),
      ArrowRight: () => picker.moveCursor(1, 0),
      ArrowUp: () => picker.moveCursor(0, -1),
      ArrowDown: () => picker.moveCursor(0, 1),
      Enter: () => this.#rollOrPick(),
      " ": () => this.#rollOrPick(),
      Escape: () => {
        picker.drop();
        this.#forgetRefusal();
      },
    };
    byId("play-board").addEventListener("pointerdown", () => this.#forgetRefusal());
  }

  /** Whether the person has moved, or begun to. */
  get #begun() {
    const now = this.#now;
    return now !== undefined && (now.request.steps.length > 0 || lastPlayOf(now.state.plays, now.request.side) >= 0);
  }

  /** Goes on with the game that a reload broke off, if there is one. */
  resume() {
    attempt("play", async () => {
      await refreshNetworks(this.#site);
      const saved = sessionStorage.getItem(this.#site.id);
      await this.#advance(this.#latest ?? (saved === null ? newRequest() : JSON.parse(saved)));
    });
  }

  /** Lists new networks. A game against the best takes the latest, until the person has moved. */
  followRun() {
    poll("networks", async () => {
      const best = await refreshNetworks(this.#site);
      const request = this.#latest;
      if (request?.as_best && request.network !== best && !this.#begun) this.#change({ network: best }, request);
    });
  }

  async #newGame() {
    const state = this.#now?.state;
    const settled = state?.result && !state.count;
    if (!this.#begun || settled || (await agrees("abandon"))) this.#submit(newRequest());
  }

  /**
   * The form always shows the game on the board. So a setting takes effect at once, or else is put back.
   * @param {string} id Of the one that has changed.
   */
  async applySetting(id) {
    const [request, fresh] = [this.#latest, newRequest()];
    if (!request) return;
    if (id === "strength") this.#change({ strength: fresh.strength }, request);
    else if (id === "network") this.#change({ network: fresh.network, as_best: fresh.as_best }, request);
    else if (!this.#begun) this.#submit({ ...fresh, seed: request.seed });
    else if (await agrees("abandon")) this.#submit(fresh);
    else showSettings(request);
  }

  /** @param {Partial<PlayRequest>} change */
  #change(change, request = this.#now?.request) {
    if (request) this.#submit({ ...request, ...change });
  }

  /**
   * After a failure, the game goes on from what is on show.
   * @param {PlayRequest} request
   */
  #submit(request) {
    attempt("play", () => this.#advance(request), () => this.#advance(this.#now?.request ?? request));
  }

  /** @param {Step} step */
  #step(step) {
    if (!this.#now) return;
    const { request, state } = this.#now;
    if (state.count && !disputes(state.board).some(([point]) => point === step[1])) this.#draw();
    else this.#change({ steps: [...request.steps, step] });
  }

  /** @param {string} name */
  #play(name) {
    if (this.#now) this.#change({ moves: [...this.#now.request.moves, name], steps: [] });
  }

  #rollOrPick() {
    const now = this.#now;
    const mayRoll = now?.state.board.kind === "backgammon" && now.state.turn === now.request.side && now.state.others.includes("roll");
    if (mayRoll) this.#play("roll");
    else this.#board.picker.pickAtCursor();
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
   * If that fails, the board and the form go back to what was on show.
   * @param {PlayRequest} request
   */
  async #advance(request) {
    const change = ++this.#changes;
    try {
      await this.#playOn(request, change);
    } catch (error) {
      if (change === this.#changes) {
        this.#latest = this.#now?.request;
        this.#draw();
      }
      throw error;
    }
  }

  /**
   * Shows the request, and plays on until the person is to move.
   * @param {PlayRequest} request
   * @param {number} change
   */
  async #playOn(request, change) {
    /** @type {Play | undefined} */
    let reply;
    while (change === this.#changes) {
      /** @type {PlayState} */
      const state = await ask("play/state", (this.#latest = request));
      if (state.made !== null) {
        request = { ...request, moves: [...request.moves, state.made], steps: [] };
        continue;
      }
      if (change !== this.#changes) return;
      const steps = state.result ? [] : state.refusal ? request.steps.slice(0, -1) : request.steps;
      request = this.#latest = { ...request, steps, dead: state.count?.dead };
      this.#now = { request, state };
      this.#hint = false;
      sessionStorage.setItem(this.#site.id, JSON.stringify(request));
      this.#draw(reply);
      if (state.turn === null) return;
      if (state.turn === request.side) return this.#ownership ? this.#fetchOpinion() : undefined;
      const thought = state.others.includes("double") ? 0 : LEAST_THOUGHT_MILLISECONDS;
      [reply] = /** @type {[Play, unknown]} */ (await Promise.all([ask("play/move", request), pause(thought)]));
      request = { ...request, moves: [...request.moves, reply.name] };
    }
  }

  /**
   * @param {boolean} hint
   * @param {boolean} ownership
   */
  #advise(hint, ownership) {
    [this.#hint, this.#ownership] = [hint, ownership];
    this.#forgetRefusal();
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
    const plays = writtenPlays(state);
    const last = plays.at(-1);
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

    this.#drawStatus();
    showSettings(request);
    const spar = `${site.has_run ? `Network ${request.network}` : "Spar"}, ${site.strengths[request.strength].toLowerCase()}`;
    const names = request.side === 0 ? ["You", spar] : [spar, "You"];
    byId("play-players").replaceChildren(...playerRows(site, names, state.board, state.turn));
    byId("play-opinion").replaceChildren(...(advice ? opinionParts(site, advice) : []));
    byId("move-list").replaceChildren(...plays.map((play) => html("li", {}, playName(play))));
    byId("move-list").scrollTop = byId("move-list").scrollHeight;
    this.#drawButtons(request, state);
  }

  #forgetRefusal() {
    if (this.#now) this.#now.state.refusal = null;
    this.#drawStatus();
  }

  #drawStatus() {
    if (!this.#now) return;
    const { request, state } = this.#now;
    const { refusal } = state;
    const [title, detail] = statusOf(this.#site, request, state);
    setText("status-title", title);
    setText("status-detail", refusal ? `${refusal[0].toUpperCase()}${refusal.slice(1)}.` : detail);
    byId("status").className = state.result ? "over" : state.turn !== request.side ? "thinking" : refusal ? "refused" : "";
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
    for (const button of buttons) {
      button.onclick = () => this.#play(button.textContent);
      button.classList.toggle("primary", board.kind === "backgammon" && button.textContent === "roll");
    }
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
  return { show: () => game.resume(), refresh: () => game.followRun(), keys: game.keys };
}
