// An element's box and computed values. Which rule gave each, only CDP can tell.
import {climb, parentOf} from '../script/dom.js';
import {anyId, nodeOf} from '../script/refs.js';
import {isConcealed} from '../script/sight.js';
import {sourceName} from './faults.js';

/** The properties that a name stands for: none if it is no property. @param {string} name */
function longhandsOf(name) {
  const {style} = document.createElement('div');
  style.setProperty(name, 'inherit');
  return [...style];
}

/** The outermost of el and its ancestors whose styles keep el from sight. @param {Element} el */
function hiderOf(el) {
  const isInvisible = (/** @type {Element | null} */ each) => !!each && getComputedStyle(each).visibility !== 'visible';
  let hider = isInvisible(el) ? climb(el, outer => !isInvisible(parentOf(outer))) : null;
  for (let outer = climb(el, isConcealed); outer; outer = climb(parentOf(outer), isConcealed)) hider = outer;
  return hider;
}

/** @param {{id: number, names: string[]}} request */
export function computedStyles({id, names}) {
  const el = climb(nodeOf(id), () => true);
  if (!el) return null;
  const style = getComputedStyle(el), {x, y, width, height} = el.getBoundingClientRect(), hider = hiderOf(el);
  return {
    ...sourceName(el), node: anyId(el), box: [x, y, width, height], hider: hider ? anyId(hider) : 0,
    hidden: !!hider || (!el.checkVisibility() && style.display !== 'contents'), backwards: style.direction === 'rtl',
    properties: names.map(name => ({name, value: style.getPropertyValue(name), longhands: longhandsOf(name)})),
  };
}
