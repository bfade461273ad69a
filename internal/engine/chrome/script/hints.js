// Names for controls that markup leaves nameless, and the other names a person might use.
import {attr, climb, parentOf, shadowOf} from './dom.js';
import {givenLabel, isShape, looksOf, shapeName, spokenName} from './drawings.js';
import {rawValue} from './fields.js';
import {classHint, iconName, identifierWords, tooltipOf} from './icons.js';
import {MAX_LABEL, nearbyLabel, tableLabels} from './labels.js';
import {accessibleName, ariaName, contentText, labelName, tidy} from './names.js';
import {CHECK_ROLES, CONTAINER_ROLES, CONTROL_SELECTOR, FIELD_ROLES, PORT_CURSOR, isAlike, listening, roleOf} from './roles.js';
import {firstOf} from './rules.js';
import {isConcealed} from './sight.js';
import {choicesOn, isKeySink, widgetOf} from './widgets.js';

/** @param {Element} el @param {string} role */
export function nameOf(el, role) {
  if (CONTAINER_ROLES.has(role)) return regionName(el);
  if (isShape(el)) return (roleOf(el) && accessibleName(el, role)) || shapeName(el);
  if (role === 'clickable' || role === 'draggable') return looseName(el);
  return firstOf(NAME_SOURCES, el, role) ?? firstOf(NAME_GUESSES, el, isLabelled(role)) ?? '';
}

/** Whether controls of a role are named by a label, and not by their content. @param {string} role */
export const isLabelled = role => FIELD_ROLES.has(role) || CHECK_ROLES.has(role);

/** @type {import('./rules.js').Rules<[el: Element, role: string], string>} */
const NAME_SOURCES = {
  // An editor may use its key sink's own label to speak the caret's place.
  editorCaption: el => isKeySink(el) && (labelName(el) || nearbyLabel(el, false)),
  markup: (el, role) => accessibleName(el, role),
  wordsBeside: (el, role) => isLabelled(role) && nearbyLabel(el, CHECK_ROLES.has(role)),
};

/** @type {import('./rules.js').Rules<[el: Element, labelled: boolean], string>} */
const NAME_GUESSES = {
  tooltip: el => tooltipOf(el),
  drawnText: (el, labelled) => !labelled && contentText(el, {drawn: true}),
  hiddenText: (el, labelled) => !labelled && tidy(el.textContent ?? '').slice(0, MAX_LABEL),
  generatedText: (el, labelled) => !labelled && generatedText(el),
  icon: (el, labelled) => !labelled && iconName(el),
  wrapperTitle: el => wrapperTitle(parentOf(el)),
  nameAttribute: el => identifierWords(attr(el, 'name')),
  id: el => identifierWords(attr(el, 'id')),
  testId: el => identifierWords(attr(el, 'data-testid')),
  enclosingLabel: (el, labelled) => labelled && enclosingName(el),
};

/** @type {import('./rules.js').Rules<[el: Element, role: string], string | string[]>} Other text that a person sees on or beside a control. */
const ALIASES = {
  title: el => attr(el, 'title'),
  placeholder: el => attr(el, 'placeholder'),
  ariaLabel: el => attr(el, 'aria-label'),
  tooltip: el => tooltipOf(el),
  picture: (el, role) => isPicture(role) && [role, identifierWords(attr(el, 'id'))],
  looks: el => isShape(el) && !spokenName(el) && [looksOf(el)].flatMap(({look, hint}) => [look, hint, ...hint.split(' ')]),
  port: (el, role) => role === 'clickable' && !isShape(el) && isPort(el) && classHint(el).split(' '),
  label: (el, role) => lacksWords(el, role) && (labelName(el) || nearbyLabel(el, CHECK_ROLES.has(role))),
  // A label may show the field's value beside its words.
  labelWithoutValue: (el, role) => FIELD_ROLES.has(role) && role !== 'textbox' && withoutValue(labelName(el), rawValue(el, role)),
  tableHeaders: (el, role) => lacksWords(el, role) && tableLabels(el),
  drawnText: (el, role) => !!el.firstChild && !isPicture(role) && (!FIELD_ROLES.has(role) || role === 'combobox') && el.localName !== 'select' && contentText(el, {drawn: true}),
  choices: (el, role) => role === 'combobox' && [widgetOf(el)].flatMap(widget => (widget ? choicesOn(widget, el).join(', ') : [])),
};

