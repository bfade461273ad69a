// Talks to the timer watch (../pagehook/timers.js), which runs in the page's own world.

/** The event name that both worlds share; Go replaces it with a random one. */
const CHANNEL = '__CHANNEL__';

/** Sends a word to the watch, and returns how many milliseconds remain until
 * the action's next timer is due, or -1 when it has none.
 * @param {'arm' | 'disarm' | 'ask'} word */
export function askTimers(word) {
  let due = -1;
  const hear = (/** @type {Event} */ event) => { if (event instanceof CustomEvent) due = Number(event.detail); };
  addEventListener(CHANNEL + 'due', hear);
  dispatchEvent(new CustomEvent(CHANNEL + word));
  removeEventListener(CHANNEL + 'due', hear);
  return due;
}

/** @param {() => void} listener is called as a timer that no action started is about to run */
export function onBackgroundTick(listener) {
  addEventListener(CHANNEL + 'tick', listener);
}
