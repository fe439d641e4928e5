/** @param {number} number */
export function count(number) {
  return Math.round(number).toLocaleString("en");
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function counted(number, noun) {
  return `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * @param {number} number
 * @param {number} digits
 */
export function signed(number, digits = 0) {
  const size = Math.abs(number).toFixed(digits);
  if (Number(size) === 0) return size;
  return (number < 0 ? "−" : "+") + size;
}

/** @param {number} share */
export function percent(share) {
  return `${Math.round(100 * share)}%`;
}

/** @param {number} seconds */
export function clock(seconds) {
  const whole = Math.round(seconds);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const two = (/** @type {number} */ part) => String(part).padStart(2, "0");
  return `${hours > 0 ? `${hours}:${two(minutes)}` : minutes}:${two(whole % 60)}`;
}

/** @param {Result} result */
export function resultText({ text, reason }) {
  return reason ? `${text}. ${reason}.` : `${text}.`;
}

/** @param {Play} play */
export function playName({ dice, name }) {
  return dice ? `${dice}: ${name}` : name;
}

/**
 * A gap in Elo. A line never breaks inside its figures.
 * @param {number} size
 * @param {number} error
 * @param {boolean} swept
 */
function gap(size, error, swept) {
  const bound = size < 0 ? " or\u00a0less" : " or\u00a0more";
  return signed(size) + (error > 0 ? `\u00a0±\u00a0${Math.round(error)}` : "") + (swept ? bound : "");
}

/** @param {Omit<Rating, "provisional">} rating */
export function elo(rating) {
  return gap(rating.elo, rating.elo_error95, rating.elo_swept);
}

const TRENDS = { improving: "still improving", level: "levelling off", weaker: "getting weaker", unclear: "too few games to tell" };

/**
 * The Elo gained over the last half of the run, and what that means.
 * @param {Run} run
 */
export function trend({ trend: last }) {
  if (!last) return ["–", "too early to tell"];
  return last.elo === undefined ? ["0", "no promotion in it"] : [elo(last), TRENDS[last.verdict]];
}

/** @param {Run} run */
export function state(run) {
  return run.live ? "running" : run.finished ? "finished" : "stopped";
}

/** @param {Run} run */
export function flops(run) {
  return run.flops > 0 ? run.flops.toExponential(2).replace("+", "") : "–";
}

/** @param {Standing} standing */
export function eloToBest(standing) {
  return gap(standing.to_best, standing.to_best_error95, standing.to_best_swept);
}

/**
 * The network to which those gaps are measured.
 * @param {Run} run
 */
export function ratedBest(run) {
  return run.rated_network === run.best_network ? "the best" : `network ${run.rated_network}`;
}

/**
 * Points per game, or the chance to win, where a draw is half a win.
 * @param {Site} site
 * @param {number} value
 */
export function worth(site, value) {
  return site.for_points ? signed(value, 3) : percent((1 + value) / 2);
}

/**
 * @param {Site} site
 * @param {number} side
 */
export function colourOf(site, side) {
  return site.sides[side].toLowerCase();
}
