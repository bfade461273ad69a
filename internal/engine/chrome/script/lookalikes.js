// The others that a node could be taken for, and the text that tells it from them.
import {attr, fold, queryAll, tagOf} from './dom.js';
import {nameOf} from './hints.js';
import {CHECK_ROLES, FIELD_ROLES, isRow, roleOf} from './roles.js';
import {sectionOf, surroundingsOf} from './surroundings.js';

/** @typedef {import('./surroundings.js').Piece} Piece */

/** A page with more elements is searched only this far on each side of the node. */
const WHOLE_PAGE = 20_000, REACH = 1000;
const MAX_COMPARED = 40, MAX_NAMED = 150, MAX_ALIKE = 30, MAX_PEERS = 8;

/** Roles of one family can stand in for each other. @param {string} role */
export const familyOf = role => (FIELD_ROLES.has(role) ? 'field' : CHECK_ROLES.has(role) ? 'check' : /^(text|dialog|scrollable)$/.test(role) ? role : 'action');

/** The elements that may be of el's family, nearest in the document first. @param {Element} el @param {string} role */
function sameFamily(el, role) {
  const own = CSS.escape(tagOf(el));
  const selector = !roleOf(el) ? own : familyOf(role) === 'action' ? `${own}:not(div,span,li),a[href],button,summary,input,[role]` : 'input,select,textarea,[role],[contenteditable]';
  let all = [el];
  if (document.getElementsByTagName('*')[WHOLE_PAGE]) {
    const walker = document.createTreeWalker(el.getRootNode(), NodeFilter.SHOW_ELEMENT);
    for (const forward of [false, true]) {
      walker.currentNode = el;
      for (let steps = 0, next; steps < REACH && (next = forward ? walker.nextNode() : walker.previousNode()); steps++) {
        if (next instanceof Element && next.matches(selector)) all.push(next);
      }
      if (!forward) all.reverse();
    }
  } else all = queryAll(selector);
  const at = all.indexOf(el), related = [];
  for (let step = 1; step <= all.length; step++) {
    if (all[at - step]) related.push(all[at - step]);
    if (all[at + step]) related.push(all[at + step]);
  }
  return related;
}

/**
 * Namesakes have el's role and name. Peers are the names of
 * those that lead to the same place, of those named most like it, and of its neighbours.
 * @param {Element} el @param {string} role @param {string} name @param {(el: Element) => string} textName
 */
