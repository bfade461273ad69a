// Aims at one point of a node, measured from its top left corner.
import {HIDDEN, outOfReach, reaches} from './aim.js';
import {area, boxOf, climb, elementAt, parentOf} from './dom.js';
import {nodeOf, staleness} from './refs.js';
import {reveal} from './scroll.js';
import {isKeySink, widgetOf} from './widgets.js';

/** The box that points of a node are measured in. @param {Node} node */
export const frameOf = node => boxOf((node instanceof Element && isKeySink(node) && widgetOf(node)) || node);

/** @param {{id: number, at: {x: number, y: number}, scroll?: ScrollLogicalPosition}} options scroll: scroll there first
 * @returns {import('./aim.js').Aim} */
export function aimAt({id, at, scroll}) {
  const node = nodeOf(id), stale = staleness(id);
  if (stale || !node) return {stale};
  const {width, height} = frameOf(node);
  if (!area(frameOf(node))) return HIDDEN;
  if (at.x < 0 || at.y < 0 || at.x > width || at.y > height) return {why: `${Math.round(width)} by ${Math.round(height)} pixels, so ${at.x},${at.y} lies outside it; x and y count from its top left corner`};
  // The far edges belong to what comes next.
  const point = () => ({x: frameOf(node).left + Math.min(at.x, width - 1), y: frameOf(node).top + Math.min(at.y, height - 1)});
  const hit = () => elementAt(point().x, point().y);
  if (scroll) reveal(node, scroll);
  if (!reaches(node, hit(), true)) {
    climb(parentOf(node), pane => {
      const box = pane === document.scrollingElement ? new DOMRect(0, 0, innerWidth, innerHeight) : pane.getBoundingClientRect();
      const {x, y} = point(), beside = x < box.left || x >= box.right;
      pane.scrollBy({left: beside ? x - box.left - box.width / 2 : 0, top: y - box.top - box.height / 2, behavior: 'instant'});
      return reaches(node, hit(), true);
    });
  }
  const cover = hit();
  return reaches(node, cover, true) ? point() : outOfReach(cover, ' at that point');
}
