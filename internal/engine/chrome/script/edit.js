// The page's side of typing: the focus, values that keys cannot set, and reading back.
import {climb, elementAt, focused, holds, isVisible, parentOf, squeeze} from './dom.js';
import {isHelper, takesText} from './entry.js';
import {widgetOf, isKeySink} from './widgets.js';
import {codeBoxes, isTextField, rawValue} from './fields.js';
import {forgetMessages, missedMessages, unreadMessages} from './messages.js';
import {contentText} from './names.js';
import {nodeOf} from './refs.js';
import {isEditor} from './roles.js';
import {nextFrame} from './settle.js';
import {askTimers} from './hooks.js';

/** @type {{field: Element, strayed: boolean} | null} Where typed text may land. */
let typing = null;

export function startGuardingKeys() {
  addEventListener('focusout', event => visited.add(event.composedPath()[0]), true);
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

/** @type {HTMLElement | SVGElement | null} */
export let focusedByUs = null;

/** Lets a mask move the caret, or a picker put in its default, which would scramble what is typed meanwhile. @param {Element} field */
async function focusWork(field) {
  const ends = performance.now() + 250, isDue = (due = askTimers('ask')) => due >= 0 && performance.now() + due < ends;
  if (field.hasAttribute('aria-haspopup')) await nextFrame();
  while (isDue()) await nextFrame();
}

/** Focuses an element, and tells whether it has the keyboard.
 * @param {{id: number, guard?: boolean}} target guard: text may go nowhere else */
export async function takeFocus({id, guard}) {
  const el = climb(nodeOf(id), () => true);
  if (!(el instanceof HTMLElement || el instanceof SVGElement)) return false;
  if (!holds(el, focused())) {
    (focusedByUs = el).focus({preventScroll: true});
    if (guard) await focusWork(el);
  }
  typing = guard ? {field: el, strayed: false} : null;
  return holds(el, focused());
}

/** @type {WeakSet<EventTarget>} Fields that have had the keyboard, and so have a caret of their own. */
const visited = new WeakSet();

/** Focuses a field for typing at its caret, which is at the end if it has had none. @param {{id: number}} target */
export async function takeCaret({id}) {
  const el = nodeOf(id), selection = getSelection();
  if (!(el instanceof Element)) return false;
  const placed = holds(el, focused()) || (isEditor(el) ? holds(el, selection?.anchorNode ?? null) : visited.has(el));
  if (!await takeFocus({id})) return false;
  if (!placed && !isHelper(el)) selection?.modify('move', 'forward', 'documentboundary');
  return true;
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

/** Pastes into an editor, and returns whether it took the paste.
 * @param {{id: number, text: string, literal: boolean}} entry literal: as one paragraph a line, which the editor is not to read as Markdown */
export function pasteText({id, text, literal}) {
  const el = nodeOf(id);
  if (!(el instanceof Element) || !holds(el, focused())) return false;
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  if (literal && !isKeySink(el)) clipboardData.setData('text/html', text.split('\n').map(paragraphOf).join(''));
  // Some editors take the event only by stopping it, and must not get the text a second time.
  let passedOn = false;
  const notice = () => { passedOn = true; };
  addEventListener('paste', notice);
  const prevented = !el.dispatchEvent(new ClipboardEvent('paste', {clipboardData, bubbles: true, cancelable: true, composed: true}));
  removeEventListener('paste', notice);
  return prevented || (!passedOn && isKeySink(el));
}

/** @param {string} line */
function paragraphOf(line) {
  const paragraph = document.createElement('p');
  paragraph.style.whiteSpace = 'pre-wrap';
  paragraph.append(line || document.createElement('br'));
  return paragraph.outerHTML;
}

/** Fires the events of a user's edit. @param {Element} el */
export function announce(el) {
  el.dispatchEvent(new Event('input', {bubbles: true, composed: true}));
  el.dispatchEvent(new Event('change', {bubbles: true}));
}

export function endTyping() {
  typing = null;
}

/** @type {{box: Element, text: string, messages: string[], middle: [number, number]} | null} How things stood before the typing. */
let before = null;

/** @param {Element} box */
const lettersIn = box => (box.textContent ?? '').slice(-200_000).replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();

/** Notes what stands around a target, so that text can be seen to arrive there. @param {{id: number}} target */
export function beginEntry({id}) {
  const el = climb(nodeOf(id), () => true);
  if (!el) return;
  let level = 0;
  const box = climb(widgetOf(el) ?? el, outer => level++ === 4 || outer === document.body || !parentOf(outer)) ?? el, rect = el.getBoundingClientRect();
  before = {box, text: lettersIn(box), messages: unreadMessages(), middle: [rect.left + rect.width / 2, rect.top + rect.height / 2]};
}

/** Whether the page has put a text beside the field: as a tag, a block of its own, or a terminal's echo. @param {string} text */
function isEchoed(text) {
  const letters = text.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();
  return !!before && !!letters && lettersIn(before.box).split(letters).length > before.text.split(letters).length;
}

/** What a field holds now. This is the one place where a secret value leaves the page.
 * @param {{id: number, text: string, done?: boolean}} target text: what was typed; done: typing is over */
export function readBack({id, text, done}) {
  const strayed = !!typing?.strayed, known = nodeOf(id) ?? typing?.field, rest = known instanceof HTMLInputElement ? known.value : '';
  const echoed = isEchoed(text.endsWith(rest) ? text.slice(0, text.length - rest.length) || text : text);
  if (done) typing = null;
  // Complaints of half-typed text are not worth telling.
  if (done) forgetMessages(missedMessages().filter(message => !before?.messages.includes(message)));
  // A framework may have put a new field in the place of the old one.
  const el = known?.isConnected ? known : focused();
  if (!(el instanceof Element) || (!known?.isConnected && !takesText(el))) return {gone: true, echoed};
  if (!takesText(el) && !(el instanceof HTMLInputElement)) return {value: el.getAttribute('aria-valuenow') ?? contentText(el, {drawn: true}), echoed};
  return {value: rawValue(el, 'textbox'), strayed, echoed, parts: partsFrom(el).map(part => part.value).join(''), drawn: isKeySink(el), shown: isVisible(el)};
}

/** What a grid's cell shows, or the one that was drawn in its place; null while its editor is open. @param {{id: number}} target */
export function readCell({id}) {
  const cell = climb(nodeOf(id) ?? (before && elementAt(...before.middle)), el => el.matches('td,[role=gridcell],[role=cell]') || el === nodeOf(id)), editor = focused();
  if (editor && takesText(editor) && !isHelper(editor) && (!cell || holds(cell, editor))) return null;
  return cell ? squeeze(contentText(cell, {drawn: true})) : '';
}
