// A field's widget is the box that a person sees for it, when that is more than
// the field: a dropdown's frame with its choices, a code editor's lines.
import {isFaint} from './colours.js';
import {area, attr, boxOf, climb, eachChild, holds, isVisible, overlaps, parentOf, queryMarkup, referenced, squeeze} from './dom.js';
import {isEditor, listening, roleOf} from './roles.js';

/** What a dropdown draws to clear or to open itself. */
const ORNAMENT = /^[\s\p{Cf}\p{Co}×✕✖⨯▾▼▴▲⌄|]*$/u;

/** Whether el takes text through the EditContext API, and leaves the drawing to a script. @param {Element} el */
export const hasEditContext = el => 'editContext' in el && !!el.editContext;

/** Whether el is the unseen field that takes the keys for an editor which draws its own text. @param {Element} el */
export function isKeySink(el) {
  if (hasEditContext(el)) return getComputedStyle(el).position === 'absolute';
  if (el.localName !== 'textarea' || !el.hasAttribute('autocorrect') || attr(el, 'aria-hidden') === 'true' || !el.checkVisibility({visibilityProperty: true})) return false;
  return !isVisible(el) || el.clientHeight < 4 || el.clientWidth < 12 || (parentOf(el)?.getBoundingClientRect().height ?? 0) < 4;
}

/** @param {Element} el @returns {Element | null} */
export function widgetOf(el) {
  if (isKeySink(el)) {
    const editor = climb(parentOf(el), outer => outer.clientHeight > 10 && outer.clientWidth > 40);
    return editor === document.body ? null : editor;
  }
  if (roleOf(el) !== 'combobox' || el instanceof HTMLSelectElement || el instanceof HTMLTextAreaElement || isEditor(el)) return null;
  return el instanceof HTMLInputElement ? frameAround(el) : el;
}

/** Each widget in a root, with its field. @param {Document | ShadowRoot} root @returns {[Element, Element][]} */
export function widgetsIn(root) {
  const fields = '[role=combobox],:is(input,[role=listbox])[aria-haspopup],textarea[autocorrect],[role=textbox]';
  return (root === document ? queryMarkup(fields) : [...root.querySelectorAll(fields)]).flatMap(field => {
    const widget = field.checkVisibility() && widgetOf(field);
    return widget ? [/** @type {[Element, Element]} */ ([widget, field])] : [];
  });
}

/** @param {Element} el */
function hasFrame(el) {
  const style = getComputedStyle(el);
  return style.borderBottomWidth !== '0px' && isVisible(el);
}

/** Whether a box has a frame: its own, or one that a child draws over all of it. @param {Element} box */
export const isFramed = box => [box, ...box.children].some(each => hasFrame(each) && area(each.getBoundingClientRect()) >= area(box.getBoundingClientRect()) * 0.9);

/** The box that passes for a dropdown's bare input. @param {HTMLInputElement} input */
function frameAround(input) {
  if (hasFrame(input) || !input.checkVisibility({visibilityProperty: true})) return null;
  /** @type {Element | null} */
  let widget = null;
  let height = Math.max(24, input.offsetHeight);
  for (let box = input.parentElement, level = 0; box && box !== document.body && level < 4; box = box.parentElement, level++) {
    const style = getComputedStyle(box), rect = box.getBoundingClientRect(), wraps = style.flexWrap === 'wrap';
    // Only rows of choices make a dropdown much taller than its input.
    if (rect.height > (wraps ? 300 : height + 36) || roleOf(box) || box instanceof HTMLLabelElement) break;
    if ([...box.querySelectorAll('input,select,textarea,[role=combobox]')].some(other => other !== input && isVisible(other))) break;
    if (isFramed(box)) return box;
    if (box.querySelector('label')) break;
    if (/^(text|pointer)$/.test(style.cursor) || listening.has(box) || (wraps && level < 2)) widget = box;
    height = Math.max(height, rect.height);
  }
  return widget;
}

/** Whether el hangs out of a dropdown's widget, as its list does. @param {Element} el @param {Element} widget */
export function isPopup(el, widget) {
  if (el === widget || !/^(absolute|fixed)$/.test(getComputedStyle(el).position)) return false;
  const box = el.getBoundingClientRect(), frame = widget.getBoundingClientRect();
  return box.bottom > frame.bottom + 12 || box.top < frame.top - 12;
}

/** Whether a control inside a dropdown's widget is only the picture of its choice. @param {Element} el */
export const isDisplay = el => /^(listbox|option|textbox)$/.test(roleOf(el)) && !el.matches('input,textarea,select') && !isEditor(el);

