import { html } from "./dom.js";

const PATIENCE_MILLISECONDS = 10_000;
// A search may have to wait for several others.
const SEARCH_PATIENCE_MILLISECONDS = 60_000;
const SEARCHES = /^(play\/|game\/opinion)/;
const ANOTHER_SITE = 409;

const NO_ANSWER = "Spar does not answer. It may have been stopped.";

/** An error that would come again if the request were made again. */
export class Refusal extends Error {}

let siteId = "";

/**
 * Has the server refuse every later request unless it still serves this site, and the page start afresh if not.
 * @param {Site | FolderSite} site
 */
export function keepTo(site) {
  siteId = site.id;
}

/**
 * @param {string} path
 * @param {object} [body]
 */
async function request(path, body) {
  const url = new URL(`api/${path}`, location.href);
  url.searchParams.set("site", siteId);
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const signal = AbortSignal.timeout(SEARCHES.test(path) ? SEARCH_PATIENCE_MILLISECONDS : PATIENCE_MILLISECONDS);
  const { ok, status, contents } = await fetch(url, { ...post, signal })
    .then(async (response) => ({ ok: response.ok, status: response.status, contents: await response.blob() }))
    .catch(() => Promise.reject(new Error(NO_ANSWER)));
  if (ok) return contents;
  if (status === ANOTHER_SITE) {
    history.replaceState(null, "", location.hash.split("/")[0]); // Without the old run's game.
    location.reload();
  }
  throw new (status < 500 ? Refusal : Error)(await contents.text());
}

/**
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<any>} As types.d.ts has it.
 */
export async function ask(path, body) {
  return JSON.parse(await (await request(path, body)).text());
}

/**
 * @param {string} path
 * @param {string} name
 * @param {object} [body]
 */
export async function download(path, name, body) {
  const href = URL.createObjectURL(await request(path, body));
  html("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** @param {number} milliseconds */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
