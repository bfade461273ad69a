// The ways in which an element that is in the page is kept from a person's sight.
import {area, intersect, isClippedAway, isOffCanvas, overlaps, parentOf, viewport} from './dom.js';

/** @typedef {import('./dom.js').Box} Box */

/**
 * @typedef {'' | 'removed' | 'transparent' | 'clipped' | 'parked' | 'invisible' | 'collapsed'} Concealment
 *   removed: it has no box; clipped: cut away, flattened or turned away; parked: where no scrolling reaches.
 *   What is in it may still show if it is only invisible, or collapsed to no size.
 */

/** @param {Element} el @param {CSSStyleDeclaration} style @param {DOMRect} box
 * @param {boolean} scrolled it is inside a scrolling box, so it may lie anywhere @returns {Concealment} */
export function concealment(el, style, box, scrolled) {
  const display = style.display;
  if (display === 'none') return 'removed';
  if (style.opacity === '0') return 'transparent';
  if (!scrolled && isOffThePage(el, style, box)) return 'parked';
  // Each property that is read has its price, and these do nothing to inline boxes.
  if (display !== 'inline' && display !== 'contents') {
    if (isClippedAway(style, box) || isFlattened(style, box) || facesAway(el, style)) return 'clipped';
    if (isFixedOffScreen(el, style, box)) return 'parked';
    if (isCollapsed(el, style, box)) return 'collapsed';
  }
  return style.visibility === 'visible' ? '' : 'invisible';
}

/** Whether nothing of el is drawn, whatever its parent does. @param {Element} el */
export const isConcealed = el => /removed|transparent|clipped|collapsed/.test(concealment(el, getComputedStyle(el), el.getBoundingClientRect(), true));

/** @param {CSSStyleDeclaration} style */
export const isFloating = ({position}) => position === 'fixed' || position === 'absolute';

/** Whether a transform leaves a box, and so all that is in it, no area. @param {CSSStyleDeclaration} style @param {DOMRect} box */
function isFlattened(style, box) {
  if (box.width >= 1 && box.height >= 1) return false;
  const {a, b, c, d} = new DOMMatrix(style.transform);
  return Math.abs(a * d - b * c) < 1e-4 || style.scale.split(' ', 2).includes('0');
}

/** Whether el is the side of a card that is turned away. @param {Element} el @param {CSSStyleDeclaration} style */
export function facesAway(el, style) {
  if (style.backfaceVisibility !== 'hidden') return false;
  let turn = turnOf(style);
  for (let outer = parentOf(el); outer && getComputedStyle(outer).transformStyle === 'preserve-3d'; outer = parentOf(outer)) {
    turn = turnOf(getComputedStyle(outer)).multiply(turn);
  }
  return turn.m33 < 0;
}

/** @param {CSSStyleDeclaration} style */
function turnOf({rotate, transform}) {
  const [, axis, angle] = /^([xy]) (\S+)$/.exec(rotate) ?? [];
  return new DOMMatrix(axis ? `rotate${axis}(${angle})` : 'none').multiply(new DOMMatrix(transform));
}

/** @param {Element} el @param {CSSStyleDeclaration} style @param {DOMRect} box */
function isOffThePage(el, style, box) {
  if ((box.right >= 0 && box.bottom >= 0) || !box.width || !box.height || !isOffCanvas(box)) return false;
  return isFloating(style) || !spillsInto(el, box, {left: 0, top: -scrollY, right: Infinity, bottom: Infinity});
}

/** @param {Element} el @param {CSSStyleDeclaration} style @param {DOMRect} box */
function isFixedOffScreen(el, style, box) {
  return style.position === 'fixed' && area(box) > 0 && !overlaps(box, viewport()) && el instanceof HTMLElement && !el.offsetParent;
}

/** @param {Element} el @param {CSSStyleDeclaration} style @param {DOMRect} box */
function isCollapsed(el, style, box) {
  const shut = (box.width <= 1 && style.overflowX !== 'visible') || (box.height <= 1 && style.overflowY !== 'visible');
  if (!shut || isPageScroller(el)) return false;
  // What is positioned against an outer box is out of this one's reach.
  const child = el.firstElementChild, position = child && getComputedStyle(child).position;
  return position !== 'fixed' && !(position === 'absolute' && style.position === 'static');
}

/** The part of the screen to which el cuts its content, or null if it lets it overflow.
 * @param {Element} el @param {CSSStyleDeclaration} style @param {DOMRect} box @returns {Box | null} */
export function overflowClip(el, style, box) {
  const display = style.display;
  if (display === 'inline' || display === 'contents' || style.overflow === 'visible' || isPageScroller(el)) return null;
  const cutsX = style.overflowX !== 'visible' && box.width > 1, cutsY = style.overflowY !== 'visible' && box.height > 1;
  return {left: cutsX ? box.left : -Infinity, right: cutsX ? box.right : Infinity, top: cutsY ? box.top : -Infinity, bottom: cutsY ? box.bottom : Infinity};
}

/** The part of clip that the boxes around el leave it. What is positioned escapes those between it and the box that it is placed in.
 * @param {Element} el @param {Box} clip @returns {Box} */
export function clipAround(el, clip) {
  const outer = isFloating(getComputedStyle(el)) && el instanceof HTMLElement ? el.offsetParent : parentOf(el);
  return outer ? clipAround(outer, intersect(clip, overflowClip(outer, getComputedStyle(outer), outer.getBoundingClientRect()) ?? clip)) : clip;
}

/** Whether el's overflow applies to the viewport and not to its own box. @param {Element} el */
function isPageScroller(el) {
  return el === document.documentElement || (el === document.body && getComputedStyle(document.documentElement).overflow === 'visible');
}

/** Whether the content of a box that ends before clip runs on into it. @param {Element} el @param {DOMRect} box @param {Box} clip */
export function spillsInto(el, box, clip) {
  if (box.top >= clip.bottom || box.left >= clip.right || !el.firstElementChild) return false;
  return box.top + Math.max(box.height, el.scrollHeight) > clip.top && (box.right > clip.left || box.left + el.scrollWidth > clip.left);
}
