// Names for controls that markup leaves nameless, and the other names a person might use.
import {attr, boxOf, climb, intersect, parentOf, shadowOf} from './dom.js';
import {choicesOn, faceOf, isKeySink} from './faces.js';
import {accessibleName, contentText, labelName, tidy} from './names.js';
import {CHECK_ROLES, CONTROL_SELECTOR, FIELD_ROLES, isAlike, isEditor, listening, roleOf} from './roles.js';

const MAX_LABEL = 80;

/** @param {Element} el @param {string} role */
export function nameOf(el, role) {
  if (role === 'scrollable' || role === 'dialog' || role === 'region') return regionName(el);
  if (role === 'clickable' || role === 'draggable') return looseName(el);
  // An editor may use its key sink's label to speak the caret's place.
  const name = (isKeySink(el) && (labelName(el) || nearbyLabel(el, false))) || accessibleName(el, role);
  if (name) return name;
  const labelled = FIELD_ROLES.has(role) || CHECK_ROLES.has(role);
  return (labelled && nearbyLabel(el, CHECK_ROLES.has(role))) || guessName(el, labelled);
}

/** Other text that a person sees on or beside a control. @param {Element} el @param {string} role */
export function aliasesOf(el, role) {
  const names = [attr(el, 'title'), attr(el, 'placeholder'), attr(el, 'aria-label'), tooltipOf(el)];
  if (FIELD_ROLES.has(role) || (CHECK_ROLES.has(role) && !contentText(el))) names.push(labelName(el) || nearbyLabel(el, CHECK_ROLES.has(role)));
  if (el.firstChild && (!FIELD_ROLES.has(role) || role === 'combobox') && el.localName !== 'select') names.push(contentText(el, {drawn: true}));
  const face = role === 'combobox' && faceOf(el);
  if (face) names.push(choicesOn(face, el).join(', '));
  return names.filter(Boolean);
}

/** Whether el is the label of a field or a group, which a click only passes on to. @param {Element} el */
export function isCaption(el) {
  if (!(el instanceof HTMLLabelElement)) return false;
  const root = /** @type {Document | ShadowRoot} */ (el.getRootNode());
  return !!el.control || (!!el.id && !!root.querySelector(`[aria-labelledby~="${CSS.escape(el.id)}"]`));
}

/** The first words of a box, when they are its own and not those of a control inside it. @param {Element} el */
export function leadText(el) {
  const texts = document.createTreeWalker(el, NodeFilter.SHOW_TEXT);
  for (let node = texts.nextNode(); node; node = texts.nextNode()) {
    const parent = node.parentElement;
    if (!parent || !tidy(node.nodeValue ?? '') || !parent.checkVisibility({visibilityProperty: true, opacityProperty: true})) continue;
    return climb(node, outer => outer === el || roleOf(outer) || isCaption(outer)) === el ? node : null;
  }
  return null;
}

/** Whether a clickable box is one thing, to be named by all of its text. @param {Element} el */
export function isSimple(el) {
  if (!el.firstElementChild) return true;
  const isApart = (/** @type {Element} */ inner) => inner.checkVisibility({visibilityProperty: true})
    && (inner.matches(CONTROL_SELECTOR + ',[draggable=true],[onclick],iframe') || listening.has(inner) || isList(inner) || !!shadowOf(inner)?.querySelector(CONTROL_SELECTOR)
      || (getComputedStyle(inner).position === 'absolute' && (inner.textContent ?? '').trim().length > 4 && inner.childElementCount > 1));
  const inside = el.querySelectorAll('*');
  return inside.length < 1000 && !isList(el) && ![...inside].some(isApart) && contentText(el).length <= 120;
}

/** Whether el's children are a run of items. @param {Element} el */
export function isList(el) {
  const first = el.firstElementChild;
  if (!first?.textContent?.trim() || el.childElementCount < (first.localName === 'li' ? 2 : 3)) return false;
  return (first.localName === 'li' || first.classList.length > 0) && [...el.children].slice(1, 3).every(item => isAlike(first, item)) && getComputedStyle(first).display !== 'inline';
}

/** @param {Element} el */
function looseName(el) {
  if (isSimple(el)) return accessibleName(el, 'button') || guessName(el, false);
  return tidy(attr(el, 'aria-label') || (leadText(el)?.nodeValue ?? ''));
}

/** @param {Element} el */
function regionName(el) {
  const legend = el.localName === 'fieldset' && el.querySelector('legend');
  return accessibleName(el, 'listbox') || (legend ? contentText(legend) : '');
}

/** The text that stands next to a field, where no other field comes between.
 * @param {Element} el @param {boolean} after whether such a control has its label after it */
