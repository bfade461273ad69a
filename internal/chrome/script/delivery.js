// Sees whether input arrives, and withholds a press that would land on something else.
import {reaches} from './aim.js';
import {pressFallback} from './canvas.js';
import {climb, elementAt} from './dom.js';
import {isDisabled} from './fields.js';
import {nodeOf, roleById, staleness} from './refs.js';
import {roleOf} from './roles.js';

/** @type {{id: number, loose?: boolean, verdict: string} | null} The press that is about to come. */
let expected = null;

export function startGuarding() {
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
  if (control && isDisabled(control)) return {why: 'disabled'};
  expected = {id, loose, verdict: ''};
  return {x, y};
}

/** Ends the guard, and tells what became of the press: 'hit', 'withheld', or '' if none came. */
export function pressVerdict() {
  const verdict = expected?.verdict ?? '';
  expected = null;
  return verdict;
}
