import { byId, html, setText } from "./dom.js";

/**
 * @param {string} path
 * @param {object} [body]
 */
async function request(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${path}`, body && post).catch(() => {
    throw new Error("Spar does not answer. It may have been stopped.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<any>} As types.d.ts has it.
 */
export async function ask(path, body) {
  return (await request(path, body)).json();
}

/**
 * @param {string} path
 * @param {string} name
 * @param {object} [body]
 */
export async function download(path, name, body) {
  const href = URL.createObjectURL(await (await request(path, body)).blob());
  html("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/**
 * Shows the error if the work fails, and clears the last one if not.
 * @param {() => Promise<unknown>} work
 */
export async function attempt(work) {
  try {
    await work();
    byId("trouble").hidden = true;
  } catch (error) {
    setText("trouble", error instanceof Error ? error.message : String(error));
    byId("trouble").hidden = false;
  }
}

/** @param {number} milliseconds */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
