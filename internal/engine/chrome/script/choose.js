// The page's side of choosing from a dropdown, a list or a radio group.
import {attr, boxOf, climb, focused, fold, hasPhrase, holds, isPlain, parentOf, queryAll, referenced, squeeze} from './dom.js';
import {announce} from './edit.js';
import {captioned, fieldFor} from './entry.js';
import {choicesOn, faceOf, isOnFace, isPopup, standInFor} from './faces.js';
import {checkedState, isDisabled, isReadOnly, isTextField} from './fields.js';
import {nameKey} from './find.js';
import {nameOf} from './hints.js';
import {radiosAfter} from './labels.js';
import {isOnTop} from './layers.js';
import {returnToField} from './leave.js';
import {bareName, contentText} from './names.js';
import {popupOf} from './popups.js';
import {anyId, beginPass, idOf, nodeOf} from './refs.js';
import {FIELD_ROLES, isDialog, roleOf} from './roles.js';
import {walk} from './walk.js';

const OPTION_ROLES = /^(option|menuitem|menuitemradio|menuitemcheckbox|treeitem|radio)$/;
const RADIOS = 'input[type=radio],[role=radio]', CHOICES = `${RADIOS},select,[role=combobox],[role=listbox],[aria-haspopup]`;

/** @type {WeakSet<Node>} What was on the page before the dropdown opened. */
let seenClosed = new WeakSet();
/** @type {Element | null} The dropdown. Its id may end, as a button's does when it shows another choice. */
let dropdown = null;
/** @type {Element | null} The box that shows the dropdown's choice. */
let widget = null;
/** @type {string[]} What that box showed before, folded. */
let shownBefore = [];
/** @type {Set<string>} The labels of the options met since, folded. */
let labelsMet = new Set();
/** @type {Element | null} The option that was last found, and the box that holds it and the others. */
let chosen = null, list = /** @type {Element | null} */ (null);
/** @type {WeakSet<Node>} The options of a tree that have been unfolded. */
let unfolded = new WeakSet();

/** Tells a native select from the rest, and notes what is shown before it opens. @param {{id: number}} target */
export function inspectChoice({id}) {
  const target = climb(nodeOf(id), () => true);
  if (!target) return {id};
  const named = controlFor(target), native = fieldFor(anyId(named), each => each instanceof HTMLSelectElement && (each === named || isPlain(each)));
  if (native && !standInFor(native)) return {id: anyId(native), native: true};
  if (named instanceof HTMLInputElement && named.list) return {id: anyId(named), suggestions: [...named.list.options].map(({value, label}) => ({value, label: label || value}))};
  const el = dropdown = dropdownOf(named);
  seenClosed = new WeakSet();
  // A list that an earlier step left open is still this dropdown's popup.
  const popup = isExpanded(el) && popupOf(el), see = (/** @type {Node} */ node) => void (popup && holds(popup, node) || seenClosed.add(node));
  walk(document.documentElement, {text: see, control: see, frame() {}});
  const open = isExpanded(el) || el.querySelector(RADIOS) ? optionsOf(el) : [];
  if (isExpanded(el)) for (const {node} of open) seenClosed.delete(node);
  const face = faceOf(el);
  widget = face && face !== el ? face : boxAround(el);
  shownBefore = [ownName(el), ...choicesOn(widget, el), ...[widget, ...widget.querySelectorAll('input')].filter(isTextField).map(field => field.value)].map(fold);
  labelsMet = new Set();
  [chosen, list, unfolded] = [null, null, new WeakSet()];
  return {id: el === target ? id : roleOf(el) ? idOf(el, roleOf(el), nameOf(el, roleOf(el))) : anyId(el), open: open.length > 0};
}

