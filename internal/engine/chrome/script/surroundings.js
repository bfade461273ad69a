// The text around a node: its row or card, and its section. None of it depends on
// wrappers or on which other controls exist, and the cost does not grow with the page.
import {ariaRole, isDialog, isEditor, isRow, roleOf} from './roles.js';
import {attr, climb, holds, parentOf, queryAll, shadowOf, tagOf} from './dom.js';
import {accessibleName, ariaName, bareName, contentText, tidy} from './names.js';

export const MAX_PIECE = 300;
const MAX_PIECES = 10, MAX_VISITS = 300;
const HEADINGS = 'h1,h2,h3,h4,h5,h6,[role=heading],legend,caption,dt,summary';
/** What holds a field's value, or no text for a person. */
const WORDLESS = /^(script|style|noscript|template|textarea|select|svg)$/;
const VALUE_ROLES = /^(textbox|searchbox|combobox|listbox|spinbutton|slider)$/;
const STRESS = /^(b|strong|em|i|u|mark)$/;

/** @typedef {{text: string, title: boolean, holder?: Element | null}} Piece title: it is marked up as its row's name */

/** @param {Element} el */
export const holdsValue = el => WORDLESS.test(tagOf(el)) || isEditor(el) || VALUE_ROLES.test(ariaRole(el));

/** @param {Element} el @returns {Iterable<Node>} */
function flatChildren(el) {
  if (el instanceof HTMLSlotElement && el.assignedNodes().length) return el.assignedNodes();
  return Reflect.get(Node.prototype, 'childNodes', shadowOf(el) ?? el);
}

/** The first pieces of text that are shown in root, but for buttons' and those of own.
 * @param {Node} root @param {Node} own @param {boolean} labels whether fields' labels count */
function piecesIn(root, own, labels) {
  /** @type {Piece[]} */
  const pieces = [];
  let visits = 0, run = '';
  /** @type {Element | null} */
  let holder = null;
  const end = (/** @type {boolean} */ title) => {
    const text = run && tidy(run.slice(0, 4 * MAX_PIECE)).slice(0, MAX_PIECE);
    if (/[\p{L}\p{N}]/u.test(text)) pieces.push({text, title, holder});
    run = '';
    holder = null;
  };
  /** @param {Node} node @param {boolean} title */
  const visit = (node, title) => {
    if (node instanceof Text && node !== own) {
      run += node.data;
      holder ??= /\S/.test(node.data) ? parentOf(node) : null;
    }
    if (!(node instanceof Element)) return;
    const tag = tagOf(node), stress = STRESS.test(tag);
    if (!stress) end(title);
    if (node === own || holdsValue(node) || roleOf(node) === 'button') return;
    if (node instanceof HTMLLabelElement && node.control && (!labels || node.control === own)) return;
    if (!node.checkVisibility() && getComputedStyle(node).display !== 'contents') return;
    const titled = title || /^(h[1-6]|th|dt|a)$/.test(tag);
    if (tag === 'img') run = attr(node, 'alt');
    for (const child of flatChildren(node)) {
      if (pieces.length >= MAX_PIECES || ++visits > MAX_VISITS) break;
      visit(child, titled);
    }
    if (!stress) end(titled);
  };
  visit(root, false);
  end(false);
  return pieces;
}

/** Whether el is one of a run of cards: a neighbour has its tag and its class. @param {Element} el */
function isCard(el) {
  const kind = attr(el, 'class').trim().split(/\s+/)[0];
  return !!kind && !/^t[dh]$/.test(tagOf(el)) && !/cell/.test(ariaRole(el))
    && [el.previousElementSibling, el.nextElementSibling].some(other => other && tagOf(other) === tagOf(el) && other.classList[0] === kind);
}

/** The header of the column that node is in. @param {Node} node @param {Element} row */
function columnOf(node, row) {
  const cell = climb(node, el => el.parentElement === row), head = row.closest('table')?.rows[0];
  const header = cell instanceof HTMLTableCellElement && head !== row && head?.cells[cell.cellIndex];
  return header && header.localName === 'th' && cell.cellIndex > 0 ? piecesIn(header, node, true).slice(0, 1).map(({text}) => ({text, title: false})) : [];
}

/** Where in its row each piece stands: its column, or else its tag and class, and its place among those alike.
 * @param {Piece[]} pieces @param {Element} row */
export function slotsOf(pieces, row) {
  const head = row.closest('table,[role=table],[role=grid]')?.querySelector('tr,[role=row]');
  const kinds = pieces.map(({holder}) => {
    if (!holder || !holds(row, holder)) return '';
    const cell = climb(holder, el => el.parentElement === row && (/^t[dh]$/.test(tagOf(el)) || /cell|header/.test(ariaRole(el))));
    if (!cell) return [tagOf(holder), holder.classList[0]].filter(Boolean).join('.').slice(0, 30);
    const index = [...row.children].indexOf(cell), header = head !== row && head?.childElementCount === row.childElementCount ? head.children[index] : null;
    return (header?.matches('th,[role=columnheader]') && tidy(header.textContent ?? '').slice(0, 30)) || `column ${index + 1}`;
  });
  return kinds.map((kind, i) => {
    const earlier = kinds.slice(0, i).filter(other => other === kind).length;
    return kind && earlier ? `${kind}+${earlier}` : kind;
  });
}

