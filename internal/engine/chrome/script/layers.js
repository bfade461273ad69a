// What floats over the page: positioned elements, and the modal that blocks the rest.
import {area, boxOf, climb, elementAt, holds, intersect, isVisible, overlaps, parentOf, queryAll, shadowOf, viewport} from './dom.js';
import {isLongRun, rowsNear} from './rows.js';
import {isFloating} from './sight.js';

/** @type {Set<Element>} Elements that can be on the screen while their parent is not. */
const floating = new Set();
/** @type {Set<Element>} Subtrees to search again for such elements. */
const unscanned = new Set();
let scannedOnce = false;

/** Notes that the styles under el may have changed. @param {Element} el */
export function restyled(el) {
  if (unscanned.size > 500) scannedOnce = false;
  else unscanned.add(el);
}

/** @param {Element} el @param {boolean} deep also what is inside it */
function scanFloating(el, deep = true) {
  const style = getComputedStyle(el);
  if (style.display === 'none') return;
  const position = style.position;
  if (position === 'fixed' || position === 'absolute') floating.add(el);
  // What floats in the far rows of a long run is met once it changes, or once its row is near the screen.
  const near = deep && el.firstElementChild && isLongRun(el) ? rowsNear(el, viewport()) : null, usual = near && el.children[el.childElementCount >> 1].localName;
  for (const parent of deep ? [shadowOf(el), el] : []) {
    for (let child = parent?.firstElementChild; child; child = child.nextElementSibling) {
      if (!near || near.has(child) || child.localName !== usual) scanFloating(child);
      else if (usual !== 'tr') scanFloating(child, false);
    }
  }
}

/** The ancestors of every floating element in clip, which a walk must enter wherever they are.
 * @param {import('./dom.js').Box} clip */
export function floatingPaths(clip) {
  for (const el of scannedOnce ? unscanned : [document.documentElement]) {
    if (el?.isConnected && !(scannedOnce && climb(parentOf(el), outer => unscanned.has(outer)))) scanFloating(el);
  }
  scannedOnce = true;
  unscanned.clear();
  /** @type {Set<Element>} */
  const paths = new Set();
  for (const el of floating) {
    if (!el.isConnected) floating.delete(el);
    else if (overlaps(el.getBoundingClientRect(), clip)) climb(el, outer => paths.has(outer) || !paths.add(outer));
  }
  return paths;
}

/** Whether a press at one of a few points of el's box would reach what passes test. @param {Element} el @param {(hit: Element | null) => boolean} test */
function hitsSome(el, test) {
  const box = intersect(el.getBoundingClientRect(), viewport());
  return area(box) > 0 && [0.5, 0.1, 0.9].some(t => test(elementAt(box.left + (box.right - box.left) * t, box.top + (box.bottom - box.top) * t)));
}

/** Whether a press somewhere on el would reach it. @param {Element} el */
export const isOnTop = el => hitsSome(el, hit => holds(el, hit));

/** Whether el is the layer or is painted over it, as a menu is that stands beside its backdrop.
 * @param {Element} el @param {CSSStyleDeclaration} style @param {Element} layer */
export function isAboveLayer(el, style, layer) {
  if (el === layer) return true;
  if (holds(el, layer)) return false;
  // Only these can be painted apart from their parent, or have a parent that cannot be hit.
  const isRaised = (/** @type {CSSStyleDeclaration} */ own) => isFloating(own) || own.zIndex !== 'auto';
  const parent = parentOf(el);
  if (!isRaised(style) && parent && !holds(parent, layer) && area(parent.getBoundingClientRect())
    && (style.pointerEvents === 'none' || getComputedStyle(parent).pointerEvents !== 'none')) return false;
  // A dialog that rises out of the page does not bring the page with it.
  const page = area(el.getBoundingClientRect()) > area(viewport()) / 2 || !isFloating(style);
  return hitsSome(el, hit => (page ? climb(hit, inner => inner === el || isRaised(getComputedStyle(inner))) === el : holds(el, hit)));
}

/** The layer that keeps the pointer from the rest of the page, or null. @returns {Element | null} */
export function blockingLayer() {
  const native = queryAll('dialog:modal');
  if (native.length) return native.findLast(isOnTop) ?? native[native.length - 1];
  const screen = viewport();
  const isSheet = (/** @type {Element} */ el) => isFloating(getComputedStyle(el))
    && area(intersect(el.getBoundingClientRect(), screen)) >= area(screen) * 0.95 && !scrollsAway(el);
  const points = [[0.03, 0.05], [0.9, 0.9], [0.5, 0.5]].map(([x, y]) => [x * screen.right, y * screen.bottom]);
  const corner = climb(elementAt(points[0][0], points[0][1]), isSheet) ?? climb(elementAt(points[1][0], points[1][1]), isSheet);
  return corner && coversContent(corner, points) ? corner : null;
}

/** Whether scrolling brings the page out from under el, as from under a large picture. @param {Element} el */
function scrollsAway(el) {
  const page = document.scrollingElement;
  if (!page || climb(el, outer => getComputedStyle(outer).position === 'fixed')) return false;
  const locked = [document.documentElement, document.body].some(root => root && /hidden|clip/.test(getComputedStyle(root).overflowY));
  return !locked && page.scrollHeight > el.getBoundingClientRect().height + 100;
}

/** Tells a cover from a backdrop picture or an application's shell: some words lie under it.
 * @param {Element} sheet @param {number[][]} points */
function coversContent(sheet, points) {
  const isUnder = (/** @type {Element} */ el) => !holds(sheet, el) && !holds(el, sheet);
  for (const [x, y] of points) {
    const stack = document.elementsFromPoint(x, y), at = stack.indexOf(sheet);
    if (at >= 0 && stack.slice(at).some(el => isUnder(el) && el.textContent?.trim())) return true;
  }
  const texts = document.createTreeWalker(document.body ?? document, NodeFilter.SHOW_TEXT);
  for (let node = texts.nextNode(), tries = 0; node && tries < 40; node = texts.nextNode()) {
    const parent = node.parentElement;
    if (!node.nodeValue?.trim() || !parent || holds(sheet, node) || !isVisible(parent)) continue;
    tries++;
    const box = boxOf(node);
    if (holds(sheet, elementAt(box.left + 1, (box.top + box.bottom) / 2))) return true;
  }
  return false;
}
