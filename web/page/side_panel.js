// What stands beside a board: the two players, and a search's opinion.

import { html, row } from "./dom.js";
import { colourOf, percent, signed, worth } from "./format.js";

/**
 * @param {Board} board
 * @param {number} side
 */
function tally(board, side) {
  if (board.kind === "go") return `${board.prisoners[side]} captured${side === 1 ? `, komi ${board.komi}` : ""}`;
  if (board.kind !== "backgammon") return "";
  const crawford = board.cube?.crawford && board.score[side] === board.match_length - 1 ? ", Crawford" : "";
  return `${board.pips[side]} pips${board.match_length > 0 ? `, ${board.score[side]} of ${board.match_length}${crawford}` : ""}`;
}

/**
 * @param {Site} site
 * @param {string[]} names
 * @param {Board} board
 * @param {number | null | undefined} turn
 */
export function playerRows(site, names, board, turn) {
  return names.map((name, side) =>
    html(
      "li",
      { class: side === turn ? "to-move" : "" },
      html("span", { class: `disc ${colourOf(site, side)}`, role: "img", "aria-label": site.sides[side] }),
      html("strong", {}, name),
      html("span", { class: "muted" }, tally(board, side)),
    ),
  );
}

/**
 * Player 0's part of a bar that both share.
 * @param {Site} site
 * @param {number} value
 */
export function balance(site, value) {
  return (1 + (site.for_points ? Math.tanh(value) : value)) / 2;
}

/**
 * @param {Site} site
 * @param {Opinion} opinion
 */
function verdict(site, { value, lead }) {
  const ahead = value >= 0 ? 0 : 1;
  const points = lead === undefined ? "" : `, ${signed(ahead === 0 ? lead : -lead, 1)} points`;
  return `${site.sides[ahead]} ${worth(site, Math.abs(value))}${site.for_points ? " points a game" : points}`;
}

/**
 * How much of the search a move had.
 * @param {Choice} choice
 */
function effort({ share, ply }) {
  if (share !== undefined) return html("span", { class: "meter", style: `--share: ${share}` }, percent(share));
  return ply === undefined ? "" : `${ply}-ply`;
}

/**
 * @param {Site} site
 * @param {Opinion} opinion
 * @param {string} [played] The name of the move that was.
 */
export function opinionParts(site, opinion, played) {
  const part = html("span", { class: colourOf(site, 0), style: `width: ${100 * balance(site, opinion.value)}%` });
  const parts = [
    html("p", { class: "verdict" }, verdict(site, opinion)),
    html("div", { class: `balance ${colourOf(site, 1)}` }, part),
  ];
  const [best] = opinion.moves;
  if (!best) return parts;

  const searched = best.share !== undefined ? "Share" : best.ply !== undefined ? "Depth" : "";
  const headings = ["Move", searched, best.value === undefined ? "" : "Value"];
  const rows = opinion.moves.map((choice) => {
    const { name, value, ply } = choice;
    const line = row(
      html("span", {}, name, ...(name === played ? [html("span", { class: "chip" }, "played")] : [])),
      effort(choice),
      value === undefined ? "" : worth(site, value),
    );
    line.classList.toggle("muted", ply !== best.ply);
    return line;
  });
  const head = html("thead", {}, html("tr", {}, ...headings.map((heading) => html("th", {}, heading))));
  return [...parts, html("table", { class: "choices" }, head, html("tbody", {}, ...rows))];
}
