// Tells which words the last action brought onto the page. It changes nothing that a reading depends on.
import {climb, holds, squeeze} from './dom.js';
import {reportedInvalid} from './fields.js';
import {action, touched} from './watch.js';

/** @typedef {{kind: string, text: string}} Phrase */

export const NEWS_LIMITS = {phrases: 40, elements: 1500, roots: 20, chars: 300};
const NOT_NEWS = 'script,style,noscript,template,svg,textarea,select,nav,footer,[role=navigation],[role=tooltip],[contenteditable=""],[contenteditable=true]';
const NEWS_KINDS = [
  ['error', '[class*=error i],[class*=invalid i],[class*=danger i],[class*=negative i],[id*=error i]'],
  ['message', '[role=alert],[role=status],[aria-live=polite],[aria-live=assertive],output,[class*=success i],[class*=toast i],[class*=flash i]'],
  ['heading', 'h1,h2,h3,[role=heading]'],
  ['item', 'li,tr,[role=listitem],[role=row],[role=option]'],
];

/** @type {Pick<typeof action, 'attributes' | 'content'>} */
let lastAction = {attributes: new Map(), content: new Map()};

/** Keeps what an action changed past its end. */
export function keepNews() {
  if (action.armed) lastAction = {attributes: action.attributes, content: action.content};
}

/** The outermost elements that the last action added, filled or may have revealed. */
function newsRoots() {
  const {attributes, content} = lastAction;
  const added = [...touched].filter(node => node instanceof Element && (attributes.has(node) || content.has(node) || (node.parentElement && content.has(node.parentElement))));
  const restyledOnes = [...attributes].filter(([el, before]) => before.has('open') || (before.has('class') && el.matches(NEWS_KINDS[0][1] + ',' + NEWS_KINDS[1][1]))).map(([el]) => el);
  const all = /** @type {Element[]} */ ([...new Set([...added, ...restyledOnes])].filter(node => node.isConnected).slice(0, NEWS_LIMITS.roots));
  return all.filter(el => !all.some(other => other !== el && holds(other, el)));
}

/** What sort of line an element's words are. A class on a large box says nothing of them. @param {Element} el */
export function newsKind(el) {
  if (el.closest('button,label,[role=button],[role=menuitem],[role=tab]')) return 'control';
  if (el.closest('a[href]')?.matches(NEWS_KINDS[0][1])) return 'control';
  if (el.closest('pre,code')) return 'item';
  const small = (/** @type {Element | null} */ box) => !!box && box !== document.body && (box.textContent ?? '').trim().length <= 2 * NEWS_LIMITS.chars;
  return NEWS_KINDS.find(([kind, selector]) => (kind === 'item' ? el.closest(selector) : small(el.closest(selector))))?.[0] ?? 'text';
}

/** The lines of words that are drawn in some elements. @param {Element[]} tops */
function phrasesIn(tops) {
  /** @type {Phrase[]} */
  const phrases = [];
  let words = '', kind = '', budget = NEWS_LIMITS.elements;
  const endPhrase = () => {
    if (kind) phrases.push({kind, text: squeeze(words).slice(0, NEWS_LIMITS.chars)});
    words = kind = '';
  };
  /** @param {Element} el */
  const visit = el => {
    if (budget-- <= 0 || el.matches(NOT_NEWS)) return;
    const {display} = getComputedStyle(el), inline = display === 'inline' && el.localName !== 'br';
    if (display !== 'contents' && !el.checkVisibility({visibilityProperty: true})) return;
    if (!inline) endPhrase();
    const assigned = el instanceof HTMLSlotElement ? el.assignedNodes() : [];
    for (const child of assigned.length ? assigned : (el.shadowRoot ?? el).childNodes) {
      if (child instanceof Element) visit(child);
      else if (child instanceof Text) {
        words += child.data;
        if (/\S/.test(child.data)) kind ||= newsKind(el);
      }
    }
    if (!inline) endPhrase();
  };
  for (const top of tops) {
    if (!climb(top, el => el.matches(NOT_NEWS))) visit(top);
    endPhrase();
  }
  return phrases;
}

export const newsAPI = {
  /** @returns {Phrase[]} errors and messages first */
  news() {
    const loaded = action.began === 0;
    const phrases = phrasesIn(loaded ? [document.body].filter(Boolean) : newsRoots());
    // A part that was only drawn again is no news.
    const removed = loaded ? '' : [...lastAction.content.values()].map(net => net.removed).join('\n');
    const refused = [...touched].filter(node => node instanceof Element && reportedInvalid.has(node) && node.matches(':invalid'));
    const fresh = [...refused.slice(0, 1).map(() => ({kind: 'error', text: 'the browser found a field of the form invalid'})),
      ...phrases.filter(({kind, text}) => kind === 'error' || kind === 'message' || !removed.includes(text))];
    const urgent = (/** @type {Phrase} */ {kind}) => Number(kind === 'error' || kind === 'message');
    return fresh.sort((a, b) => urgent(b) - urgent(a)).slice(0, NEWS_LIMITS.phrases);
  },
};
