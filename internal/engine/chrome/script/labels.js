// The words that a person takes for a field's label, where markup ties none to it.
import {attr, boxOf, climb, intersect, parentOf} from './dom.js';
import {widgetOf} from './widgets.js';
import {contentText, tidy} from './names.js';
import {isAlike, isEditor, roleOf} from './roles.js';

export const MAX_LABEL = 80;
const FIELDS = 'input:not([type=hidden]),select,textarea,[role=combobox],[role=textbox],[role=slider]';
const MESSAGE = 'output,[role=status],[role=alert],[role=log],[role=timer],[aria-live=polite],[aria-live=assertive]';
const MESSAGE_CLASS = /(^|[\s_-])(status|error|alert|toast|notice|feedback|hint|help)($|[\s_-](text|message|msg|block)?($|\s))/i;

/** @param {Element} field */
const isRival = field => field.checkVisibility({opacityProperty: true}) && boxOf(field).width > 2;

/** @param {Element} el */
const holdsField = el => (el.matches(FIELDS) ? [el] : [...el.querySelectorAll(FIELDS)]).some(isRival);

/** Whether el tells how things stand, and so changes. @param {Element} el */
const isMessage = el => el.matches(MESSAGE) || (el.localName !== 'label' && MESSAGE_CLASS.test(`${attr(el, 'class')} ${attr(el, 'id')}`) && !el.querySelector('label'));

/** Whether text is a sentence to be read. A question, or what ends in a colon, may be a long label. @param {string} text */
const isProse = text => text.length > MAX_LABEL || /\S+ \S+ \S+[.!…]$|[。！]$/.test(text);

/** Whether node heads a box. A dialog takes the three dots of the command that opened it. @param {Node} node */
const isTitle = node => node instanceof Element && node.matches('h1,h2,h3,h4,header,[role=heading],[class*=header i],[class*=title i]');

/** What a sibling is to a field that looks for its label.
 * @param {Element} other @param {Element} field @param {Node} from the field, or the box around it whose sibling other is @param {boolean} after
 * @returns {'end' | 'skip' | 'read'} */
function partOf(other, field, from, after) {
  if (!other.checkVisibility() || (isEditor(field) && attr(other, 'aria-hidden') === 'true')) return 'skip';
  if (holdsField(other)) return 'end';
  if (roleOf(other) || other.querySelector('button,[role=button]') || isMessage(other)) return 'skip';
  if (other instanceof HTMLLabelElement && other.control && isRival(other.control)) return 'end';
  // A row of links or tabs is no label.
  if (!after && other.querySelector('a,[role=tab]') && !/\p{L}/u.test(contentText(other, {skip: inner => inner.matches('a,[role=tab]')}))) return 'end';
  const box = boxOf(other), own = intersect(boxOf(field), boxOf(from)), middle = (box.top + box.bottom) / 2;
  // What lies past a rule belongs to another section.
  if (!other.firstChild && box.height > 0 && box.height <= 3 && box.width > 100) return 'end';
  // What is drawn inside the field's own box is its value or its placeholder.
  return !after && middle < own.bottom && middle > own.top && box.right > own.left + 2 && box.left < own.right - 2 ? 'skip' : 'read';
}

/** The nearest label among the siblings on one side; null when something ends the search.
 * @param {Element} field @param {Node} from @param {'previousSibling' | 'nextSibling'} way @param {boolean} after */
function labelBeside(field, from, way, after) {
  let pastProse = false;
  for (let node = from[way], steps = 0; node && steps < 6; node = node[way], steps++) {
    const part = node instanceof Element ? partOf(node, field, from, after) : 'read';
    if (part === 'end') return null;
    const text = part === 'skip' ? '' : node instanceof Element ? contentText(node, {skip: isMessage}) : node instanceof Text ? tidy(node.data) : '';
    if (!/\p{L}/u.test(text)) continue;
    const marked = node instanceof HTMLLabelElement;
    // A checkbox is often labelled by a sentence. Another field may have a line of help between it and its label.
    if (way === 'nextSibling' || marked ? text.length > MAX_LABEL : isProse(isTitle(node) ? text.replace(/…$/, '') : text)) pastProse = true;
    else return pastProse && !marked ? null : text;
  }
  return pastProse ? null : '';
}

/** The text that stands next to a field, where no other field comes between.
 * @param {Element} field @param {boolean} after whether such a control has its label after it */
export function nearbyLabel(field, after) {
  /** @type {Element | null} */
  let from = widgetOf(field) ?? field;
  for (let level = 0; from && from !== document.body && level < 6; level++, from = parentOf(from)) {
    const own = from instanceof HTMLLabelElement && contentText(from, {skip: inner => inner === field});
    if (own) return own;
    if (from.localName === 'form' || from.localName === 'tr' || from.localName === 'li') break;
    const column = isSharedRow(from) && headersOf(from).column;
    if (column) return column;
    const text = (after && labelBeside(field, from, 'nextSibling', after)) || labelBeside(field, from, 'previousSibling', after);
    if (text !== '') return text ?? '';
    if (after && level > 0 && isAlike(from, from.nextElementSibling) && from.localName !== 'td') break;
  }
  return '';
}

/** Whether el is a cell beside another that has a field too, so that the row's words name neither alone. @param {Element} el */
function isSharedRow(el) {
  return el instanceof HTMLTableCellElement && [el.previousElementSibling, el.nextElementSibling].some(other => other && holdsField(other));
}

/** The headings of the row and of the column that el is in. @param {Element} el */
function headersOf(el) {
  const cell = climb(el, outer => outer instanceof HTMLTableCellElement), row = cell?.parentElement;
  if (!cell || !(row instanceof HTMLTableRowElement)) return {row: '', column: ''};
  const wordsOf = (/** @type {Element | undefined} */ header) => (header && !holdsField(header) ? contentText(header).slice(0, MAX_LABEL) : '');
  const above = row.previousElementSibling, first = row.closest('table')?.rows[0], {left, right} = boxOf(cell);
  const head = [first, above].find(other => other && other !== row && other.childElementCount > 1 && (!holdsField(other) || other.parentElement?.localName === 'thead'));
  const column = [...head?.children ?? []].find(other => boxOf(other).left <= (left + right) / 2 && boxOf(other).right > (left + right) / 2);
  return {row: wordsOf(row.cells[0]), column: wordsOf(column)};
}

/** What a field in a table may be called: by its column, by its row, or by both. @param {Element} field */
export function tableLabels(field) {
  const cell = field.closest('td');
  if (!cell || cell.querySelectorAll(FIELDS).length > 1) return [];
  const {row, column} = headersOf(cell), shared = isSharedRow(cell), headed = shared || !!cell.closest('table')?.rows[0].querySelector('th + th');
  return [headed ? column : '', shared && !column ? row : '', row && column && headed ? `${row} ${column}` : ''];
}
