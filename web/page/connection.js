// Keeps in touch with the server, says what has gone wrong, and tries it again.

import { ask, pause, Refusal } from "./api.js";
import { byId, setText } from "./dom.js";

const PAUSE_MILLISECONDS = 1000;

/** @type {Map<string, { work: () => Promise<unknown>, busy: boolean, error?: Error }>} The latest of each kind. */
const jobs = new Map();
/** @type {Closing | undefined} */
let closing;
/** @type {Error | undefined} The heartbeat's. */
let outage;

/** @param {unknown} thrown */
function asError(thrown) {
  return thrown instanceof Error ? thrown : new Error(String(thrown));
}

function showNotices() {
  const error = closing ? closing.error : (outage ?? [...jobs.values()].find((job) => job.error)?.error)?.message;
  setText("trouble", error ?? "");
  byId("trouble").hidden = !error;
  setText("reopen", closing?.reopen ?? "");
  byId("closed").hidden = !closing;
}

/**
 * If the work fails, its error stays on show until work of the same kind succeeds. Unless the server refused it, it is
 * tried again at each heartbeat.
 * @param {string} kind
 * @param {() => Promise<unknown>} work
 */
export async function attempt(kind, work) {
  const job = { work, busy: true, error: jobs.get(kind)?.error };
  jobs.set(kind, job);
  job.error = await work().then(() => undefined, asError);
  job.busy = false;
  showNotices();
}

/**
 * The same, unless work of that kind is still going on.
 * @param {string} kind
 * @param {() => Promise<unknown>} work
 */
export function poll(kind, work) {
  if (!jobs.get(kind)?.busy) attempt(kind, work);
}

/** For when what they were to show is no longer wanted. */
export function forgetFailures() {
  jobs.clear();
  showNotices();
}

/**
 * Goes on for as long as the page is open.
 * @param {() => void} answered Called every few seconds while the server is there and the page is in sight.
 * @param {(last?: Run) => void} gone Called while it is not, with the run's last figures if it ended too.
 */
export async function watchServer(answered, gone) {
  const page = Math.random();
  for (;;) {
    try {
      closing = (await ask(`heartbeat?page=${page}`)) ?? undefined;
      outage = undefined;
    } catch (error) {
      outage = asError(error);
    }
    showNotices();
    if (closing || outage) {
      gone(closing?.run ?? undefined);
    } else if (document.hidden) {
      continue; // A timer could now take a minute, and the server would not wait for that to say that it is closing.
    } else {
      for (const [kind, { work, error }] of jobs) if (error && !(error instanceof Refusal)) poll(kind, work);
      answered();
    }
    await pause(PAUSE_MILLISECONDS);
  }
}
