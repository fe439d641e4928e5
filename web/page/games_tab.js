import { ask } from "./api.js";
import { attempt, poll } from "./connection.js";
import { byId, byIdAs, wireButtons } from "./dom.js";
import { GameList } from "./game_list.js";
import { GameViewer } from "./game_viewer.js";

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
