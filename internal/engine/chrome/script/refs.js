// Ids for nodes. A node keeps its id while it means the same: its role and
// name, and its row where others have the same name.
import {climb, parentOf, queryAll, squeeze} from './dom.js';
import {isShape, spokenName, wordedGroup} from './drawings.js';
import {isTextField} from './fields.js';
import {nameOf} from './hints.js';
import {bareName, contentText} from './names.js';
import {CONTAINER_ROLES, isAlike, isEditor, isRow, roleOf} from './roles.js';

/**
 * @typedef {object} Meaning
 * @property {string} role
 * @property {string} name
 * @property {string} steady the name without what ticks
 * @property {string} row the text around the node
 * @property {string} key the start of that text, which usually names the row
 * @property {boolean} listed whether the row is one by its markup
 * @typedef {Meaning & {id: number, node: WeakRef<Node>, twin: boolean, sharedKey: boolean}} Entry
 */

/** @type {WeakMap<Node, Entry>} */
const entryByNode = new WeakMap();
/** @type {Map<number, Entry>} */
const entryById = new Map();
/** @type {number[]} Ids that ended since Go last asked. */
const endedIds = [];
let lastId = 0, sweepAt = 512;

/** @type {Map<Element, string[]>} */
let rowCache = new Map();
/** @type {Map<string, Map<string, Element[]>>} */
let twinCache = new Map();
/** @type {Map<string, Entry>} */
let namesMet = new Map();

/** Forgets what was worked out about the page; call it before each look. */
export function beginPass() {
  rowCache = new Map(); twinCache = new Map(); namesMet = new Map();
}

const TICKING = /[([]\s*\d[\d:.,]*\s?\p{L}{0,7}\+?\s*[)\]]|\bin \d+(:\d\d)*\b|\b\d+\s?(s|secs?|seconds?)\b|\b(\d+|an?) (second|minute|hour|day)s? ago\b/giu;

/** @param {string} text */
const withoutTicks = text => (/\d| ago/.test(text) ? squeeze(text.replace(TICKING, ' ')) : text);

/** The first pieces of text in el. @param {Element} el */
function rowPieces(el) {
  let pieces = rowCache.get(el);
  if (pieces) return pieces;
  pieces = [];
  const texts = document.createTreeWalker(el, NodeFilter.SHOW_TEXT);
  for (let node = texts.nextNode(); node && pieces.length < 24; node = texts.nextNode()) {
    const text = node.nodeValue?.trim();
    if (text && !/^(script|style|textarea|option)$/.test(node.parentElement?.localName ?? '')) pieces.push(text.slice(0, 200));
  }
  rowCache.set(el, pieces);
  return pieces;
}

/** The row or card that node is in: the nearest ancestor with words that are not a control's.
 * @param {Node} node */
function rowOf(node) {
  let found = null;
  const own = node instanceof Element ? rowPieces(node).length : 1;
  for (let el = parentOf(node), level = 0; el && el !== document.body && level < 8; el = parentOf(el), level++) {
    if (isRow(el) && rowPieces(el).length > own) return el;
    if (found) { if (level > 3 && !/^t[dh]$/.test(el.localName)) break; continue; }
    if (rowPieces(el).length > own && !isToolbar(el)) found = el;
  }
  return found;
}

/** Whether el holds a few controls and nothing else. @param {Element} el */
function isToolbar(el) {
  if (el.childElementCount > 8) return false;
  return [...el.childNodes].every(child => (child instanceof Element ? roleOf(child) || !rowPieces(child).length : !/[\p{L}\d]/u.test(child.nodeValue ?? '')));
}

/** @param {Node} node */
export function rowText(node) {
  const row = rowOf(node);
  return row && row.getElementsByTagName('*').length < 500 ? contentText(row, {drawn: true}) : '';
}

/** @type {WeakSet<EventTarget>} Fields that were typed into since their value was last noted. */
export const edited = new WeakSet();
/** @type {WeakMap<Element, {value: string, lasting: string}>} */
const valuesNoted = new WeakMap();

/** What a field says of its row: typing does not change that, but a value that the page puts there does.
 * @param {HTMLInputElement} field */
function lastingValue(field) {
  const noted = valuesNoted.get(field), typed = edited.delete(field);
  const lasting = noted && (typed || noted.value === field.value) ? noted.lasting : field.value;
  valuesNoted.set(field, {value: field.value, lasting});
  return lasting;
}

/** The row around node if it has fields and no words, so that only their values tell it from the next.
 * @param {Node} node @param {Element | null} worded the nearest ancestor that has words */
function rowOfFields(node, worded) {
  let level = 0;
  const row = climb(parentOf(node), el => el === worded || ++level > 3 || isRow(el) || isAlike(el, el.nextElementSibling) || isAlike(el, el.previousElementSibling));
  return row && row !== worded && level <= 3 && !contentText(row, {skip: el => !!roleOf(el)}) && row.querySelector('input') ? row : null;
}

/** @param {Node} node @param {string} role @param {string} name @returns {Meaning} */
function meaningOf(node, role, name) {
  if (role !== 'text' && isShape(node)) return shapeMeaning(node, role);
  let row = rowOf(node), pieces = row ? rowPieces(row) : [];
  const fieldRow = role === 'link' || role === 'text' ? null : rowOfFields(node, row);
  if (fieldRow) [row, pieces] = [fieldRow, [...fieldRow.querySelectorAll('input')].filter(isTextField).map(lastingValue)];
  const lead = pieces.findIndex(piece => /\p{L}/u.test(piece) && !name.includes(piece));
  return {
    role, name, listed: !!row && isRow(row),
    steady: withoutTicks(node instanceof Element && /\d/.test(name) ? bareName(node, name) : name),
    row: withoutTicks(pieces.filter(piece => piece !== name).join('\n')),
    key: withoutTicks(pieces.slice(0, lead + 1).filter(piece => piece !== name).join('\n')),
  };
}