/** What plain words are the caption of: what markup ties them to, or else the radios or the dropdown that come next. @param {Element} el */
function controlFor(el) {
  const offers = (/** @type {Element | null} */ box) => !!box && (box.matches(CHOICES) || !!box.querySelector(CHOICES));
  if (captioned(el) !== el || roleOf(el) || offers(el) || getComputedStyle(el).cursor === 'pointer') return captioned(el);
  const caption = climb(el, outer => outer.nextElementSibling || parentOf(outer)?.textContent?.trim() !== el.textContent?.trim()), next = caption?.nextElementSibling ?? null;
  if (!caption || !next || !offers(next)) return el;
  // Radios that follow without a box of their own are in the caption's, if no others are.
  const radios = [...parentOf(caption)?.querySelectorAll(RADIOS) ?? []], loose = next.querySelectorAll(RADIOS).length < 2 && radios.length > 1 && new Set(radios.map(radio => attr(radio, 'name'))).size === 1;
  return (loose && parentOf(caption)) || (next.querySelector(RADIOS) ? next : next.querySelector(CHOICES) ?? next);
}

/** The dropdown that el is a part of: its store, its search field or its open list. Otherwise el. @param {Element} el */
function dropdownOf(el) {
  const isDropdown = (/** @type {Element} */ each) => roleOf(each) === 'combobox';
  if (isTextField(el)) return climb(el, isDropdown) ?? el;
  if (roleOf(el) === 'listbox' && !(el instanceof HTMLSelectElement)) return queryAll('[aria-expanded=true]').find(each => isDropdown(each) && referenced(each, 'aria-controls').includes(el)) ?? el;
  return standInFor(el) ?? radiosAfter(el) ?? el;
}

/** The largest box around a control that is still about its height and holds no other field. @param {Element} el */
function boxAround(el) {
  let box = el;
  const height = Math.max(boxOf(el).height, 24);
  for (let outer = parentOf(el), level = 0; outer && outer !== document.body && level < 4; outer = parentOf(outer), level++) {
    const others = [...outer.querySelectorAll('input,select,textarea,[role=combobox]')].filter(each => !holds(el, each) && !holds(each, el) && isPlain(each));
    if (boxOf(outer).height > height * 3 || others.length) break;
    box = outer;
  }
  return box;
}

/** Chooses in a native select, label before value. Changes nothing unless every value is there.
 * @param {{id: number, values: string[], commit: boolean}} choice commit: do it, and not only look */
export function chooseNative({id, values, commit}) {
  const el = nodeOf(id);
  if (!(el instanceof HTMLSelectElement)) return {missing: values[0] ?? ''};
  if (values.length > 1 && !el.multiple) return {single: true};
  const all = [...el.options], usable = all.filter(option => !option.matches(':disabled'));
  /** @type {HTMLOptionElement[]} */
  const picks = [];
  for (const value of values) {
    const byLabel = all.filter(option => nameKey(option.label) === nameKey(value));
    const matches = (byLabel.length ? byLabel : all.filter(option => option.value === value)).filter(option => usable.includes(option));
    if (!matches.length) return {missing: value, disabled: byLabel.length > 0, options: usable.map(option => squeeze(option.label)).slice(0, 200)};
    if (new Set(matches.map(option => option.value)).size > 1) return {several: value, options: matches.map(option => option.value)};
    picks.push(matches[0]);
  }
  const picked = picks.map(option => squeeze(option.label));
  if (!commit) return {picked};
  el.focus({preventScroll: true});
  const same = all.every(option => option.selected === picks.includes(option));
  if (el.multiple) for (const option of all) option.selected = picks.includes(option);
  else el.selectedIndex = picks[0].index;
  if (!same) announce(el);
  return {picked};
}

/** The labels that a native select holds; null when it is gone. @param {{id: number}} target */
export function nativeChoice({id}) {
  const el = nodeOf(id);
  return el instanceof HTMLSelectElement ? [...el.selectedOptions].map(option => squeeze(option.label)) : null;
}