function nearbyLabel(el, after) {
  const fields = 'input:not([type=hidden]),select,textarea,[role=combobox],[role=textbox],[role=slider]';
  const isRival = (/** @type {Element} */ other) => other.checkVisibility({opacityProperty: true}) && boxOf(other).width > 2;
  /** @param {Node} from @param {'previousSibling' | 'nextSibling'} way @returns {string | null} null when a rival is in the way */
  const beside = (from, way) => {
    for (let node = from[way], steps = 0; node && steps < 6; node = node[way], steps++) {
      if (node instanceof Element) {
        if (!node.checkVisibility() || (isEditor(el) && attr(node, 'aria-hidden') === 'true')) continue;
        if ((node.matches(fields) ? [node] : [...node.querySelectorAll(fields)]).some(isRival)) return null;
        if (roleOf(node) || node.querySelector('button,[role=button]')) continue;
        if (node instanceof HTMLLabelElement && node.control && isRival(node.control)) return null;
        // A row of links or tabs is no label.
        if (!after && node.querySelector('a,[role=tab]') && !/\p{L}/u.test(contentText(node, {skip: inner => inner.matches('a,[role=tab]')}))) return null;
        const box = boxOf(node), own = intersect(boxOf(el), boxOf(from)), middle = (box.top + box.bottom) / 2;
        // What lies past a rule belongs to another section.
        if (!node.firstChild && box.height > 0 && box.height <= 3 && box.width > 100) return null;
        // What is drawn inside the field's own box is its value or its placeholder.
        if (!after && middle < own.bottom && middle > own.top && box.right > own.left + 2 && box.left < own.right - 2) continue;
      }
      const text = node instanceof Element ? contentText(node) : node instanceof Text ? tidy(node.data) : '';
      if (/\p{L}/u.test(text)) return text.length > MAX_LABEL ? null : text;
    }
    return '';
  };
  /** @type {Element | null} */
  let from = faceOf(el) ?? el;
  for (let level = 0; from && from !== document.body && level < 6; level++, from = parentOf(from)) {
    if (from instanceof HTMLLabelElement) return contentText(from, {skip: inner => inner === el});
    if (from.localName === 'form' || from.localName === 'tr' || from.localName === 'li') break;
    const text = (after && beside(from, 'nextSibling')) || beside(from, 'previousSibling');
    if (text !== '') return text ?? '';
    if (after && level > 0 && isAlike(from, from.nextElementSibling) && from.localName !== 'td') break;
  }
  return '';
}

/** @param {Element} el */
function tooltipOf(el) {
  const name = el.getAttributeNames().find(each => /^data-(.*-)?(tooltip|tip|title|label|hint|placeholder)(-content|-text)?$/.test(each) && /\p{L}/u.test(attr(el, each)));
  return name ? tidy(attr(el, name)).slice(0, MAX_LABEL) : '';
}

/** The words in an identifier such as "btn-newFolder_2"; '' for one that was generated. @param {string} id */
function identifierWords(id) {
  if (/[:«]|[0-9a-f]{6}|\d{3}/i.test(id)) return '';
  const words = id.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase().split(/[^\p{L}\d]+/u);
  return words.filter(word => word.length > 1 && !/^(btn|button|icons?|ico|svg|js|fa[srb]?|bi|mdi|img|png|gif|solid|regular|sm|lg|xs|fw)$/.test(word)).join(' ');
}

/** @param {Element} el */
function iconName(el) {
  for (const part of [el, ...[...el.querySelectorAll('*')].slice(0, 8)]) {
    const source = part.localName === 'use' ? (attr(part, 'href') || attr(part, 'xlink:href')).split('#')[1]
      : part.localName === 'img' && !attr(part, 'src').startsWith('data:') ? attr(part, 'src').split(/[?#]/)[0].split('/').at(-1)?.replace(/\.\w+$/, '')
        : attr(part, 'data-icon') || [...part.classList].findLast(name => /icon[-_]|[-_]icon|^(fa|bi|mdi|lucide)-/i.test(name))
          || (part.classList.contains('icon') ? part.className.toString() : '');
    const words = tooltipOf(part) || identifierWords(source ?? '');
    if (words && words.length <= 40) return words;
  }
  return '';
}

/** @param {Element} el @param {boolean} field */
function guessName(el, field) {
  const own = tooltipOf(el) || (field ? '' : contentText(el, {drawn: true}) || tidy(el.textContent ?? '').slice(0, MAX_LABEL) || generatedText(el) || iconName(el));
  if (own) return own;
  const wrapper = parentOf(el);
  const wrapped = wrapper?.childElementCount === 1 ? tidy(attr(wrapper, 'title') || attr(wrapper, 'aria-label')) || tooltipOf(wrapper) : '';
  return wrapped || identifierWords(attr(el, 'name')) || identifierWords(attr(el, 'id')) || identifierWords(attr(el, 'data-testid'))
    || (field ? enclosingName(el) : '');
}

/** The label of the nearest box that holds this field and no other. @param {Element} el */
function enclosingName(el) {
  let level = 0;
  const box = climb(parentOf(el), outer => ++level > 10 || outer.hasAttribute('aria-label'));
  const fields = box && level <= 10 ? [...box.querySelectorAll('input,select,textarea,[contenteditable=true]')].filter(each => each !== el && each.checkVisibility()) : [el];
  return box && !fields.length ? tidy(attr(box, 'aria-label')) : '';
}

/** The text that CSS draws before or after el. @param {Element} el */
function generatedText(el) {
  return tidy(['::before', '::after'].map(side => /^"([^"\\]*)"$/.exec(getComputedStyle(el, side).content)?.[1] ?? '').join(' '));
}
