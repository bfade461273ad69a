// What a select step works: a dropdown, a list, or a group of radios or buttons.
import {attr, boxOf, climb, focused, fold, holds, isVisible, parentOf, queryAll, referenced} from './dom.js';
import {captioned, fieldFor} from './entry.js';
import {isTextField} from './fields.js';
import {nameOf} from './hints.js';
import {isOnTop} from './layers.js';
import {returnToField} from './leave.js';
import {optionsOf} from './options.js';
import {popupOf} from './popups.js';
import {anyId, idOf, nodeOf} from './refs.js';
import {isDialog, roleOf} from './roles.js';
import {firstOf} from './rules.js';
import {walk} from './walk.js';
import {choicesOn, standInFor, widgetOf} from './widgets.js';

const RADIOS = 'input[type=radio],[role=radio]', BUTTONS = 'button,[role=button],[role=tab]';
const DROPDOWNS = 'select,[role=combobox],[role=listbox],[aria-haspopup]';

const newChoice = () => ({
  /** @type {Element | null} The dropdown. Its id may end, as a button's does when it shows another choice. */
  control: null,
  /** It is a group whose options are always shown, so a click on it would choose one. */
  inPlace: false,
  /** @type {WeakSet<Node>} What was on the page before it opened. */
  seenClosed: new WeakSet(),
  /** @type {Element | null} The box that shows its value. */
  box: null,
  /** @type {string[]} What that box showed before, folded. */
  shownBefore: [],
  /** @type {Set<string>} The labels of the options met since, folded. */
  labelsMet: new Set(),
  /** @type {Element | null} The option that was last found. */
  option: null,
  /** @type {Element | null} The box that holds the options. */
  list: null,
  /** That box floats, and no markup tells its options from the rest of the page. */
  floats: false,
  /** @type {WeakSet<Node>} The options of a tree that have been unfolded. */
  unfolded: new WeakSet(),
});

/** The choice that is being made. */
export let choice = newChoice();

/** Tells a native select from the rest, and notes what is shown before it opens. @param {{id: number}} target */
export function inspectChoice({id}) {
  const target = climb(nodeOf(id), () => true);
  if (!target) return {id};
  const named = controlFor(target), native = fieldFor(anyId(named), each => each instanceof HTMLSelectElement && (each === named || isVisible(each)));
  if (native && !standInFor(native)) return {id: anyId(native), native: true};
  if (named instanceof HTMLInputElement && named.list) return {id: anyId(named), suggestions: [...named.list.options].map(({value, label}) => ({value, label: label || value}))};
  const el = firstOf(WHOLE_CHOICES, named) ?? named, role = roleOf(el), {seenClosed} = choice = {...newChoice(), control: el, inPlace: isOptionGroup(el)};
  // A list that an earlier step left open is still this dropdown's popup.
  const popup = isExpanded(el) && popupOf(el), see = (/** @type {Node} */ node) => void (popup && holds(popup, node) || seenClosed.add(node));
  walk(document.documentElement, {text: see, control: see, frame() {}});
  const open = isExpanded(el) || choice.inPlace ? optionsOf(el) : [];
  if (isExpanded(el)) for (const {node} of open) seenClosed.delete(node);
  const widget = widgetOf(el), box = choice.box = widget && widget !== el ? widget : boxAround(el);
  choice.shownBefore = [buttonName(el), ...choicesOn(box, el), ...[box, ...box.querySelectorAll('input')].filter(isTextField).map(field => field.value)].map(fold);
  // A box without a role is named by its value, and stays the same dropdown when that changes.
  return {id: !role ? anyId(el) : el === target ? id : idOf(el, role, nameOf(el, role)), open: open.length > 0, inPlace: choice.inPlace, link: leadsAway(el)};
}

