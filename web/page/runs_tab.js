import { ask } from "./api.js";
import { loadPlotly, plotRuns } from "./charts.js";
import { attempt, poll } from "./connection.js";
import { byId, byIdAs, html, row, setRows } from "./dom.js";
import { clock, count, flops, state, trend } from "./format.js";

/** @param {Folder["runs"][number]} entry */
function runRow({ name, run, error }) {
  const link = html("a", { href: `runs/${encodeURIComponent(name)}/` }, name);
  if (!run) return row(link, error, "", "", "", "", "");
  const heldOut = run.held_out_losses;
  return row(
    link,
    html("span", { class: `chip ${run.live ? "promoted" : ""}` }, state(run)),
    clock(run.seconds),
    count(run.games),
    flops(run),
    trend(run)[0],
    heldOut ? `${heldOut.policy.toFixed(3)}, ${heldOut.value.toFixed(3)}` : "",
  );
}

/** @param {Folder} folder */
function showFolder({ runs, plot }) {
  setRows("runs", runs.map(runRow));
  const image = byIdAs("plot", HTMLImageElement);
  const source = `api/plot?drawn=${plot}`;
  if (plot && image.getAttribute("src") !== source) image.src = source;
  image.hidden = !plot;
  byId("no-plot").hidden = Boolean(plot);
}

/** @returns {Tab} */
export function runsTab() {
  /** @type {Folder | undefined} */
  let folder;

  function draw() {
    attempt("charts", async () => {
      await loadPlotly();
      if (folder) await plotRuns(folder.runs.flatMap(({ name, run }) => (run ? [{ name, run }] : [])));
    });
  }

  function refresh() {
    poll("runs", async () => {
      /** @type {Folder} */
      const fresh = await ask("runs");
      if (JSON.stringify(fresh) === JSON.stringify(folder)) return;
      showFolder((folder = fresh));
      draw();
    });
  }

  addEventListener("themechange", draw);
  new ResizeObserver(draw).observe(byId("runs-chart"));
  return { show: refresh, refresh, keys: {} };
}
