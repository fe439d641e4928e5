// One real run, from its first game to its finished folder.

import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { downloadAndReplay, open, scratch, screenshot, shows, spar, start, waitForCount } from "./harness.js";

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

  await training.stop();
  await shows(page, "#trouble", "does not answer");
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

  await t.test("shows the names of anchors and workers as text", async () => {
    const name = '<b>x</b><a href="y">';
    const worker = { role: "actor", name, backend: name, silent_seconds: 0, games: 0, games_per_second: 0, rejected_games: 0 };
    const run = await (await fetch(`${url}api/run`)).json();
    await page.route("**/api/run", (route) => route.fulfill({ json: { ...run, anchors: [{ name, elo: 1 }], workers: [worker] } }));
    await shows(page, "#rating-chart .annotation-text", name);
    await shows(page, "#workers", name);
    await page.unroute("**/api/run");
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

  await t.test("shows a game at the gate, with a new search", async () => {
    await page.keyboard.press("g");
    await shows(page, "#game-title", /Network \d+ v \d+/);
    await shows(page, "#games-opinion", "played");
  });

  await t.test("plays any of its networks", async () => {
    await page.keyboard.press("3");
    await shows(page, "#status-title", "Your move");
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