/** @param {Element} el */
const leadsAway = el => el instanceof HTMLAnchorElement && roleOf(el) === 'link' && !/^(#.*|javascript:.*|)$/.test(attr(el, 'href')) && !el.matches('[aria-haspopup],[aria-expanded]');

/** Whether el is a box of radios, or of nothing but buttons with words. @param {Element} el */
function isOptionGroup(el) {
  if (roleOf(el) || el.matches(DROPDOWNS)) return false;
  const buttons = [...el.querySelectorAll(BUTTONS)];
  return !!el.querySelector(RADIOS) || (buttons.length > 1 && buttons.every(button => button.textContent?.trim()) && !el.querySelector(`${DROPDOWNS},input`));
}

/** @param {Element} box */
const offersChoice = box => box.matches(`${DROPDOWNS},${RADIOS}`) || !!box.querySelector(DROPDOWNS) || isOptionGroup(box);

/** @type {import('./rules.js').Rules<[el: Element, next: Element | null, after: Element | null], Element>} What a target is the caption of.
 * after is the box after it, and next the same if its markup offers a choice. */
const CAPTIONED_CHOICES = {
  byMarkup: el => captioned(el) !== el && captioned(el),
  itself: el => (!!roleOf(el) || offersChoice(el)) && el,
  // Radios that follow without a box of their own are in the caption's, if no others are.
  looseRadios: (_, next) => !!next && next.querySelectorAll(RADIOS).length < 2 && [parentOf(next)].find(holdsOneRadioGroup),
  pressableWords: (el, next) => !next?.querySelector(RADIOS) && getComputedStyle(el).cursor === 'pointer' && el,
  dropdownInNext: (_, next) => !next?.querySelector(RADIOS) && next?.querySelector(DROPDOWNS),
  next: (_, next) => next,
  // A label is for a field, so the one box after it that takes the pointer is no button.
  pressableAfterLabel: (el, _, after) => !!el.closest('label') && !!after && solePressable(after),
};

/** @type {import('./rules.js').Rules<[el: Element], Element>} What a control is a part of. */
const WHOLE_CHOICES = {
  searchField: el => isTextField(el) && climb(el, isDropdown),
  openList: el => roleOf(el) === 'listbox' && queryAll('[aria-expanded=true]').find(each => isDropdown(each) && referenced(each, 'aria-controls').includes(el)),
  store: el => standInFor(el),
  radio: el => el.matches(RADIOS) && climb(el, holdsOneRadioGroup),
};

/** @param {Element} el */
const isDropdown = el => roleOf(el) === 'combobox';

/** @param {Element | null} box */
function holdsOneRadioGroup(box) {
  const names = [...box?.querySelectorAll(RADIOS) ?? []].map(radio => attr(radio, 'name'));
  return names.length > 1 && new Set(names).size === 1;
}

/** @param {Element} el */
function controlFor(el) {
  const next = climb(el, outer => outer.nextElementSibling || parentOf(outer)?.textContent?.trim() !== el.textContent?.trim())?.nextElementSibling ?? null;
  return firstOf(CAPTIONED_CHOICES, el, next && offersChoice(next) ? next : null, next) ?? el;
}

/** The part of a box that has a pointer cursor and no role, if all that has that cursor lies in it. @param {Element} box */
function solePressable(box) {
  const [first, ...rest] = [box, ...box.querySelectorAll('*')].filter(el => getComputedStyle(el).cursor === 'pointer' && isVisible(el));
  return first && !roleOf(first) && rest.every(el => holds(first, el)) ? first : null;
}

/** The largest box around a control that is still about its height and holds no other field. @param {Element} el */
function boxAround(el) {
  let box = el;
  const height = Math.max(boxOf(el).height, 24);
  for (let outer = parentOf(el), level = 0; outer && outer !== document.body && level < 4; outer = parentOf(outer), level++) {
    const others = [...outer.querySelectorAll('input,select,textarea,[role=combobox]')].filter(each => !holds(el, each) && !holds(each, el) && isVisible(each));
    if (boxOf(outer).height > height * 3 || others.length) break;
    box = outer;
  }
  return box;
}

/** A button may show its choice as an icon, which only its name tells. @param {Element} el */
export const buttonName = el => (roleOf(el) === 'button' ? nameOf(el, 'button') : '');

/** @param {number} id */
export const dropdownNow = id => (choice.control?.isConnected ? choice.control : climb(nodeOf(id), () => true));

/** @param {Element} el */
export const isExpanded = el => attr(el, 'aria-expanded') === 'true';

/** Whether the dropdown's list is a popup that is still open. @param {{id: number}} target */
export function isListOpen({id}) {
  const el = dropdownNow(id), {option, seenClosed} = choice;
  if (el?.hasAttribute('aria-expanded')) return isExpanded(el);
  return !!option?.isConnected && !seenClosed.has(option) && isVisible(option);
}

/** Gives the focus back, if Escape would then close only the list and not a dialog around it too. @param {{id: number}} target */
export function readyEscape({id}) {
  const dialog = climb(nodeOf(id), isDialog);
  // A list that covers the whole dialog is a modal of its own.
  const alone = !dialog || !isOnTop(dialog);
  return alone && (returnToField() || focused() !== document.body);
}