/** Whether a heading with this text is shown. @param {string} text */
export const hasHeading = text => queryAll(HEADINGS).slice(0, 2000).some(el => el.checkVisibility() && contentText(el, {drawn: true, skip: holdsValue}) === text);

/** The pieces of node's row, or else those that are nearest to it.
 * @param {Node} node @returns {{pieces: Piece[], row: Element | null}} */
export function surroundingsOf(node) {
  let level = 0;
  for (let el = parentOf(node); el && el !== document.body && level < 16 && !isDialog(el); el = parentOf(el), level++) {
    const pieces = isRow(el) && (tagOf(el) !== 'article' || isCard(el) || el.getElementsByTagName('*')[60] === undefined) ? piecesIn(el, node, true) : [];
    // A row too long to read holds more than one thing.
    if (pieces.length && el.getElementsByTagName('*')[MAX_VISITS / 2]) break;
    if (pieces.length) return {pieces: [...pieces, ...columnOf(node, el)], row: el};
  }
  /** @type {Piece[]} */
  const pieces = [];
  level = 0;
  for (let from = node, el = parentOf(node); el && level < 16 && pieces.length < MAX_PIECES; from = el, el = parentOf(el), level++) {
    const beside = from.parentNode instanceof ShadowRoot || from.parentNode === el ? from : null;
    for (const way of /** @type {const} */ (['previousSibling', 'nextSibling'])) {
      for (let other = beside?.[way], steps = 0; other && steps < 12 && pieces.length < MAX_PIECES; other = other[way], steps++) {
        if (el instanceof HTMLLabelElement && el.control === node) break;
        const heading = other instanceof Element && other.matches(HEADINGS);
        if (heading && way === 'nextSibling') break;
        pieces.push(...piecesIn(other, node, false));
        if (heading) break;
      }
    }
    if (pieces.length && isCard(el)) return {pieces: pieces.slice(0, MAX_PIECES), row: el};
    if (el === document.body || isDialog(el) || (pieces.length && /^(form|fieldset|section|nav|header|footer|aside|main)$/.test(tagOf(el)))) break;
  }
  return {pieces: pieces.slice(0, MAX_PIECES), row: null};
}

/** The heading that el is or starts with. @param {Element} el @returns {Element | null} */
function headingIn(el) {
  if (el.matches(HEADINGS)) return el.checkVisibility() ? el : null;
  // A box with much else in it is a section of its own, and its heading says nothing of what follows.
  const small = !el.getElementsByTagName('*')[12] && !el.querySelector('input,button,select,textarea,p,li');
  const inner = small ? el.querySelector(HEADINGS) : null;
  return inner?.checkVisibility() ? inner : null;
}

/** The name of the nearest dialog or group around node, or the heading that it comes under. @param {Node} node */
export function sectionOf(node) {
  for (let from = node, el = parentOf(node); el; from = el, el = parentOf(el)) {
    let other = from instanceof Element || from instanceof Text ? from.previousElementSibling : null;
    for (let steps = 0; other && steps < 40; other = other.previousElementSibling, steps++) {
      const heading = headingIn(other), text = heading && contentText(heading, {drawn: true, skip: holdsValue});
      if (text) return text.slice(0, MAX_PIECE);
    }
    const name = roleOf(el) ? '' : ariaName(el);
    if (name || isDialog(el)) return name.slice(0, MAX_PIECE);
  }
  return '';
}

/** The name of the tab whose panel el is in. @param {Element} el */
export function panelOf(el) {
  const panel = climb(el, outer => ariaRole(outer) === 'tabpanel');
  if (!panel) return '';
  const list = climb(panel, outer => outer !== panel && !!outer.querySelector('[role=tab][aria-selected=true]'));
  const tabs = [...list?.querySelectorAll('[role=tab][aria-selected=true]') ?? []].filter(tab => !panel.contains(tab));
  const tab = tabs.find(each => panel.id && attr(each, 'aria-controls') === panel.id) ?? (tabs.length === 1 ? tabs[0] : null);
  return (tab ? bareName(tab, accessibleName(tab, 'tab')) : ariaName(panel)).slice(0, 80);
}

/** What the fields are called that a button goes with: those of a small form, or of its own box. @param {Element} el */
export function fieldsBy(el) {
  const box = tagOf(el) === 'a' ? null : el.closest('form') ?? el.parentElement;
  const fields = box && !box.getElementsByTagName('*')[60] ? [...box.querySelectorAll('input:not([type=hidden],[type=submit],[type=button]),select,textarea')] : [];
  return fields.length > 2 ? [] : fields.filter(field => field !== el).map(field => (accessibleName(field, roleOf(field)) || attr(field, 'placeholder')).slice(0, 80));
}
