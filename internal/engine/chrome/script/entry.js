// Tells how text gets into a target.
import {isDatePicker} from './calendar.js';
import {attr, boxOf, climb, focused, holds, isVisible, parentOf, shadowOf, stackedOn} from './dom.js';
import {codeBoxes, isReadOnly, isSecret, isTextField, rawValue} from './fields.js';
import {anyId, idOf, nodeOf} from './refs.js';
import {isEditor, listening, roleOf} from './roles.js';
import {firstOf} from './rules.js';
import {describeSegments, segmentsOf} from './segments.js';
import {hasEditContext, isFramed, isKeySink, linesOn, widgetOf} from './widgets.js';

/** More text than this does not fit a screen. */
const SCREEN = {lines: 30, chars: 2000};

/** @param {Element} el */
export const takesText = el => isTextField(el) || isEditor(el) || hasEditContext(el);

/** Whether el is a field that only catches keys, and is too small or faint to show them. @param {Element} el */
export const isHelper = el => isKeySink(el) || (el instanceof HTMLTextAreaElement && (!isVisible(el) || el.clientWidth < 16));

/** The control or group that el is the caption of, or else el. @param {Element} el */
export function captioned(el) {
  const label = el.closest('label'), id = attr(el, 'id'), root = /** @type {Document | ShadowRoot} */ (el.getRootNode());
  if (roleOf(el)) return el;
  return label?.control ?? (id && root.querySelector(`[aria-labelledby~="${CSS.escape(id)}"]`) || el);
}

/** The field that a target stands for: itself, the one that it is the caption of, or the only one inside it.
 * @param {number} id @param {(el: Element) => unknown} suits */
export function fieldFor(id, suits) {
  const el = climb(nodeOf(id), () => true);
  if (!el) return null;
  const own = climb(el, each => each === el ? suits(each) : isEditor(each) && suits(each)) ?? [captioned(el)].find(suits);
  if (own) return own;
  const inner = [el, shadowOf(el)].flatMap(root => [...root?.querySelectorAll('input,textarea,select,[contenteditable],[role]') ?? []]).filter(suits);
  const shown = inner.length > 1 ? inner.filter(each => each.checkVisibility() && attr(each, 'aria-hidden') !== 'true') : inner;
  return shown.length === 1 ? shown[0] : null;
}

/** The first box of a split code, for a target that is the group or its caption. @param {Element} el */
function firstBoxUnder(el) {
  const first = el.querySelector('input') ?? el.nextElementSibling?.querySelector('input');
  return first && codeBoxes(first)[0] === first ? first : null;
}

/** Whether a helper field feeds a program, and not a text that could be selected and replaced. @param {Element} field */
function isTerminal(field) {
  if (attr(field, 'aria-multiline') === 'false' || /terminal|console|\bshell|xterm/i.test(attr(field, 'aria-label') + attr(field, 'class'))) return true;
  const around = widgetOf(field) ?? parentOf(field);
  return !!around?.querySelector('canvas') && !linesOn(around).text && attr(field, 'aria-multiline') !== 'true';
}

/** @type {import('./rules.js').Rules<[field: Element], string>} Go's FieldKind describes the kinds. A field that fits no row is a stepper. */
const FIELD_KINDS = {
  codeBoxes: field => codeBoxes(field).length > 0 && 'boxes',
  terminal: field => isHelper(field) && isTerminal(field) && 'keys',
  textInput: field => field instanceof HTMLInputElement && isTextField(field) && 'line',
  editor: field => takesText(field) && 'editor',
  otherInput: field => field instanceof HTMLInputElement && 'value',
};

/** @type {import('./rules.js').Rules<[target: Element, inControl: boolean], string>} What takes text without being a field. */
const OTHER_KINDS = {
  datePicker: target => isDatePicker(captioned(target)) && 'picker',
  cell: (target, inControl) => !inControl && !!climb(target, el => el.matches('td,[role=gridcell],[role=cell]')) && 'cell',
  listener: (target, inControl) => !inControl && !!climb(target, listensForKeys) && 'keys',
  overCanvas: (target, inControl) => !inControl && stackedOn(target).some(el => el.localName === 'canvas') && 'keys',
  // A placeholder that a click turns into a field.
  textCursor: target => getComputedStyle(target).cursor === 'text' && 'keys',
};

