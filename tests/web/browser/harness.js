import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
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
 * Starts spar with --http, and waits for it to print its address.
 * @param {string[]} words
 */
export async function start(...words) {
  const child = spawn(SPAR, [...words, "--http", "0"], { stdio: ["ignore", "ignore", "pipe"] });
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
  async function stop() {
    child.kill("SIGINT");
    assert.deepEqual(await exit, [0, null], log);
  }
  return { url, stop };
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
 */
export async function open(test, url) {
  browser ??= await chromium.launch({ executablePath: process.env.SPAR_CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, reducedMotion: "reduce" });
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
  // The same dice every time.
  await page.addInitScript(() => (crypto.getRandomValues = (zeros) => zeros));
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
 * Presses D, and has `spar replay` read the file that comes.
 * @param {Page} page
 */
export async function downloadAndReplay(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("d")]);
  const file = join(scratch, download.suggestedFilename());
  await download.saveAs(file);
  return { file, ...JSON.parse(spar("replay", file, "--json")) };
}
