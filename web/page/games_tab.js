import { ask } from "./api.js";
import { attempt, poll } from "./connection.js";
import { byId, byIdAs, html, setPressed, wireButtons } from "./dom.js";
import { colourOf, counted } from "./format.js";
import { GameViewer } from "./game_viewer.js";

// So many on each side of the open game stay listed, however many newer ones come.
const NEIGHBOURS_KEPT = 10;
// The list stands still for so long after the pointer has moved over it.
const STILL_MILLISECONDS = 3000;

/**
 * @param {Site} site
 * @param {GameEntry} game
 */
function listItem(site, { id, title, plays, result }) {
  const winner = result?.winner ?? undefined;
  return html(
    "a",
    { href: `#games/${id}`, "data-id": id },
    html("span", { class: `disc ${winner === undefined ? "drawn" : colourOf(site, winner)}` }),
    html("strong", {}, title),
    html("span", { class: "muted" }, counted(plays, "move")),
    html("span", { class: "muted outcome" }, result?.text ?? "Unfinished"),
  );
}

/** The latest games of one kind, and those around the one that is open. */
class GameList {
  #site;
  #element = byId("game-list");
  #kind = "";
  #asked = "";
  #lastUsed = -Infinity;

  /** @param {Site} site */
  constructor(site) {
    this.#site = site;
    for (const type of ["pointermove", "pointerdown", "wheel", "touchmove"]) {
      this.#element.addEventListener(type, () => (this.#lastUsed = performance.now()), { passive: true });
    }
  }

  get kind() {
    return this.#kind;
  }

  /** Whether it is being pointed at, or is about to list another kind. */
  get inUse() {
    return this.#asked !== this.#kind || performance.now() < this.#lastUsed + STILL_MILLISECONDS;
  }

  get #links() {
    return [...this.#element.querySelectorAll("a")];
  }

  /**
   * Returns the ID of the latest game, if there is one.
   * @param {string} kind
   */
  async load(kind) {
    this.#asked = kind;
    /** @type {GameEntry[]} */
    const games = await ask(`games/${kind}`).catch((error) => {
      if (kind === this.#asked) this.#asked = this.#kind;
      throw error;
    });
    if (kind !== this.#asked) return undefined;
    if (kind !== this.#kind) this.#element.replaceChildren();
    this.#kind = kind;
    setPressed("self-games", kind === "self");
    setPressed("gate-games", kind === "gate");
    this.#merge(games);
    return games[0]?.id;
  }

  /**
   * A game that is listed already keeps its element, and so any focus.
   * @param {GameEntry[]} games
   */
  #merge(games) {
    const links = this.#links;
    const open = links.findIndex((link) => link.ariaCurrent);
    links.forEach((link, index) => {
      const near = open >= 0 && Math.abs(index - open) <= NEIGHBOURS_KEPT;
      if (!near && link !== document.activeElement && !games.some(({ id }) => id === link.dataset.id)) link.remove();
    });
    /** @type {Element | undefined} */
    let above;
    for (const game of games) {
      const link = links.find(({ dataset }) => dataset.id === game.id) ?? listItem(this.#site, game);
      if (!link.isConnected) this.#element.insertBefore(link, above ? above.nextSibling : this.#element.firstChild);
      above = link;
    }
    for (const link of links) link.classList.toggle("first-kept", link === above?.nextSibling);
  }

  /**
   * Marks the open game, and scrolls the list to it, but not the page.
   * @param {string} id
   */
  select(id) {
    const list = this.#element;
    for (const link of this.#links) {
      link.ariaCurrent = link.dataset.id === id ? "true" : null;
      if (!link.ariaCurrent) continue;
      const lowest = link.offsetTop + link.offsetHeight - list.clientHeight;
      list.scrollTop = Math.min(Math.max(list.scrollTop, lowest), link.offsetTop);
    }
  }

  /**
   * @param {string} id
   * @param {number} offset Down the list.
   */
  openNeighbour(id, offset) {
    const links = this.#links;
    const index = links.findIndex((link) => link.dataset.id === id);
    const number = Number(id.replace("self-", "")) - offset;
    if (index === 0 && offset < 0) return;
    if (number > 0) location.hash = `games/self-${number}`;
    else if (index >= 0) links[index + offset]?.click();
  }
}

/**
 * @param {Site} site
 * @returns {Tab}
 */
export function gamesTab(site) {
  const viewer = new GameViewer(site);
  const list = new GameList(site);
  let wanted = "";

  /** @param {string} id */
  function fetchReplay(id) {
    return ask(`game/replay?id=${encodeURIComponent(id)}`).catch((error) => {
      if (wanted === id) history.replaceState(null, "", `#games/${viewer.id}`); // That one stays open.
      throw error;
    });
  }

  /**
   * @param {string} id Or a kind alone, for its latest game.
   * @param {number} [frame] Without it, a game that is open already stays where it is.
   */
  async function open(id, frame) {
    wanted = id;
    const kind = id.startsWith("gate") ? "gate" : "self";
    const latest = kind !== list.kind || id === kind ? await list.load(kind) : undefined;
    const chosen = id === kind ? latest : id;
    const stays = chosen === viewer.id && frame === undefined;
    const replay = chosen && !stays && (await fetchReplay(chosen));
    if (wanted !== id) return;
    byId("games-tab").classList.toggle("no-game", !chosen);
    if (!chosen) return;
    if (replay) viewer.open(replay, frame ?? 0);
    else viewer.redraw();
    wanted = viewer.id;
    history.replaceState(null, "", `#games/${wanted}`);
    list.select(wanted);
  }

  const number = byIdAs("game-number", HTMLInputElement);
  number.addEventListener("change", () => {
    if (number.value) location.hash = `games/self-${number.value}`;
    number.value = "";
    number.blur();
  });
  /** @type {(id: string) => () => void} */
  const opener = (id) => () => attempt("game", () => open(id, 0));
  return {
    show([id, frame]) {
      attempt("game", () => open(id || viewer.id || "self", frame ? Math.floor(Number(frame)) || 0 : undefined));
    },
    refresh() {
      if (wanted === list.kind) poll("game", () => open(list.kind)); // There was none to open.
      else if (list.kind && !list.inUse) poll("list", () => list.load(list.kind));
    },
    hide() {
      wanted = "";
      viewer.setAutoplay(false);
    },
    keys: {
      ...viewer.keys,
      ...wireButtons({ "self-games": opener("self"), "gate-games": opener("gate") }),
      ArrowUp: () => list.openNeighbour(viewer.id, -1),
      ArrowDown: () => list.openNeighbour(viewer.id, 1),
      " ": () => byId("autoplay").click(),
    },
  };
}
