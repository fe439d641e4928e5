import { ask, attempt, download, pause } from "./api.js";
import { BoardPanel } from "./board.js";
import { byId, byIdAs, html, setPressed, setText, wireButtons } from "./dom.js";
import { colourOf, counted, playName } from "./format.js";
import { fillSettings, newRequest, refreshNetworks, showSettings } from "./play_settings.js";
import { opinionParts, playerRows } from "./side_panel.js";

// An instant reply would hide what the person's own move did, and what Spar threw.
const LEAST_THOUGHT_MILLISECONDS = 600;
const RETRY_MILLISECONDS = 3000;

/** @param {Play} play */
function deed(play) {
  if (play.name !== "pass") return `played ${playName(play)}`;
  return play.dice ? `threw ${play.dice} and could not move` : "passed";
}

/**
 * The index of a side's last play, or -1.
 * @param {Play[]} plays
 * @param {number} side
 */
function lastPlayOf(plays, side) {
  return plays.findLastIndex((play) => play.side === side);
}

/**
 * How a game of a match ended, until the person has moved in the next.
 * @param {Play[]} plays
 * @param {number} side
 */
function lastGame(plays, side) {
  const points = plays.slice(Math.max(lastPlayOf(plays, side), 0)).find((play) => play.points)?.points;
  if (!points) return "";
  return `${points > 0 === (side === 0) ? "You" : "Spar"} won that game, for ${counted(Math.abs(points), "point")}. `;
}

/**
 * A title, and a line under it.
 * @param {Site} site
 * @param {PlayRequest} request
 * @param {PlayState} state
 */
function statusOf(site, { side, steps }, { result, turn, next, plays, board, owners }) {
  if (result) {
    const title = result.winner === null ? "A draw" : result.winner === side ? "You win" : "Spar wins";
    const dispute = owners ? " To dispute which stones are dead, undo and play on." : "";
    return [title, (result.winner === null ? "" : `${result.text}.`) + dispute];
  }
  if (turn !== side) return ["Spar is thinking", lastGame(plays, side)];
  if (steps.length > 0) return ["Your move", board.kind === "draughts" ? "Jump again." : "Play the next die."];
  const last = plays.at(-1);
  const reply = lastGame(plays, side) + (last?.side === 1 - side && !last.points ? `Spar ${deed(last)}.` : "");
  if (next.length === 0 && board.kind !== "text") return ["You cannot move", reply];
  return ["Your move", reply || `You are ${site.sides[side]}.`];
}

/** The game lives here and in the tab's storage. The server checks all of it with each request. */
class HumanGame {
  #site;
  #board = new BoardPanel(byId("play-board"), (step) => this.#change({ steps: [...(this.#now?.request.steps ?? []), step] }));
  /** @type {{ request: PlayRequest, state: PlayState, opinion?: Opinion } | undefined} What is on show. */
  #now;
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
        "new-game": () => this.begin(),
        undo: () => this.#undo(),
        hint: () => this.#advise(!this.#hint, this.#ownership),
        ownership: () => this.#advise(this.#hint, !this.#ownership),
        pass: () => this.#play("pass"),
        resign: () => this.#change({ resigned: true, steps: [] }),
        "download-play": () => attempt(() => download("play/record", `game.${site.extension}`, this.#now?.request)),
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

  get #storageKey() {
    return `${this.#site.name} ${this.#site.game}`;
  }

  /** Goes on with the game that a reload or an error broke off. One not yet begun takes the latest best network. */
  resume() {
    const saved = sessionStorage.getItem(this.#storageKey);
    if (saved === null) return this.begin();
    return attempt(async () => {
      /** @type {PlayRequest} */
      const request = JSON.parse(saved);
      const best = this.#site.has_run ? await refreshNetworks() : 0;
      showSettings(request);
      if (request.as_best && request.network !== best) {
        /** @type {PlayState} */
        const { plays } = await ask("play/state", request);
        if (lastPlayOf(plays, request.side) < 0) request.network = best;
      }
      await this.#advance(request);
    });
  }

  begin() {
    return attempt(async () => this.#advance(await newRequest(this.#site)));
  }

  /** A game in which the person has not moved takes any new terms, and any other a new strength. */
  applySettings() {
    const now = this.#now;
    if (now && lastPlayOf(now.state.plays, now.request.side) >= 0) {
      this.#change({ strength: Number(byIdAs("strength", HTMLSelectElement).value) });
    } else {
      this.begin();
    }
  }

  /** @param {Partial<PlayRequest>} change */
  #change(change) {
    const request = this.#now?.request;
    if (request) attempt(() => this.#advance({ ...request, ...change }));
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
   * After a failure, what is on show stays, and is tried again.
   * @param {PlayRequest} request
   */
  async #advance(request) {
    const change = ++this.#changes;
    try {
      await this.#playOn(request, change);
    } catch (error) {
      setTimeout(() => change === this.#changes && this.#change({}), RETRY_MILLISECONDS);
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
      const state = await ask("play/state", request);
      if (state.made !== null) {
        request = { ...request, moves: [...request.moves, state.made], steps: [] };
        continue;
      }
      if (change !== this.#changes) return;
      this.#now = { request, state };
      this.#hint = false;
      sessionStorage.setItem(this.#storageKey, JSON.stringify(request));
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
    if (hint || ownership) attempt(() => this.#fetchOpinion());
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
      ownership: state.owners ?? (this.#ownership ? opinion?.ownership : undefined),
      next: mine ? state.next : [],
    };
    this.#board.show(scene, last?.points ? undefined : moved);

    const [title, detail] = statusOf(site, request, state);
    setText("status-title", title);
    setText("status-detail", detail);
    byId("status").className = state.result ? "over" : mine ? "" : "thinking";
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
  #drawButtons({ side, steps, resigned }, { turn, others, plays, board }) {
    const open = turn === side ? others : [];
    const enabled = {
      undo: resigned || steps.length > 0 || lastPlayOf(plays, side) >= 0,
      hint: turn === side && steps.length === 0,
      pass: open.includes("pass"),
      resign: turn !== null,
    };
    for (const [id, on] of Object.entries(enabled)) byIdAs(id, HTMLButtonElement).disabled = !on;
    byId("pass").hidden = board.kind !== "go" && !enabled.pass;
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
  byId("settings").addEventListener("change", () => game.applySettings());
  return { show: () => game.resume(), keys: game.keys };
}
