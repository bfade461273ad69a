// Finds what scrolls, and scrolls it at once whatever the page's scroll-behavior.
import {area, attr, boxOf, climb, elementAt, focused, holds, intersect, viewport} from './dom.js';
import {widgetOf, isKeySink} from './widgets.js';
import {blockingLayer} from './layers.js';
import {popupOf} from './popups.js';
import {anyId, nodeOf} from './refs.js';
import {textsIn} from './selection.js';
import {nextFrame} from './settle.js';
import {nextChange} from './watch.js';

const MAX_PANES = 4;
/** How long a virtual list is given to draw the rows that were scrolled to. */
const REDRAW_MS = 400;

/** @param {Element} el @param {boolean} [sideways] */
function canScroll(el, sideways) {
  if (sideways ? el.scrollWidth <= el.clientWidth + 1 : el.scrollHeight <= el.clientHeight + 1) return false;
  return el === document.scrollingElement || (el !== document.documentElement && /auto|scroll/.test(getComputedStyle(el)[sideways ? 'overflowX' : 'overflowY']));
}

/** What a person would scroll: the modal's pane, the document, or the largest pane on the screen.
 * @param {Element | null} layer @param {boolean} [sideways] */
export function mainScroller(layer, sideways) {
  const page = document.scrollingElement;
  if (!layer && page && canScroll(page, sideways) && (sideways || page.scrollHeight > page.clientHeight + 24)) return page;
  let best = null, bestArea = layer ? 0 : area(viewport()) / 12;
  for (const [x, y] of [[0.5, 0.5], [0.7, 0.3], [0.3, 0.3], [0.12, 0.25], [0.7, 0.75]]) {
    const pane = climb(elementAt(x * innerWidth, y * innerHeight), el => el !== page && canScroll(el, sideways));
    const size = pane ? area(intersect(pane.getBoundingClientRect(), viewport())) : 0;
    if (size > bestArea && !(layer && pane && holds(pane, layer) && pane !== layer)) { best = pane; bestArea = size; }
  }
  return best;
}

/** Whether el cuts off some of its content, which the browser or a script may scroll. @param {Element} el */
function overflows(el) {
  return el !== document.body && el !== document.documentElement && el.clientHeight > 30 && el.scrollHeight > el.clientHeight + 8 && getComputedStyle(el).overflowY !== 'visible';
}

/** The box that fills much of el and passes a test. @param {Element} el @param {(inner: Element) => boolean} test */
function paneIn(el, test) {
  return [el, ...el.querySelectorAll('*')].slice(0, 300).find(inner => test(inner) && area(inner.getBoundingClientRect()) > area(el.getBoundingClientRect()) / 8);
}

/** What scrolls for a target. Unless that is the target's own scrolling box, the page may
 * want the wheel for itself, as a map does; if not, the browser passes the wheel on.
 * @param {Element} target @param {boolean} sideways */
function paneFor(target, sideways) {
  const el = (isKeySink(target) && widgetOf(target)) || target, own = paneIn(el, inner => canScroll(inner, sideways));
  if (own) return {el: own, native: true};
  const frame = climb(el, outer => overflows(outer) || (outer === el && el.clientHeight > 80 && getComputedStyle(el).overflowY !== 'visible'));
  return {el: frame ?? document.documentElement, native: false};
}

/** What scrolls on the screen: an open list, then the main pane, then the others by size. @param {boolean} sideways */
function panesOnScreen(sideways) {
  const opener = focused(), popup = opener && attr(opener, 'aria-expanded') === 'true' && popupOf(opener);
  const scrolls = (/** @type {Element} */ el) => el !== document.scrollingElement && (sideways ? canScroll(el, true) : overflows(el));
  const others = [0.08, 0.3, 0.5, 0.7, 0.92].flatMap(x => [0.15, 0.35, 0.55, 0.8].flatMap(y => climb(elementAt(x * innerWidth, y * innerHeight), scrolls) ?? []));
  others.sort((a, b) => area(b.getBoundingClientRect()) - area(a.getBoundingClientRect()));
  const panes = new Set([popup ? paneIn(popup, scrolls) : null, mainScroller(blockingLayer(), sideways), ...others].flatMap(el => el ?? []));
  return panes.size ? [...panes].slice(0, MAX_PANES).map(el => ({el, native: canScroll(el, sideways)})) : [{el: document.documentElement, native: false}];
}

/** @param {{id: number, sideways: boolean}} target none for the screen */
export function findPanes({id, sideways}) {
  const target = climb(nodeOf(id), () => true), panes = target ? [paneFor(target, sideways)] : id ? [] : panesOnScreen(sideways);
  return panes.map(({el, native}) => ({id: anyId(el), native, page: el === document.documentElement || el === document.body, height: Math.min(el.clientHeight || innerHeight, innerHeight)}));
}

/** @param {{id: number, dx: number, dy: number}} move */
export function scrollPane({id, dx, dy}) {
  climb(nodeOf(id), () => true)?.scrollBy({left: dx, top: dy, behavior: 'instant'});
}

/** @param {{id: number}} target */
export async function panePosition({id}) {
  await nextFrame();
  const pane = climb(nodeOf(id), () => true);
  if (!pane) return {};
  let drawn = drawnBeyond(pane);
  if (drawn.ranOut) {
    await nextChange(REDRAW_MS);
    await nextFrame();
    drawn = drawnBeyond(pane);
  }
  const text = pane.textContent ?? '';
  // A script that scrolls may only move a child, or draw other words.
  const key = [pane.scrollTop, pane.scrollLeft, pane.scrollHeight, pane.getBoundingClientRect().top, elementAtCentre(pane)?.getBoundingClientRect().top, text.length, text.slice(0, 300), text.slice(-300)];
  return {key: key.join(), above: drawn.above, below: drawn.below};
}

/** How far a pane's lines run on unbroken above and below the part that is in sight, and whether they all lie to one side of its middle.
 * @param {Element} pane */
function drawnBeyond(pane) {
  const frame = intersect(pane.getBoundingClientRect(), viewport()), gap = (frame.bottom - frame.top) / 3;
  const lines = pane.getElementsByTagName('*')[3000] ? [] : textsIn(pane).map(boxOf).filter(area).sort((a, b) => a.top - b.top);
  const bottom = lines.reduce((reach, line) => (line.top < reach + gap ? Math.max(reach, line.bottom) : reach), frame.bottom);
  const top = lines.reduceRight((reach, line) => (line.bottom > reach - gap ? Math.min(reach, line.top) : reach), frame.top);
  const ranOut = lines.length > 0 && (lines.every(line => line.bottom < frame.top + gap) || lines.every(line => line.top > frame.bottom - gap));
  return {above: frame.top - top, below: bottom - frame.bottom, ranOut};
}

/** @param {Element} el */
function elementAtCentre(el) {
  const box = intersect(el.getBoundingClientRect(), viewport());
  return area(box) ? elementAt((box.left + box.right) / 2, (box.top + box.bottom) / 2) : null;
}

/** @param {Node} node @param {ScrollLogicalPosition} block */
export function reveal(node, block) {
  climb(node, el => el.getClientRects().length)?.scrollIntoView({block, inline: 'nearest', behavior: 'instant'});
}
