// Reads back what a dropdown shows after a choice.
import {climb, focused, fold, hasPhrase, holds, isVisible, parentOf} from './dom.js';
import {buttonName, choice, dropdownNow, isListOpen} from './dropdown.js';
import {isTextField} from './fields.js';
import {nameOf} from './hints.js';
import {contentText} from './names.js';
import {isMarkedChosen, optionsOf, titleOf} from './options.js';
import {roleOf} from './roles.js';
import {walk} from './walk.js';
import {choicesOn} from './widgets.js';

/** Whether a text on the dropdown tells of a label. "Guinea-Bissau" holds "Guinea" too, so words
 * around the label are allowed only in a new text that is not another option.
 * @param {string} text @param {string} label both folded */
function mentions(text, label) {
  if (text === label) return true;
  const rest = [...choice.labelsMet].filter(other => other !== label && other.includes(label)).reduce((left, other) => left.replaceAll(other, '\n'), text);
  return rest.split(/ ?[,;:|·\n/>] ?| \(/).includes(label) || ((!choice.shownBefore.includes(text) || label.includes(',')) && hasPhrase(rest, label));
}

/** What the dropdown now shows of a label: 'label', or 'option' for only other options, or 'other' for new words
 * that are no option, as an abbreviation or a count is, or '' for nothing new, or 'gone'.
 * @param {{id: number, label: string, typed?: boolean}} chosen typed: its search field may still hold what was typed */
export function showsChoice({id, label, typed}) {
  const el = dropdownNow(id), {list, labelsMet, shownBefore} = choice, box = choice.box?.isConnected ? choice.box : el;
  const last = choice.option?.isConnected ? choice.option : null;
  if (!box) return last && isMarkedChosen(last) ? 'label' : 'gone';
  const open = isListOpen({id}) || (!!last && isVisible(last)), wanted = fold(label), options = open ? optionsOf(el) : [];
  // With several values, the mark that counts is that of this label's option.
  const option = [last, ...options.map(each => each.node)].find(node => node && (titleOf(node) || nameOf(node, roleOf(node) || 'option')) === label);
  if (option && isMarkedChosen(option)) return 'label';
  // The list shows every label, chosen or not.
  const listed = [list && !holds(list, box) ? list : null, last, ...options.filter(each => each.declared).map(each => each.node)];
  const isListed = (/** @type {Node} */ node) => listed.some(part => part && holds(part, node)) || amongOthers(node, box, wanted);
  const fields = [box, ...box.querySelectorAll('input')].filter(isTextField).filter(field => !(typed && open && field === focused()));
  const texts = [...fields.map(field => field.value), ...choicesOn(box, el ?? box, isListed)].map(fold).filter(Boolean);
  if (el && !shownBefore.includes(fold(buttonName(el)))) texts.push(fold(buttonName(el)));
  if (texts.some(text => mentions(text, wanted)) || showsBeside(box, wanted, isListed)) return 'label';
  if (texts.some(text => [...labelsMet].some(other => mentions(text, other)))) return 'option';
  return !open && texts.some(text => !shownBefore.includes(text)) ? 'other' : '';
}

/** Whether a label stands in a box that also offers all of the others, and so is the list drawn anew. @param {Node} node @param {Element} box @param {string} label */
function amongOthers(node, box, label) {
  const others = [...choice.labelsMet].filter(other => other !== label).slice(0, 5), outermost = climb(node, el => holds(parentOf(el) ?? el, box));
  return !!outermost && !holds(outermost, box) && others.length > 1 && others.every(other => fold(contentText(outermost, {drawn: true})).includes(other));
}

/** Some widgets list their choices beside the control. @param {Element} box @param {string} label @param {(node: Node) => boolean} isListed */
function showsBeside(box, label, isListed) {
  let beside = false;
  const around = parentOf(box);
  const fresh = (/** @type {Node} */ node, /** @type {string} */ text) => {
    beside ||= !choice.seenClosed.has(node) && mentions(fold(text), label) && !isListed(node) && !climb(node, each => each.hasAttribute('aria-live'));
  };
  if (around && around !== document.body) walk(around, {text: fresh, control: (each, role) => fresh(each, /^(option|menuitem|treeitem|radio)/.test(role) ? '' : nameOf(each, role)), frame() {}});
  return beside;
}
