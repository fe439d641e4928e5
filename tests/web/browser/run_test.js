// One real run, from its first game to its finished folder.

import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { downloadAndReplay, inSight, open, scratch, screenshot, shows, spar, start, waitForCount } from "./harness.js";

const folder = join(scratch, "<img src=x id=smuggled>");
const training = await start("train", "go5", "--dir", folder, "--threads", "1", "--set", "gate.max_pairs=8");

function listing() {
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => [name, statSync(join(folder, name)).mtimeMs]);
}

/**
 * Waits until what Plotly holds at a path of keys differs from `old`, and returns it.
 * @param {import("playwright-core").Page} page
 * @param {string} path From the chart's ID on.
 * @param {unknown} [old] As this function returned it.
 */
async function nextPlotted(page, path, old) {
  const found = await page.waitForFunction(
    ({ keys: [id, ...keys], was }) => {
      const now = JSON.stringify(keys.reduce((/** @type {any} */ part, key) => part?.[key], document.getElementById(id)));
      return now !== was && now;
    },
    { keys: path.split("."), was: old },
  );
  return found.jsonValue();
}

test("a live run's charts grow without a reload", async (t) => {
  const page = await open(t, training.url);
  await nextPlotted(page, "speed-chart.data.0.x.0");
  await nextPlotted(page, "speed-chart.data.0.x", await nextPlotted(page, "speed-chart.data.0.x"));
  await shows(page, "#workers", "evaluator");
  await shows(page, "#limit", "Limited by ");
  await shows(page, "#balance", "Idle: actors ");
  await page.locator("#headline.live").waitFor();

  await page.locator("#verdicts .promoted").first().waitFor();
  await page.locator("#rating-chart:not(.empty) .point").nth(1).waitFor();
  await page.locator("#loss-chart:not(.empty) .trace").first().waitFor();
  await page.keyboard.press("x");
  await shows(page, "#rating-chart .xtitle", "games");
  await screenshot(page, "run");

  const watcher = await start("serve", folder);
  const run = await (await fetch(`${watcher.url}api/run`)).json();
  assert.ok(run.workers.some((/** @type {{ role: string }} */ { role }) => role === "actor"), "spar serve asks the learner too");
  await watcher.stop();

  await page.keyboard.press("2");
  await shows(page, "#game-title", /Game/);
  const [watched, latest] = [await page.innerText("#game-title"), await page.locator("#game-list a").first().getAttribute("data-id")];
  await page.waitForFunction((old) => document.querySelector("#game-list a")?.getAttribute("data-id") !== old, latest);
  assert.equal(await page.innerText("#game-title"), watched);
  await shows(page, "#game-list [aria-current]", watched);

  await training.stop();
  await shows(page, "#closed", `serve '${folder}'`);
  await page.keyboard.press("1");
  await shows(page, "#time-note", "stopped");
});

