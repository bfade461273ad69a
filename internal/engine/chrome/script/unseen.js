// Fields that nobody sees, but that hold the state of what is drawn in their place:
// the input behind a painted switch, a slider's thumb or a row of boxes for a code.
import {area, attr, boxOf, climb, holds, intersect, isUnreachable, isVisible, parentOf} from './dom.js';
import {isKeySink, standInFor} from './widgets.js';
import {CHECK_ROLES, CONTROL_SELECTOR, labelsOf, roleOf} from './roles.js';

/** How far above a field the box may be that is drawn for it, and how tall a box of one line. */
const MAX_WRAPPERS = 3, MAX_LINE_HEIGHT = 64;

/** The field that a hidden element is, or that it wraps with nothing else. @param {Element} el */
export function soleField(el) {
  /** @type {Element | null} */
  let inner = el;
  for (let level = 0; inner && level < MAX_WRAPPERS && attr(inner, 'aria-hidden') !== 'true'; level++) {
    if (/^(input|textarea|select)$/.test(inner.localName)) return level && el.textContent?.trim() !== inner.textContent?.trim() ? null : inner;
    inner = inner.childElementCount === 1 ? inner.firstElementChild : null;
  }
  return null;
}

/** Whether a person works this unseen field through something that is drawn. A trap for robots is not. @param {Element} field */
export function standsForDrawn(field) {
  const role = roleOf(field), wrapper = wrapperOf(field);
  if (!role || standInFor(field)) return false;
  if (!field.checkVisibility({visibilityProperty: true}) || isUnreachable(field)) return false;
  if (role === 'combobox') return true;
  return !!wrapper && (CHECK_ROLES.has(role) || role === 'file' || role === 'slider' || isKeySink(field) || liesOverDrawn(field) || feedsBoxes(field, wrapper));
}

/** Whether a field takes the keys for a row of boxes, as for a code. @param {Element} field @param {Element} wrapper */
const feedsBoxes = (field, wrapper) => field.matches('input:is([autocomplete=one-time-code],[inputmode=numeric]):not([tabindex="-1"])') && boxOf(wrapper).height <= 2 * MAX_LINE_HEIGHT;

/** Whether el holds the parts of an empty date or time, which show once the frame around them is pressed.
 * @param {Element} el @param {CSSStyleDeclaration} style @param {DOMRect} box */
export function holdsBlankParts(el, style, box) {
  return box.height <= MAX_LINE_HEIGHT && style.pointerEvents !== 'none' && el.querySelectorAll('[role=spinbutton]').length > 1 && wrapperOf(el) === parentOf(el);
}

/** Whether a transparent field takes the presses that are meant for its neighbours. @param {Element} field */
function liesOverDrawn(field) {
  const style = getComputedStyle(field), box = field.getBoundingClientRect();
  if (style.pointerEvents === 'none' || Number(style.zIndex) < 0 || area(box) < 100) return false;
  const holder = climb(field, el => (parentOf(el)?.childElementCount ?? 2) > 1 || !!parentOf(el)?.textContent?.trim()), around = holder && parentOf(holder);
  const under = [...around?.childNodes ?? []].filter(node => node !== holder && (node instanceof Element ? isVisible(node) && !node.matches(CONTROL_SELECTOR) : node instanceof Text && node.data.trim()));
  return under.some(node => area(intersect(boxOf(node), box)) > Math.min(area(boxOf(node)), area(box)) / 2);
}

/** The nearest box around a field that a person sees. @param {Element} field */
export function wrapperOf(field) {
  let level = 0;
  const wrapper = climb(parentOf(field), el => ++level > MAX_WRAPPERS + 1 || (area(el.getBoundingClientRect()) > 4 && isVisible(el)));
  return level <= MAX_WRAPPERS + 1 ? wrapper : null;
}

/** The wordless boxes beside an unseen checkbox, in which its tick is painted. @param {Element} field */
export function paintedParts(field) {
  const wrapper = CHECK_ROLES.has(roleOf(field)) && wrapperOf(field);
  if (!wrapper || wrapper.querySelectorAll(CONTROL_SELECTOR).length > 1) return [];
  return [...wrapper.children].filter(el => !holds(el, field) && !roleOf(el) && el.localName !== 'label' && !el.textContent?.trim() && isVisible(el) && boxOf(el).height <= MAX_LINE_HEIGHT);
}

/** The labels on which a press works a field, and does not only focus it. @param {Element} field */
export function pressableLabels(field) {
  const role = roleOf(field);
  return CHECK_ROLES.has(role) || role === 'file' ? labelsOf(field).filter(isVisible) : [];
}

/** What a person presses to work an unseen field, the surest first. @param {Element} field */
export function drawnFor(field) {
  const ticks = CHECK_ROLES.has(roleOf(field)), labels = pressableLabels(field);
  if (!field.checkVisibility({visibilityProperty: true}) || isUnreachable(field)) return labels;
  const wrapper = wrapperOf(field);
  if (!wrapper) return labels;
  // A press beside a checkbox may open its row, so its wrapper must hold nothing else.
  const isOwn = wrapper !== document.body && (!ticks || (boxOf(wrapper).height <= MAX_LINE_HEIGHT && wrapper.querySelectorAll(CONTROL_SELECTOR).length === 1 && getComputedStyle(wrapper).cursor === 'pointer'));
  // Beside its own label, a painted tick may be only a picture.
  const labelled = labels.some(label => holds(label, field) || holds(wrapper, label));
  const painted = paintedParts(field).filter(part => !labels.length || (!labelled && getComputedStyle(part).cursor === 'pointer'));
  return [...painted, ...labels, ...(isOwn ? [wrapper] : [])];
}
