// Games that come as plug-ins, with untrained networks.

import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { downloadAndReplay, scratch, screenshot, shows, spar, waitForCount } from "./harness.js";
import { moves, place, sitDown } from "./player.js";

process.env.SPAR_GAME_PATH = join(dirname(process.env.SPAR_BINARY ?? ""), "../plugins");

/** @type {(t: import("node:test").TestContext, game: string) => ReturnType<typeof sitDown>} */
function sitDownAt(t, game) {
  const model = join(scratch, `${game}.safetensors`);
  spar("bench", game, "--network", "1x32", "--save", model, "--backend", "winograd", "--seconds", "0.01");
  return sitDown(t, model);
}

test("Connect Four: discs go where they are clicked, and the game downloads", async (t) => {
  const page = await sitDownAt(t, "connect4");
  await place(page, 3).click();
  await shows(page, "#status.refused", "not a legal move");
  await place(page, 5 * 7 + 3).click();
  await waitForCount(page, "#play-board .stone", 2);
  assert.equal(await page.locator("#play-board .stone.black").count(), 1);
  assert.equal((await moves(page))[0], "4");
  await screenshot(page, "connect4");
  assert.equal((await downloadAndReplay(page)).moves, 2);
});

test("Pieces move from square to square, and a caption stays text", async (t) => {
  const page = await sitDownAt(t, "pawns");
  assert.equal(await page.textContent("#play-board .caption"), "<b>Reach the far row</b>");
  await place(page, 12).click();
  await place(page, 10).click();
  await waitForCount(page, "#move-list li", 2);
  assert.equal((await moves(page))[0], "a1-b2");
  await screenshot(page, "pawns");
});

test("A game with no board shows its rolls, and has a button for each move", async (t) => {
  const page = await sitDownAt(t, "pig");
  await shows(page, "#play-board", /Rolled [1-6]/);
  await screenshot(page, "pig");
  const before = (await moves(page)).length;
  await page.getByRole("button", { name: "hold", exact: true }).click();
  await page.locator("#move-list li").nth(before).waitFor();
  assert.match((await moves(page))[before], /^[1-6]: hold$/);
});
