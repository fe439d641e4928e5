// What the page says when its server ends, crashes, hangs or changes.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { downloadAndReplay, fixture, inSight, open, scratch, screenshot, shows, spar, start } from "./harness.js";

test("a run that finishes leaves its last figures, also on a page that is out of sight", async (t) => {
  const folder = join(scratch, "short");
  const training = await start("train", "backgammon", "--dir", folder, "--minutes", "0.5");
  const pages = [await open(t, training.url), await open(t, training.url)];
  for (const page of pages) await shows(page, "#time-note", "running");
  await pages[1].evaluate(() => Object.defineProperty(document, "hidden", { value: true }));
  await training.ended();

  const status = JSON.parse(spar("status", folder, "--json"));
  for (const page of pages) {
    await shows(page, "#headline", "Finished");
    await shows(page, "#closed", `serve ${folder} --http ${training.port}`);
    await page.waitForEvent("requestfailed");
    assert.ok(await page.locator("#trouble").isHidden());
    const figures = ["games", "steps", "promotions", "best"].map((name) => page.innerText(`#${name}-figure`));
    assert.deepEqual(
      await Promise.all(figures),
      [status.games, status.steps, status.promotions, status.best_network].map((figure) => figure.toLocaleString("en")),
    );
    assert.equal(Number((await page.innerText("#elo-figure")).replace("−", "-")), Math.round(status.elo) + 0);
  }
  await screenshot(pages[0], "finished");

  const again = await start("serve", folder, "--http", training.port);
  await pages[0].locator("#closed").waitFor({ state: "hidden" });
  await pages[0].reload();
  await shows(pages[0], "#time-note", "finished");
  await again.stop();
});

test("a live run whose server hangs is not called running", async (t) => {
  const training = await start("train", "go5", "--dir", join(scratch, "hung"), "--threads", "1");
  const page = await open(t, training.url);
  await shows(page, "#time-note", "running");
  training.child.kill("SIGSTOP");
  await shows(page, "#trouble", "does not answer");
  await shows(page, "#headline:not(.live)", "Out of touch");
  assert.equal(await page.innerText("#time-note"), "when last heard");
  training.child.kill("SIGCONT");
  await shows(page, "#time-note", "running");
  await page.locator("#trouble").waitFor({ state: "hidden" });
  await training.stop();
});

test("the notice of a crash covers no button, and goes when the server is back", async (t) => {
  const folder = fixture("run-v1");
  const first = await start("serve", folder);
  const page = await open(t, `${first.url}#games`);
  await shows(page, "#game-title", /Game/);
  await first.crash();
  await page.locator("#game-list a").nth(1).click();
  await shows(page, "#trouble", "does not answer");
  assert.ok(await inSight(page, "#next-frame"));
  await screenshot(page, "crash");

  const second = await start("serve", folder, "--http", first.port);
  await page.locator("#trouble").waitFor({ state: "hidden" });
  await shows(page, "#game-title", await page.locator("#game-list strong").nth(1).innerText());
  await second.stop();
});

test("another run on the same port takes the page over", async (t) => {
  const go = await start("serve", fixture("run-v1"));
  const page = await open(t, `${go.url}#games`);
  await page.locator("#games-board .go").waitFor();
  await go.stop();

  const folder = fixture("polish-v1");
  const draughts = await start("serve", folder, "--http", go.port);
  await shows(page, "#subject", folder);
  await page.locator("#games-board .draughts").waitFor();
  assert.match((await downloadAndReplay(page)).file, /\.pdn$/);
  await draughts.stop();
});
