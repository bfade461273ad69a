// Finds an option in the list of a dropdown, and unfolds a tree of them.
import {attr, climb, focused, fold, hasPhrase, holds, isVisible, parentOf, referenced, squeeze} from './dom.js';
import {choice, dropdownNow, isExpanded} from './dropdown.js';
import {checkedState, isDisabled, isReadOnly, isTextField} from './fields.js';
import {nameKey} from './find.js';
import {nameOf} from './hints.js';
import {bareName, contentText} from './names.js';
import {anyId, beginPass, idOf, nodeOf} from './refs.js';
import {FIELD_ROLES, roleOf} from './roles.js';
import {firstOf} from './rules.js';
import {isFloating} from './sight.js';
import {walk} from './walk.js';
import {choicesOn, isOnWidget, isPopup, widgetOf} from './widgets.js';

/** @typedef {{node: Element, role: string, name: string, declared: boolean}} Option declared: its markup says that it is one */

const OPTION_ROLES = /^(option|menuitem|menuitemradio|menuitemcheckbox|treeitem|radio)$/;
const ARROW = /switcher|expand|toggle|caret|arrow|chevron|twist/i;

/** The options that belong to a control: inside it, in the list it points to, or new since it opened. @param {Element | null} el */
export function optionsOf(el) {
  const owners = el ? [el, ...[el, ...el.querySelectorAll('[aria-controls],[aria-owns]')].flatMap(each => [...referenced(each, 'aria-controls'), ...referenced(each, 'aria-owns')])] : [];
  /** @type {Option[]} */
  const options = [];
  const widget = el && widgetOf(el), {seenClosed, inPlace} = choice;
  // A choice that was just made is new on the widget, with its button to remove it, and is no option.
  const isValue = (/** @type {Element} */ each) => (el && widget ? isOnWidget(widget, el, parentOf(each) ?? each) && !isPopup(each, widget) : isBesideList(each));
  walk(document.documentElement, {
    text(node) {
      const parent = parentOf(node);
      if (!parent || seenClosed.has(node) || !node.data.trim() || isBesideList(parent) || parent.closest('[aria-live],[role=status],[role=alert]')) return;
      const item = climb(parent, each => getComputedStyle(each).display !== 'inline') ?? parent;
      if (options.at(-1)?.node !== item) options.push({node: item, role: 'text', name: contentText(item), declared: false});
    },
    control(each, role) {
      const last = options.at(-1), owned = each !== el && owners.some(owner => holds(owner, each)), fresh = !seenClosed.has(each);
      if (isValue(each) || (role === 'checkbox' && last?.declared && holds(last.node, each))) return;
      const declared = OPTION_ROLES.test(role) || (owned && (role === 'checkbox' || (inPlace && !el?.querySelector('[type=radio],[role=radio]'))));
      if (declared ? owned || fresh : fresh && !FIELD_ROLES.has(role) && role !== 'scrollable' && role !== 'dialog') options.push({node: each, role, name: nameOf(each, role), declared});
    },
    frame() {},
  });
  return options.some(option => option.declared) ? options.filter(option => option.declared) : options.filter(option => option.name && !isArrow(option.node));
}

/** Whether el came with a choice and is outside the list: a tag in the dropdown's box, or a message on the page. @param {Element} el */
function isBesideList(el) {
  const {box, list, floats} = choice;
  return !!box && !!list && (holds(box, el) ? !holds(box, list) && !holds(list, box) : floats && !floatsApart(el));
}

/** Whether el is in a floating box that the dropdown is not in. @param {Element} el */
const floatsApart = el => !!climb(el, outer => !!choice.box && !holds(outer, choice.box) && isFloating(getComputedStyle(outer)));

/** The first line of an option, which may carry a description under it, and before it an avatar's initials. @param {Element} option */
export function titleOf(option) {
  const lines = option instanceof HTMLElement ? option.innerText.trim().split('\n').map(squeeze) : [];
  return (lines.length > 1 && lines.find(line => hasPhrase(fold(contentText(option)), fold(line)))) || (lines[0] ?? '');
}

/** @type {import('./rules.js').Rules<[option: Option], string>} What an option may be asked for by. The first that finds any counts. */
const OPTION_NAMES = {
  name: ({name}) => name,
  withoutBadge: ({node, name}) => bareName(node, name),
  firstLine: ({node}) => titleOf(node),
  value: ({node}) => attr(node, 'data-value') || attr(node, 'value'),
};

/** @param {Option[]} options @param {string} value */
function optionsNamed(options, value) {
  const found = Object.values(OPTION_NAMES).map(called => options.filter(option => nameKey(called(option) || '') === nameKey(value))).find(list => list.length) ?? [];
  // A row of a tree may hold its option.
  return found.filter(({node}) => !found.some(inner => inner.node !== node && climb(parentOf(inner.node), roleOf) === node && inner.role !== roleOf(node)));
}

