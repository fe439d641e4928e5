// The form that holds a game's terms.

import { ask } from "./api.js";
import { byId, byIdAs, html } from "./dom.js";
import { counted } from "./format.js";

const select = (/** @type {string} */ id) => byIdAs(id, HTMLSelectElement);
const options = (/** @type {string[]} */ names) => names.map((name, value) => html("option", { value }, name));

let best = 0;
let listed = "";

/** @param {Site} site */
export function fillSettings(site) {
  select("side").append(...options(site.sides));
  select("strength").append(...options(site.strengths));
  select("strength").value = String(site.strengths.length - 2);
  select("handicap").append(...options(["None", ...site.handicaps]));
  byId("handicap-field").hidden = site.handicaps.length === 0;
  select("variant").append(...options(site.variants));
  byId("variant-field").hidden = site.variants.length === 0;
  byId("network-field").hidden = !site.has_run;
}

/**
 * Lists the run's networks afresh, and returns the number of the best.
 * @param {Site} site
 */
export async function refreshNetworks(site) {
  if (!site.has_run) return best;
  /** @type {NetworkEntry[]} */
  const networks = await ask("networks");
  if (JSON.stringify(networks) === listed) return best; // Writing them again would upset a list that is open.
  listed = JSON.stringify(networks);
  best = networks.find(({ verdict }) => verdict === "promoted")?.number ?? 0;
  const chosen = select("network").value;
  select("network").replaceChildren(html("option", { value: "best" }, "The best"));
  for (const { number, games, verdict } of networks) {
    const note = number === best ? "the best" : verdict;
    const text = `${number}: after ${counted(games, "game")}${note ? `, ${note}` : ""}`;
    select("network").append(html("option", { value: number, selected: chosen === String(number) || undefined }, text));
  }
  return best;
}

/** @returns {PlayRequest} */
export function newRequest() {
  const network = select("network").value;
  return {
    network: network === "best" ? best : Number(network),
    as_best: network === "best",
    side: Number(select("side").value),
    strength: Number(select("strength").value),
    handicap: Number(select("handicap").value),
    variant: Number(select("variant").value),
    seed: crypto.getRandomValues(new Uint32Array(1))[0],
    moves: [],
    steps: [],
    resigned: false,
  };
}

/** @param {PlayRequest} request */
export function showSettings({ network, as_best, side, strength, handicap, variant }) {
  const settings = { network: as_best ? "best" : network, side, strength, handicap, variant };
  for (const [id, value] of Object.entries(settings)) select(id).value = String(value);
}
