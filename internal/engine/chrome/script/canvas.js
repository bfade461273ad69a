// A canvas shows only pixels. What it means is in its fallback content, or in
// elements that its application builds once it is asked for accessibility.
import {attr, isVisible, queryAll} from './dom.js';
import {CONTROL_SELECTOR} from './roles.js';
import {nextChange} from './watch.js';

const ASKS_FOR_ACCESS = /accessib|semantics|screen.?reader/i;
const WAKE_MS = 1000;

/** @type {WeakSet<Element>} */
const switchesPressed = new WeakSet();
let canvasMet = false;

/** Whether node stands for something on a canvas, and so has no box. @param {Node} node */
export const isFallback = node => !!node.parentElement?.closest('canvas');

/** Whether a canvas holds more than a notice for old browsers. @param {Element} canvas */
export function hasFallback(canvas) {
  return !!canvas.firstChild && (!!canvas.querySelector('table,[role],button,input,select') || !/browser|canvas/i.test(canvas.textContent ?? ''));
}

/** Hands a press on a canvas to the fallback control that it was meant for, as a screen reader does: where that is drawn is not known.
 * @param {MouseEvent} event @param {Node | null} node */
export function pressFallback(event, node) {
  if (!node || !isFallback(node)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  const control = node instanceof HTMLElement ? node : node.parentElement;
  if (event.type !== 'click' || !control) return;
  control.focus({preventScroll: true});
  control.click();
}

export function noteCanvas() {
  canvasMet = true;
}

/** The unseen button that turns on accessibility, in a page that has a canvas and no other control. */
export function accessSwitch() {
  if (!canvasMet) return null;
  const controls = queryAll(CONTROL_SELECTOR), [only] = controls;
  if (controls.length !== 1 || !(only instanceof HTMLElement) || switchesPressed.has(only) || isVisible(only) || !only.matches('button,[role=button]')) return null;
  return ASKS_FOR_ACCESS.test(`${only.localName} ${attr(only, 'aria-label')} ${only.title} ${only.textContent}`) ? only : null;
}

/** Presses that button as a screen reader would, and waits for the controls to come. */
export async function askForAccess() {
  const button = accessSwitch(), end = performance.now() + WAKE_MS;
  if (!button) return;
  switchesPressed.add(button);
  button.click();
  while (performance.now() < end && queryAll(CONTROL_SELECTOR).every(control => control === button)) await nextChange(50);
}