/** The options that belong to a control: inside it, in the list it points to, or new since it opened. @param {Element | null} el */
function optionsOf(el) {
  const owners = el ? [el, ...[el, ...el.querySelectorAll('[aria-controls],[aria-owns]')].flatMap(each => [...referenced(each, 'aria-controls'), ...referenced(each, 'aria-owns')])] : [];
  /** @type {{node: Node, role: string, name: string, marked: boolean}[]} */
  const options = [];
  const face = el && faceOf(el);
  // A choice that was just made is new on the face, with its button to remove it, and is no option.
  const isChoice = (/** @type {Element} */ each) => !!el && !!face && isOnFace(face, el, parentOf(each) ?? each) && !isPopup(each, face);
  walk(document.documentElement, {
    text(node) {
      const parent = parentOf(node);
      if (!parent || seenClosed.has(node) || !node.data.trim() || parent.closest('[aria-live],[role=status],[role=alert]')) return;
      const item = climb(parent, each => getComputedStyle(each).display !== 'inline') ?? parent;
      if (options.at(-1)?.node !== item) options.push({node: item, role: 'text', name: contentText(item), marked: false});
    },
    control(each, role) {
      if (isChoice(each)) return;
      const owned = each !== el && owners.some(owner => holds(owner, each)), fresh = !seenClosed.has(each);
      const marked = OPTION_ROLES.test(role) || (owned && role === 'checkbox');
      if (marked ? owned || fresh : fresh && !FIELD_ROLES.has(role) && role !== 'scrollable' && role !== 'dialog') options.push({node: each, role, name: nameOf(each, role), marked});
    },
    frame() {},
  });
  return options.some(option => option.marked) ? options.filter(option => option.marked) : options.filter(option => option.name);
}

/** Looks for the option that a value names, and for a field to search it with.
 * @param {{id: number, value: string}} choice */
export function findOption({id, value}) {
  beginPass();
  const el = dropdownNow(id), face = el && faceOf(el), options = optionsOf(el), key = nameKey(value);
  /** @type {((el: Element, name: string) => boolean)[]} */
  const tests = [
    (_, name) => nameKey(name) === key,
    (option, name) => nameKey(bareName(option, name)) === key,
    option => nameKey(titleOf(option)) === key,
    option => ['data-value', 'value'].some(name => attr(option, name) === value),
  ];
  const matches = tests.map(test => options.filter(({node, name}) => node instanceof Element && test(node, name))).find(list => list.length) ?? [];
  const now = focused(), match = matches.length === 1 ? matches[0] : null;
  const search = now && isTextField(now) && !isReadOnly(now) && ((widget && holds(widget, now)) || !seenClosed.has(now)) ? now : null;
  if (match?.node instanceof Element) chosen = match.node;
  if (options.length > 1) list = climb(options[0].node, outer => holds(outer, options[options.length - 1].node));
  // The last is the deepest, where the options of each level stand in a column.
  const folded = options.map(({node}) => node).findLast(node => node instanceof Element && isFolded(node) && !unfolded.has(node));
  for (const {name} of options) labelsMet.add(fold(name));
  // What a search leaves in a list, other than options, only says that nothing was found.
  const isOffered = (/** @type {typeof options[0]} */ {node, marked}) => (marked ? !(node instanceof Element && isDisabled(node)) : !(search?.value && search.hasAttribute('aria-controls')));
  const onFace = (/** @type {string} */ label) => !!el && !!face && choicesOn(face, el).some(shown => nameKey(shown) === nameKey(label));
  return {
    id: !match ? 0 : match.role === 'text' ? anyId(match.node) : idOf(match.node, match.role, match.name),
    label: (match?.node instanceof Element && titleOf(match.node)) || (match?.name ?? value),
    several: matches.length > 1,
    // A second click would undo a choice among several, and many such lists drop what is chosen.
    selected: match && chosen ? isMarkedChosen(chosen) || (attr(chosen, 'aria-selected') === 'true' && onFace(match.name)) : !matches.length && onFace(value) && !!el && isExpanded(el),
    disabled: !!match && !!chosen && isDisabled(chosen),
    branch: !!match && !!chosen && (isFolded(chosen) || isExpanded(chosen)) && !climb(chosen, isMultiple),
    marked: !!match && !!chosen && (isMarkedChosen(chosen) || (match !== options[0] && attr(chosen, 'aria-selected') === 'true')),
    command: match?.role === 'menuitem',
    folded: folded ? anyId(folded) : 0,
    tree: folded instanceof Element && roleOf(folded) === 'treeitem',
    options: options.filter(isOffered).map(option => option.name).filter(Boolean).slice(0, 200),
    last: options.length ? anyId(options[options.length - 1].node) : 0,
    search: search ? anyId(search) : 0,
    open: options.length > 0 || (!!el && isExpanded(el)),
  };
}

