// What a control holds and what state it is in. Secret values stop here.
import {attr, climb, isVisible, squeeze} from './dom.js';
import {isLabelled} from './hints.js';
import {ariaName, contentText, labelName} from './names.js';
import {CHECK_ROLES, CONTAINER_ROLES, FIELD_ROLES, isEditor, roleOf} from './roles.js';
import {choicesOn, isKeySink, isPlaceholder, linesOn, widgetOf} from './widgets.js';

export const MASK = '•••';

/** @type {WeakSet<Element>} Fields once seen as secret, so that "show password" reveals nothing. */
export const secretFields = new WeakSet();

/** @type {WeakSet<EventTarget>} Fields whose validation message the browser has shown. */
export const reportedInvalid = new WeakSet();

const SECRET_WORDS = /\b(pass ?(word|wd|code|phrase)|pwd|secret|token|(api|access|private|license) ?key|otp|totp|2 ?fa|mfa|pin|cvv2?|cvc|csc|ssn|(card|cc) ?(number|num|no)|credit ?card|(security|verification|recovery|backup|authentication|one time) code)\b(?! ?(name|label|description|title|type|hint|holder|limit|count|length|lifetime|url|endpoint))/;
/** In an identifier, these also name the chips of a tag field and the markers of a map. */
const AMBIGUOUS_WORDS = /\b(token|pin)\b/g;
/** A label that ends so asks for nothing secret. */
const ORDINARY_LABEL = /\b(tags?|labels?|keywords?|categor(y|ies)|topics?|skills?|recipients?|to|cc|search|filter|name|title|city|town|street|address|country|state|zip|postcode|company|e ?mail|phone|date)\W*$/;

/** @param {Element} el @returns {el is HTMLInputElement | HTMLTextAreaElement} */
export function isTextField(el) {
  return el instanceof HTMLTextAreaElement
    || (el instanceof HTMLInputElement && /^(text|search|email|url|tel|password|number)$/.test(el.type));
}

/** @param {Element} el */
export function isSecret(el) {
  if (isTextField(el) && !secretFields.has(el) && asksForSecret(el)) secretFields.add(el);
  return secretFields.has(el);
}

/** @param {HTMLInputElement | HTMLTextAreaElement} field */
function asksForSecret(field) {
  const autocomplete = attr(field, 'autocomplete');
  if (field.type === 'password' || /current-password|one-time-code|cc-(number|csc|exp)/.test(autocomplete) || codeBoxes(field).length > 3) return true;
  if (/disc|circle|square/.test(getComputedStyle(field).getPropertyValue('-webkit-text-security'))) return true;
  if (field.type === 'search') return false;
  const asWords = (/** @type {string} */ text) => text.replace(/([a-z])([A-Z])/g, '$1 $2').replace(/[-_]/g, ' ').toLowerCase();
  const labels = [attr(field, 'aria-label'), attr(field, 'placeholder'), labelName(field), ariaName(field)].map(asWords), identifiers = asWords(`${attr(field, 'name')} | ${attr(field, 'id')}`);
  if (SECRET_WORDS.test([...labels, identifiers.replace(AMBIGUOUS_WORDS, '')].join(' | '))) return true;
  // What is left is weak evidence: pages also say new-password only to turn autofill off.
  const suggests = roleOf(field) === 'combobox' || /^(list|both)$/.test(attr(field, 'aria-autocomplete'));
  return (/password/.test(autocomplete) || SECRET_WORDS.test(identifiers)) && !suggests && !labels.some(label => ORDINARY_LABEL.test(label));
}

/** The row of one-character boxes that el is part of, or []. @param {Element} el @returns {HTMLInputElement[]} */
export function codeBoxes(el) {
  const isBox = (/** @type {Element} */ box) => box instanceof HTMLInputElement && isTextField(box) && box.maxLength === 1;
  if (!isBox(el)) return [];
  for (let group = el.parentElement, level = 0; group && level < 3; group = group.parentElement, level++) {
    const boxes = [...group.querySelectorAll('input')].filter(isBox);
    if (boxes.length > 1) return boxes;
  }
  return [];
}

/** The value of a control, secret or not. @param {Element} el @param {string} role */
export function rawValue(el, role) {
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].filter(option => !isPlaceholder(option)).map(option => squeeze(option.label)).join(', ');
  if (el instanceof HTMLInputElement && el.type === 'file') return [...el.files ?? []].map(file => file.name).join(', ');
  const widget = (role === 'combobox' || isKeySink(el)) && widgetOf(el);
  if (widget) return role === 'combobox' ? dropdownValue(widget, el) : linesOn(widget).text;
  if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) return FIELD_ROLES.has(role) ? el.value : '';
  if (role === 'spinbutton' && (isPlaceholder(el) || (!el.hasAttribute('aria-valuenow') && !/\d/.test(el.textContent ?? '')))) return '';
  if (el instanceof HTMLElement && isEditor(el)) return editorText(el);
  if (role === 'slider' || role === 'spinbutton') return attr(el, 'aria-valuetext') || attr(el, 'aria-valuenow');
  return FIELD_ROLES.has(role) && role !== 'listbox' ? contentText(el, {drawn: true}) : '';
}

