// Finds a point at which real input reaches a node.
import {isFallback} from './canvas.js';
import {area, attr, boxOf, climb, elementAt, holds, imageOf, intersect, isVisible, overlaps, parentOf, rangeOver, viewport} from './dom.js';
import {isShape, outlinePoints} from './drawings.js';
import {isDisabled} from './fields.js';
import {isLabelled, nameOf} from './hints.js';
import {showsOnHover} from './hover.js';
import {contentText} from './names.js';
import {nodeOf, roleById, staleness} from './refs.js';
import {isDialog, labelsOf, roleOf} from './roles.js';
import {reveal} from './scroll.js';
import {runningAnimations} from './settle.js';
import {drawnFor, pressableLabels, wrapperOf} from './unseen.js';
import {isOnWidget, widgetOf} from './widgets.js';

/** @typedef {{x?: number, y?: number, stale?: string, why?: string, cause?: 'hidden' | 'disabled' | 'covered', hover?: boolean}} Aim
 *   hover: the node shows only once the pointer is at this point */

/** @type {Aim} */
export const HIDDEN = {why: 'hidden', cause: 'hidden'};
/** @type {Aim} */
export const DISABLED = {why: 'disabled', cause: 'disabled'};

const SPOTS = [[0.5, 0.5], [0.25, 0.5], [0.75, 0.5], [0.5, 0.2], [0.5, 0.8], [0.06, 0.5], [0.94, 0.5], [0.1, 0.1], [0.9, 0.1], [0.1, 0.9], [0.9, 0.9], [0.02, 0.5]];

/** @param {Node} node */
const isField = node => node instanceof Element && isLabelled(roleOf(node));

/** What is drawn for a node: itself and its labels, or what stands in its place. @param {Node} node @returns {Node[]} */
function surfaces(node) {
  const picture = pictureFor(node);
  if (picture) return isVisible(picture) ? [picture] : [];
  if (!(node instanceof Element)) return climb(node, () => true)?.checkVisibility({opacityProperty: true, visibilityProperty: true}) ? [node] : [];
  if (isShape(node)) return node.checkVisibility({visibilityProperty: true}) && area(boxOf(node)) ? [node] : [];
  const widget = widgetOf(node), plain = isVisible(node) || (getComputedStyle(node).display === 'contents' && area(boxOf(node)) > 0);
  // A dropdown's input is the one part of its widget that is sure not to be a choice, which a press might remove.
  if (widget && isVisible(widget)) return [...[node, ...widget.querySelectorAll('input')].filter(el => el instanceof HTMLInputElement && isVisible(el) && overlaps(boxOf(el), boxOf(widget))).slice(0, 1), widget];
  if (!isField(node)) return plain ? [node] : [];
  if (plain && area(boxOf(node)) > 100) return [node, ...pressableLabels(node)];
  // A transparent field may itself lie on top of what is drawn for it.
  const drawn = drawnFor(node), onTop = plain || (area(boxOf(node)) > 4 && node.checkVisibility({visibilityProperty: true}) && !!wrapperOf(node));
  return onTop ? [node, ...drawn] : drawn;
}

/** The image or the canvas on which a node with no box of its own is drawn. @param {Node} node */
const pictureFor = node => (node instanceof HTMLAreaElement ? imageOf(node) : node.parentElement?.closest('canvas'));

/** @param {{id: number}} target */
export function isDrawn({id}) {
  const node = nodeOf(id);
  return !!node && surfaces(node).length > 0;
}

/** Whether input on hit goes to node, and not to another control in it or over it.
 * @param {Node} node @param {Element | null} hit @param {boolean} [loose] controls inside node count as node */
