// Finds what scrolls, and scrolls it at once whatever the page's scroll-behavior.
import {area, climb, elementAt, holds, intersect, viewport} from './dom.js';
import {blockingLayer} from './layers.js';
import {anyId, nodeOf} from './refs.js';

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

/** The box that scrolls for a target: itself, the one it wraps, or the one it is in.
 * @param {Node} node @param {boolean} sideways */
function scrollerFor(node, sideways) {
  if (node instanceof Element && !canScroll(node, sideways)) {
    const inner = [...node.querySelectorAll('*')].slice(0, 200).find(el => canScroll(el, sideways));
    if (inner) return inner;
  }
  return climb(node, el => canScroll(el, sideways));
}

/** Scrolls by pixels, or by screens. Reports whether it moved, and the box that it scrolled.
 * @param {{id?: number, dx: number, dy: number, screens?: number, innerOnly?: boolean}} move */
export function scrollPane({id, dx, dy, screens, innerOnly}) {
  const node = id ? nodeOf(id) : null, sideways = !dy && !screens;
  const pane = node ? scrollerFor(node, sideways) : mainScroller(blockingLayer(), sideways);
  if (!pane || (innerOnly && pane === document.scrollingElement)) return {moved: false, pane: 0};
  const {scrollTop, scrollLeft} = pane;
  pane.scrollBy({left: dx, top: dy + (screens ?? 0) * pane.clientHeight * 0.9, behavior: 'instant'});
  return {moved: pane.scrollTop !== scrollTop || pane.scrollLeft !== scrollLeft, pane: anyId(pane)};
}

/** @param {Node} node @param {ScrollLogicalPosition} block */
export function reveal(node, block) {
  climb(node, el => el.getClientRects().length)?.scrollIntoView({block, inline: 'nearest', behavior: 'instant'});
}
