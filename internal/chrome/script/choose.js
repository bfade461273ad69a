// The page's side of choosing from a dropdown, a list or a radio group.
import {attr, boxOf, climb, focused, fold, hasPhrase, holds, isPlain, parentOf, referenced, squeeze} from './dom.js';
import {announce, fieldFor} from './edit.js';
import {checkedState, isDisabled, isReadOnly, isTextField} from './fields.js';
import {nameKey} from './find.js';
import {nameOf} from './hints.js';
import {bareName, contentText} from './names.js';
import {anyId, beginPass, idOf, nodeOf} from './refs.js';
import {FIELD_ROLES, roleOf} from './roles.js';
import {walk} from './walk.js';

const OPTION_ROLES = /^(option|menuitem|menuitemradio|menuitemcheckbox|treeitem|radio)$/;

/** @type {WeakSet<Node>} What was on the page before the dropdown opened. */
let seenClosed = new WeakSet();
/** @type {Element | null} The box that shows the dropdown's choice. */
let widget = null;
/** @type {Element | null} */
let chosen = null;

/** Tells a native select from the rest, and notes what is shown before it opens. @param {{id: number}} target */
export function inspectChoice({id}) {
  const el = climb(nodeOf(id), () => true), native = fieldFor(id, each => each instanceof HTMLSelectElement && (each === el || isPlain(each)));
  if (native) return {id: anyId(native), native: true};
  seenClosed = new WeakSet();
  walk(document.documentElement, {text: node => void seenClosed.add(node), control: each => void seenClosed.add(each), frame() {}});
  // The widget is the largest box around the control that is still about its height and holds no other field.
  widget = el;
  const height = el ? Math.max(boxOf(el).height, 24) : 0;
  for (let outer = el && parentOf(el), level = 0; outer && outer !== document.body && level < 4; outer = parentOf(outer), level++) {
    const others = [...outer.querySelectorAll('input,select,textarea,[role=combobox]')].filter(each => el && !holds(el, each) && !holds(each, el) && isPlain(each));
    if (boxOf(outer).height > height * 3 || others.length) break;
    widget = outer;
  }
  return {id, native: false};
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
  walk(document.documentElement, {
    text(node) {
      const parent = parentOf(node);
      if (!parent || seenClosed.has(node) || !node.data.trim() || parent.closest('[aria-live],[role=status],[role=alert]')) return;
      const item = climb(parent, each => getComputedStyle(each).display !== 'inline') ?? parent;
      if (options.at(-1)?.node !== item) options.push({node: item, role: 'text', name: contentText(item), marked: false});
    },
    control(each, role) {
      const owned = each !== el && owners.some(owner => holds(owner, each)), fresh = !seenClosed.has(each);
      const marked = OPTION_ROLES.test(role) || (owned && role === 'checkbox');
      if (marked ? owned || fresh : fresh && !FIELD_ROLES.has(role) && role !== 'scrollable' && role !== 'dialog') options.push({node: each, role, name: nameOf(each, role), marked});
    },
    frame() {},
  });
  return options.some(option => option.marked) ? options.filter(option => option.marked) : options;
}

/** Looks for the option that a value names, and for a field to search it with.
 * @param {{id: number, value: string}} choice */
export function findOption({id, value}) {
  beginPass();
  const el = climb(nodeOf(id), () => true), options = optionsOf(el), key = nameKey(value);
  /** @type {((el: Element, name: string) => boolean)[]} */
  const tests = [
    (_, name) => nameKey(name) === key,
    (option, name) => nameKey(bareName(option, name)) === key,
    // An option may carry a description under its title.
    option => option instanceof HTMLElement && nameKey(option.innerText.trim().split('\n')[0]) === key,
    option => ['data-value', 'value'].some(name => attr(option, name) === value),
  ];
  const matches = tests.map(test => options.filter(({node, name}) => node instanceof Element && test(node, name))).find(list => list.length) ?? [];
  const now = focused(), match = matches.length === 1 ? matches[0] : null;
  const search = now && isTextField(now) && !isReadOnly(now) && ((widget && holds(widget, now)) || !seenClosed.has(now)) ? now : null;
  if (match?.node instanceof Element) chosen = match.node;
  return {
    id: !match ? 0 : match.role === 'text' ? anyId(match.node) : idOf(match.node, match.role, match.name),
    label: match?.node instanceof HTMLElement ? squeeze(match.node.innerText.trim().split('\n')[0]) || match.name : match?.name,
    several: matches.length > 1,
    selected: !!match && !!chosen && isMarkedChosen(chosen),
    disabled: !!match && !!chosen && isDisabled(chosen),
    options: options.map(option => option.name).filter(Boolean).slice(0, 200),
    last: options.length ? anyId(options[options.length - 1].node) : 0,
    search: search ? anyId(search) : 0,
    open: options.length > 0 || (!!el && attr(el, 'aria-expanded') === 'true'),
  };
}

/** In a single-choice popup aria-selected may only mark the highlight, so it counts only in a lasting or multiple list.
 * @param {Element} option */
function isMarkedChosen(option) {
  if (checkedState(option, roleOf(option)) === 'true' || option.querySelector('input:checked')) return true;
  return attr(option, 'aria-selected') === 'true' && (seenClosed.has(option) || !!option.closest('[aria-multiselectable=true]'));
}

/** Whether the dropdown now shows a label as its choice; null when it is gone. @param {{id: number, label: string, typed?: boolean}} choice */
export function showsChoice({id, label, typed}) {
  const el = climb(nodeOf(id), () => true), box = widget?.isConnected ? widget : el;
  if (chosen?.isConnected && isMarkedChosen(chosen)) return true;
  if (!box) return null;
  const open = !!chosen?.isConnected && isPlain(chosen), wanted = fold(label);
  const isList = (/** @type {Element} */ inner) => OPTION_ROLES.test(roleOf(inner)) || (open && holds(inner, chosen) && inner !== el && !holds(inner, el));
  const fields = [box, ...box.querySelectorAll('input')].filter(isTextField).filter(field => !(typed && open && field === focused()));
  const shown = (/** @type {Element} */ root) => hasPhrase(fold(contentText(root, {drawn: true, skip: isList})), wanted);
  if (fields.some(field => hasPhrase(fold(field.value), wanted)) || shown(box)) return true;
  // Some widgets list their choices beside the control.
  let beside = false;
  const around = parentOf(box);
  if (around && around !== document.body) {
    const fresh = (/** @type {Node} */ node, /** @type {string} */ text) => { beside ||= !seenClosed.has(node) && !(open && chosen && holds(chosen, node)) && hasPhrase(fold(text), wanted); };
    walk(around, {text: fresh, control: (each, role) => fresh(each, OPTION_ROLES.test(role) ? '' : nameOf(each, role)), frame() {}});
  }
  return beside;
}

/** Whether the list that was chosen from is a popup that is still open. */
export const isListOpen = () => !!chosen?.isConnected && !seenClosed.has(chosen) && isPlain(chosen);

/** Takes the focus away, which closes most popups. */
export function leaveField() {
  const el = focused();
  if (el instanceof HTMLElement) el.blur();
}