/** @param {Element} el */
const ownName = el => (roleOf(el) === 'button' ? nameOf(el, 'button') : '');

/** @param {number} id */
const dropdownNow = id => (dropdown?.isConnected ? dropdown : climb(nodeOf(id), () => true));

/** @param {Element} el */
const isExpanded = el => attr(el, 'aria-expanded') === 'true';

/** @param {Element} el */
const isMultiple = el => attr(el, 'aria-multiselectable') === 'true';

/** Whether an option has others under it that are not shown. @param {Element} option */
function isFolded(option) {
  if (isDisabled(option)) return false;
  return option.hasAttribute('aria-expanded') ? !isExpanded(option) : /^(true|menu|listbox)$/.test(attr(option, 'aria-haspopup')) || /(^|[-_ ])(expand|has-children|submenu)($| )/.test(attr(option, 'class'));
}

/** What to click so that an option unfolds and is not chosen: its arrow, if it has one. @param {{id: number}} option */
export function findUnfolder({id}) {
  const option = climb(nodeOf(id), () => true);
  if (!option || !isFolded(option)) return 0;
  unfolded.add(option);
  const parts = roleOf(option) === 'treeitem' ? [...option.querySelectorAll('*')].filter(part => isPlain(part) && !/[\p{L}\p{N}]/u.test(part.textContent ?? '')) : [];
  const arrow = parts.find(part => /switcher|expand|toggle|caret|arrow|chevron|twist/i.test(attr(part, 'class') + attr(part, 'aria-label'))) ?? parts.find(part => part.matches('button,svg,i'));
  return anyId(arrow ?? option);
}

/** In a single-choice popup aria-selected may only mark the highlight, so it counts only in a lasting or multiple list.
 * @param {Element} option */
function isMarkedChosen(option) {
  if (checkedState(option, roleOf(option)) === 'true' || option.querySelector('input:checked')) return true;
  return attr(option, 'aria-selected') === 'true' && (seenClosed.has(option) || !!climb(option, isMultiple));
}

/** Whether a text on the dropdown tells of a label. "Guinea-Bissau" holds "Guinea" too, so words
 * around the label are allowed only in a new text that is not another option.
 * @param {string} text @param {string} label both folded */
