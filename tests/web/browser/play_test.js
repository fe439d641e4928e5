// Games against the shipped networks.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { downloadAndReplay, inSight, scratch, screenshot, shows, spar, waitForCount } from "./harness.js";
import { moves, place, resumeAfter, sitDown } from "./player.js";

// Black's man on 9 can take two, by 18 to 27, and the one on 10 can take one.
const BEFORE_TWO_JUMPS = "12-16 23-18 8-12 27-23 4-8 18-14".split(" ");

test("Go: stones, a hint, ownership, undo, handicap and resigning", async (t) => {
  const page = await sitDown(t, "go9");
  await place(page, 2 * 9 + 6).click();
  await waitForCount(page, "#play-board .stone", 2);
  assert.equal((await moves(page))[0], "G7");
  await place(page, 2 * 9 + 6).click();
  await shows(page, "#status.refused", "G7 is illegal: the point is taken.");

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
  await page.click("#abandon [value=yes]");
  await waitForCount(page, "#play-board .stone.black", 4);
  await waitForCount(page, "#play-board .stone.white", 1);
  await page.click("#resign");
  await shows(page, "#status", "White wins by resignation");
  assert.equal((await downloadAndReplay(page)).result, "W+R");
});

test("Go: a ko is refused, and the reason goes with the next move", async (t) => {
  const page = await sitDown(t, "go9");
  await resumeAfter(page, "A2 J5 B1 J9 J1 B2 G7 G3 G1 C1 E5 A1".split(" "));
  await place(page, 8 * 9 + 1).click();
  await shows(page, "#status.refused", "B1 is illegal: it repeats an earlier position (ko).");
  await place(page, 3 * 9 + 3).click();
  await waitForCount(page, "#move-list li", 14);
  assert.equal(await page.locator("#status.refused").count(), 0);
});

test("Go: a second pass leads to a count, which the player can dispute or leave", async (t) => {
  const page = await sitDown(t, "go9");
  const walls = [..."123456789"].map((row) => `E${row} F${row}`).join(" ");
  await resumeAfter(page, `${walls} C7 H7 C3 H3 B2 A1 B8 pass`.split(" "));
  await shows(page, "#status-detail", "Spar passed");
  await page.click("#pass");
  await shows(page, "#status-title", "You win");
  assert.match(await page.innerText("#status-detail"), /^Black wins by 2 points. Both sides have passed/);
  assert.equal(await page.locator("#play-board .stone.taken").count(), 1);
  await screenshot(page, "result");
  const agreed = await downloadAndReplay(page);
  assert.deepEqual([agreed.result, agreed.dead, agreed.area], ["B+2", "A1", 2]);

  await page.keyboard.press("n");
  await page.click("#abandon button:not([value])");
  await place(page, 0).click(); // No stone is there.

  // With A1 alive, Black has only its 13 stones, against 37 and the komi.
  await place(page, 8 * 9).click();
  await shows(page, "#status-detail", "White wins by 31 points");
  await page.reload();
  await shows(page, "#status-detail", "White wins by 31 points");
  const disputed = await downloadAndReplay(page);
  assert.deepEqual([disputed.result, disputed.dead, disputed.area], ["W+31", "", -31]);

  await page.setViewportSize({ width: 390, height: 664 });
  assert.ok(await inSight(page, "#play-on"));
  await page.click("#play-on");
  await shows(page, "#status-title", "Your move");
  await place(page, 7 * 9).click();
  await waitForCount(page, "#move-list li", 28);
  assert.equal((await moves(page))[26], "A2");
});

test("a game in progress is given up only after a question", async (t) => {
  const page = await sitDown(t, "go9");
  await resumeAfter(page, ["E5", "C3"]);
  await page.keyboard.press("n");
  await page.locator("#abandon").waitFor();
  await screenshot(page, "question");
  await page.keyboard.press("Enter");
  await page.selectOption("#side", "1");
  await page.keyboard.press("Escape");
  await page.locator("#side option[value='0']:checked").waitFor({ state: "attached" });
  await page.selectOption("#strength", "0");
  await shows(page, "#play-players", "no search");
  await page.reload();
  await shows(page, "#play-players", "no search");
  assert.deepEqual(await moves(page), ["E5", "C3"]);

  await page.selectOption("#side", "1");
  await page.click("#abandon [value=yes]");
  await waitForCount(page, "#move-list li", 1);
  await page.reload();
  await waitForCount(page, "#move-list li", 1);
  assert.equal(await page.inputValue("#side"), "1");
  await place(page, 0).click();
  await waitForCount(page, "#move-list li", 3);
  await page.click("#new-game");
  await page.click("#abandon [value=yes]");
  await waitForCount(page, "#move-list li", 1);
});

test("the board comes although the first requests fail", async (t) => {
  const page = await sitDown(t, "go9");
  await page.route("**/api/site*", (route) => route.abort(), { times: 1 });
  await page.route("**/api/play/state*", (route) => route.fulfill({ status: 503, body: "busy" }));
  await page.reload();
  await shows(page, "#trouble", "busy");
  await page.unroute("**/api/play/state*");
  await shows(page, "#status-title", "Your move");
  await page.locator("#trouble").waitFor({ state: "hidden" });
});

