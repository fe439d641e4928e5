// What the tests of play share.

import { open, shows, start, waitForCount } from "./harness.js";

/** @import { Page } from "playwright-core" */

/**
 * @param {import("node:test").TestContext} t
 * @param {string} model
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
export async function sitDown(t, model, options) {
  const { url, stop } = await start("serve", model);
  t.after(stop);
  const page = await open(t, url, options);
  await shows(page, "#status-title", /Your move/);
  return page;
}

/** @type {(page: Page, number: number) => import("playwright-core").Locator} */
export const place = (page, number) => page.locator(`#play-board [data-place="${number}"]`);
/** @type {(page: Page) => Promise<string[]>} */
export const moves = (page) => page.locator("#move-list li").allTextContents();

/**
 * Reloads the page as if these moves had been played.
 * @param {Page} page
 * @param {string[]} names
 */
export async function resumeAfter(page, names) {
  await page.evaluate((moves) => {
    const [key] = Object.keys(sessionStorage);
    sessionStorage[key] = JSON.stringify({ ...JSON.parse(sessionStorage[key]), moves });
  }, names);
  await page.reload();
  await waitForCount(page, "#move-list li", names.length);
}
