// Accessible names, close to how Chrome computes them.
import {attr, eachChild, fold, referenced, shadowOf, squeeze} from './dom.js';
import {FIELD_ROLES, labelsOf, roleOf} from './roles.js';
import {facesAway} from './sight.js';

const UNSPOKEN = new Set(['script', 'style', 'noscript', 'template', 'select', 'textarea', 'input', 'desc']);
const NESTED_LIST = /^(group|menu|listbox|tree)$/;
const MAX_NAME_DEPTH = 40;

/** A name as it is shown: one line, without the private characters of icon fonts. @param {string} text */
export const tidy = text => squeeze(text.replace(/\p{Co}/gu, ''));

/**
 * The words of an element's content. The values of fields inside it are left
 * out: they may be secret, and they would change the name as one types.
 * @param {Element} root
 * @param {{hidden?: boolean, drawn?: boolean, skip?: (el: Element) => boolean}} [options]
 *   hidden: read hidden parts too; drawn: only the text on the screen, ignoring ARIA
 */
export function contentText(root, {hidden, drawn, skip} = {}) {
  /** @param {Element} el @param {number} depth */
  const inside = (el, depth) => {
    let text = '';
    if (depth < MAX_NAME_DEPTH) eachChild(el, child => { text += child instanceof Text ? child.data : child instanceof Element ? part(child, depth + 1) : ''; });
    return text;
  };
  /** @param {Element} el @param {number} depth @returns {string} */
  const part = (el, depth) => {
    const tag = el.localName;
    if (UNSPOKEN.has(tag) || tag === 'br' || skip?.(el) || NESTED_LIST.test(attr(el, 'role'))) return ' ';
    if (tag === 'title') return drawn ? '' : el.textContent ?? '';
    const style = getComputedStyle(el), display = style.display;
    if (!hidden && (display === 'none' || style.visibility !== 'visible' || (display !== 'inline' && facesAway(el, style)))) return '';
    if (!drawn) {
      if (!hidden && attr(el, 'aria-hidden') === 'true') return '';
      const given = attr(el, 'aria-label').trim() || (tag === 'img' ? el.getAttribute('alt') ?? attr(el, 'title') : '');
      if (given) return ` ${given} `;
    }
    const text = inside(el, depth) || (drawn || !el.hasAttribute('title') ? '' : ` ${attr(el, 'title')} `);
    return display === 'inline' || display === 'contents' ? text : ` ${text} `;
  };
  return tidy(inside(root, 0));
}

/** The name that aria-labelledby or aria-label gives. @param {Element} el */
export function ariaName(el) {
  // A part of a dropdown that it is labelled by is its value.
  const parts = referenced(el, 'aria-labelledby').filter(label => roleOf(el) !== 'combobox' || !el.contains(label)).map(label =>
    attr(label, 'aria-label') || attr(label, 'alt') || (label === el && FIELD_ROLES.has(roleOf(el)) ? '' : contentText(label, {hidden: !label.checkVisibility({visibilityProperty: true})})));
  return tidy([...new Set(parts)].join(' ')) || tidy(attr(el, 'aria-label'));
}

/** The text of a native field's labels. @param {Element} el */
export const labelName = el => tidy(labelsOf(el).map(label => attr(label, 'aria-label') || contentText(label, {skip: inner => inner === el})).join(' '));

/** A name without the echo that an icon's alt text gives it. @param {Element} el @param {string} name */
function once(el, name) {
  const half = name.slice(0, name.length >> 1);
  return name === `${half} ${half}` && contentText(el, {drawn: true}) === half ? half : name;
}

/** The accessible name of a control, or '' when markup gives none. @param {Element} el @param {string} role */
export function accessibleName(el, role) {
  const given = ariaName(el) || (role === 'link' ? '' : labelName(el));
  if (given) return given;
  if (el instanceof HTMLInputElement && role === 'button') {
    const fallback = el.type === 'reset' ? 'Reset' : el.type === 'button' ? '' : 'Submit';
    return tidy((el.type === 'image' && el.alt) || el.value || el.title || fallback);
  }
  if (FIELD_ROLES.has(role)) {
    const title = attr(el, 'title'), placeholder = attr(el, 'placeholder') || attr(el, 'aria-placeholder');
    return tidy(/\p{L}{2}/u.test(title) ? title : placeholder || title);
  }
  const only = el.firstChild;
  const content = only instanceof Text && !only.nextSibling && !shadowOf(el) ? tidy(only.data) : once(el, contentText(el));
  return content || tidy(attr(el, 'alt') || attr(el, 'title'));
}

const COUNT = /^\d[\d,.]*[km]?\+?$/i;
const KEYS = String.raw`(?:(?:ctrl|control|alt|shift|cmd|meta|option|accel)\s?[+-]?\s?|[⌘⌥⇧⌃]\s?)+(?:f\d+|enter|return|tab|space|del|delete|esc|\S)`;
const BRACKETED = new RegExp(String.raw`\s*[([]\s*(?:\d[\d,.]*[km]?\+?|${KEYS}|esc|f\d+)\s*[)\]]`, 'gi');
const TRAILING_KEYS = /\s+(?:(?:(?:ctrl|control|alt|shift|cmd|meta|option)\s?\+\s?|[⌘⌥⇧⌃]\s?)+\S+|\[[a-z]\])$/i;

/** Whether el is a count or a key hint drawn apart from the words around it. @param {Element} el */
function isBadge(el) {
  if (el.localName === 'kbd' || /shortcut|hotkey|keybind|accelerator/i.test(attr(el, 'class'))) return true;
  if (!COUNT.test(el.textContent?.trim() ?? '')) return false;
  if (el.localName === 'sup' || /badge|count|pill|bubble/i.test(attr(el, 'class'))) return true;
  const style = getComputedStyle(el);
  return style.backgroundColor !== 'rgba(0, 0, 0, 0)' || style.borderTopLeftRadius !== '0px';
}

/** A name without its shortcut hint and its count in brackets or in a badge. @param {Element} el @param {string} name */
export function bareName(el, name) {
  let bare = name;
  if (el.firstElementChild && name.length < 120 && fold(contentText(el)) === fold(name)) bare = contentText(el, {skip: isBadge});
  return squeeze(bare.replace(BRACKETED, ' ').replace(TRAILING_KEYS, '')) || name;
}