/** The widget that a page shows in the place of a native select, which then only stores the value. @param {Element} el */
export function standInFor(el) {
  if (!(el instanceof HTMLSelectElement) || isVisible(el) || (el.tabIndex >= 0 && el.checkVisibility())) return null;
  const beside = [...el.parentElement?.parentElement?.querySelectorAll('input') ?? []].find(input => roleOf(input) === 'combobox' && widgetOf(input)?.contains(el));
  const around = climb(parentOf(el), outer => roleOf(outer) === 'combobox') ?? beside;
  return around ?? [el.nextElementSibling, el.nextElementSibling?.querySelector('[role=combobox]')].find(next => next && !(next instanceof HTMLSelectElement) && roleOf(next) === 'combobox') ?? null;
}

/** The text in a widget, by the block that holds it.
 * @param {Element} widget @param {(el: Element) => boolean} skip @param {(node: Text, parent: Element) => boolean} counts */
function blocksOf(widget, skip, counts) {
  /** @type {Map<Element, string>} */
  const blocks = new Map();
  /** @param {Element} el @param {Element} block */
  const gather = (el, block) => {
    const style = getComputedStyle(el);
    if (style.display === 'none' || style.visibility !== 'visible' || style.opacity === '0' || el.matches('textarea,select,style,script') || (el !== widget && skip(el))) return;
    if (style.display !== 'inline' && style.display !== 'contents') block = el;
    eachChild(el, child => {
      if (child instanceof Element) gather(child, block);
      else if (child instanceof Text && counts(child, el)) blocks.set(block, (blocks.get(block) ?? '') + child.data);
    });
  };
  gather(widget, widget);
  return blocks;
}

/** What a dropdown draws on its widget: each choice, or its prompt.
 * @param {Element} widget @param {Element} field @param {(el: Element) => boolean} [except] */
export function choicesOn(widget, field, except) {
  const frame = widget.getBoundingClientRect(), captions = referenced(field, 'aria-labelledby').filter(caption => !holds(field, caption));
  const skip = (/** @type {Element} */ el) => (el.matches('label,legend,button:not([role=option]),kbd,[aria-live],[role=img][aria-hidden=true]') && !holds(el, field)) || captions.includes(el) || isPopup(el, widget) || !!except?.(el);
  const blocks = blocksOf(widget, skip, node => !node.data.trim() || (!ORNAMENT.test(node.data) && overlaps(boxOf(node), frame)));
  return [...blocks].filter(([block]) => isVisible(block)).map(([, text]) => squeeze(text)).filter(Boolean);
}

/** Whether el is the prompt that a field shows while it is empty. @param {Element} el */
export function isPlaceholder(el) {
  if (el instanceof HTMLOptionElement) return !el.value && (el.disabled || !!el.hidden);
  const flag = el.getAttributeNames().find(name => /^data-(.*-)?placeholder(-shown)?$/.test(name));
  if (flag && ['', 'true', squeeze(el.textContent ?? '')].includes(attr(el, flag))) return true;
  // The same box may show the choice, and then in full colour.
  return /placeholder/i.test(`${attr(el, 'class')} ${attr(el, 'id')}`) && !el.querySelector('input') && isFaint(getComputedStyle(el));
}

/** The lines that an editor has drawn. partial: there may be more, which it draws only once they are in sight.
 * @param {Element} widget */
export function linesOn(widget) {
  // The pointer is a text cursor over the text, and not over line numbers.
  const isText = (/** @type {Element} */ el) => el.localName !== 'textarea' && getComputedStyle(el).cursor === 'text';
  const hasCursor = [...widget.querySelectorAll('*')].some(isText);
  const lines = [...blocksOf(widget, isPlaceholder, (_, parent) => !hasCursor || isText(parent))]
    .map(([line, text]) => ({line, box: line.getBoundingClientRect(), text: text.replaceAll('\u200b', '').replaceAll('\u00a0', ' ').trimEnd()}))
    .filter(({text}) => text).sort((a, b) => a.box.top - b.box.top);
  const first = lines[0]?.line, last = lines.at(-1)?.box;
  const above = first instanceof HTMLElement && getComputedStyle(first).position === 'absolute' && first.offsetTop >= first.offsetHeight;
  const below = lines.length > 3 && !!last && last.bottom + last.height > widget.getBoundingClientRect().bottom;
  return {text: lines.map(({text}) => text).join('\n'), partial: above || below};
}

/** Whether a press on hit goes to a widget itself, and not to a button or a list in it. @param {Element} widget @param {Element} field @param {Element} hit */
export function isOnWidget(widget, field, hit) {
  const apart = (/** @type {Element} */ el) => !isKeySink(field) && (isPopup(el, widget) || (!!roleOf(el) && !isDisplay(el) && !(el instanceof HTMLInputElement)));
  return holds(widget, hit) && climb(hit, el => el === widget || apart(el)) === widget;
}
