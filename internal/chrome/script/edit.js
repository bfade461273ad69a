// The page's side of typing and checking: focus, values that keys cannot set, and reading back.
import {attr, climb, focused, holds, parentOf, shadowOf} from './dom.js';
import {hasEditContext, isKeySink} from './faces.js';
import {checkedState, codeBoxes, isReadOnly, isSecret, isTextField, rawValue} from './fields.js';
import {anyId, nodeOf} from './refs.js';
import {isEditor, roleOf} from './roles.js';

/** @param {Element} el */
const takesKeys = el => isTextField(el) || isEditor(el) || hasEditContext(el);

/** The field that a target stands for: itself, a label's, or the only one inside it.
 * @param {number} id @param {(el: Element) => unknown} suits */
export function fieldFor(id, suits) {
  const el = climb(nodeOf(id), () => true);
  if (!el) return null;
  const own = climb(el, each => each === el ? suits(each) : isEditor(each) && suits(each));
  if (own) return own;
  if (el instanceof HTMLLabelElement && el.control && suits(el.control)) return el.control;
  const inner = [el, shadowOf(el)].flatMap(root => [...root?.querySelectorAll('input,textarea,select,[contenteditable],[role]') ?? []]).filter(suits);
  const shown = inner.length > 1 ? inner.filter(each => each.checkVisibility()) : inner;
  return shown.length === 1 ? shown[0] : null;
}

/** How text gets into a target. @param {{id: number}} target */
export function inspectField({id}) {
  const el = fieldFor(id, each => takesKeys(each) || /^(date|time|datetime|month|week|color|slider|spinbutton)$/.test(roleOf(each))) ?? firstBoxUnder(id);
  if (!el) return {kind: ''};
  const native = el instanceof HTMLInputElement, boxes = codeBoxes(el);
  const kind = boxes.length ? 'boxes' : takesKeys(el) ? (native ? 'line' : 'editor') : native ? 'value' : 'stepper';
  const limit = (/** @type {string} */ name) => (kind === 'stepper' && el.hasAttribute(name) ? Number(attr(el, name)) : undefined);
  return {
    id: anyId(el), kind, type: native ? el.type : el.localName, empty: native && !el.value && !el.validity.badInput,
    secret: isSecret(el), readOnly: isReadOnly(el), min: limit('aria-valuemin'), max: limit('aria-valuemax'),
  };
}

/** The first box of a split code, for a target that is the group or its caption. @param {number} id */
function firstBoxUnder(id) {
  const el = climb(nodeOf(id), () => true), first = el?.querySelector('input') ?? el?.nextElementSibling?.querySelector('input');
  return first && codeBoxes(first)[0] === first ? first : null;
}

/** @type {{field: Element, strayed: boolean} | null} Where typed text may land. */
let typing = null;

export function startGuardingKeys() {
  addEventListener('beforeinput', event => {
    if (!typing || !event.isTrusted || !typing.field.isConnected) return;
    const now = focused();
    if (!now || holds(typing.field, now) || holds(now, typing.field) || isNextPart(typing.field, now)) return;
    typing.strayed = true;
    event.preventDefault();
    event.stopImmediatePropagation();
  }, true);
}

/** The short boxes, from el on, that together take one code or number. @param {Element} el */
function partsFrom(el) {
  const isPart = (/** @type {Element} */ box) => box instanceof HTMLInputElement && isTextField(box) && ((box.maxLength > 0 && box.maxLength <= 6) || box.offsetWidth < 70);
  if (!isPart(el)) return [];
  for (let group = parentOf(el), level = 0; group && level < 3; group = parentOf(group), level++) {
    const parts = [...group.querySelectorAll('input')].filter(isPart);
    if (parts.length > 1) return parts.slice(parts.findIndex(part => part === el));
  }
  return [];
}

/** @param {Element} field @param {Element} other */
const isNextPart = (field, other) => partsFrom(field).some(part => part === other);

/** Focuses an element, and tells whether it has the keyboard.
 * @param {{id: number, guard?: boolean}} target guard: text may go nowhere else */
export function takeFocus({id, guard}) {
  const el = climb(nodeOf(id), () => true);
  if (!(el instanceof HTMLElement || el instanceof SVGElement)) return false;
  if (!holds(el, focused())) el.focus({preventScroll: true});
  typing = guard ? {field: el, strayed: false} : null;
  return holds(el, focused());
}

/** Selects a later box of a split code, whether or not the page has moved there. @param {{id: number, places: number}} target */
export function selectBox({id, places}) {
  const el = nodeOf(id), boxes = el instanceof Element ? codeBoxes(el) : [], box = boxes[boxes.findIndex(each => each === el) + places];
  box?.focus();
  box?.select();
}

/** Sets a date, colour or range, which have no text to type into. Returns false if the browser would not take the value.
 * @param {{id: number, text: string}} entry */
export function setValue({id, text}) {
  const el = nodeOf(id);
  if (!(el instanceof HTMLInputElement)) return false;
  const trial = /** @type {HTMLInputElement} */ (el.cloneNode());
  trial.value = text;
  if (el.type === 'range' ? Number(trial.value) !== Number(text) : text && trial.value.toLowerCase() !== text.toLowerCase().replace(' ', 't')) return false;
  el.value = trial.value;
  announce(el);
  return true;
}

/** Pastes into an editor that draws its own text, which may treat any other input as keys, to indent and to pair.
 * Returns whether it took the paste. @param {{id: number, text: string}} entry */
export function pasteText({id, text}) {
  const el = nodeOf(id);
  if (!(el instanceof Element) || !isKeySink(el) || el !== focused()) return false;
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  // Some editors take the event only by stopping it, and must not get the text a second time.
  let passedOn = false;
  const notice = () => { passedOn = true; };
  addEventListener('paste', notice);
  const prevented = !el.dispatchEvent(new ClipboardEvent('paste', {clipboardData, bubbles: true, cancelable: true, composed: true}));
  removeEventListener('paste', notice);
  return prevented || !passedOn;
}

/** Fires the events of a user's edit. @param {Element} el */
export function announce(el) {
  el.dispatchEvent(new Event('input', {bubbles: true, composed: true}));
  el.dispatchEvent(new Event('change', {bubbles: true}));
}

export function endTyping() {
  typing = null;
}

/** What a field holds now. This is the one place where a secret value leaves the page.
 * @param {{id: number, done?: boolean}} target done: typing is over */
export function readBack({id, done}) {
  const strayed = !!typing?.strayed, known = nodeOf(id) ?? typing?.field;
  if (done) typing = null;
  // A framework may have put a new field in the place of the old one.
  const el = known?.isConnected ? known : focused();
  if (!(el instanceof Element) || (!known?.isConnected && !takesKeys(el))) return {gone: true};
  if (!takesKeys(el) && !(el instanceof HTMLInputElement)) return {value: attr(el, 'aria-valuenow')};
  return {value: rawValue(el, 'textbox'), strayed, parts: partsFrom(el).map(part => part.value).join(''), drawn: isKeySink(el)};
}

/** The state of the checkbox, radio or switch that a target stands for. @param {{id: number}} target */
export function inspectCheck({id}) {
  const el = fieldFor(id, each => checkedState(each, roleOf(each)));
  return el ? {id: anyId(el), state: checkedState(el, roleOf(el)), radio: /radio/.test(roleOf(el))} : {};
}
