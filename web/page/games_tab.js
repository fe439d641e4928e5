import { ask, attempt } from "./api.js";
import { byId, byIdAs, html, setPressed, wireButtons } from "./dom.js";
import { colourOf, counted } from "./format.js";
import { GameViewer } from "./game_viewer.js";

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

/**
 * @param {Site} site
 * @returns {Tab}
 */
export function gamesTab(site) {
  const viewer = new GameViewer(site);
  const list = byId("game-list");
  let kind = "";
  let wanted = "";

  /** @param {string} newKind */
  async function loadList(newKind) {
    kind = newKind;
    setPressed("self-games", kind === "self");
    setPressed("gate-games", kind === "gate");
    /** @type {GameEntry[]} */
    const games = await ask(`games/${kind}`);
    if (kind === newKind) list.replaceChildren(...games.map((game) => listItem(site, game)));
  }

  /**
   * @param {string} id Or a kind alone, for its latest game.
   * @param {number} frame
   */
  async function open(id, frame) {
    wanted = id;
    const newKind = id.startsWith("gate") ? "gate" : "self";
    if (newKind !== kind || id === newKind) await loadList(newKind);
    const links = [...list.querySelectorAll("a")];
    const chosen = id === newKind ? links[0]?.dataset.id : id;
    const replay = chosen && (await ask(`game/replay?id=${encodeURIComponent(chosen)}`));
    if (wanted !== id) return;
    byId("games-tab").classList.toggle("no-game", !replay);
    if (!replay) return;
    history.replaceState(null, "", `#games/${replay.id}`);
    for (const link of links) link.ariaCurrent = link.dataset.id === replay.id ? "true" : null;
    list.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
    viewer.open(replay, frame);
  }

  /** @param {number} offset */
  function openNeighbour(offset) {
    const links = [...list.querySelectorAll("a")];
    links[links.findIndex((link) => link.ariaCurrent) + offset]?.click();
  }

  const number = byIdAs("game-number", HTMLInputElement);
  number.addEventListener("change", () => {
    if (number.value) location.hash = `games/self-${number.value}`;
    number.blur();
  });
  /** @type {(id: string) => () => void} */
  const opener = (id) => () => attempt(() => open(id, 0));
  return {
    show: ([id, frame]) => attempt(() => open(id || "self", Math.floor(Number(frame)) || 0)),
    hide() {
      wanted = "";
      viewer.setAutoplay(false);
    },
    keys: {
      ...viewer.keys,
      ...wireButtons({ "self-games": opener("self"), "gate-games": opener("gate") }),
      ArrowUp: () => openNeighbour(-1),
      ArrowDown: () => openNeighbour(1),
      " ": () => byId("autoplay").click(),
    },
  };
}
