import { ask, keepTo } from "./api.js";
import { attempt, forgetFailures, watchServer } from "./connection.js";
import { byId, byIdAs, setText, wireButtons } from "./dom.js";
import { gamesTab } from "./games_tab.js";
import { playTab } from "./play_tab.js";
import { runTab } from "./run_tab.js";
import { runsTab } from "./runs_tab.js";
import { startTheme, switchTheme } from "./theme.js";

/**
 * Whether the key is the browser's own, or means something to what has the focus.
 * @param {KeyboardEvent} event
 */
function isTaken(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || !(event.target instanceof Element)) return true;
  if (event.target.closest("input, select, dialog[open]")) return true;
  return ["Enter", " "].includes(event.key) && event.target.closest("button, a") !== null;
}

/** A control that a pointer has used must not keep the focus, or it would take the keys that come next. */
function releaseFocusAfterPointer() {
  let pointing = false;
  addEventListener("pointerdown", () => (pointing = true), true);
  addEventListener("keydown", () => (pointing = false), true);
  for (const [type, controls] of Object.entries({ click: "button, a, input[type=range]", change: "select" })) {
    const release = (/** @type {Event} */ { target }) => {
      const control = target instanceof Element && target.closest(controls);
      if (pointing && control instanceof HTMLElement) control.blur();
    };
    addEventListener(type, release, true);
  }
}

/** @type {Map<string, Tab>} */
const tabs = new Map();
/** @type {Tab | undefined} */
let current;

function route() {
  const [wanted, ...rest] = location.hash.slice(1).split("/");
  const name = tabs.has(wanted) ? wanted : [...tabs.keys()][0];
  for (const other of tabs.keys()) {
    byId(`${other}-tab`).hidden = other !== name;
    byId(`to-${other}`).ariaCurrent = other === name ? "page" : null;
  }
  scrollTo(0, 0); // On a narrow screen the list of games is below the board.
  forgetFailures();
  current?.hide?.();
  current = tabs.get(name);
  current?.show(rest);
}

/** @param {Site | FolderSite} site */
function start(site) {
  keepTo(site);
  document.title = `${site.name} · Spar`;
  setText("subject", site.name);
  if ("is_folder" in site) {
    tabs.set("runs", runsTab());
  } else {
    setText("game-name", site.game);
    byId("game-name").hidden = site.game === site.name;
    if (site.has_run) tabs.set("run", runTab()).set("games", gamesTab(site));
    tabs.set("play", playTab(site));
  }
  byId("tabs").hidden = tabs.size === 1;
  history.scrollRestoration = "manual";
  addEventListener("hashchange", route);
  route();

  const keys = wireButtons({ theme: switchTheme, help: () => byIdAs("keys", HTMLDialogElement).showModal() });
  [...tabs.keys()].forEach((name, index) => (keys[index + 1] = () => byId(`to-${name}`).click()));
  addEventListener("keydown", (event) => {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const action = current?.keys[key] ?? keys[key];
    if (!action || isTaken(event)) return;
    event.preventDefault();
    action();
  });
  releaseFocusAfterPointer();
}

startTheme();
attempt("site", async () => start(await ask("site")));
watchServer(
  () => current?.refresh?.(),
  (last) => tabs.get("run")?.freeze?.(last),
);
