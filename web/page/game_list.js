import { ask } from "./api.js";
import { byId, html, setPressed } from "./dom.js";
import { colourOf, counted } from "./format.js";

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
export class GameList {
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
