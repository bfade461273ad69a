// Waits until the page has drawn what an action started.
import {wasDrawnOn} from './delivery.js';
import {area, isVisible, overlaps, queryAll, roots, viewport} from './dom.js';
import {unreadMessages} from './messages.js';
import {caretPlace} from './selection.js';
import {askTimers} from './hooks.js';
import {FRAME_GAP_MS, action, hasChanged, nextChange} from './watch.js';

/** An animation that a script drives for longer than this may never end. */
const LONGEST_ANIMATION_MS = 2500;
const BUSY = '[aria-busy=true],[role=progressbar]:not([aria-valuenow]),progress:not([value]),[class*=spinner i],[class*=skeleton i],[data-testid*=skeleton i],[class~=loading i],[id*=splash i]';

/** @type {WeakSet<Element>} Signs of work that were there before the action, or outlasted one. */
const alwaysBusy = new WeakSet();
/** @type {string[]} The unread messages that Go has a copy of. */
let handedOver = [];

/** Resolves once the next frame has been prepared. A frame that is off the screen gets none, hence the timer.
 * @returns {Promise<void>} */
export function nextFrame() {
  return new Promise(resolve => {
    const timer = setTimeout(resolve, 80);
    requestAnimationFrame(() => { clearTimeout(timer); setTimeout(resolve); });
  });
}

/** The short animations that are moving or revealing something. @param {number} since */
export function runningAnimations(since) {
  return [...roots].flatMap(root => root.getAnimations()).filter(animation => {
    const effect = animation.effect;
    if (animation.playState !== 'running' || !(effect instanceof KeyframeEffect) || effect.pseudoElement || !effect.target) return false;
    if (Number(animation.startTime ?? Infinity) < since - 20 || !(Number(effect.getComputedTiming().endTime) <= 1500)) return false;
    if (animation instanceof CSSTransition && /color|shadow|outline|border|background|fill|stroke|filter/.test(animation.transitionProperty)) return false;
    return !!effect.target.textContent?.trim() || !!effect.target.querySelector('slot') || area(effect.target.getBoundingClientRect()) > area(viewport()) / 4;
  });
}

const busySigns = () => queryAll(BUSY).filter(el => !alwaysBusy.has(el) && isVisible(el) && overlaps(el.getBoundingClientRect(), viewport()));

/** Whether a scripted page has drawn nothing yet. */
function isBlank() {
  const body = document.body;
  if (!document.scripts.length || window !== top) return false;
  return !body || ((body.childElementCount < 50 && !body.innerText.trim()) && !queryAll('img,canvas,iframe,video,input,button,a').some(isVisible));
}

/**
 * @param {{ms: number, loaded?: boolean, lazy?: boolean}} options
 *   loaded: the document is new; lazy: wait for no frame unless something has happened
 * It breaks off, as unfinished, for a new message: the document may be about to go, and the message with it.
 */
export async function quiet({ms, loaded, lazy}) {
  const start = performance.now(), left = () => start + ms - performance.now();
  const still = loaded ? !document.scripts.length : lazy && !hasChanged() && askTimers('ask') < 0;
  const isAnimating = () => performance.now() - action.animatedAt < FRAME_GAP_MS;
  let busy = false, unfinished = false;
  while (!still && left() > 0) {
    const before = action.events;
    await nextFrame();
    if ((unfinished = unreadMessages().some(text => !handedOver.includes(text)))) break;
    const due = askTimers('ask'), moving = runningAnimations(action.began);
    busy = false;
    if (due >= 0) await nextChange(Math.min(due, left()));
    else if (moving.length) await Promise.race([Promise.allSettled(moving.map(animation => animation.finished)), nextChange(left())]);
    else if (action.events !== before) continue;
    else if (isAnimating() && performance.now() - action.began < LONGEST_ANIMATION_MS) action.changed = true;
    else if ((busy = (loaded && isBlank()) || ((loaded || hasChanged()) && busySigns().length > 0))) {
      if (performance.now() - action.began > (isBlank() ? 2500 : 4000)) break;
      await nextChange(Math.min(250, left()));
    } else break;
  }
  if (busy) for (const el of busySigns()) alwaysBusy.add(el);
  const messages = unreadMessages(), moved = wasDrawnOn() || caretPlace().some((part, i) => part !== action.caret[i]);
  handedOver = messages;
  return {changed: hasChanged(), scrolled: action.scrolled, moved, busy, animating: isAnimating(), blank: !!loaded && isBlank(), messages, unfinished};
}