/** @param {HTMLElement} editor */
function editorText(editor) {
  const text = editor.innerText.replace(/\n{2,}/g, '\n').trim(), fixed = editor.querySelector('[contenteditable=false]');
  return fixed && squeeze(fixed.textContent ?? '') === squeeze(text.replace(/\p{Cf}/gu, '')) && isPlaceholder(fixed) ? '' : text;
}

/** What a dropdown shows while nothing is chosen. @param {Element} el @param {string} role */
export function promptOf(el, role) {
  const widget = role === 'combobox' && !rawValue(el, role) && widgetOf(el);
  return widget ? choicesOn(widget, el).join(' ') : '';
}

/** A dropdown's choices, and then what is typed in it. @param {Element} widget @param {Element} field */
function dropdownValue(widget, field) {
  const choices = isPlaceholder(widget) ? [] : choicesOn(widget, field, isPlaceholder), typed = field instanceof HTMLInputElement && (!choices.length || isVisible(field)) ? field.value : '';
  return [...choices, typed].filter(Boolean).join(', ');
}

/** The value as it may be shown. @param {Element} el @param {string} role */
export function valueOf(el, role) {
  const value = rawValue(el, role);
  if (value && isSecret(el)) return MASK;
  const editor = isKeySink(el) && widgetOf(el);
  return editor && linesOn(editor).partial ? `(lines in sight) ${value}` : value;
}

/** @param {Element} el */
export const isDisabled = el => Element.prototype.matches.call(el, ':disabled') || !!climb(el, each => attr(each, 'aria-disabled') === 'true');

/** @param {Element} el */
export const isReadOnly = el => (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement ? el.readOnly : attr(el, 'aria-readonly') === 'true');

/** A list without ARIA tells of an item's tick only by a class. */
const TICKED = /(^| )(is-)?checked( |$)/;

/** 'true', 'false' or 'mixed'; '' for what cannot be checked. @param {Element} el @param {string} role @returns {string} */
export function checkedState(el, role) {
  if (el instanceof HTMLInputElement && (el.type === 'checkbox' || el.type === 'radio')) return el.indeterminate ? 'mixed' : String(el.checked);
  // A painted switch may keep its state in a checkbox that has no box.
  const store = !role || role === 'clickable' ? el.querySelector(':scope > input[type=checkbox]:only-of-type') : null;
  if (store && !store.checkVisibility({visibilityProperty: true}) && getComputedStyle(el).cursor === 'pointer') return checkedState(store, 'checkbox');
  return attr(el, 'aria-checked') || attr(el, 'aria-pressed') || (TICKED.test(attr(el, 'class')) ? 'true' : CHECK_ROLES.has(role) ? 'false' : '');
}

/** @param {Element} el @param {string} role */
export function statesOf(el, role) {
  const states = [];
  if (CONTAINER_ROLES.has(role)) return [];
  const checked = checkedState(el, role);
  if (checked === 'true') states.push(el.hasAttribute('aria-pressed') ? 'pressed' : 'checked');
  if (checked === 'mixed') states.push('mixed');
  if (attr(el, 'aria-selected') === 'true') states.push('selected');
  if (el.hasAttribute('aria-current') && attr(el, 'aria-current') !== 'false') states.push('current');
  const details = el.localName === 'summary' ? el.parentElement : null;
  const expanded = details ? String(details.hasAttribute('open')) : attr(el, 'aria-expanded');
  if (expanded === 'true') states.push('expanded');
  if (expanded === 'false' && (details || role === 'treeitem')) states.push('collapsed');
  if (role === 'link' ? attr(el, 'aria-disabled') === 'true' : isDisabled(el)) states.push('disabled');
  if (!isLabelled(role)) return states;
  // A dropdown whose input takes no text can still be chosen from.
  if (isReadOnly(el) && !(role === 'combobox' && el instanceof HTMLInputElement)) states.push('readonly');
  if (el.hasAttribute('required') || attr(el, 'aria-required') === 'true') states.push('required');
  if (attr(el, 'aria-invalid') === 'true' || validationMessage(el)) states.push('invalid');
  return states;
}

/** What the browser told the user about a field that it would not submit. @param {Element} el */
export function validationMessage(el) {
  if (!reportedInvalid.has(el) || !('validationMessage' in el)) return '';
  return isSecret(el) && el.validationMessage && rawValue(el, 'textbox') ? 'The value is not accepted.' : String(el.validationMessage);
}