test("a finished run", async (t) => {
  const status = JSON.parse(spar("status", folder, "--json"));
  const files = listing();
  const { url, stop } = await start("serve", folder);
  const page = await open(t, url);

  await t.test("has the figures of spar status, and its name stays text", async () => {
    await shows(page, "#headline", "Stopped");
    assert.equal(await page.textContent("#games-figure"), status.games.toLocaleString("en"));
    assert.equal(await page.textContent("#subject"), folder);
    assert.equal(await page.locator("#smuggled").count(), 0);
  });

  await t.test("marks the best network, and gives the gaps to it", async () => {
    assert.equal(await page.textContent("#best-figure"), String(status.best_network));
    const best = page.locator("#verdicts tr:has(.best) td");
    assert.equal(await best.first().textContent(), String(status.best_network));

    // The best is older than the rows that are listed, and another is rated higher.
    const run = await (await fetch(`${url}api/run`)).json();
    const gate = Array.from({ length: 12 }, (_, index) => ({
      ...run.curve[0],
      ...{ network: index + 1, seconds: index, verdict: index < 2 ? "promoted" : "rejected", match_games: 8, match_score: 0.5 },
      ...{ elo: 100 * index, to_best: 100 * (index - 1), to_best_error95: index === 1 ? 0 : 524, to_best_swept: false },
    }));
    const json = { ...run, gate, curve: gate, best_network: 2, rated_network: 2 };
    await page.route("**/api/run*", (route) => route.fulfill({ json }));
    await shows(page, "#rating-chart .annotation-text", "Best: network 2");
    await shows(page, "#verdicts tr:first-child", /^12.*\+1000\s±\s524$/);
    await shows(page, "#verdicts tr:last-child", /^2best/);
    await page.unroute("**/api/run*");
  });

  await t.test("shows the names of anchors and workers as text", async () => {
    const name = '<b>x</b><a href="y">';
    const worker = { role: "actor", name, backend: name, silent_seconds: 0, games: 0, games_per_second: 0, rejected_games: 0 };
    const run = await (await fetch(`${url}api/run`)).json();
    await page.route("**/api/run*", (route) => route.fulfill({ json: { ...run, anchors: [{ name, elo: 1 }], workers: [worker] } }));
    await shows(page, "#rating-chart .annotation-text", name);
    await shows(page, "#workers", name);
    await page.unroute("**/api/run*");
  });

  await t.test("changes theme, charts and all", async () => {
    const ink = await nextPlotted(page, "gate-chart.layout.font.color");
    await page.keyboard.press("t");
    assert.equal(await page.getAttribute("html", "data-theme"), "dark");
    await nextPlotted(page, "gate-chart.layout.font.color", ink);
  });

  await t.test("steps through its last game", async () => {
    await page.keyboard.press("2");
    await shows(page, "#game-title", `Game ${status.games}`);
    await page.keyboard.press("ArrowRight");
    await page.click("#next-frame");
    await waitForCount(page, "#games-board .stone", 2);
    await page.locator("#games-opinion .meter").first().waitFor();
    await screenshot(page, "games");
    await page.keyboard.press("End");
    const { file, moves } = await downloadAndReplay(page);
    assert.match(file, /\.sgf$/);
    assert.equal(await page.textContent("#frame-count"), `${moves} / ${moves}`);
    await page.keyboard.press("ArrowDown");
    await shows(page, "#game-title", `Game ${status.games - 1}`);
  });

  await t.test("keeps its game and its place while another tab is open, and plays through on Space", async () => {
    await page.click("#next-frame");
    await page.click("#to-run");
    await page.click("#to-games");
    await page.waitForURL(`**/#games/self-${status.games - 1}`);
    assert.match(await page.innerText("#frame-count"), /^1 \//);
    await page.click("#first-frame");
    await page.keyboard.press("Space");
    await shows(page, "#frame-count", /^2 \//);
    await page.keyboard.press("Space");
    assert.equal(await page.getAttribute("#autoplay", "aria-pressed"), "false");
  });

  await t.test("keeps the board in sight where the list is below it", async () => {
    await page.setViewportSize({ width: 1000, height: 700 });
    await page.click(`#game-list [data-id="self-${status.games - 20}"]`);
    await shows(page, "#game-title", `Game ${status.games - 20}`);
    assert.ok(await inSight(page, "#games-board"));
    await page.keyboard.press("1");
    await page.keyboard.press("2");
    await page.waitForURL(`**/#games/self-${status.games - 20}`);
    assert.ok(await inSight(page, "#games-board"));
    await page.setViewportSize({ width: 1280, height: 800 });
  });

  await t.test("shows a game at the gate, with a value only where one has been searched for", async () => {
    await page.keyboard.press("g");
    await shows(page, "#game-title", /Network \d+ v \d+/);
    await shows(page, "#games-opinion", "played");
    const last = Number(await page.getAttribute("#frame", "max"));
    const drawn = await page.locator("#swing .black, #swing .white").evaluateAll(
      (sides, length) =>
        Array.from({ length }, (_, x) => x).filter((x) =>
          sides.some((side) => side instanceof SVGPathElement && side.isPointInFill({ x, y: 0.4321 })),
        ),
      last + 1,
    );
    assert.deepEqual(drawn, [0, last]);
    await screenshot(page, "gate");
    await page.click("#search-again");
    await page.waitForFunction((length) => document.querySelector("#swing path")?.getAttribute("d")?.match(/M/g)?.length === length, last + 1);
  });

  await t.test("plays its latest best, or any of its networks", async () => {
    await page.route("**/api/networks*", (route) => route.fulfill({ json: [{ number: 0, games: 0, verdict: "" }] }));
    await page.keyboard.press("3");
    await shows(page, "#play-players", "Network 0,");
    await page.unroute("**/api/networks*");
    await shows(page, "#play-players", `Network ${status.best_network},`);
    await page.selectOption("#network", "0");
    await shows(page, "#play-players", "Network 0,");
    await page.click('#play-board [data-place="12"]');
    await waitForCount(page, "#move-list li", 2);
    await page.reload();
    await waitForCount(page, "#move-list li", 2);
    assert.equal(await page.inputValue("#network"), "0");
  });

  await stop();
  assert.deepEqual(listing(), files);
});
