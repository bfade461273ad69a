// What is selected, where the caret is, and where some words stand.
import {climb, eachChild, focused, holds, parentOf, squeeze} from './dom.js';
import {fieldFor, takesText} from './entry.js';
import {widgetOf, isKeySink} from './widgets.js';
import {MASK, isSecret, isTextField} from './fields.js';
import {frameOf} from './place.js';
import {nodeOf} from './refs.js';
import {reveal} from './scroll.js';

/** The selected text, as it may be shown. */
export function selectedText() {
  const field = focused(), selection = getSelection(), holder = selection?.isCollapsed && selection.anchorNode?.childNodes[selection.anchorOffset];
  // The document's selection also tells of that in a field which has been left, and which may be secret.
  if (!field || !isTextField(field)) return holder instanceof Element && isTextField(holder) ? '' : squeeze(selection?.toString().slice(0, 5000) ?? '');
  const text = field.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? 0);
  return text && isSecret(field) ? MASK : squeeze(text.slice(0, 5000));
}

/** Values that stay the same for as long as the keyboard's place does. @returns {unknown[]} */
export function caretPlace() {
  const field = focused(), selection = getSelection();
  if (field && isTextField(field)) return [field, field.selectionStart, field.selectionEnd];
  // Any press leaves a caret in the page, which only counts in an editor.
  const counts = selection?.type === 'Range' || (field instanceof HTMLElement && field.isContentEditable);
  return counts ? [field, selection?.anchorNode, selection?.anchorOffset, selection?.focusNode, selection?.focusOffset] : [field];
}

/** The drawn pieces of text in el. @param {Element} el */
export function textsIn(el) {
  /** @type {Text[]} */
  const texts = [];
  eachChild(el, child => {
    if (child instanceof Text) texts.push(child);
    else if (child instanceof Element && !child.matches('textarea,select') && (child.checkVisibility({visibilityProperty: true}) || getComputedStyle(child).display === 'contents')) texts.push(...textsIn(child));
  });
  return texts;
}

/** Where words stand in a text, whatever their spacing. Whole words in the same case come before any others.
 * @param {string} text @param {string} words @param {boolean} [partly] take parts of words too @returns {[number, number][]} */
function placesOf(text, words, partly) {
  const pattern = squeeze(words).replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replaceAll(' ', '\\s*');
  const whole = `(?<![\\p{L}\\p{N}])${pattern}(?![\\p{L}\\p{N}])`;
  const tries = [new RegExp(whole, 'gu'), new RegExp(whole, 'giu'), ...partly ? [new RegExp(pattern, 'gu')] : []];
  return tries.map(each => [...text.matchAll(each)]).find(matches => matches.length)?.map(match => [match.index, match.index + match[0].length]) ?? [];
}

/** Each place where words are drawn in el, across any markup. @param {Element} el @param {string} words @param {boolean} [partly] */
export function rangesOf(el, words, partly) {
  let text = '';
  /** @type {Element | null} */
  let block = null;
  const pieces = textsIn(el).map(node => {
    const own = climb(node, outer => getComputedStyle(outer).display !== 'inline');
    if (own !== block) text += '\n';
    block = own;
    text += node.data;
    return {node, start: text.length - node.length, end: text.length};
  });
  return placesOf(text, words, partly).flatMap(([from, to]) => {
    const first = pieces.find(piece => piece.end > from), last = pieces.find(piece => piece.end >= to), range = new Range();
    if (!first || !last) return [];
    range.setStart(first.node, Math.max(0, from - first.start));
    range.setEnd(last.node, Math.max(0, to - last.start));
    return range;
  });
}

/** Selects words in a target. An editor that draws its own text needs the pointer for that, so the ends are returned.
 * @param {{id: number, text: string, nth: number, commit: boolean}} words commit: do it, and not only count */
export function selectWords({id, text, nth, commit}) {
  const target = climb(nodeOf(id), () => true), field = fieldFor(id, takesText), widget = field && isKeySink(field) ? widgetOf(field) : null;
  if (!target) return {count: 0};
  const pick = /** @type {<T>(all: T[]) => T | undefined} */ (all => (nth ? all.at(nth > 0 ? nth - 1 : nth) : all.length === 1 ? all[0] : undefined));
  if (field && !widget && isTextField(field)) {
    const places = isSecret(field) ? [] : placesOf(field.value, text, true), place = pick(places);
    if (place && commit) {
      field.focus();
      // Some types of input have no setSelectionRange.
      getSelection()?.modify('move', 'backward', 'documentboundary');
      if (field.selectionStart !== null) field.setSelectionRange(...place);
      else for (let i = 0; i < place[1]; i++) getSelection()?.modify(i < place[0] ? 'move' : 'extend', 'forward', 'character');
    }
    return {count: places.length, found: !!place};
  }
  const ranges = rangesOf(widget ?? (field && holds(target, field) ? field : target), text, true), range = pick(ranges);
  if (!range || !commit) return {count: ranges.length, found: !!range};
  reveal(range.startContainer, 'nearest');
  if (widget || (!field && climb(target, el => getComputedStyle(el).userSelect === 'none'))) {
    const rects = [...range.getClientRects()], [first, last] = [rects[0], rects[rects.length - 1]], corner = frameOf(nodeOf(id) ?? target);
    const end = (/** @type {number} */ x, /** @type {DOMRect} */ rect) => ({x: x - corner.left, y: rect.top + rect.height / 2 - corner.top});
    return {count: ranges.length, found: true, ends: [end(first.left + 1, first), end(last.right - 1, last)]};
  }
  if (field instanceof HTMLElement) field.focus({preventScroll: true});
  getSelection()?.setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
  // Toolbars for a selection wait for the button that made it to come up.
  parentOf(range.endContainer)?.dispatchEvent(new MouseEvent('mouseup', {bubbles: true, composed: true}));
  return {count: ranges.length, found: true};
}
