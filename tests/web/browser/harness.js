import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";

/** @import { Browser, Page } from "playwright-core" */

const SPAR = process.env.SPAR_BINARY ?? assert.fail("run these tests with .ci/web");
const PATIENCE = 180_000; // For a loaded machine.

export const scratch = mkdtempSync(join(tmpdir(), "spar-web-"));
/** @type {import("node:child_process").ChildProcess[]} */
const children = [];
/** @type {Browser | undefined} */
let browser;

after(async () => {
  await browser?.close();
  for (const child of children) child.kill("SIGKILL");
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});

/**
 * Starts spar, with --http on any free port unless the words give one, and waits for it to print its address.
 * @param {string[]} words
 */
export async function start(...words) {
  const child = spawn(SPAR, words.includes("--http") ? words : [...words, "--http", "0"], { stdio: ["ignore", "ignore", "pipe"] });
  children.push(child);
  const exit = once(child, "exit");
  let log = "";
  /** @type {string} */
  const url = await new Promise((resolve, reject) => {
    child.stderr.on("data", (text) => {
      const found = /the page is at (\S+)\n/.exec((log += text));
      if (found) resolve(found[1]);
    });
    exit.then(() => reject(new Error(`spar ended: ${log}`)));
  });
  async function ended() {
    assert.deepEqual(await exit, [0, null], log);
  }
  function stop() {
    child.kill("SIGINT");
    return ended();
  }
  async function crash() {
    child.kill("SIGKILL");
    await exit;
  }
  return { url, port: new URL(url).port, child, ended, stop, crash };
}

/**
 * A copy of one of the small runs that the learner's tests keep.
 * @param {string} name
 */
export function fixture(name) {
  const folder = join(mkdtempSync(join(scratch, "run-")), name);
  cpSync(join("tests/learner/fixtures", name), folder, { recursive: true });
  return folder;
}

/**
 * Runs spar to its end, and returns its output.
 * @param {string[]} words
 */
export function spar(...words) {
  return execFileSync(SPAR, words, { encoding: "utf8", stdio: "pipe" });
}

/**
 * Opens the page for one test, which fails if a script does or if anything is fetched from elsewhere.
 * @param {import("node:test").TestContext} test
 * @param {string} url
 * @param {import("playwright-core").BrowserContextOptions} options
 */
export async function open(test, url, options = {}) {
  browser ??= await chromium.launch({ executablePath: process.env.SPAR_CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, reducedMotion: "reduce", ...options });
  page.setDefaultTimeout(PATIENCE);
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /Content.Security.Policy/.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => new URL(request.url()).origin !== new URL(url).origin && faults.push(request.url()));
  test.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  // The same dice every time, and other dice in a page's next game.
  await page.addInitScript(() => {
    let seed = 0;
    Object.assign(crypto, { getRandomValues: () => [seed++] });
  });
  await page.goto(url);
  return page;
}

/**
 * Saves a picture in the folder $SPAR_SCREENSHOTS, if that is set.
 * @param {Page} page
 * @param {string} name
 */
export async function screenshot(page, name) {
  const folder = process.env.SPAR_SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`), fullPage: true });
}

/**
 * @param {Page} page
 * @param {string} selector
 * @param {string | RegExp} text
 */
export function shows(page, selector, text) {
  return page.locator(selector, { hasText: text }).waitFor();
}

/**
 * @param {Page} page
 * @param {string} selector
 * @param {number} count
 */
export function waitForCount(page, selector, count) {
  return page.waitForFunction(({ all, wanted }) => document.querySelectorAll(all).length === wanted, { all: selector, wanted: count });
}

/**
 * Whether all of it can be seen without scrolling, and nothing lies over its middle.
 * @param {Page} page
 * @param {string} selector
 */
export function inSight(page, selector) {
  return page.locator(selector).evaluate((element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const inside = left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
    return inside && element.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2));
  });
}

/**
 * Presses D, and has `spar replay` read the file that comes.
 * @param {Page} page
 */
export async function downloadAndReplay(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("d")]);
  const file = join(scratch, download.suggestedFilename());
  await download.saveAs(file);
  return { file, ...JSON.parse(spar("replay", file, "--json")) };
}