/** A shape means what its words and its group's say. Its colour and its classes change under the pointer.
 * @param {Element} shape @param {string} role @returns {Meaning} */
function shapeMeaning(shape, role) {
  const name = spokenName(shape), group = wordedGroup(shape), row = withoutTicks((group && rowPieces(group)[0]) ?? '');
  // The cursor, and so the role, changes during a drag.
  return {role: role === 'draggable' || role === 'mark' ? 'clickable' : role, name, steady: withoutTicks(name), row, key: row, listed: true};
}

/** The other elements of node's kind and name. @param {Node} node @param {Meaning} meaning */
function twinsOf(node, {role, steady}) {
  if (!(node instanceof Element) || role === 'text') return [];
  const kind = `${node.localName} ${role}`, native = roleOf(node);
  let byName = twinCache.get(kind);
  if (!byName) {
    const peers = queryAll(CSS.escape(node.localName)).filter(el => roleOf(el) === native && (native || el.classList[0] === node.classList[0]));
    byName = Map.groupBy(peers, el => { const name = nameOf(el, role); return withoutTicks(/\d/.test(name) ? bareName(el, name) : name); });
    twinCache.set(kind, byName);
  }
  return (byName.get(steady) ?? []).filter(el => el !== node && el.checkVisibility());
}

/** An editor's text and its placeholder are words of its row, so typing changes those. @param {Node} node */
const isEditedEditor = node => edited.has(node) && node instanceof Element && isEditor(node);

/** @param {Node} node @param {Entry} was @param {Meaning} now */
function meansTheSame(node, was, now) {
  if (was.role !== now.role || was.steady !== now.steady) return false;
  if (was.name === now.name && was.row === now.row) return true;
  if (CONTAINER_ROLES.has(now.role) || now.role === 'frame' || isEditedEditor(node)) return true;
  const twins = twinsOf(node, now);
  if (!was.twin && !twins.length) return !was.listed || was.key === now.key;
  // Among twins the row tells which is which. Its other cells may change if its start is unique.
  return was.key === now.key && now.key !== '' && !was.sharedKey && !twins.some(el => meaningOf(el, now.role, now.name).key === now.key);
}

/** @param {Node} node @param {string} role @param {string} name */
export function idOf(node, role, name) {
  const now = meaningOf(node, role, name);
  let entry = entryByNode.get(node);
  if (entry && meansTheSame(node, entry, now)) {
    Object.assign(entry, now);
  } else {
    if (entry && entryById.delete(entry.id)) endedIds.push(entry.id);
    entry = {...now, id: ++lastId, node: new WeakRef(node), twin: false, sharedKey: false};
    entryByNode.set(node, entry);
    entryById.set(entry.id, entry);
  }
  if (isEditedEditor(node)) edited.delete(node);
  const label = `${role} ${now.steady}`, other = namesMet.get(label);
  if (other && other !== entry) other.twin = entry.twin = true;
  const rival = namesMet.get(`${label}\n${now.key}`);
  if (rival && rival !== entry) rival.sharedKey = entry.sharedKey = true;
  namesMet.set(label, entry).set(`${label}\n${now.key}`, entry);
  return entry.id;
}

/** An id for a node that is used as it is, keeping the one it has as a control. @param {Node} node */
export function anyId(node) {
  const entry = entryByNode.get(node);
  return entry && entry.role !== 'text' && node instanceof Element
    ? idOf(node, entry.role, entry.role === 'frame' ? '' : nameOf(node, entry.role))
    : idOf(node, 'text', textName(node));
}

/** @param {Node} node */
const textName = node => (node instanceof Element ? rowPieces(node).join(' ') : squeeze(node.nodeValue ?? '')).slice(0, 200);

/** The node that has this id, if it is still in the page. @param {number} id */
export function nodeOf(id) {
  const node = entryById.get(id)?.node.deref();
  return node?.isConnected ? node : null;
}

/** @param {number} id */
export const roleById = id => entryById.get(id)?.role ?? '';

/** Why id no longer stands for what it did, or '' when it still does. @param {number} id */
export function staleness(id) {
  const node = nodeOf(id), entry = entryById.get(id);
  if (!node || !entry) return 'is no longer in the page';
  beginPass();
  const name = entry.role === 'text' || !(node instanceof Element) ? textName(node) : nameOf(node, entry.role);
  const now = meaningOf(node, entry.role, name);
  if (meansTheSame(node, entry, now)) return '';
  return now.name === entry.name ? 'is now in a different row' : `is now ${JSON.stringify(name.slice(0, 80))}`;
}

/** The ids that have ended since the last call. */
export function takeEnded() {
  if (entryById.size > sweepAt) {
    for (const [id, entry] of entryById) {
      const node = entry.node.deref();
      if (node?.isConnected) continue;
      if (node) entryByNode.delete(node);
      entryById.delete(id);
      endedIds.push(id);
    }
    sweepAt = Math.max(512, entryById.size * 2);
  }
  return endedIds.splice(0);
}