export function reaches(node, hit, loose) {
  if (!hit) return false;
  const owner = node instanceof Element ? node : parentOf(node);
  if (!owner) return false;
  if (isFallback(node)) return hit === pictureFor(node);
  const widget = widgetOf(owner);
  if (widget && isOnWidget(widget, owner, hit)) return true;
  const inside = (/** @type {Element} */ outer) => holds(outer, hit)
    && (loose || climb(hit, el => el === outer || (el !== owner && roleOf(el) && !(isField(owner) && (isField(el) || holds(el, owner))))) === outer);
  if (inside(owner) || labelsOf(owner).some(inside)) return true;
  // Slotted text is hit as its host.
  if (holds(hit, owner) && owner.getRootNode() !== hit.getRootNode() && !!owner.querySelector('slot')) return true;
  if (!isField(owner) || getComputedStyle(hit).position === 'fixed') return false;
  if (!isVisible(owner) && !isField(hit) && drawnFor(owner).some(inside)) return true;
  // A field's own dressing (its placeholder, its painted tick) lies over it inside a close wrapper.
  let level = 0;
  const wrapper = climb(parentOf(owner), el => ++level > 3 || holds(el, hit));
  if (!wrapper || level > 3 || wrapper === document.body || !inside(wrapper) || (hit !== wrapper && isField(hit))) return false;
  return surfaces(owner).includes(wrapper) || (hit !== wrapper && wrapper.getBoundingClientRect().height <= Math.max(64, boxOf(owner).height * 2));
}

/** The points on the screen that are worth trying, the best first. @param {Node} node @param {Node} surface @returns {Generator<number[]>} */
function* pointsToTry(node, surface) {
  const own = node instanceof HTMLAreaElement ? [boxOf(node)] : surface instanceof Element ? [...surface.getClientRects()].filter(rect => area(rect) > 0) : [];
  // Input is hit-tested at whole pixels, which decides on a thin line.
  const snap = isShape(surface) ? Math.round : (/** @type {number} */ at) => at;
  for (const rect of (own.length ? own : [...rangeOver(surface).getClientRects()]).slice(0, 12)) {
    const box = intersect(rect, viewport());
    if (area(box)) for (const [u, v] of SPOTS) yield [snap(box.left + (box.right - box.left) * u), snap(box.top + (box.bottom - box.top) * v)];
  }
  if (!isShape(surface)) return;
  for (const {x, y} of outlinePoints(surface)) for (const [dx, dy] of [[0, 0], [0, -1], [-1, 0], [0, 1], [1, 0]]) yield [Math.round(x) + dx, Math.round(y) + dy];
}

/** @param {Node} node @param {Node[]} drawn @param {boolean} [loose] @returns {Aim & {hit?: Element | null}} */
function pointOn(node, drawn, loose) {
  let blocker = null;
  for (const surface of drawn) {
    for (const [x, y] of pointsToTry(node, surface)) {
      const hit = elementAt(x, y);
      if (reaches(node, hit, loose)) return {x, y};
      blocker ??= hit;
    }
  }
  return {hit: blocker};
}

/** @param {Node} node @returns {Aim & {hit?: Element | null} | undefined} */
function clearPointOn(node) {
  const isBackground = (/** @type {Element | null} */ hit) => !!hit && holds(node, hit) && area(boxOf(hit)) > area(boxOf(node)) / 2;
  const isClear = (/** @type {number[]} */ [x, y]) => [-60, 0, 60].every(dx => isBackground(elementAt(x + dx, y)));
  const point = node instanceof SVGSVGElement ? [...pointsToTry(node, node)].find(isClear) : undefined;
  return point && {x: point[0], y: point[1]};
}

/** @param {Element | null | undefined} hit what a press would reach in the node's place @returns {Aim} */
export function outOfReach(hit, where = '') {
  return hit ? {why: `covered by ${describeCover(hit)}${where}`, cause: 'covered'} : {why: `off the screen${where}, where scrolling does not reach`};
}

/** Says what a covering element is, in words that help to get rid of it. @param {Element} hit */
function describeCover(hit) {
  const el = climb(hit, each => isDialog(each) || roleOf(each) || /^(fixed|sticky)$/.test(getComputedStyle(each).position))
    ?? climb(hit, each => getComputedStyle(each).position === 'absolute' && contentText(each)) ?? hit;
  const role = roleOf(el), words = (role ? nameOf(el, role) : attr(el, 'aria-label') || contentText(el)).slice(0, 60);
  return `${role || (isDialog(el) ? 'dialog' : `<${el.localName}>`)}${words && ' ' + JSON.stringify(words)}`;
}

/**
 * @param {{id: number, disabledToo?: boolean, loose?: boolean, scroll?: ScrollLogicalPosition, through?: boolean, clear?: boolean}} options
 *   scroll: scroll there first; through: take a point that is covered or moving, if there is no other;
 *   clear: on a drawing, take a point beside its shapes
 * @returns {Aim}
 */
