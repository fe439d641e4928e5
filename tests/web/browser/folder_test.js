// A folder of runs, as a sweep leaves it.

import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fixture, open, scratch, screenshot, shows, spar, start, waitForCount } from "./harness.js";

test("a folder's runs are shown together, as they come, and each has its own page", async (t) => {
  const folder = join(scratch, "sweep");
  const odd = "<img id=smuggled> #?%";
  cpSync(fixture("rated-v1"), join(folder, odd), { recursive: true });
  const server = await start("serve", folder);
  const page = await open(t, server.url);
  await shows(page, "#runs", odd);
  await page.locator("#no-plot").waitFor();

  spar("sweep", "go5", "--vary", "training.reuse=1,3", "--seeds", "2", "--until-flops", "1e11", "--games", "8", "--dir", folder);
  await waitForCount(page, "#runs tr", 5);
  await page.waitForFunction(() => document.querySelector("#runs")?.textContent.match(/finished/g)?.length === 4);
  await page.waitForFunction(() => (document.querySelector("#plot")?.clientHeight ?? 0) > 300);
  await shows(page, "#runs-chart-legend", "go5-training.reuse=3");
  assert.equal(await page.locator("#smuggled").count(), 0);
  await screenshot(page, "folder");

  await page.getByRole("link", { name: odd }).click();
  await shows(page, "#game-name", "go3");
  await shows(page, "#trend-note", /./);
  assert.equal((await fetch(`${server.url}runs/..%2Fsweep/api/run`)).status, 404);
  await server.stop();
  await shows(page, "#closed", "serve");
});
