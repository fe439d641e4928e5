// A worker, since a browser may slow a page's own timers to one a minute while the page is out of sight.

const TICK_MILLISECONDS = 1000;

setInterval(() => postMessage(null), TICK_MILLISECONDS);