export function aim({id, disabledToo, loose, scroll, through, clear}) {
  const node = nodeOf(id), stale = node && through && roleById(id) === 'text' ? '' : staleness(id);
  if (stale || !node) return {stale};
  if (climb(node, el => el.hasAttribute('inert'))) return {why: 'inert: the page has switched it off, perhaps behind a modal'};
  const drawn = surfaces(node);
  if (!drawn.length || slidesInOnHover(node)) return aimToReveal(node);
  // Words that are no control by their markup may still be marked as switched off.
  const control = climb(node, el => roleOf(el) || attr(el, 'aria-disabled') === 'true');
  if (!disabledToo && control && isDisabled(control)) return DISABLED;
  if (!through && runningAnimations(-Infinity).some(({effect}) => effect instanceof KeyframeEffect && effect.target && holds(effect.target, node))) return {why: 'still moving'};
  loose ||= /^(scrollable|dialog|region|listbox)$/.test(roleById(id));
  if (scroll) reveal(drawn[0], scroll);
  let point = (clear && clearPointOn(node)) || pointOn(node, drawn, loose);
  const part = intersect(boxOf(drawn[0]), viewport());
  if (point.x === undefined && through && area(part)) return {x: (part.left + part.right) / 2, y: (part.top + part.bottom) / 2};
  if (point.x === undefined) {
    const panes = scrollPositions(node);
    for (const block of /** @type {const} */ (['center', 'end', 'start'])) {
      reveal(drawn[0], block);
      point = pointOn(node, drawn, loose);
      if (point.x !== undefined) break;
    }
    if (point.x === undefined) for (const [el, left, top] of panes) el.scrollTo({left, top, behavior: 'instant'});
  }
  if (point.x !== undefined) return {x: point.x, y: point.y};
  if (isFallback(node)) return {why: 'drawn on a canvas, and the page does not tell where; take a screenshot, and give x and y'};
  if (control && getComputedStyle(control).pointerEvents === 'none') return {why: 'disabled: it takes no pointer input', cause: 'disabled'};
  return outOfReach(point.hit);
}

/** @param {Node} node */
function scrollPositions(node) {
  /** @type {[Element, number, number][]} */
  const panes = [];
  climb(node, el => !panes.push([el, el.scrollLeft, el.scrollTop]));
  return panes;
}

/** Whether el lies beside its row, which cuts it off. @param {Element} el */
function isCutOff(el) {
  let level = 0;
  const box = boxOf(el), cuts = (/** @type {Element} */ outer) => /hidden|clip/.test(getComputedStyle(outer).overflowX) && !overlaps(box, boxOf(outer));
  return !!climb(parentOf(el), outer => ++level > 3 || cuts(outer)) && level <= 3;
}

/** Whether a node is among buttons that slide into their row under the pointer. @param {Node} node */
function slidesInOnHover(node) {
  let level = 0;
  return !!climb(node, el => ++level > 3 || (isCutOff(el) && showsOnHover(el, getComputedStyle(el)))) && level <= 3;
}

/** Where to put the pointer so that a row shows its button. @param {Node} node @returns {Aim} */
function aimToReveal(node) {
  const veiled = climb(node, el => (!isVisible(el) || isCutOff(el)) && showsOnHover(el, getComputedStyle(el)));
  const row = veiled && climb(veiled, el => isVisible(el) && !isCutOff(el));
  if (!row) return HIDDEN;
  if (pointOn(row, [row], true).x === undefined) reveal(row, 'center');
  const {x, y} = pointOn(row, [row], true);
  return x === undefined ? HIDDEN : {x, y, hover: true};
}

/** Whether a point on a frame's element is free; if not, what covers it. @param {{id: number, x: number, y: number}} point */
export function frameCover({id, x, y}) {
  const hit = elementAt(x, y);
  return hit === nodeOf(id) ? {} : outOfReach(hit);
}

/** A press inside selected text would drag that text. Only where the target is text is that meant. @param {{id: number}} target */
export function deselect({id}) {
  const node = nodeOf(id), selection = getSelection();
  if (node && !/^(text|textbox|)$/.test(roleById(id)) && selection?.type === 'Range' && selection.containsNode(node, true)) selection.removeAllRanges();
}