/** Whether a click on el is likely to give it the keyboard, or to put a field in its place. @param {Element} el */
function listensForKeys(el) {
  if (el === document.body || el === document.documentElement) return false;
  const drawsField = !el.children[3] && (listening.has(el) || el.hasAttribute('onclick') || el.hasAttribute('ondblclick'));
  return drawsField || el.matches('canvas,svg,[role=application],[tabindex]:not(main,[role=dialog],[role=tabpanel],[role=main])')
    || [...el.querySelectorAll('textarea,[role=textbox]')].slice(0, 3).some(field => isHelper(field) && holds(widgetOf(field) ?? parentOf(field) ?? field, el));
}

/** @param {{id: number}} target */
export function inspectField({id}) {
  const target = climb(nodeOf(id), () => true);
  if (!target) return {kind: ''};
  const segments = segmentsOf(captioned(target));
  if (segments.length) return {kind: 'segments', ...describeSegments(segments, target)};
  const el = fieldFor(id, each => takesText(each) || /^(date|time|datetime|month|week|color|slider|spinbutton)$/.test(roleOf(each))) ?? firstBoxUnder(target);
  if (el) return describeField(el);
  const kind = firstOf(OTHER_KINDS, target, !!climb(target, roleOf));
  return kind ? {id: anyId(kind === 'picker' ? captioned(target) : target), kind} : {kind: ''};
}

/** What has the keyboard. A frame has no kind. */
export function inspectFocus() {
  const el = focused() ?? document.documentElement;
  if (el.matches('iframe,frame')) return {id: idOf(el, 'frame', '')};
  return takesText(el) && attr(el, 'role') !== 'spinbutton' || el instanceof HTMLInputElement && /text|number|date|time/.test(el.type) ? describeField(el) : {id: anyId(el), kind: 'keys', pressable: /^(button|link|checkbox|radio|switch|menuitem)/.test(roleOf(el))};
}

/** @param {Element} el */
function describeField(el) {
  const kind = firstOf(FIELD_KINDS, el) ?? 'stepper', native = el instanceof HTMLInputElement;
  const limit = (/** @type {string} */ name) => (kind === 'stepper' && el.hasAttribute(name) ? Number(attr(el, name)) : undefined);
  const value = rawValue(el, 'textbox'), widget = isKeySink(el) && widgetOf(el);
  return {
    id: anyId(el), kind, type: native ? el.type : el.localName, value, helper: isHelper(el), code: /mono|courier|consolas/i.test(getComputedStyle(el).fontFamily),
    empty: native ? !el.value && !el.validity.badInput : !widget && !value.replace(/\p{Cf}/gu, '') && !el.querySelector('img,hr,table,li'),
    long: value.length > SCREEN.chars || value.split('\n').length > SCREEN.lines || (!!widget && linesOn(widget).partial),
    placeholder: attr(el, 'placeholder'), popup: el.hasAttribute('aria-haspopup'), startsRange: startsRange(el),
    secret: isSecret(el), readOnly: isReadOnly(el), min: limit('aria-valuemin'), max: limit('aria-valuemax'),
  };
}

/** Whether a field shares one frame with an empty one after it, as the ends of a range do. @param {Element} field */
function startsRange(field) {
  const frame = field.hasAttribute('aria-haspopup') ? parentOf(field) : climb(field, isFramed), [first, second, third] = frame?.querySelectorAll('input') ?? [];
  if (!frame || first !== field || !second || third || second.value) return false;
  return [first, second].every(end => end.hasAttribute('aria-haspopup')) || (!isFramed(field) && boxOf(frame).height < boxOf(field).height * 2);
}
