// The run's tab at many widths.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fixture, open, screenshot, shows, start } from "./harness.js";

const WIDTHS = [320, 390, 640, 800, 1200, 1280];

const { url } = await start("serve", fixture("rated-v1"));

/** The run as it might be after weeks of backgammon on a cluster. */
async function longRun() {
  const run = await (await fetch(`${url}api/run`)).json();
  const gaps = { elo: 12_345, elo_error95: 524, elo_swept: true, to_best: -1234, to_best_error95: 524, to_best_swept: true };
  const match = { ...run.gate[0], ...gaps, network: 12_345, verdict: "open", match_games: 10_000, points_per_game: -0.12 };
  const worker = { role: "evaluator", name: "node-0123.rack-45.cluster.example", backend: "torch cuda:0 float16" };
  const rates = { silent_seconds: 300, games: 12_345_678, games_per_second: 1234.5, rejected_games: 1234 };
  return { ...run, games: 1_234_567_890, seconds: 2e6, gate: [match], absent_workers: [{ ...worker, ...rates }] };
}

/** The texts that reach beyond their card or their cell. */
function overflows() {
  return [...document.querySelectorAll("#run-tab :is(td, th, dd)")].flatMap((part) => {
    const range = document.createRange();
    range.selectNodeContents(part);
    const limits = [part, part.closest(".card")].map((box) => box?.getBoundingClientRect().right ?? 0);
    return range.getBoundingClientRect().right > Math.min(...limits, innerWidth) + 0.5 ? [part.textContent] : [];
  });
}

test("no figure is cut short", async (t) => {
  const page = await open(t, url);
  const json = await longRun();
  await page.route("**/api/run*", (route) => route.fulfill({ json }));
  await shows(page, "#games-figure", "1,234,567,890");
  for (const width of WIDTHS) {
    await page.setViewportSize({ width, height: 800 });
    await screenshot(page, `run-${width}`);
    assert.deepEqual(await page.evaluate(overflows), [], `at ${width} px`);
  }
});

test("charts take their cards' width, though it changed while another tab was open", async (t) => {
  const page = await open(t, url);
  await page.locator("#gate-chart .main-svg").first().waitFor();
  for (const width of [700, 1400]) {
    await page.click("#to-games");
    await page.setViewportSize({ width, height: 800 });
    await page.click("#to-run");
    await page.waitForFunction(() =>
      [...document.querySelectorAll("#run-tab .chart")].every(
        (chart) => chart.clientWidth > 0 && chart.querySelector(".main-svg")?.clientWidth === chart.clientWidth,
      ),
    );
  }
});
