// Looks for words in the text that is shown.
import {climb, fold} from './dom.js';
import {valueOf} from './fields.js';
import {nameOf} from './hints.js';
import {contentText} from './names.js';
import {beginPass, idOf, nodeOf} from './refs.js';
import {FIELD_ROLES} from './roles.js';
import {probeRequest} from './probe.js';
import {walk} from './walk.js';
import {searchRows} from './rows.js';
import {reveal} from './scroll.js';

/** Looks for words among all that is shown, or inside one element.
 * @param {{text: string, id?: number, show?: boolean}} query show: scroll to them */
export function findText({text, id, show}) {
  const root = id ? climb(nodeOf(id), () => true) : document.documentElement;
  beginPass();
  return root ? searchRows(text, only => textUnder(root, text, !!show, only), result => result.found) : {found: false, frames: []};
}

/** @param {Element} root @param {string} text @param {boolean} show @param {import('./rows.js').RowFilter} only */
function textUnder(root, text, show, only) {
  /** @type {number[]} */
  const frames = [];
  /** @type {{node: Node, end: number}[]} */
  const parts = [];
  // Asking a growing string for its end would copy all of it each time.
  let words = '', spaced = false;
  const add = (/** @type {Node} */ node, /** @type {string} */ part) => {
    const folded = (/^\s/.test(part) ? ' ' : '') + fold(part) + (/\S\s+$/.test(part) ? ' ' : '');
    words += spaced ? folded.trimStart() : folded;
    if (folded) spaced = folded.endsWith(' ');
    if (show) parts.push({node, end: words.length});
  };
  walk(root, {
    text: add,
    control(el, role) {
      if (role === 'scrollable' || role === 'dialog' || role === 'listbox') return;
      const name = nameOf(el, role), inline = role === 'link' && getComputedStyle(el).display === 'inline';
      const drawn = el.firstChild && !FIELD_ROLES.has(role) && el.hasAttribute('aria-label') ? ` ${contentText(el, {drawn: true})} ` : valueOf(el, role);
      add(el, inline ? name + drawn : ` ${name} ${drawn} `);
    },
    frame: el => void frames.push(idOf(el, 'frame', '')),
    enter(el, style) {
      if (style.display === 'inline' && el.localName !== 'br') return;
      add(el, ' ');
      return () => add(el, ' ');
    },
  }, {only});
  // A number must match whole: "Order 7" is not in "Order 70".
  const phrase = fold(text), pattern = phrase.replace(/[^\p{L}\p{N}\s]/gu, mark => `\\u{${mark.codePointAt(0)?.toString(16)}}`).replaceAll(' ', ' ?');
  const at = words.search(new RegExp((/^\d/.test(phrase) ? '(?<!\\d)' : '') + pattern + (/\d$/.test(phrase) ? '(?!\\d)' : ''), 'u'));
  const node = at >= 0 && show && parts.find(part => part.end > at)?.node;
  if (node) reveal(node, 'center');
  // Words are the same words whether or not something listens to them.
  return {found: at >= 0, frames, probe: {...probeRequest(), listeners: false}};
}
