import { ask } from "./api.js";
import { loadPlotly, plotRun } from "./charts.js";
import { attempt, poll } from "./connection.js";
import { byId, html, row, setPressed, setRows, setText, wireButtons } from "./dom.js";
import { clock, count, counted, elo, eloToBest, flops, percent, ratedBest, signed, state, trend } from "./format.js";

const VERDICTS_LISTED = 7;

/** @param {Run} run */
function showFigures(run) {
  const speed = run.live ? (run.history.at(-1)?.games_per_second ?? 0) : run.games / Math.max(run.seconds, 1);
  const interval = run.elo_error95 > 0 ? `± ${Math.round(run.elo_error95)}, ` : "";
  const figures = {
    trend: trend(run),
    best: [String(run.best_network), run.best_network > 0 ? "the last to pass the gate" : "the one it began with"],
    elo: [signed(run.elo), `${interval}network ${run.rated_network}${run.provisional ? ", provisional" : ""}`],
    games: [count(run.games), `${speed.toFixed(1)} a second`],
    steps: [count(run.steps), run.channels > 0 ? `of a ${run.blocks} × ${run.channels} network` : "none yet"],
    flops: [flops(run), "in self-play and training"],
    promotions: [count(run.promotions), `of ${counted(run.candidates, "candidate")}`],
    time: [clock(run.seconds), state(run)],
  };
  for (const [name, [figure, note]] of Object.entries(figures)) {
    setText(`${name}-figure`, figure);
    setText(`${name}-note`, note);
  }
}

/**
 * @param {Run} run
 * @param {Candidate} match
 */
function verdictRow(run, match) {
  const points = match.points_per_game;
  const score = points === undefined ? percent(match.match_score) : `${signed(points, 2)} points`;
  const verdict = match.network === run.best_network ? "best" : match.verdict;
  return row(
    String(match.network),
    html("span", { class: `chip ${verdict}` }, verdict === "open" ? "at the gate" : verdict),
    match.match_games > 0 ? score : "",
    count(match.match_games),
    match.elo === undefined ? "" : elo(match),
    match.elo === undefined ? "" : eloToBest(match),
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
    ...(worker.role === "trainer"
      ? ["", "", ""]
      : [count(worker.games), worker.games_per_second.toFixed(1), count(worker.rejected_games)]),
    `${count(worker.silent_seconds)} s ago`,
  );
}

/** @param {Run} run */
function showBalance({ balance, limited_by, target_reuse }) {
  byId("limit").hidden = byId("balance").hidden = !balance;
  if (!balance) return;
  const idle = Object.entries(balance.idle).map(([role, share]) => `${role} ${Math.round(100 * share)}%`);
  setText("limit", `Limited by ${limited_by}: ${balance.advice}.`);
  setText("balance", `Reuse ${balance.reuse.toFixed(1)}, for a target of ${target_reuse}. Idle: ${idle.join(", ")}.`);
}

/** @param {Run} run */
function showText(run) {
  setText("headline", run.headline);
  byId("headline").classList.toggle("live", run.live);
  byId("warnings").replaceChildren(...run.warnings.map((warning) => html("li", {}, warning)));
  byId("swept").hidden = !run.elo_swept;
  showFigures(run);
  showBalance(run);
  setText("gap-heading", `To ${ratedBest(run)}`);
  const listed = run.gate.toReversed().filter(({ network }, age) => age < VERDICTS_LISTED || network === run.best_network);
  setRows("verdicts", listed.map((match) => verdictRow(run, match)));
  setRows("workers", [
    ...run.workers.map((worker) => workerRow(worker, true)),
    ...run.absent_workers.map((worker) => workerRow(worker, false)),
  ]);
}

/** @returns {Tab} */
export function runTab() {
  /** @type {Run | undefined} */
  let run;
  let stale = false;
  let byGames = false;

  function draw() {
    attempt("charts", async () => {
      await loadPlotly(); // Even while another tab is open, as the server may be gone by the time that this one is.
      if (run && !byId("run-tab").hidden) await plotRun(run, byGames);
    });
  }

  /** @param {Run} fresh */
  function take(fresh) {
    if (!stale && JSON.stringify(fresh) === JSON.stringify(run)) return;
    stale = false;
    showText((run = fresh));
    draw();
  }

  /** @param {Run} [last] */
  function freeze(last) {
    if (last) take(last);
    if (!run?.live) return;
    stale = true;
    setText("headline", "Out of touch with the run. These are the last figures that came.");
    setText("time-note", "when last heard");
    byId("headline").classList.remove("live");
  }

  function refresh() {
    poll("run", async () => {
      const before = run;
      /** @type {Run} */
      const fresh = await ask("run").catch((error) => {
        freeze();
        throw error;
      });
      if (run === before) take(fresh); // Or the last figures have overtaken these.
    });
  }

  /** @param {boolean} games */
  function setAxis(games) {
    byGames = games;
    setPressed("by-time", !games);
    setPressed("by-games", games);
    draw();
  }

  wireButtons({ "by-time": () => setAxis(false), "by-games": () => setAxis(true) });
  addEventListener("themechange", draw);
  const sizes = new ResizeObserver(draw); // Coming into sight is a change of size too.
  for (const chart of document.querySelectorAll("#run-tab .chart")) sizes.observe(chart);
  draw();
  return { show: refresh, refresh, freeze, keys: { x: () => setAxis(!byGames) } };
}
