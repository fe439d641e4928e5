import { byId, html } from "./dom.js";
import { clock, count, counted, elo, eloToBest, ratedBest } from "./format.js";
import { colour } from "./theme.js";

/** @typedef {{ title: string, end: number, of: (moment: Moment) => number }} Axis */
/** @typedef {Partial<Plotly.PlotData>} Trace */

const LOSSES = ["policy", "value", "reply", "score", "ownership"];
const SERIES = ["accent", "orange", "violet", "green", "pink"];
const VERDICTS = { promoted: "green", rejected: "red", skipped: "muted", open: "orange" };

/** @type {Promise<unknown> | undefined} */
let loading;

/** Plotly is large, and only the runs' tabs need it. */
export function loadPlotly() {
  loading ??= new Promise((resolve, reject) => {
    const script = html("script", { src: "plotly.min.js" });
    script.onload = resolve;
    script.onerror = () => {
      loading = undefined;
      reject(new Error("The charts could not be loaded."));
    };
    document.head.append(script);
  });
  return loading;
}

/**
 * Plotly reads tags in its labels.
 * @param {string} text
 */
function plain(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/**
 * @param {Moment} run
 * @param {boolean} byGames
 * @returns {Axis}
 */
function axisOf(run, byGames) {
  if (byGames) return { title: "games", end: run.games, of: (moment) => moment.games };
  const units = { days: 86400, hours: 3600, minutes: 60 };
  const [title, unit] = Object.entries(units).find(([, size]) => run.seconds >= 2 * size) ?? ["seconds", 1];
  return { title, end: run.seconds / unit, of: (moment) => moment.seconds / unit };
}

/**
 * Plotly's own legend would take a third of a small chart.
 * @param {Trace} trace
 */
function legendItem({ name, line, marker }) {
  return html("li", { style: `--ink: ${line?.color ?? marker?.color}` }, name ?? "");
}

/**
 * @param {string} id
 * @param {Axis} axis
 * @param {Trace[]} traces
 * @param {Partial<Plotly.Layout>} own
 */
function plot(id, axis, traces, own) {
  const drawn = traces.filter((trace) => trace.x?.length);
  byId(id).classList.toggle("empty", drawn.length === 0);
  const listed = drawn.filter((trace) => trace.showlegend !== false);
  document.getElementById(`${id}-legend`)?.replaceChildren(...listed.map(legendItem));
  const grid = { gridcolor: colour("grid"), zeroline: false, automargin: true, ticklabelstandoff: 6 };
  const font = { family: getComputedStyle(document.body).fontFamily, size: 12, color: colour("muted") };
  return Plotly.react(
    byId(id),
    traces,
    {
      font,
      width: byId(id).clientWidth,
      height: byId(id).clientHeight,
      margin: { l: 44, r: 12, t: 8, b: 40 },
      paper_bgcolor: "transparent",
      plot_bgcolor: "transparent",
      hovermode: "x unified",
      hoverlabel: { bgcolor: colour("card"), bordercolor: colour("line"), font: { ...font, color: colour("text") } },
      showlegend: false,
      uirevision: axis.title, // A zoom outlasts an update.
      ...own,
      xaxis: {
        ...grid,
        showgrid: false,
        showline: true,
        linecolor: colour("line"),
        hoverformat: ",.4~r",
        title: { text: axis.title, standoff: 6, font },
        // @ts-expect-error Plotly takes a list here, which its types lack.
        autorangeoptions: { include: [0, axis.end] },
      },
      yaxis: { ...grid, ...own.yaxis },
    },
    { displayModeBar: false },
  );
}

/**
 * @param {number} y
 * @returns {Partial<Plotly.Shape>}
 */
function level(y) {
  const line = { color: colour("muted"), width: 1, dash: /** @type {const} */ ("dot") };
  return { type: "line", xref: "paper", x0: 0, x1: 1, y0: y, y1: y, line, layer: "below" };
}

/**
 * It stands at the end that the curve is further from.
 * @param {{ name: string, elo: number }} anchor
 * @param {Run} run
 * @returns {Partial<Plotly.Annotations>}
 */
function anchorLabel({ name, elo: y }, run) {
  const x = 2 * y < run.elo ? 1 : 0;
  return { text: plain(name), xref: "paper", x, xanchor: x ? "right" : "left", y, yanchor: "bottom", showarrow: false };
}

/**
 * @param {Network & Rating} best
 * @param {Axis} axis
 * @returns {Partial<Plotly.Annotations>}
 */
function bestLabel(best, axis) {
  const x = axis.of(best);
  return {
    text: `Best: network ${best.network}`,
    font: { color: colour("text") },
    x,
    xanchor: 2 * x > axis.end ? "right" : "left",
    y: best.elo,
    yanchor: "bottom",
    yshift: 8,
    showarrow: false,
  };
}

/**
 * @param {Run} run
 * @param {Axis} axis
 */
function plotRating(run, axis) {
  const curve = run.curve.length > 1 ? run.curve : [];
  const x = curve.map(axis.of);
  const best = curve.find((point) => point.network === run.best_network);
  /** @type {(sign: number) => Trace} */
  const bound = (sign) => ({
    x,
    y: curve.map((point) => point.elo + sign * point.elo_error95),
    mode: "lines",
    line: { width: 0 },
    hoverinfo: "skip",
  });
  /** @type {Trace} */
  const middle = {
    x,
    y: curve.map((point) => point.elo),
    mode: "lines+markers",
    line: { color: colour("accent"), width: 2.5 },
    marker: {
      size: curve.map((point) => (point === best ? 17 : 7)),
      symbol: curve.map((point) => (point === best ? "star" : "circle")),
      opacity: 1,
      color: curve.map((point) => colour(point.provisional ? "card" : "accent")),
      line: { color: colour("accent"), width: 1.5 },
    },
    text: curve.map(
      (point) =>
        `Network ${point.network}: ${elo(point)} Elo${point.provisional ? ", provisional" : ""}<br>` +
        (point.network === run.rated_network ? "" : `${eloToBest(point)} to ${ratedBest(run)}<br>`) +
        `${clock(point.seconds)}, ${counted(point.games, "game")}`,
    ),
    hoverinfo: "text",
  };
  const anchors = run.anchors.filter((anchor) => anchor.elo !== null);
  const band = { ...bound(1), fill: /** @type {const} */ ("tonexty"), fillcolor: colour("band") };
  return plot("rating-chart", axis, [bound(-1), band, middle], {
    hovermode: "x",
    yaxis: { tickformat: ",d" },
    shapes: anchors.map((anchor) => level(anchor.elo)),
    annotations: [...anchors.map((anchor) => anchorLabel(anchor, run)), ...(best ? [bestLabel(best, axis)] : [])],
  });
}

/**
 * @param {Reading[]} readings
 * @param {Axis} axis
 * @param {string} name
 * @param {number} series
 * @param {(reading: Reading) => number} value
 * @returns {Trace}
 */
function line(readings, axis, name, series, value) {
  return {
    name,
    x: readings.map(axis.of),
    y: readings.map(value),
    mode: readings.length > 1 ? "lines" : "markers",
    cliponaxis: readings.length > 1,
    line: { color: colour(SERIES[series]), width: 2 },
  };
}

/**
 * @param {Run} run
 * @param {Axis} axis
 */
function plotLosses(run, axis) {
  const traces = LOSSES.map((name, series) => {
    const readings = run.history.filter(({ losses }) => name in losses);
    return line(readings, axis, name, series, ({ losses }) => losses[name]);
  });
  return plot("loss-chart", axis, traces, { yaxis: { rangemode: "tozero", hoverformat: ".3f" } });
}

/**
 * @param {Run} run
 * @param {Axis} axis
 */
function plotSpeed({ history }, axis) {
  const traces = [
    line(history, axis, "positions played", 0, (reading) => reading.positions_per_second),
    line(history, axis, "samples trained on", 1, (reading) => reading.samples_per_second),
  ];
  return plot("speed-chart", axis, traces, { yaxis: { rangemode: "tozero", tickformat: ",~r", hoverformat: ",.0f" } });
}

/**
 * @param {Run} run
 * @param {Axis} axis
 */
function plotGate(run, axis) {
  /** @type {Trace[]} */
  const traces = Object.entries(VERDICTS).map(([verdict, name]) => {
    const matches = run.gate.filter((match) => match.verdict === verdict && match.match_games > 0);
    return {
      name: verdict === "open" ? "playing" : verdict,
      x: matches.map(axis.of),
      y: matches.map((match) => match.match_score),
      text: matches.map((match) => `Network ${match.network}, in ${count(match.match_games)} games`),
      hovertemplate: "%{text}: %{y}<extra></extra>",
      mode: "markers",
      marker: { color: colour(name), size: 9, symbol: verdict === "rejected" ? "x" : "circle" },
    };
  });
  return plot("gate-chart", axis, traces, {
    hovermode: "closest",
    shapes: [level(0.5)],
    yaxis: { range: [-0.04, 1.04], dtick: 0.25, tickformat: ".0%" },
  });
}

/**
 * @param {Run} run
 * @param {boolean} byGames Rather than by time.
 */
export async function plotRun(run, byGames) {
  const axis = axisOf(run, byGames);
  for (const chart of [plotRating, plotLosses, plotSpeed, plotGate]) await chart(run, axis);
}

/**
 * The seeds of one setting of a sweep share a colour.
 * @param {string} name
 */
function settingOf(name) {
  return name.replace(/-seed\d+$/, "");
}

/** @param {{ name: string, run: Run }[]} runs */
export function plotRuns(runs) {
  const axis = axisOf({ games: 0, seconds: Math.max(0, ...runs.map(({ run }) => run.seconds)) }, false);
  const settings = [...new Set(runs.map(({ name }) => settingOf(name)))];
  const traces = runs.map(({ name, run }, index) => {
    const head = run.history.some(({ losses }) => "policy" in losses) ? "policy" : "value";
    const readings = run.history.filter(({ losses }) => head in losses);
    const series = settings.indexOf(settingOf(name)) % SERIES.length;
    return {
      ...line(readings, axis, settingOf(name), series, ({ losses }) => losses[head]),
      text: plain(name),
      hovertemplate: "%{text}: %{y:.3f}<extra></extra>",
      showlegend: runs.findIndex((other) => settingOf(other.name) === settingOf(name)) === index,
    };
  });
  return plot("runs-chart", axis, traces, { hovermode: "closest" });
}
