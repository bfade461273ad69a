// Keeps the alerts and toasts that a page shows, in case they are gone before the screen is next read.
import {area, boxOf, climb, isClippedAway, squeeze} from './dom.js';
import {contentText} from './names.js';

const MAX_UNREAD = 20, MAX_MESSAGE = 300;
const URGENT = '[role=alert],[aria-live=assertive],[class*=error i],[class*=danger i],[class*=toast i],[class*=snackbar i],[class*=notification i],[class*=flash i]';
/** These also count results and tell of progress, so they are messages only when they float or speak of a failure. */
const POLITE = '[role=status],[aria-live=polite],output,[class*=message i],[class*=alert i]';
const FAILURE = /\b(error|fail(ed|ure)?|cannot|can't|could ?n[o']t|unable|invalid|denied|refused|declined|rejected|wrong|expired|not (be|allowed|found|saved|available))\b/i;

/** @type {Map<string, Element>} Each message since the last reading, and what showed it. */
const unread = new Map();

/** @param {Element} el */
const messageOf = el => (el.isConnected && el.checkVisibility({visibilityProperty: true}) ? contentText(el, {drawn: true, skip: inner => inner.localName === 'button'}) : '');

/** Notes the messages in or around an element that has been added, filled or shown. @param {Element} changed */
export function noteMessages(changed) {
  if (unread.size >= MAX_UNREAD) return;
  const around = changed.closest(`${URGENT},${POLITE}`), small = (/** @type {Element} */ el) => (el.textContent ?? '').length <= MAX_MESSAGE;
  const boxes = around && small(changed) ? [around] : [changed.querySelector(`${URGENT},${POLITE}`) ?? []].flat();
  for (const box of boxes) {
    // A live region may hold several messages, of which only the changed one is new.
    const el = box.contains(changed) && !small(box) ? changed : box, text = small(el) ? messageOf(el) : '';
    if (!/\p{L}{2}/u.test(text) || area(boxOf(el)) < 100 || climb(el, outer => isClippedAway(getComputedStyle(outer), outer.getBoundingClientRect())) || el.querySelector('input,select,textarea')) continue;
    const known = [...unread.keys()].some(other => other.replace(/\d+/g, '').includes(text.replace(/\d+/g, '')));
    if (!known && (box.matches(URGENT) || FAILURE.test(text) || climb(box, outer => getComputedStyle(outer).position === 'fixed' && outer.clientHeight < innerHeight / 2))) unread.set(text, el);
  }
}

export const unreadMessages = () => [...unread.keys()];

/** The unread messages that the page no longer shows. */
export function missedMessages() {
  const steady = (/** @type {string} */ text) => squeeze(text.replace(/\d+/g, ''));
  return [...unread].filter(([text, el]) => !steady(messageOf(el)).includes(steady(text))).map(([text]) => text);
}

/** @param {string[]} messages */
export const forgetMessages = messages => messages.forEach(text => unread.delete(text));
