// Keeps secrets in their fields: puts one in, stops it being copied out, and covers it for a picture.
import {focused, holds, parentOf, roots} from './dom.js';
import {codeBoxes, isSecret, isTextField, secretFields} from './fields.js';
import {nodeOf} from './refs.js';

/** @type {WeakSet<EventTarget>} Fields that were given a stored secret, or a person's input. */
const givenSecret = new WeakSet();
let guardingCopies = false;

/** @param {Element} el */
function markSecret(el) {
  secretFields.add(el);
  givenSecret.add(el);
  if (guardingCopies) return;
  guardingCopies = true;
  for (const type of ['copy', 'cut', 'dragstart']) {
    addEventListener(type, event => {
      const now = focused();
      if (!(now && givenSecret.has(now)) && !event.composedPath().some(each => givenSecret.has(each))) return;
      event.preventDefault();
      event.stopImmediatePropagation();
    }, true);
  }
}

/** Makes secret the fields that a person has typed into, which ../handover/main.js has listed. */
export function markTyped() {
  for (const field of /** @type {any} */ (globalThis).typedFields ?? []) markSecret(field);
}

/** Replaces a field's content, or that of a later box of a split code. Real keys go wherever the focus is
 * when they arrive, which may be a frame of another origin; an edit of this document cannot leave it.
 * @param {{id: number, text: string, places: number}} entry */
function insertSecret({id, text, places}) {
  const field = nodeOf(id), boxes = field instanceof Element ? codeBoxes(field) : [];
  const el = places ? boxes[boxes.findIndex(box => box === field) + places] : field;
  if (!(el instanceof HTMLElement)) return false;
  markSecret(el);
  el.focus({preventScroll: true});
  // Some forms wake only on keys.
  const key = (/** @type {string} */ type) => el.dispatchEvent(new KeyboardEvent(type, {key: 'Unidentified', bubbles: true, composed: true}));
  key('keydown');
  if (!holds(el, focused())) return false;
  if (isTextField(el)) el.select(); else getSelection()?.selectAllChildren(el);
  const taken = document.execCommand('insertText', false, text);
  key('keyup');
  return taken;
}

/** @type {Element[]} The elements whose texts were last listed. */
let textHolders = [];
/** @type {Animation[]} */
let covers = [];

/** An animation changes no markup, so the page is not disturbed. @param {Element} el */
function cover(el) {
  const look = {color: 'transparent', backgroundColor: '#888', textShadow: 'none', filter: 'contrast(0)'};
  covers.push(el.animate([look, look], {duration: 60_000}));
}

/** Covers the secret fields that show their value, and lists all other text, for Go to look for secrets in. */
function listTexts() {
  /** @type {string[]} */
  const texts = [];
  textHolders = [];
  for (const root of roots) {
    const nodes = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
    for (let node = nodes.nextNode(); node; node = nodes.nextNode()) {
      const el = node instanceof Element ? node : parentOf(node);
      if (!el || /^(script|style)$/.test(el.localName) || (el instanceof HTMLInputElement && el.type === 'password')) continue;
      let text = el === node ? (isTextField(el) ? el.value : '') : node.nodeValue ?? '';
      if (el === node && (givenSecret.has(el) || (text && isSecret(el)))) cover(el);
      // Markup may split a value.
      if (el !== node && !el.children[7] && text.trim() && (el.textContent ?? '').length < 300) text = el.textContent ?? '';
      if (text.trim()) { texts.push(text); textHolders.push(el); }
    }
  }
  return texts;
}

export const maskAPI = {
  insertSecret, listTexts, markTyped,
  origin: () => self.origin,
  /** @param {{indexes: number[]}} chosen among the texts last listed */
  coverTexts: ({indexes}) => indexes.forEach(index => cover(textHolders[index])),
  uncover() {
    covers.forEach(animation => animation.cancel());
    [covers, textHolders] = [[], []];
  },
};
