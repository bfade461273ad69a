// Writes what an HTML extract has beyond the shown content: drawings, and the parts of a head that were asked for.
import {attr, escapeHTML, tagOf} from './dom.js';

const HEAD_PART = /^(head|title|base|meta|link|style|script)$/;
const HEAD_ATTRIBUTES = ['id', 'name', 'property', 'http-equiv', 'charset', 'content', 'rel', 'as', 'type', 'media', 'sizes', 'hreflang', 'async', 'defer'];
/** How much of an attribute is kept in a drawing that was not asked for itself, since one icon's path can fill a reply. */
const MAX_SHAPE = 40;

/** @param {Node} node @returns {node is Element} */
export const isHeadPart = node => node instanceof HTMLElement && HEAD_PART.test(tagOf(node));

/** A script's text is left out, as it may hold anything. @param {Element} el @returns {string} */
export function headMarkup(el) {
  const tag = tagOf(el);
  if (tag === 'head') return [...el.children].filter(isHeadPart).map(headMarkup).join('\n');
  let open = `<${tag}`;
  for (const name of HEAD_ATTRIBUTES) if (el.hasAttribute(name)) open += ` ${name}="${escapeHTML(attr(el, name))}"`;
  for (const name of ['href', 'src']) {
    const address = /** @type {any} */ (el)[name];
    if (/^https?:/.test(address ?? '')) open += ` ${name}="${escapeHTML(address)}"`;
  }
  if (el instanceof HTMLStyleElement) {
    // Rules that a script has inserted are in no text.
    const rules = el.textContent?.trim() || [...el.sheet?.cssRules ?? []].map(rule => rule.cssText).join('\n');
    return `${open}>${rules.replace(/<(?=[/!])/g, '\\3c ')}</style>`;
  }
  return tag === 'title' || tag === 'script' ? `${open}>${tag === 'title' ? escapeHTML(el.textContent ?? '') : ''}</${tag}>` : `${open}>`;
}

/** @param {Element} el @param {boolean} full keeps long attributes whole @param {number} depth @returns {string} */
export function drawingMarkup(el, full, depth = 0) {
  const tag = tagOf(el);
  if (!(el instanceof SVGElement) || !/^[a-z][a-z\d-]*$/i.test(tag) || /^(script|style|metadata|desc)$/.test(tag) || depth > 100) return '';
  let html = `<${tag}`;
  for (const {name, value} of el.attributes) {
    if (!/^(?!on|data-|xmlns)[a-z][\w:-]*$/i.test(name) || (name.endsWith('href') && !/^(#|\/|https?:)/.test(value))) continue;
    const cut = !full && /^(d|points|style|transform)$/.test(name) && value.length > MAX_SHAPE;
    html += ` ${name}="${escapeHTML(cut ? value.slice(0, value.lastIndexOf(' ', MAX_SHAPE) + 1) + '…' : value)}"`;
  }
  html += '>';
  const shown = tag === 'title' || (el instanceof SVGTextContentElement && el.checkVisibility({opacityProperty: true, visibilityProperty: true}));
  for (const child of el.childNodes) {
    if (child instanceof Element) html += drawingMarkup(child, full, depth + 1);
    else if (child instanceof Text && shown) html += escapeHTML(child.data);
  }
  return `${html}</${tag}>`;
}
