// How a game against Spar stands, in words.

import { counted, playName, resultText } from "./format.js";

/** @param {Play} play */
function deed(play) {
  if (play.name === "take") return "took";
  if (play.name !== "pass") return `played ${playName(play)}`;
  return play.dice ? `threw ${play.dice} and could not move` : "passed";
}

/**
 * All but the choices not to double, which nobody writes down.
 * @param {PlayState} state
 */
export function writtenPlays({ plays, board }) {
  return board.kind === "backgammon" ? plays.filter(({ name }) => name !== "roll") : plays;
}

/**
 * The index of a side's last play, or -1.
 * @param {Play[]} plays
 * @param {number} side
 */
export function lastPlayOf(plays, side) {
  return plays.findLastIndex((play) => play.side === side);
}

/**
 * How a game of a match ended, until the person has moved in the next.
 * @param {Play[]} plays
 * @param {number} side
 */
function lastGame(plays, side) {
  const points = plays.slice(Math.max(lastPlayOf(plays, side), 0)).find((play) => play.points)?.points;
  if (!points) return "";
  return `${points > 0 === (side === 0) ? "You" : "Spar"} won that game, for ${counted(Math.abs(points), "point")}. `;
}

/**
 * A title, and a line under it.
 * @param {Site} site
 * @param {PlayRequest} request
 * @param {PlayState} state
 */
export function statusOf(site, { side, steps }, state) {
  const { result, turn, next, plays, board, count, others } = state;
  if (result) {
    const title = result.winner === null ? "A draw" : result.winner === side ? "You win" : "Spar wins";
    return [title, resultText(result) + (count ? " Click a group to count it as dead or alive, or play on." : "")];
  }
  if (turn !== side) return ["Spar is thinking", lastGame(plays, side)];
  if (steps.length > 0) return ["Your move", board.kind === "draughts" ? "Jump again." : "Play the next die."];
  const cube = board.kind === "backgammon" ? board.cube : null;
  if (cube?.offered) return [`Spar doubles to ${2 * cube.value}`, `Take, or drop and lose ${counted(cube.value, "point")}.`];
  const last = writtenPlays(state).at(-1);
  const reply = lastGame(plays, side) + (last?.side === 1 - side && !last.points ? `Spar ${deed(last)}.` : "");
  if (cube && others.includes("double")) return ["Roll or double", reply];
  if (next.length === 0 && !["text", "grid"].includes(board.kind)) return ["You cannot move", reply];
  return ["Your move", reply || `You are ${site.sides[side]}.`];
}