/** Looks for the option that a value names, and for a field to search it with. @param {{id: number, value: string}} wanted */
export function findOption({id, value}) {
  beginPass();
  const el = dropdownNow(id), widget = el && widgetOf(el), options = optionsOf(el), matches = optionsNamed(options, value), search = searchField();
  if (options.length > 1) {
    choice.list = climb(options[0].node, outer => holds(outer, options[options.length - 1].node));
    choice.floats = options.every(({node, declared}) => !declared && floatsApart(node));
  }
  for (const {name} of options) choice.labelsMet.add(fold(name));
  // The last is the deepest, where the options of each level stand in a column.
  const folded = options.findLast(({node}) => !choice.unfolded.has(node) && unfolderOf(node))?.node;
  // What a search leaves in a list, other than options, only says that nothing was found.
  const isOffered = (/** @type {Option} */ {node, declared}) => (declared ? !isDisabled(node) : !(search?.value && search.matches('[aria-controls],[role=combobox]')));
  const onWidget = (/** @type {string} */ label) => !!el && !!widget && choicesOn(widget, el).some(shown => nameKey(shown) === nameKey(label));
  const list = {
    control: el ? anyId(el) : 0,
    label: value,
    several: matches.length > 1,
    // Many lists drop what is chosen.
    selected: !matches.length && !!el && isExpanded(el) && onWidget(value),
    folded: folded ? anyId(folded) : 0,
    tree: !!folded && isTreeRow(folded),
    options: options.filter(isOffered).map(option => option.name).filter(Boolean).slice(0, 200),
    last: options.length ? anyId(options[options.length - 1].node) : 0,
    search: search ? anyId(search) : 0,
    open: options.length > 0 || (!!el && isExpanded(el)),
  };
  if (matches.length !== 1) return list;
  const [{node, role, name}] = matches, highlighted = attr(node, 'aria-selected') === 'true', row = treeRowOf(node);
  choice.option = node;
  return {
    ...list,
    id: role === 'text' ? anyId(node) : idOf(node, role, name),
    label: titleOf(node) || name,
    selected: isMarkedChosen(node) || (highlighted && onWidget(name)),
    disabled: isDisabled(node),
    branch: (!!unfolderOf(row) || isUnfolded(row) || row.hasAttribute('aria-expanded')) && !climb(node, isMultiple),
    marked: isMarkedChosen(node) || (highlighted && node !== options[0].node),
    stateless: role === 'menuitem' || (choice.inPlace && !checkedState(node, role) && !node.hasAttribute('aria-selected')),
  };
}

/** The field with the keyboard, if it belongs to the dropdown. */
function searchField() {
  const now = focused(), {box, seenClosed} = choice;
  return now && isTextField(now) && !isReadOnly(now) && ((box && holds(box, now)) || !seenClosed.has(now)) ? now : null;
}

/** @param {Element} el */
const isMultiple = el => attr(el, 'aria-multiselectable') === 'true';

/** In a single-choice popup aria-selected may only mark the highlight, so it counts only in a lasting or multiple list.
 * @param {Element} option */
export function isMarkedChosen(option) {
  if (checkedState(option, roleOf(option)) === 'true' || option.querySelector('input:checked')) return true;
  return attr(option, 'aria-selected') === 'true' && (choice.seenClosed.has(option) || !!climb(option, isMultiple));
}

/** @param {Element} el */
const isTreeRow = el => roleOf(el) === 'treeitem' || el.hasAttribute('aria-level') || isArrow(el.previousElementSibling);

/** Whether el is the icon before an option that folds it, in a tree that markup does not tell. @param {Element | null} el */
const isArrow = el => !!el && !el.previousElementSibling?.textContent?.trim() && !!el.nextElementSibling && !el.textContent?.trim() && !roleOf(el) && ARROW.test(attr(el, 'class')) && isVisible(el);

/** @param {Element} option */
const isUnfolded = option => isExpanded(option) || (isArrow(option.previousElementSibling) && /expanded|open/i.test(attr(option.previousElementSibling ?? option, 'class')));

/** @param {Element} option */
const treeRowOf = option => (isTreeRow(option) ? option : option.closest('[role=treeitem]') ?? option);

/** @type {import('./rules.js').Rules<[option: Element, icons: Element[]], Element>} What to click so that a folded option shows those under it, and is not chosen. */
const UNFOLDERS = {
  submenu: option => !isTreeRow(option) && option.matches('[aria-expanded],[aria-haspopup]:not([aria-haspopup=false])') && option,
  submenuByClass: option => !isTreeRow(option) && /(^|[-_ ])(expand|has-children|submenu)($| )/.test(attr(option, 'class')) && option,
  arrow: (option, icons) => icons.find(icon => [icon, parentOf(icon) ?? icon].some(each => each !== option && ARROW.test(attr(each, 'class') + attr(each, 'aria-label')))),
  arrowBefore: ({previousElementSibling: before}) => isArrow(before) && before,
  button: (option, icons) => option.hasAttribute('aria-expanded') && icons.find(icon => icon.matches('button,[role=button]')),
};

/** @param {Element} option */
function unfolderOf(option) {
  if (isDisabled(option) || isUnfolded(option)) return null;
  const isOwnIcon = (/** @type {Element} */ part) => (treeRowOf(part) === treeRowOf(option) || !isTreeRow(treeRowOf(part))) && isVisible(part) && !/[\p{L}\p{N}]/u.test(part.textContent ?? '');
  return firstOf(UNFOLDERS, option, isTreeRow(option) ? [...option.querySelectorAll('button,[role=button],svg,i,[class*=icon]')].filter(isOwnIcon) : []);
}

/** What unfolds an option. One that has no arrow is clicked itself. @param {{id: number}} target */
export function findUnfolder({id}) {
  const option = climb(nodeOf(id), () => true), row = option && treeRowOf(option);
  if (!row || isUnfolded(row)) return 0;
  choice.unfolded.add(row);
  return anyId(unfolderOf(row) ?? option);
}
