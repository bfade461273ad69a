// Which elements are controls, and of what role.
import {attr} from './dom.js';

/** @type {WeakSet<Node>} Elements with a click listener, and shapes with one of any pointer kind, handed in over CDP. */
export const listening = new WeakSet();

const ARIA_CONTROLS = new Set(['button', 'link', 'checkbox', 'radio', 'switch', 'tab', 'menuitem', 'menuitemcheckbox',
  'menuitemradio', 'option', 'treeitem', 'textbox', 'searchbox', 'combobox', 'listbox', 'slider', 'spinbutton']);

/** Roles that hold a value, and so are named by a label and not by their content. */
export const FIELD_ROLES = new Set(['textbox', 'searchbox', 'combobox', 'listbox', 'slider', 'spinbutton',
  'date', 'time', 'datetime', 'month', 'week', 'color', 'file']);

export const CHECK_ROLES = new Set(['checkbox', 'radio', 'switch', 'menuitemcheckbox', 'menuitemradio']);

/** Roles of boxes that have a ref for what is in them: their content is not their name, and a press anywhere reaches them. */
export const CONTAINER_ROLES = new Set(['dialog', 'scrollable', 'region', 'drawing', 'canvas', 'player']);

/** The cursors of a handle from which a connection is drawn. */
export const PORT_CURSOR = /^(crosshair|alias|copy)$/;

export const CONTROL_SELECTOR = 'a[href],button,input:not([type=hidden]),select,textarea,summary,[contenteditable=""],[contenteditable=true],'
  + [...ARIA_CONTROLS].map(role => `[role=${role}]`).join();

/** @type {Record<string, string | undefined>} */
const INPUT_ROLES = {
  button: 'button', submit: 'button', reset: 'button', image: 'button', checkbox: 'checkbox', radio: 'radio',
  range: 'slider', number: 'spinbutton', search: 'searchbox', file: 'file', color: 'color', hidden: '',
  date: 'date', time: 'time', 'datetime-local': 'datetime', month: 'month', week: 'week',
};

/** @param {Element} el */
export function ariaRole(el) {
  const role = attr(el, 'role');
  return role ? role.trim().split(' ')[0].toLowerCase() : '';
}

/** The role that markup gives el as a control, or ''. @param {Element} el @returns {string} */
export function roleOf(el) {
  const given = ariaRole(el);
  // Before ARIA had a combobox without a text field, a dropdown was a list with a popup.
  if (given === 'listbox' && opensList(el)) return 'combobox';
  if (ARIA_CONTROLS.has(given)) return wrapsTwin(el, given) ? '' : given;
  switch (el.localName) {
    case 'a': case 'area':
      return el.hasAttribute('href') || el.hasAttribute('xlink:href') ? 'link' : '';
    case 'button': case 'summary':
      return 'button';
    case 'textarea':
      return 'textbox';
    case 'select':
      return el instanceof HTMLSelectElement && (el.multiple || el.size > 1) ? 'listbox' : 'combobox';
    case 'input': {
      if (!(el instanceof HTMLInputElement)) return '';
      const role = INPUT_ROLES[el.type] ?? 'textbox';
      return (el.list || (el.readOnly && opensList(el))) && (role === 'textbox' || role === 'searchbox') ? 'combobox' : role;
    }
  }
  return isEditor(el) ? 'textbox' : '';
}

/** @param {Element} el */
const opensList = el => /^(true|listbox|tree)$/.test(attr(el, 'aria-haspopup'));

/** Whether el only repeats the role of the input in it, which has the focus and the label. @param {Element} el @param {string} role */
function wrapsTwin(el, role) {
  const selector = role === 'combobox' ? 'input[role=combobox]' : /^(checkbox|switch|radio)$/.test(role) && 'input:is([type=checkbox],[type=radio])';
  const inner = selector && el.querySelector(`${selector}:not([aria-hidden=true],[tabindex="-1"])`);
  return !!inner && inner.checkVisibility({visibilityProperty: true});
}

/** Whether el is the root of an editable region. @param {Element} el */
export function isEditor(el) {
  if (!el.hasAttribute('contenteditable') && !(el.localName === 'body' && document.designMode === 'on')) return false;
  return el instanceof HTMLElement && el.isContentEditable && !(el.localName !== 'body' && el.parentElement?.isContentEditable);
}

const CONTAINER = /^(toolbar|menubar|tablist|tabpanel|tree|grid|table|tbody|list|ul|ol|main|nav|navigation|region|banner|header|footer|form)$/;

/** The role of something that only behaves like a control, or ''.
 * @param {Element} el @param {string} cursor its own cursor, or '' when it has its parent's */
export function impliedRole(el, cursor) {
  if (el === document.body || el === document.documentElement) return '';
  if (el instanceof HTMLLabelElement && el.control) return '';
  if (attr(el, 'draggable') === 'true' || cursor === 'grab' || cursor === 'move') return 'draggable';
  if (cursor === 'pointer' || PORT_CURSOR.test(cursor) || /^(true|menu|listbox|dialog)$/.test(attr(el, 'aria-haspopup'))) return 'clickable';
  // A grid listens to each cell only to move its cursor there, and a cell's words are enough to target it.
  if (ariaRole(el) === 'gridcell' && el.textContent?.trim()) return '';
  // A container listens for what is in it.
  return (listening.has(el) || el.hasAttribute('onclick')) && !CONTAINER.test(ariaRole(el) || el.localName) ? 'clickable' : '';
}

/** @param {Element} el */
export function isDialog(el) {
  const role = ariaRole(el);
  return el.localName === 'dialog' || role === 'dialog' || role === 'alertdialog';
}

/** Whether el is one of a run of rows by its markup. @param {Element} el */
export function isRow(el) {
  const tag = el.localName;
  return tag === 'tr' || tag === 'li' || tag === 'article' || /^(row|listitem|article)$/.test(ariaRole(el));
}

/** Whether two elements look like two items of one list. @param {Element} a @param {Element | null} b */
export function isAlike(a, b) {
  return !!b && a.localName === b.localName && a.classList[0] === b.classList[0]
    && a.firstElementChild?.localName === b.firstElementChild?.localName;
}

/** @type {Map<Element | null, HTMLLabelElement[]> | null} Kept until the page can next change. */
let labelsByField = null;

/** The labels of a native field. Its own `labels` would search the whole document for each field.
 * @param {Element} el @returns {HTMLLabelElement[]} */
export function labelsOf(el) {
  if (!('labels' in el)) return [];
  if (el.getRootNode() !== document) return el.labels instanceof NodeList ? /** @type {HTMLLabelElement[]} */ ([...el.labels]) : [];
  if (!labelsByField) {
    labelsByField = Map.groupBy(document.querySelectorAll('label'), label => label.control);
    queueMicrotask(() => { labelsByField = null; });
  }
  return labelsByField.get(el) ?? [];
}
