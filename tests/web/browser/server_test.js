// What the server refuses.

import assert from "node:assert/strict";
import { request } from "node:http";
import { test } from "node:test";
import { spar, start } from "./harness.js";

const { url } = await start("serve", "backgammon");
const { hostname, port, host } = new URL(url);

/**
 * Sends it to the server above, whatever the headers say.
 * @param {string} path
 * @param {Record<string, string>} headers
 * @param {string} [body]
 */
function statusOf(path, headers = {}, body = undefined) {
  return new Promise((resolve, reject) => {
    const options = { hostname, port, path, headers, method: body === undefined ? "GET" : "POST", agent: false };
    request(options, (response) => resolve(response.resume().statusCode)).on("error", reject).end(body);
  });
}

test("it listens on loopback, and answers to no other name", async () => {
  assert.equal(hostname, "127.0.0.1");
  assert.equal(await statusOf("/", { Host: `localhost:${port}` }), 200);
  assert.equal(await statusOf("/", { Host: `spar.example:${port}` }), 403);
});

test("another site may link to the page, and do no more", async () => {
  assert.equal(await statusOf("/", { "Sec-Fetch-Site": "cross-site" }), 200);
  assert.equal(await statusOf("/api/site", { "Sec-Fetch-Site": "cross-site" }), 403);
  assert.equal(await statusOf("/api/play/move", { "Content-Type": "text/plain" }, "{}"), 400);
});

test("no file is served by its path", async () => {
  assert.equal(await statusOf("/main.js"), 200);
  for (const path of ["/README.md", "/page/../main.js", "/%2e/main.js"]) assert.equal(await statusOf(path), 404, path);
});

test("a search and a body have limits", async () => {
  const json = { "Content-Type": "application/json" };
  assert.equal(await statusOf("/api/play/move", json, '{"strength": 0}'), 200);
  assert.equal(await statusOf("/api/play/move", json, '{"strength": 3}'), 400);
  assert.equal(await statusOf("/api/play/move", json, "{}".padEnd(257 << 10)), 413);
});

test("a port that is taken is an error that says so", () => {
  assert.throws(() => spar("serve", "go9", "--http", host), { status: 2, stderr: /Address already in use/ });
});
