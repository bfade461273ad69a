// What overflows, is cut off or is covered.
import {reaches} from '../script/aim.js';
import {area, boxOf, climb, elementAt, holds, intersect, isVisible, parentOf, rangeOver, viewport} from '../script/dom.js';
import {blockingLayer} from '../script/layers.js';
import {roleOf} from '../script/roles.js';
import {isConcealed, isFloating, overflowClip} from '../script/sight.js';
import {faultsOf, ownTexts, renderedElements, selectorOf} from './faults.js';

/** @typedef {import('../script/dom.js').Box} Box */

/** How far a box may pass another unremarked, for rounding. */
const SLACK = 1.5;

/** @param {number} length */
const px = length => `${Math.round(length)}px`;

/** The nearest box that cuts or scrolls el. What is positioned escapes those inside its containing block. @param {Element} el */
function clipperOf(el) {
  const start = isFloating(getComputedStyle(el)) && el instanceof HTMLElement ? el.offsetParent : parentOf(el);
  return start && clipperFrom(start);
}

/** @param {Element} el @returns {Element | null} */
const clipperFrom = el => (overflowClip(el, getComputedStyle(el), el.getBoundingClientRect()) ? el : clipperOf(el));

/** How far a box passes either side of another. @param {Box} box @param {Box} bounds */
const pastSides = (box, bounds) => Math.max(box.right - bounds.right, bounds.left - box.left);

/** How far a box lies past the side of the screen towards which the page scrolls. @param {Box} box */
function pastScreen(box) {
  const backwards = getComputedStyle(document.body ?? document.documentElement).direction === 'rtl';
  return backwards ? -(box.left + scrollX) : box.right + scrollX - document.documentElement.clientWidth;
}

/** The box around the text directly in el, without the spaces that hang from its lines. @param {Element} el @returns {Box | null} */
function textBox(el) {
  const boxes = ownTexts(el).map(text => rangeOver(text, text.data.search(/\S/), text.data.trimEnd().length).getBoundingClientRect()).filter(area);
  return boxes.reduce((/** @type {Box | null} */ all, box) => (all ? {
    left: Math.min(all.left, box.left), top: Math.min(all.top, box.top), right: Math.max(all.right, box.right), bottom: Math.max(all.bottom, box.bottom),
  } : box), null);
}

/** Only the outermost box that passes the screen is at fault. @param {Element} el */
function widensPage(el) {
  const box = el.getBoundingClientRect(), text = textBox(el);
  const past = Math.max(pastScreen(box), text ? pastScreen(text) : 0);
  if (past < SLACK || (pastScreen(box) < SLACK ? clipperFrom(el) : clipperOf(el))) return '';
  if (climb(parentOf(el), outer => pastScreen(outer.getBoundingClientRect()) >= SLACK)) return '';
  // A drawer waits wholly off the screen, and scrolls nothing.
  if (pastScreen(box) >= box.width - SLACK && climb(el, outer => getComputedStyle(outer).position === 'fixed')) return '';
  return `${pastScreen(box) < SLACK ? 'its text runs' : `is ${px(box.width)} wide, and runs`} ${px(past)} past the screen`;
}

/** @param {Element} el */
function spills(el) {
  const text = textBox(el), style = getComputedStyle(el);
  if (!text || /^(inline|contents)$/.test(style.display) || style.overflow !== 'visible' || pastScreen(text) >= SLACK) return '';
  const box = el.getBoundingClientRect(), wide = text.right - box.right, tall = text.bottom - box.bottom;
  if (wide >= SLACK) return `its text runs ${px(wide)} out of its side`;
  // Letters are often taller than their line.
  return tall > parseFloat(style.fontSize) * 0.6 && `its text runs ${px(tall)} out of its bottom`;
}

/** What a box hides, with no way to scroll to it, of el's text or of el as a control. @param {Element} el */
function cutOff(el) {
  const text = textBox(el), box = text ?? (roleOf(el) ? boxOf(el) : null), clipper = box && (text ? clipperFrom(el) : clipperOf(el));
  if (!box || !clipper) return '';
  const style = getComputedStyle(clipper), bounds = clipper.getBoundingClientRect();
  // What is wholly outside is a slide or a folded part.
  if (!area(intersect(box, bounds))) return '';
  const wide = /hidden|clip/.test(style.overflowX) ? pastSides(box, bounds) : 0;
  const tall = /hidden|clip/.test(style.overflowY) ? Math.max(box.bottom - bounds.bottom, bounds.top - box.top) : 0;
  const lost = wide >= SLACK ? `${px(wide)} of its width` : tall > parseFloat(getComputedStyle(el).fontSize) / 3 && `${px(tall)} of its height`;
  const marked = style.textOverflow === 'ellipsis' || style.webkitLineClamp !== 'none' ? ', with an ellipsis' : '';
  return lost && `loses ${lost} to the overflow of ${clipper === el ? 'its own box' : selectorOf(clipper)}${marked}`;
}

/** What lies on the middle of a control or of text that is on the screen. @param {Element} el */
function coverOf(el) {
  const control = roleOf(el), [text] = ownTexts(el);
  if (!control && (!text || climb(el, roleOf))) return null;
  let box = intersect((control ? el : rangeOver(text)).getClientRects()[0] ?? boxOf(el), viewport());
  for (let clipper = clipperFrom(el); clipper; clipper = clipperOf(clipper)) box = intersect(box, clipper.getBoundingClientRect());
  const hit = area(box) > 4 ? elementAt((box.left + box.right) / 2, (box.top + box.bottom) / 2) : null;
  if (!hit || holds(el, hit) || holds(hit, el) || reaches(el, hit, true)) return null;
  return climb(hit, outer => holds(parentOf(outer) ?? outer, el) || isFloating(getComputedStyle(outer)));
}

export function layoutFaults() {
  const root = document.documentElement, layer = blockingLayer();
  const found = faultsOf(renderedElements(), {
    overflow: el => widensPage(el) || spills(el),
    'cut-off': cutOff,
    covered(el) {
      if (el === layer) return 'lies over the whole page';
      const cover = (!layer || holds(layer, el)) && coverOf(el);
      return cover && `lies under ${selectorOf(cover)}`;
    },
  }, el => el === layer || (isVisible(el) && !climb(el, isConcealed)));
  return {...found, screenWidth: root.clientWidth, pageWidth: (document.scrollingElement ?? root).scrollWidth};
}
