// Keeps in touch with the server, says what has gone wrong, and tries it again.

import { ask, download, Refusal } from "./api.js";
import { byId, setText } from "./dom.js";

const BEATS_A_REFRESH = 2;

/** @typedef {() => Promise<unknown>} Work */

/** @type {Map<string, { retry: Work, busy: boolean, error?: Error }>} The latest of each kind. */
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
 * If the work fails, its error stays on show until work of the same kind succeeds.
 * @param {string} kind
 * @param {Work} work
 * @param {Work} retry What to do then, whenever the server answers, unless it refused the work.
 */
export async function attempt(kind, work, retry = work) {
  const job = { retry, busy: true, error: jobs.get(kind)?.error };
  jobs.set(kind, job);
  job.error = await work().then(() => undefined, asError);
  job.busy = false;
  showNotices();
}

/**
 * The same, unless work of that kind is still going on.
 * @param {string} kind
 * @param {Work} work
 */
export function poll(kind, work) {
  if (!jobs.get(kind)?.busy) attempt(kind, work);
}

/**
 * A download that fails is not made later, when nobody expects it.
 * @param {Parameters<typeof download>} what
 */
export function save(...what) {
  attempt("download", () => download(...what), async () => {});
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
  const ticker = new Worker("ticker.js");
  for (let beat = 1; ; beat++) {
    try {
      closing = (await ask(`heartbeat?page=${page}`)) ?? undefined;
      outage = undefined;
    } catch (error) {
      outage = asError(error);
      if (outage instanceof Refusal) closing = undefined; // A server is there again, and says what it wants.
    }
    showNotices();
    if (closing || outage) {
      gone(closing?.run ?? undefined);
    } else if (!document.hidden && beat % BEATS_A_REFRESH === 0) {
      for (const [kind, { retry, error }] of jobs) if (error && !(error instanceof Refusal)) poll(kind, retry);
      answered();
    }
    await new Promise((resolve) => (ticker.onmessage = resolve));
  }
}
