// What a control holds and what state it is in. Secret values stop here.
import {attr, climb, isPlain, squeeze} from './dom.js';
import {choicesOn, faceOf, isKeySink, linesOn} from './faces.js';
import {contentText, labelName} from './names.js';
import {CHECK_ROLES, FIELD_ROLES, isEditor} from './roles.js';

export const MASK = '•••';

/** @type {WeakSet<Element>} Fields once seen as secret, so that "show password" reveals nothing. */
export const secretFields = new WeakSet();

/** @type {WeakSet<EventTarget>} Fields whose validation message the browser has shown. */
export const reportedInvalid = new WeakSet();

const SECRET_WORDS = /\b(pass ?(word|wd|code|phrase)|pwd|secret|token|(api|access|private|license) ?key|otp|totp|2 ?fa|mfa|pin|cvv2?|cvc|csc|ssn|(card|cc) ?(number|num|no)|credit ?card|(security|verification|recovery|backup|authentication|one time) code)\b(?! ?(name|label|description|title|type|hint|holder))/;

/** @param {Element} el @returns {el is HTMLInputElement | HTMLTextAreaElement} */
export function isTextField(el) {
  return el instanceof HTMLTextAreaElement
    || (el instanceof HTMLInputElement && /^(text|search|email|url|tel|password|number)$/.test(el.type));
}

/** @param {Element} el */
export function isSecret(el) {
  if (secretFields.has(el)) return true;
  if (!isTextField(el)) return false;
  const words = [attr(el, 'name'), attr(el, 'id'), attr(el, 'aria-label'), attr(el, 'placeholder'), labelName(el)]
    .join(' | ').replace(/([a-z])([A-Z])/g, '$1 $2').replace(/[-_]/g, ' ').toLowerCase();
  const secret = el.type === 'password' || /password|one-time-code|cc-(number|csc|exp)/.test(attr(el, 'autocomplete'))
    || (el.type !== 'search' && SECRET_WORDS.test(words)) || getComputedStyle(el).getPropertyValue('-webkit-text-security') === 'disc'
    || codeBoxes(el).length > 3;
  if (secret) secretFields.add(el);
  return secret;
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
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map(option => squeeze(option.label)).join(', ');
  if (el instanceof HTMLInputElement && el.type === 'file') return [...el.files ?? []].map(file => file.name).join(', ');
  const face = (role === 'combobox' || isKeySink(el)) && faceOf(el);
  if (face) return role === 'combobox' ? dropdownValue(face, el) : linesOn(face).text;
  if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) return FIELD_ROLES.has(role) ? el.value : '';
  if (el instanceof HTMLElement && isEditor(el)) return el.innerText.replace(/\n{2,}/g, '\n').trim();
  if (role === 'slider' || role === 'spinbutton') return attr(el, 'aria-valuetext') || attr(el, 'aria-valuenow');
  return FIELD_ROLES.has(role) && role !== 'listbox' ? contentText(el, {drawn: true}) : '';
}

/** A dropdown's choices, and then what is typed in it. @param {Element} face @param {Element} field */
function dropdownValue(face, field) {
  const choices = choicesOn(face, field), typed = field instanceof HTMLInputElement && (!choices.length || isPlain(field)) ? field.value : '';
  return [...choices, typed].filter(Boolean).join(', ');
}

/** The value as it may be shown. @param {Element} el @param {string} role */
export function valueOf(el, role) {
  const value = rawValue(el, role);
  if (value && isSecret(el)) return MASK;
  const editor = isKeySink(el) && faceOf(el);
  return editor && linesOn(editor).partial ? `(lines in sight) ${value}` : value;
}

/** @param {Element} el */
export const isDisabled = el => Element.prototype.matches.call(el, ':disabled') || !!climb(el, each => attr(each, 'aria-disabled') === 'true');

/** @param {Element} el */
export const isReadOnly = el => (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement ? el.readOnly : attr(el, 'aria-readonly') === 'true');

/** A list without ARIA tells of an item's tick only by a class. */
const TICKED = /(^| )(is-)?checked( |$)/;

/** 'true', 'false' or 'mixed'; '' for what cannot be checked. @param {Element} el @param {string} role */
export function checkedState(el, role) {
  if (el instanceof HTMLInputElement && (el.type === 'checkbox' || el.type === 'radio')) return el.indeterminate ? 'mixed' : String(el.checked);
  return attr(el, 'aria-checked') || attr(el, 'aria-pressed') || (TICKED.test(attr(el, 'class')) ? 'true' : CHECK_ROLES.has(role) ? 'false' : '');
}

/** @param {Element} el @param {string} role */
export function statesOf(el, role) {
  const states = [];
  if (role === 'scrollable' || role === 'dialog') return [];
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
  if (!FIELD_ROLES.has(role) && !CHECK_ROLES.has(role)) return states;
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
