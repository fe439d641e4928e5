import { ask, attempt } from "./api.js";
import { loadPlotly, plotRun } from "./charts.js";
import { byId, html, row, setPressed, setText, wireButtons } from "./dom.js";
import { clock, count, counted, elo, percent, signed } from "./format.js";

const POLL_MILLISECONDS = 2000;
const VERDICTS_LISTED = 7;

/** @param {Run} run */
function showFigures(run) {
  const speed = run.live ? (run.history.at(-1)?.games_per_second ?? 0) : run.games / Math.max(run.seconds, 1);
  const interval = run.elo_error95 > 0 ? `± ${Math.round(run.elo_error95)}, ` : "";
  const figures = {
    elo: [signed(run.elo), `${interval}network ${run.rated_network}${run.provisional ? ", provisional" : ""}`],
    games: [count(run.games), `${speed.toFixed(1)} a second`],
    steps: [count(run.steps), run.channels > 0 ? `of a ${run.blocks} × ${run.channels} network` : "none yet"],
    promotions: [count(run.promotions), `of ${counted(run.candidates, "candidate")}`],
    time: [clock(run.seconds), run.live ? "running" : "stopped"],
  };
  for (const [name, [figure, note]] of Object.entries(figures)) {
    setText(`${name}-figure`, figure);
    setText(`${name}-note`, note);
  }
}

/** @param {Candidate} match */
function verdictRow(match) {
  const points = match.points_per_game;
  const score = points === undefined ? percent(match.match_score) : `${signed(points, 2)} points`;
  return row(
    `Network ${match.network}`,
    html("span", { class: `chip ${match.verdict}` }, match.verdict === "open" ? "at the gate" : match.verdict),
    match.match_games > 0 ? score : "",
    count(match.match_games),
    match.elo === undefined ? "" : elo(match),
  );
}

/**
 * @param {RunWorker} worker
 * @param {boolean} present
 */
function workerRow(worker, present) {
  return row(
    worker.name,
    html("span", { class: `chip ${present ? "" : "rejected"}` }, worker.role + (present ? "" : ", gone")),
    worker.backend,
    count(worker.games),
    worker.games_per_second.toFixed(1),
    count(worker.rejected_games),
    `${count(worker.silent_seconds)} s ago`,
  );
}

/** @param {Run} run */
function showText(run) {
  setText("headline", run.headline);
  byId("headline").classList.toggle("live", run.live);
  byId("warnings").replaceChildren(...run.warnings.map((warning) => html("li", {}, warning)));
  byId("swept").hidden = !run.elo_swept;
  showFigures(run);
  byId("verdicts").replaceChildren(...run.gate.slice(-VERDICTS_LISTED).reverse().map(verdictRow));
  byId("workers").replaceChildren(
    ...run.workers.map((worker) => workerRow(worker, true)),
    ...run.absent_workers.map((worker) => workerRow(worker, false)),
  );
}

/** @returns {Tab} */
export function runTab() {
  /** @type {Run | undefined} */
  let run;
  let byGames = false;
  let polling = false;

  async function draw() {
    await loadPlotly();
    if (run && !byId("run-tab").hidden) await plotRun(run, byGames);
  }

  async function refresh() {
    /** @type {Run} */
    const fresh = await ask("run").catch((error) => {
      byId("headline").classList.remove("live");
      throw error;
    });
    if (JSON.stringify(fresh) === JSON.stringify(run)) return;
    showText((run = fresh));
    await draw();
  }

  async function poll() {
    if (polling || document.hidden || byId("run-tab").hidden) return;
    polling = true;
    await attempt(refresh);
    polling = false;
  }

  /** @param {boolean} games */
  function setAxis(games) {
    byGames = games;
    setPressed("by-time", !games);
    setPressed("by-games", games);
    attempt(draw);
  }

  wireButtons({ "by-time": () => setAxis(false), "by-games": () => setAxis(true) });
  setInterval(poll, POLL_MILLISECONDS);
  addEventListener("themechange", () => run && draw());
  return {
    show() {
      run = undefined; // The theme or the window may have changed meanwhile.
      poll();
    },
    keys: { x: () => setAxis(!byGames) },
  };
}
