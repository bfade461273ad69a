// Sees whether input arrives, and withholds a press that would land on something else.
import {DISABLED, reaches} from './aim.js';
import {pressFallback} from './canvas.js';
import {climb, elementAt, focused} from './dom.js';
import {isDisabled} from './fields.js';
import {nodeOf, roleById, staleness} from './refs.js';
import {roleOf} from './roles.js';

/** @type {{id: number, loose?: boolean, verdict: string} | null} The press that is about to come. */
let expected = null;

/** What has come of the action's input so far. */
const arrival = {heard: false, drawnOn: false, counted: 0};

/** The browser counts events that a page keeps from our listeners, too. */
const eventsCounted = () => (performance.eventCounts.get('pointerdown') ?? 0) + (performance.eventCounts.get('keydown') ?? 0);

export function awaitInput() {
  Object.assign(arrival, {heard: false, drawnOn: false, counted: eventsCounted()});
}

/** Whether the page took input for a canvas, whose changes cannot be seen. */
export const wasDrawnOn = () => arrival.drawnOn;

/** Whether input may have gone where this document does not hear of it: into a frame, a plugin or a native popup. */
function passesInputOn() {
  const outlet = 'iframe,frame,embed,object,select:open,input:open';
  return !!focused()?.matches(outlet) || !!document.querySelector(`:is(${outlet}):hover`);
}

export function startGuarding() {
  for (const type of ['pointermove', 'pointerdown', 'pointerup', 'mousemove', 'mouseup', 'keydown', 'keyup', 'beforeinput', 'wheel']) {
    addEventListener(type, event => {
      if (!event.isTrusted) return;
      arrival.heard = true;
      if (/down|wheel/.test(type)) arrival.drawnOn ||= event.target instanceof HTMLCanvasElement || (event.target === document.body && !!document.querySelector('canvas'));
    }, {capture: true, passive: true});
  }
  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu']) {
    addEventListener(type, event => {
      if (!expected || !event.isTrusted || !(event instanceof MouseEvent)) return;
      if (!expected.verdict) {
        const node = nodeOf(expected.id);
        const good = node && !staleness(expected.id) && reaches(node, elementAt(event.clientX, event.clientY), expected.loose);
        expected.verdict = good ? 'hit' : 'withheld';
      }
      if (expected.verdict === 'withheld') { event.preventDefault(); event.stopImmediatePropagation(); } else pressFallback(event, nodeOf(expected.id));
    }, true);
  }
}

/** The last check before a press at x, y. When it holds, the press is guarded.
 * @param {{id: number, x: number, y: number, loose?: boolean, hovered?: boolean}} press
 *   hovered: the pointer must be seen to be there, since input finds a frame by what was last drawn
 * @returns {import('./aim.js').Aim} */
export function confirmAim({id, x, y, loose, hovered}) {
  const stale = staleness(id), node = nodeOf(id);
  if (stale || !node) return {stale};
  loose ||= /^(scrollable|dialog|region|listbox)$/.test(roleById(id));
  const hit = elementAt(x, y), control = climb(node, roleOf);
  if (!reaches(node, hit, loose) || (hovered && !hit?.matches(':hover'))) return {why: 'still moving'};
  if (control && isDisabled(control)) return DISABLED;
  expected = {id, loose, verdict: ''};
  return {x, y};
}

/** Ends the guard, and tells what became of the action's input. @returns {'withheld' | 'unheard' | ''} */
export function deliveryVerdict() {
  const withheld = expected?.verdict === 'withheld';
  expected = null;
  return withheld ? 'withheld' : arrival.heard || eventsCounted() !== arrival.counted || passesInputOn() ? '' : 'unheard';
}