function tellsOf(text, label) {
  if (text === label) return true;
  const rest = [...labelsMet].filter(other => other !== label && other.includes(label)).reduce((left, other) => left.replaceAll(other, '\n'), text);
  return rest.split(/ ?[,;:|·\n] ?| \(/).includes(label) || (!shownBefore.includes(text) && hasPhrase(rest, label)) || (label.includes(',') && hasPhrase(rest, label));
}

/** What the dropdown now shows of a label: 'label', or 'option' for only other options, or 'other' for new words
 * that are no option, as an abbreviation or a count is, or '' for nothing new, or 'gone'.
 * @param {{id: number, label: string, typed?: boolean}} choice typed: its search field may still hold what was typed */
export function showsChoice({id, label, typed}) {
  const el = dropdownNow(id), box = widget?.isConnected ? widget : el;
  if (!box) return chosen?.isConnected && isMarkedChosen(chosen) ? 'label' : 'gone';
  const open = isListOpen({id}) || (!!chosen?.isConnected && isPlain(chosen)), wanted = fold(label), options = open ? optionsOf(el) : [];
  // With several values, the mark that counts is that of this label's option.
  const option = chosen?.isConnected && isLabelled(chosen, label) ? chosen : options.map(each => each.node).find(node => node instanceof Element && isLabelled(node, label));
  if (option instanceof Element && isMarkedChosen(option)) return 'label';
  // The list shows every label, chosen or not.
  const isListed = (/** @type {Node} */ node) => (!!list && !holds(list, box) && holds(list, node)) || (!!chosen && holds(chosen, node)) || options.some(each => each.marked && holds(each.node, node)) || amongOthers(node, box, wanted);
  const fields = [box, ...box.querySelectorAll('input')].filter(isTextField).filter(field => !(typed && open && field === focused()));
  const texts = [...fields.map(field => field.value), ...choicesOn(box, el ?? box, isListed)].map(fold).filter(Boolean);
  // A button may show its choice as an icon, which only its name tells.
  if (el && !shownBefore.includes(fold(ownName(el)))) texts.push(fold(ownName(el)));
  if (texts.some(text => tellsOf(text, wanted)) || showsBeside(box, wanted, isListed)) return 'label';
  if (texts.some(text => [...labelsMet].some(other => tellsOf(text, other)))) return 'option';
  return !open && texts.some(text => !shownBefore.includes(text)) ? 'other' : '';
}

/** Whether a label stands in a box that also offers all of the others, and so is the list drawn anew. @param {Node} node @param {Element} box @param {string} label */
function amongOthers(node, box, label) {
  const others = [...labelsMet].filter(other => other !== label).slice(0, 5), outermost = climb(node, el => holds(parentOf(el) ?? el, box));
  return !!outermost && !holds(outermost, box) && others.length > 1 && others.every(other => fold(outermost.textContent ?? '').includes(other));
}

/** Some widgets list their choices beside the control. @param {Element} box @param {string} label @param {(node: Node) => boolean} isListed */
function showsBeside(box, label, isListed) {
  let beside = false;
  const around = parentOf(box);
  const fresh = (/** @type {Node} */ node, /** @type {string} */ text) => {
    beside ||= !seenClosed.has(node) && tellsOf(fold(text), label) && !isListed(node) && !climb(node, each => each.hasAttribute('aria-live'));
  };
  if (around && around !== document.body) walk(around, {text: fresh, control: (each, role) => fresh(each, OPTION_ROLES.test(role) ? '' : nameOf(each, role)), frame() {}});
  return beside;
}

/** The first line of an option, which may carry a description under it. @param {Element} option */
const titleOf = option => (option instanceof HTMLElement ? squeeze(option.innerText.trim().split('\n')[0]) : '');

/** @param {Element} option @param {string} label */
const isLabelled = (option, label) => (titleOf(option) || nameOf(option, roleOf(option) || 'option')) === label;

/** Whether the dropdown's list is a popup that is still open. @param {{id: number}} target */
export function isListOpen({id}) {
  const el = dropdownNow(id);
  if (el?.hasAttribute('aria-expanded')) return isExpanded(el);
  return !!chosen?.isConnected && !seenClosed.has(chosen) && isPlain(chosen);
}

/** Gives the focus back, if Escape would then close only the list and not a dialog around it too. @param {{id: number}} target */
export function readyEscape({id}) {
  const dialog = climb(nodeOf(id), isDialog);
  // A list that covers the whole dialog is a modal of its own.
  const alone = !dialog || !isOnTop(dialog);
  return alone && (returnToField() || focused() !== document.body);
}
