// Gives a page one animation frame a second while its tab is not in use, as a background tab gets few.
import {onWord, wrap} from './channel.js';

const IDLE_FRAME_MS = 1000;

/** @type {Map<number, FrameRequestCallback>} Callbacks whose frame has come, and that wait for the next release. */
const heldFrames = new Map();
const startTimer = setTimeout.bind(window), frameTime = performance.now.bind(performance);
let isIdle = false;

function releaseFrames() {
  // One callback may cancel another.
  for (const [id, callback] of Array.from(heldFrames)) {
    if (!heldFrames.delete(id)) continue;
    try { callback(frameTime()); } catch (error) { reportError(error); }
  }
}

export function slowIdleFrames() {
  wrap(window, 'requestAnimationFrame', ([callback], native) => {
    if (!isIdle || typeof callback !== 'function') return native();
    const id = native([() => {
      if (!heldFrames.size) startTimer(releaseFrames, isIdle ? IDLE_FRAME_MS : 0);
      heldFrames.set(id, callback);
    }]);
    return id;
  });
  wrap(window, 'cancelAnimationFrame', ([id], native) => { if (heldFrames.size) heldFrames.delete(id); return native(); });
  onWord('idle', () => { isIdle = true; });
  onWord('inUse', () => { isIdle = false; releaseFrames(); });
}
