// Ends an entry as a person does, by leaving the field: many pages take its text only then.
import {openSheets} from './calendar.js';
import {attr, climb, focused, holds, isVisible} from './dom.js';
import {focusedByUs} from './edit.js';
import {isHelper} from './entry.js';
import {popupOf} from './popups.js';
import {nodeOf} from './refs.js';
import {roleOf} from './roles.js';
import {firstOf} from './rules.js';
import {action, touched} from './watch.js';

/** @type {WeakSet<Element>} Fields that a page has shown and focused in answer to an action. */
const opened = new WeakSet();
/** @type {{field: HTMLElement, range: Range | null} | null} The field that was left last, and its caret. */
let left = null;

/** @type {Node[]} The boxes whose content the last action changed. */
let refilled = [];

/** Is called as an action ends. */
export function noteWhatOpened() {
  refilled = [...action.content.keys()].slice(0, 50);
  const field = focused();
  const isNew = (/** @type {Element} */ el) => touched.has(el) || (action.attributes.get(el)?.get('style') ?? '').includes('none') || action.attributes.get(el)?.has('open');
  if (field && field !== action.caret[0] && field !== focusedByUs && action.began > 0 && climb(field, isNew)) opened.add(field);
}

/** Whether a field may be offering a list, which leaving it would close. A calendar or a picker only mirrors the text. @param {Element} field */
function suggests(field) {
  const declared = /^(combobox|searchbox)$/.test(roleOf(field)) || /list|both/.test(attr(field, 'aria-autocomplete')) || attr(field, 'aria-expanded') === 'true';
  const listed = [...touched, ...refilled].some(node => node instanceof Element && !holds(field, node) && !holds(node, field) && isVisible(node) && (node.matches('li,[role=option]') || node.querySelector('li,[role=option]')));
  return (declared || listed || !!popupOf(field)) && attr(field, 'aria-haspopup') !== 'dialog' && !openSheets().length;
}

/** @type {import('./rules.js').Rules<[field: Element], boolean>} The fields that keep the keyboard. */
const KEEPS_FOCUS = {
  // An editor that draws its own text has taken each key already.
  helper: field => isHelper(field),
  // A box to rename or to find something in may call the entry off when it is left.
  openedByAction: field => opened.has(field),
  suggests: field => suggests(field),
};

/** Takes the keyboard from a field or from a part of it, and tells whether it did.
 * @param {{id: number, always?: boolean}} target always: even from one that should keep it */
export function leaveField({id, always}) {
  const field = focused(), node = nodeOf(id), selection = getSelection();
  if (!(field instanceof HTMLElement) || field === document.body || (node && !holds(node, field)) || (!always && firstOf(KEEPS_FOCUS, field))) return false;
  left = {field, range: field.isContentEditable && selection?.rangeCount ? selection.getRangeAt(0).cloneRange() : null};
  field.blur();
  return true;
}

/** Gives the keyboard back to the field that was left, unless the page has given it to another. */
export function returnToField() {
  const now = focused();
  if (!left?.field.isConnected || (now && now !== document.body && !holds(now, left.field))) return false;
  left.field.focus({preventScroll: true});
  const {range} = left;
  if (range && holds(left.field, range.startContainer)) getSelection()?.setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
  return focused() === left.field;
}
