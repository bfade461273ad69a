// The page as lines of words, to compare across an action. They hold no field's value, and reading them changes nothing.
import {climb, eachChild, holds, squeeze, tagOf} from './dom.js';
import {reportedInvalid} from './fields.js';
import {nameOf} from './hints.js';
import {FIELD_ROLES, isDialog, roleOf} from './roles.js';
import {action, touched} from './watch.js';

/** @typedef {{kind: string, text: string, floating?: boolean}} Phrase */

const PHRASE_LIMITS = {phrases: 40, elements: 1500, roots: 20, chars: 300};
const NOT_TEXT = 'script,style,noscript,template,svg';
const NOT_A_RESULT = `${NOT_TEXT},textarea,select,nav,footer,[role=navigation],[role=tooltip],[contenteditable=""],[contenteditable=true]`;
const PHRASE_KINDS = [
  ['error', '[class*=error i],[class*=invalid i],[class*=danger i],[class*=negative i],[id*=error i]'],
  ['message', '[role=alert],[role=status],[aria-live=polite],[aria-live=assertive],output,[class*=success i],[class*=toast i],[class*=flash i]'],
  ['heading', 'h1,h2,h3,[role=heading]'],
  ['item', 'li,tr,[role=listitem],[role=row],[role=option]'],
];

/** @type {Pick<typeof action, 'attributes' | 'content'>} */
let lastAction = {attributes: new Map(), content: new Map()};

/** Keeps what an action changed past its end. */
export function keepChanges() {
  if (action.armed) lastAction = {attributes: action.attributes, content: action.content};
}

/** The outermost elements that the last action added, filled or may have revealed. */
function changedRoots() {
  const {attributes, content} = lastAction;
  const added = [...touched].filter(node => node instanceof Element && (attributes.has(node) || content.has(node) || (node.parentElement && content.has(node.parentElement))));
  const restyledOnes = [...attributes].filter(([el, before]) => before.has('open') || (before.has('class') && el.matches(PHRASE_KINDS[0][1] + ',' + PHRASE_KINDS[1][1]))).map(([el]) => el);
  const all = /** @type {Element[]} */ ([...new Set([...added, ...restyledOnes])].filter(node => node.isConnected).slice(0, PHRASE_LIMITS.roots));
  return all.filter(el => !all.some(other => other !== el && holds(other, el)));
}

/** What sort of line an element's words are. A class on a large box says nothing of them. @param {Element} el */
function phraseKind(el) {
  if (el.closest('button,label,[role=button],[role=menuitem],[role=tab]')) return 'control';
  if (el.closest('a[href]')?.matches(PHRASE_KINDS[0][1])) return 'control';
  if (el.closest('pre,code')) return 'item';
  const small = (/** @type {Element | null} */ box) => !!box && box !== document.body && (box.textContent ?? '').trim().length <= 2 * PHRASE_LIMITS.chars;
  return PHRASE_KINDS.find(([kind, selector]) => (kind === 'item' ? el.closest(selector) : small(el.closest(selector))))?.[0] ?? 'text';
}

/** The lines of words that are drawn in some elements; cut if they have more than limit elements.
 * @param {Element[]} tops @param {number} limit @param {boolean} whole with the controls, the navigation and what floats marked */
function phrasesIn(tops, limit, whole) {
  /** @type {Phrase[]} */
  const phrases = [];
  const skipped = whole ? NOT_TEXT : NOT_A_RESULT;
  let words = '', kind = '';
  const end = (/** @type {boolean} */ floating) => {
    if (kind) phrases.push({kind, text: squeeze(words).slice(0, PHRASE_LIMITS.chars), floating});
    words = kind = '';
  };
  /** @param {Element} el @param {boolean} around whether its parent floats */
  const visit = (el, around) => {
    if (limit-- <= 0 || Element.prototype.matches.call(el, skipped)) return;
    const {display, position} = getComputedStyle(el);
    if (display !== 'contents' && !el.checkVisibility({visibilityProperty: true})) return;
    const floating = whole && (around || position === 'fixed' || isDialog(el)), role = whole ? roleOf(el) : '';
    const control = role === 'button' || FIELD_ROLES.has(role), inline = !control && display === 'inline' && tagOf(el) !== 'br';
    const edge = (/** @type {boolean} */ floats) => (inline ? void (words += whole ? ' ' : '') : end(floats));
    edge(around);
    if (control) kind = (words = nameOf(el, role)) && 'control';
    else eachChild(el, child => {
      if (child instanceof Element) return visit(child, floating);
      if (!(child instanceof Text)) return;
      words += child.data;
      if (/\S/.test(child.data)) kind ||= phraseKind(el);
    });
    edge(floating);
  };
  for (const top of tops) {
    if (!climb(top, el => el.matches(skipped))) visit(top, false);
    end(false);
  }
  return {phrases, cut: limit < 0};
}

export const phraseAPI = {
  /** All that the page shows, or null if it has more elements than limit. @param {{limit: number}} most */
  inventory({limit}) {
    // A page that is far too large is not begun.
    if (!document.body || document.getElementsByTagName('*')[3 * limit]) return null;
    const {phrases, cut} = phrasesIn([document.body], limit, true);
    return cut ? null : phrases;
  },
  /** @returns {Phrase[]} errors and messages first */
  appeared() {
    const loaded = action.began === 0;
    const {phrases} = phrasesIn(loaded ? [document.body].filter(Boolean) : changedRoots(), PHRASE_LIMITS.elements, false);
    // A part that was only drawn again is not new.
    const removed = loaded ? '' : [...lastAction.content.values()].map(net => net.removed).join('\n');
    const refused = [...touched].filter(node => node instanceof Element && reportedInvalid.has(node) && node.matches(':invalid'));
    const fresh = [...refused.slice(0, 1).map(() => ({kind: 'error', text: 'the browser found a field of the form invalid'})),
      ...phrases.filter(({kind, text}) => kind === 'error' || kind === 'message' || !removed.includes(text))];
    const urgent = (/** @type {Phrase} */ {kind}) => Number(kind === 'error' || kind === 'message');
    return fresh.sort((a, b) => urgent(b) - urgent(a)).slice(0, PHRASE_LIMITS.phrases);
  },
};
