// Games against the shipped networks.

import assert from "node:assert/strict";
import { test } from "node:test";
import { downloadAndReplay, open, screenshot, shows, start, waitForCount } from "./harness.js";

/** @import { Page } from "playwright-core" */

/**
 * @param {import("node:test").TestContext} t
 * @param {string} model
 */
async function sitDown(t, model) {
  const { url, stop } = await start("serve", model);
  const page = await open(t, url);
  t.after(stop);
  await shows(page, "#status-title", /Your move/);
  return page;
}

/** @type {(page: Page, number: number) => import("playwright-core").Locator} */
const place = (page, number) => page.locator(`#play-board [data-place="${number}"]`);
/** @type {(page: Page) => Promise<string[]>} */
const moves = (page) => page.locator("#move-list li").allTextContents();

/**
 * Reloads the page as if these moves had been played.
 * @param {Page} page
 * @param {string} names
 */
async function resumeAfter(page, names) {
  await page.evaluate((moves) => {
    const [key] = Object.keys(sessionStorage);
    sessionStorage[key] = JSON.stringify({ ...JSON.parse(sessionStorage[key]), moves });
  }, names.split(" "));
  await page.reload();
  await waitForCount(page, "#move-list li", names.split(" ").length);
}

test("Go: stones, a hint, ownership, undo, handicap and resigning", async (t) => {
  const page = await sitDown(t, "go9");
  await place(page, 2 * 9 + 6).click();
  await waitForCount(page, "#play-board .stone", 2);
  assert.equal((await moves(page))[0], "G7");
  assert.equal(await place(page, 2 * 9 + 6).count(), 0);

  await page.click("#hint");
  await page.click("#ownership");
  await page.locator("#play-board .choice.best").waitFor();
  await page.locator("#play-board .owner").first().waitFor();
  await screenshot(page, "go");

  await page.reload();
  await waitForCount(page, "#play-board .stone", 2);
  await page.keyboard.press("u");
  await waitForCount(page, "#play-board .stone", 0);
  for (const key of ["ArrowUp", "ArrowUp", "ArrowLeft", "Enter"]) await page.keyboard.press(key);
  await waitForCount(page, "#play-board .stone", 2);
  assert.equal((await moves(page))[0], "D6");

  await page.selectOption("#handicap", "4");
  await page.click("#new-game");
  await waitForCount(page, "#play-board .stone.black", 4);
  await waitForCount(page, "#play-board .stone.white", 1);
  await page.click("#resign");
  await shows(page, "#status", "White wins by resignation");
  assert.equal((await downloadAndReplay(page)).result, "W+R");
});

test("Go: a second pass ends the game, and the dead stone is counted", async (t) => {
  const page = await sitDown(t, "go9");
  const walls = [..."123456789"].map((row) => `E${row} F${row}`).join(" ");
  await resumeAfter(page, `${walls} C7 H7 C3 H3 B2 A1 B8 pass`);
  await shows(page, "#status-detail", "Spar passed");
  await page.click("#pass");
  await shows(page, "#status-title", "You win");
  assert.match(await page.innerText("#status-detail"), /^Black wins by 2 points/);
  assert.equal(await page.locator("#play-board .stone.taken").count(), 1);
  await screenshot(page, "result");
});

test("draughts: a dragged move gets a reply", async (t) => {
  const page = await sitDown(t, "english");
  const { x, y } = (await place(page, 11).boundingBox()) ?? assert.fail("the man is not shown");
  await page.mouse.move(x + 20, y + 20);
  await page.mouse.down();
  await place(page, 15).hover();
  await page.mouse.up();
  await waitForCount(page, "#move-list li", 2);
  assert.equal((await moves(page))[0], "11-15");
  await screenshot(page, "draughts");
});

test("draughts: a multiple capture goes jump by jump", async (t) => {
  const page = await sitDown(t, "english");
  await resumeAfter(page, "12-16 23-18 8-12 27-23 4-8 18-14");
  await place(page, 9).click();
  await place(page, 18).click();
  await shows(page, "#status-detail", "Jump again");
  assert.equal(await page.locator("#play-board .man.taken").count(), 1);
  await screenshot(page, "capture");
  await place(page, 27).click();
  await waitForCount(page, "#move-list li", 8);
  assert.equal((await moves(page))[6], "9x27");
  assert.equal((await downloadAndReplay(page)).moves, 8);
});

test("backgammon: men move die by die", async (t) => {
  const page = await sitDown(t, "backgammon");
  const before = (await moves(page)).length;
  const dice = await page.locator("#play-board .die").count();
  const pips = async () => parseInt(await page.locator("#play-players .muted").first().innerText());
  async function moveAMan() {
    await page.locator("#play-board :is(.movable, .held)").first().waitFor();
    if ((await page.locator("#play-board .held").count()) === 0) await page.locator("#play-board .movable rect").first().click();
    await page.locator("#play-board .target rect").first().click();
  }

  await moveAMan();
  await waitForCount(page, "#play-board .die.taken", 1);
  assert.equal(await pips(), 167 - (await page.locator("#play-board .die.taken circle").count()));
  await screenshot(page, "backgammon");
  await page.click("#undo");
  await waitForCount(page, "#play-board .die.taken", 0);
  assert.equal(await pips(), 167);

  for (let die = 0; die < dice; die++) await moveAMan();
  await waitForCount(page, "#move-list li", before + 2);
  assert.match((await downloadAndReplay(page)).file, /\.mat$/);
});