/** @param {string} label @param {string} value */
const withoutValue = (label, value) => !!value && label.lastIndexOf(value) > 0 && label.slice(0, label.lastIndexOf(value)).replace(/[\s:(=$]+$/, '');

/** @param {string} role */
const isPicture = role => role === 'drawing' || role === 'canvas' || role === 'player';

/** @param {Element} el @param {string} role */
const lacksWords = (el, role) => FIELD_ROLES.has(role) || (CHECK_ROLES.has(role) && !contentText(el));

/** @param {Element} el @param {string} role */
export const aliasesOf = (el, role) => Object.values(ALIASES).flatMap(alias => alias(el, role) || []).filter(Boolean);

/** Whether el is the label of a field or a group, which a click only passes on to. @param {Element} el */
export function isCaption(el) {
  const label = el instanceof HTMLLabelElement, id = attr(el, 'id');
  if (label && el.control) return true;
  // A field stands close to a caption that is no label by its tag.
  const around = label ? /** @type {Document | ShadowRoot} */ (el.getRootNode()) : el.parentElement;
  if (!id || !around || (!label && around.childElementCount > 8)) return false;
  const named = around.querySelector(`[aria-labelledby~="${CSS.escape(id)}"]${label ? '' : ':is(input,[role=combobox],[role=spinbutton],[aria-haspopup=listbox])'}`);
  return !!named && (label || !(el.contains(named) || named.contains(el)));
}

/** The first words of a box, when they are its own and not those of a control inside it. @param {Element} el */
export function leadText(el) {
  const texts = document.createTreeWalker(el, NodeFilter.SHOW_TEXT);
  for (let node = texts.nextNode(); node; node = texts.nextNode()) {
    const parent = node.parentElement;
    if (!parent || !tidy(node.nodeValue ?? '') || !parent.checkVisibility({visibilityProperty: true, opacityProperty: true})) continue;
    if (climb(parent, outer => outer === el || isConcealed(outer)) !== el) continue;
    return climb(node, outer => outer === el || roleOf(outer) || isCaption(outer)) === el ? node : null;
  }
  return null;
}

/** Whether a clickable box is one thing, to be named by all of its text. @param {Element} el */
export function isSimple(el) {
  if (!el.firstElementChild) return true;
  const isApart = (/** @type {Element} */ inner) => inner.checkVisibility({visibilityProperty: true})
    && (inner.matches(CONTROL_SELECTOR + ',[draggable=true],[onclick],iframe') || listening.has(inner) || isPort(inner) || isList(inner) || !!shadowOf(inner)?.querySelector(CONTROL_SELECTOR)
      || (getComputedStyle(inner).position === 'absolute' && (inner.textContent ?? '').trim().length > 4 && inner.childElementCount > 1));
  const inside = el.querySelectorAll('*');
  return inside.length < 1000 && !isList(el) && ![...inside].some(isApart) && contentText(el).length <= 120;
}

/** @param {Element} el */
const isPort = el => !el.firstChild && PORT_CURSOR.test(getComputedStyle(el).cursor) && getComputedStyle(parentOf(el) ?? el).cursor !== getComputedStyle(el).cursor;

/** Whether el's children are a run of items. @param {Element} el */
export function isList(el) {
  const first = el.firstElementChild;
  if (!first?.textContent?.trim() || el.childElementCount < 2 || getComputedStyle(first).display === 'inline') return false;
  const items = [...el.children].slice(0, 3);
  if (getComputedStyle(el).cursor === 'auto' && attr(el, 'draggable') !== 'true' && items.every(hasPressableWords)) return true;
  return (first.localName === 'li' || (first.classList.length > 0 && items.length === 3)) && items.slice(1).every(item => isAlike(first, item));
}

/** Whether a row, or a part of it, has words with a pointer cursor and no role. @param {Element} row */
const hasPressableWords = row => [row, ...row.children].some(part => !roleOf(part) && part.textContent?.trim() && getComputedStyle(part).cursor === 'pointer');

/** @param {Element} el */
function looseName(el) {
  if (isSimple(el)) return ariaName(el) || (el.querySelector('div,p') && contentText(el, {skip: isConcealed})) || accessibleName(el, 'button') || firstOf(NAME_GUESSES, el, false) || (isPort(el) ? classHint(el) : '');
  return tidy(attr(el, 'aria-label') || (leadText(el)?.nodeValue ?? ''));
}

/** @param {Element} el */
function regionName(el) {
  const legend = el.localName === 'fieldset' && el.querySelector('legend');
  return accessibleName(el, 'listbox') || (legend ? contentText(legend) : el.localName === 'svg' ? givenLabel(el) : '');
}

/** @param {Element | null} wrapper */
const wrapperTitle = wrapper => wrapper?.childElementCount === 1 && (tidy(attr(wrapper, 'title') || attr(wrapper, 'aria-label')) || tooltipOf(wrapper));

/** The label of the nearest box that holds this field and no other. @param {Element} el */
function enclosingName(el) {
  let level = 0;
  const box = climb(parentOf(el), outer => ++level > 14 || outer.matches('[aria-label],section[aria-labelledby],[role=group][aria-labelledby]'));
  const fields = box && level <= 14 ? [...box.querySelectorAll('input,select,textarea,[contenteditable=true]')].filter(each => each !== el && each.checkVisibility()) : [el];
  return box && !fields.length ? ariaName(box) : '';
}

/** The text that CSS draws before or after el. @param {Element} el */
function generatedText(el) {
  return tidy(['::before', '::after'].map(side => /^"([^"\\]*)"$/.exec(getComputedStyle(el, side).content)?.[1] ?? '').join(' '));
}
