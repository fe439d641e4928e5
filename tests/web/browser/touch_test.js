// Play on a phone, by real touch events.

import assert from "node:assert/strict";
import { test } from "node:test";
import { shows, waitForCount } from "./harness.js";
import { moves, place, sitDown } from "./player.js";

/** @import { Page } from "playwright-core" */

const PHONE = { viewport: { width: 390, height: 664 }, hasTouch: true, isMobile: true };
const STRIDES = 12;

/**
 * Draws a finger from one place of the board to another, and returns how far the page has then scrolled.
 * @param {Page} page
 * @param {number[]} ends
 */
async function swipe(page, ...ends) {
  const [from, to] = await Promise.all(
    ends.map(async (end) => {
      const { x, y, width, height } = (await place(page, end).boundingBox()) ?? assert.fail(`${end} is not shown`);
      return { x: x + width / 2, y: y + height / 2 };
    }),
  );
  const browser = await page.context().newCDPSession(page);
  for (let stride = 0; stride <= STRIDES; stride++) {
    const [x, y] = [from.x + ((to.x - from.x) * stride) / STRIDES, from.y + ((to.y - from.y) * stride) / STRIDES];
    await browser.send("Input.dispatchTouchEvent", { type: stride === 0 ? "touchStart" : "touchMove", touchPoints: [{ x, y }] });
    await page.evaluate(() => new Promise(requestAnimationFrame));
  }
  const scrolled = await page.evaluate(() => scrollY);
  await browser.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  return scrolled;
}

test("Go: a swipe scrolls the page, and only a tap plays a stone", async (t) => {
  const page = await sitDown(t, "go9", PHONE);
  assert.ok((await swipe(page, 7 * 9 + 4, 4 * 9 + 4)) > 0);
  await page.reload();
  await place(page, 2 * 9 + 2).tap();
  await waitForCount(page, "#move-list li", 2);
  assert.equal((await moves(page))[0], "C7");
});

test("draughts: a man is dragged and the page stays, and from elsewhere a swipe scrolls", async (t) => {
  const page = await sitDown(t, "english", PHONE);
  assert.equal(await swipe(page, 11, 20), 0);
  await shows(page, "#status.refused", "cannot go that way to 20");
  assert.equal(await swipe(page, 10, 15), 0);
  await waitForCount(page, "#move-list li", 2);
  assert.equal((await moves(page))[0], "10-15");
  assert.ok((await swipe(page, 10, 26)) > 0);
});

test("draughts: two taps make a move", async (t) => {
  const page = await sitDown(t, "english", PHONE);
  await place(page, 11).tap();
  await place(page, 15).tap();
  await waitForCount(page, "#move-list li", 2);
  assert.equal((await moves(page))[0], "11-15");
});

test("backgammon: a checker is dragged and the page stays", async (t) => {
  const page = await sitDown(t, "backgammon", PHONE);
  assert.equal(await swipe(page, 8, 13), 0);
  await shows(page, "#status.refused", "only towards its home");
  const die = await page.locator("#play-board .die").first().locator("circle").count();
  assert.equal(await swipe(page, 8, 8 - die), 0);
  await waitForCount(page, "#play-board .die.taken", 1);
});