test("a setting does not drop a move that is on its way, and a move that failed is not made later", async (t) => {
  const page = await sitDown(t, "go9");
  await page.route("**/api/play/state*", (route) => route.abort());
  await place(page, 0).click();
  await shows(page, "#trouble", "does not answer");
  await page.unroute("**/api/play/state*");
  await page.locator("#trouble").waitFor({ state: "hidden" });
  assert.deepEqual(await moves(page), []);

  await page.route("**/api/play/state*", () => {}, { times: 1 });
  await place(page, 40).click();
  await page.focus("#strength");
  await page.selectOption("#strength", "0");
  await waitForCount(page, "#move-list li", 2);
  assert.equal((await moves(page))[0], "E5");
  await page.keyboard.press("u");
  await waitForCount(page, "#move-list li", 0);
});

test("the board, the status and the buttons fit on a small screen", async (t) => {
  const page = await sitDown(t, "go9");
  for (const [width, height] of [[700, 700], [600, 700], [390, 664], [768, 1024], [844, 390]]) {
    await page.setViewportSize({ width, height });
    await screenshot(page, `play-${width}`);
    for (const part of ["#play-board", "#status", "#pass", "#resign"]) assert.ok(await inSight(page, part), `${part} at ${width}`);
  }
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
  await resumeAfter(page, BEFORE_TWO_JUMPS);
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

test("draughts: a missed capture is refused, and a click on its last square plays one", async (t) => {
  const page = await sitDown(t, "english");
  await resumeAfter(page, BEFORE_TWO_JUMPS);
  await place(page, 11).click();
  await shows(page, "#status.refused", "Black must capture with 10x17 or 9x27.");
  await screenshot(page, "refusal");
  await place(page, 9).click();
  await place(page, 27).click();
  await waitForCount(page, "#move-list li", 8);
  assert.equal((await moves(page))[6], "9x27");
});

test("backgammon: a checker on the bar must enter first", async (t) => {
  const page = await sitDown(t, "backgammon");
  /** @type {string[]} */
  const names = [];
  /** @type {(what: string) => Promise<any>} */
  const ask = async (what) => (await page.request.post(`${page.url()}api/play/${what}`, { data: { moves: names } })).json();
  let state;
  do {
    names.push((await ask("move")).name);
    state = await ask("state");
  } while (state.turn !== 0 || state.board.men[0][25] === 0 || state.next.length === 0);
  await resumeAfter(page, names);
  await place(page, state.board.men[0].findIndex((/** @type {number} */ men, /** @type {number} */ at) => at > 0 && men > 0)).click();
  await shows(page, "#status.refused", "The checkers on the bar must enter first");
});

test("backgammon: settings keep the dice, a hint gives its depths, and resigning has a price", async (t) => {
  const page = await sitDown(t, "backgammon");
  const seed = () => page.evaluate(() => JSON.parse(Object.values(sessionStorage)[0]).seed);
  const dice = () => page.locator("#play-board .die").evaluateAll((all) => all.map((die) => die.childElementCount));
  const before = [await seed(), await dice()];
  await page.selectOption("#strength", "0");
  await shows(page, "#play-players", "no search");
  assert.deepEqual([await seed(), await dice()], before);

  await page.click("#hint");
  await shows(page, "#play-opinion th", "Depth");
  const depths = await page.locator("#play-opinion td:nth-child(2)").allTextContents();
  assert.match(depths.join(" "), /^1-ply( [01]-ply)+$/);
  await screenshot(page, "hint");

  await page.click("#resign");
  await shows(page, "#status-detail", "Black wins 3 points by resignation");
});

test("backgammon: a match to 7 with the cube, downloaded and analysed", async (t) => {
  const page = await sitDown(t, "backgammon");
  await page.selectOption("#strength", "0");
  await page.selectOption("#variant", { label: "Match to 7" });
  await shows(page, "#play-players", "0 of 7");
  const request = await page.evaluate(() => JSON.parse(Object.values(sessionStorage)[0]));
  /** @type {string[]} */
  const names = [];
  /** @type {(what: string) => Promise<any>} */
  const ask = async (what) =>
    (await page.request.post(`${page.url()}api/play/${what}`, { data: { ...request, moves: names } })).json();
  // The network moves for both, and then the page takes the game up.
  /** @param {(state: any) => boolean} reached */
  async function skipUntil(reached) {
    let state;
    while (!reached((state = await ask("state")))) names.push((await ask("move")).name);
    await page.evaluate((saved) => (sessionStorage[Object.keys(sessionStorage)[0]] = JSON.stringify(saved)), { ...request, moves: names });
    await page.reload();
    return state;
  }

  await skipUntil(({ turn, others }) => turn === 0 && others.includes("double"));
  await shows(page, "#status-title", "Roll or double");
  await page.keyboard.press("Enter");
  await page.locator("#play-board .die").first().waitFor();
  await page.click("#undo");
  await page.getByRole("button", { name: "double" }).click();
  await shows(page, "#move-list", /double\s*take/);
  await shows(page, "#play-board .cube", "2");
  await screenshot(page, "cube");
  names.push("double", "take");

  const { board } = await skipUntil(({ result }) => result !== null);
  await shows(page, "#status-detail", "the match");
  const [download] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("d")]);
  const file = join(scratch, "match.mat");
  await download.saveAs(file);
  const report = spar("analyse", "backgammon", file, "--ply", "0");
  assert.ok(report.includes(`score: Human ${board.score[0]}, Spar ${board.score[1]}\n\nerror rates`), report);
  assert.match(report, /Human: double\?/);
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
