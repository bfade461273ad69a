// The popup that belongs to a field.
import {attr, boxOf, climb, elementAt, holds, referenced} from './dom.js';
import {widgetOf} from './widgets.js';
import {isFloating} from './sight.js';

/** How far from a field's edge its popup is sure to have begun. */
const GAPS = [14, 32];

/** The floating box that a field says it has opened, or else the one that lies next to it. @param {Element} field */
export function popupOf(field) {
  const box = boxOf(widgetOf(field) ?? field);
  const declared = attr(field, 'aria-expanded') === 'true' ? referenced(field, 'aria-controls') : [];
  const beside = GAPS.flatMap(gap => [box.bottom + gap, box.top - gap]).map(y => elementAt(box.left + 14, y));
  const popups = [...declared, ...beside].map(el => climb(el, outer => isFloating(getComputedStyle(outer)) && boxOf(outer).height > 26));
  return popups.find(popup => popup && !holds(popup, field) && popup.textContent?.trim()) ?? null;
}