export function rivalsOf(el, role, name, textName) {
  const key = fold(name), words = key.split(/[^\p{L}\p{N}]+/u).filter(word => word.length > 2), family = familyOf(role);
  const native = roleOf(el), goal = /^(#?!?|javascript:.*)$/.test(attr(el, 'href')) ? '' : attr(el, 'href'), content = el.textContent ?? '';
  const labelled = family === 'field' || family === 'check', spoken = !key || fold(content) !== key;
  /** @type {Element[]} */
  const namesakes = [];
  /** @type {Map<string, number>} */
  const peers = new Map();
  let named = 0, neighbours = 0;
  const related = sameFamily(el, role);
  for (const other of related) {
    if (!native && (other.firstElementChild?.localName !== el.firstElementChild?.localName || other.getElementsByTagName('*')[50] || other.contains(el) || el.contains(other))) continue;
    // Working out a name is dear, so the raw text first says whether it is worth it.
    const raw = other.textContent ?? '', empty = !/\S/.test(raw), rough = (empty || spoken ? `${raw} ${attr(other, 'aria-label')} ${attr(other, 'title')}` : raw).toLowerCase();
    const sameGoal = !!goal && attr(other, 'href') === goal, same = (raw === content && !empty) || (!!key && rough.includes(key) && (spoken || rough.trim().length < 2 * key.length + 20));
    const mayBeSame = labelled || (empty && (spoken || other.localName === 'input'));
    const worth = mayBeSame ? named < MAX_NAMED : sameGoal || neighbours < 3 || (named < MAX_ALIKE && words.some(word => rough.includes(word)));
    if (same ? namesakes.length > MAX_COMPARED : !worth) continue;
    const given = roleOf(other), otherRole = native ? given : role;
    if (native ? !given || familyOf(given) !== family : given) continue;
    if (!other.checkVisibility() && family !== 'check' && role !== 'file') continue;
    if (!same) named++;
    const otherName = role === 'text' ? textName(other) : nameOf(other, otherRole), otherKey = fold(otherName);
    if (otherKey === key && otherRole === role) {
      namesakes.push(other);
    } else if (otherKey) {
      const shared = words.filter(word => otherKey.includes(word)).length / Math.max(words.length, otherKey.split(' ').length);
      const rank = otherKey === key ? 4 : sameGoal ? 3 : neighbours++ < 3 ? 2 : shared;
      if (rank >= 0.3 && rank > (peers.get(otherName) ?? 0)) peers.set(otherName, rank);
    }
  }
  return {related, namesakes, peers: [...peers].sort((a, b) => b[1] - a[1]).slice(0, MAX_PEERS).map(([text]) => text.slice(0, 80))};
}

/** Text that changes by itself: a time, a date, a price or a bare count. @param {string} text */
const isVolatile = text => /\bago\b|^(just )?now$|^(yester|to)day$|\d:\d\d|\d[-/.]\d\d?[-/.]\d|\p{Sc}\s?\d|\d\s?[\p{Sc}%]/iu.test(text);

/** How well a piece would name its row; more is better. @param {Piece} piece */
const keyQuality = ({text, title}) => (isVolatile(text) ? 0 : !/\p{L}/u.test(text) ? 1 : title ? 3 : 2);

/**
 * The few pieces that together tell a node from its namesakes, or that name its row.
 * `ranked` means that a namesake has one of them too, only further off.
 * @param {{pieces: Piece[], row: Element | null}} own @param {string} section @param {Element[]} namesakes
 * @param {string} hint text by which the caller found the node @param {string} role
 */
export function keyOf({pieces, row}, section, namesakes, hint, role) {
  const hinted = (/** @type {Piece} */ piece) => Number(!!hint && fold(piece.text).includes(fold(hint)));
  const options = pieces.toSorted((a, b) => hinted(b) - hinted(a) || keyQuality(b) - keyQuality(a));
  // The boxes of a form look like cards too, but there a field's label says all.
  const names = (/** @type {Piece} */ piece) => !!row && (isRow(row) ? keyQuality(piece) > 1 : keyQuality(piece) > 2 && familyOf(role) === 'action');
  if (!namesakes.length) return {key: options.slice(0, 1).filter(piece => hinted(piece) || names(piece)).map(piece => piece.text), ranked: false};
  // Outside a row, what a section is called outlasts what happens to stand nearby.
  if (section) options.splice(row ? options.filter(piece => hinted(piece) || keyQuality(piece) > 1).length : options.filter(hinted).length, 0, {text: section, title: true});
  const rank = (/** @type {Piece[]} */ list, /** @type {string} */ text) => list.findIndex(piece => piece.text === text);
  let left = namesakes.slice(0, MAX_COMPARED).map(other => ({pieces: surroundingsOf(other).pieces, section: sectionOf(other)}));
  /** @type {Piece[]} */
  const key = [];
  let ranked = false;
  const all = left;
  const lacks = (/** @type {typeof left[0]} */ other, /** @type {string} */ text) => other.section !== text && rank(other.pieces, text) < 0;
  const trails = (/** @type {typeof left[0]} */ other, /** @type {string} */ text) => other.section !== text && (text === section || rank(other.pieces, text) > rank(pieces, text));
  for (const loosely of [false, true]) {
    while (left.length && key.length < 3) {
      const kept = options.map(({text}) => left.filter(other => !lacks(other, text) && !(loosely && trails(other, text))));
      const best = kept.findIndex((rest, i) => rest.length < left.length && (hinted(options[i]) || rest.length === Math.min(...kept.map(each => each.length))));
      if (best < 0) break;
      key.push(options[best]);
      left = kept[best];
      ranked ||= loosely;
    }
  }
  // One plain word may be a status that sets the row apart only today, and unseen rows may share any one piece.
  if (row && key.length === 1 && !hinted(key[0]) && !key[0].title && (namesakes.length > MAX_COMPARED || namesakes.length < 3) && !/[\s\d]/.test(key[0].text)) {
    key.push(...options.filter(piece => piece !== key[0] && keyQuality(piece) > 1 && all.every(other => lacks(other, piece.text))).slice(0, 1));
  }
  // A row keeps its name even where something else was enough to tell it from today's namesakes.
  if (row && options[0] && keyQuality(options[0]) > 1 && !key.some(piece => pieces.includes(piece) && keyQuality(piece) > 1)) key.unshift(options[0]);
  return {key: left.length ? [] : [...new Set(key.map(piece => piece.text))], ranked};
}
