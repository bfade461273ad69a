// Buttons that a row shows only while the pointer is over it.
import {climb, parentOf} from './dom.js';
import {isAlike, isRow} from './roles.js';

const ROW_BUTTONS = 'button,[role=button],a[href],input[type=checkbox]';
/** What can bring a box in from the side, or open it. */
const MOVING = ['position', 'left', 'right', 'transform', 'translate', 'scale', 'clip', 'clip-path', 'width', 'max-width'];
let hoverSelectors = {shown: '', moved: ''}, sheetsRead = -1;

/** Selectors for all that some :hover rule shows, and for all that one moves. */
function changedOnHover() {
  if (sheetsRead === document.styleSheets.length) return hoverSelectors;
  sheetsRead = document.styleSheets.length;
  /** @type {{shown: string[], moved: string[]}} */
  const found = {shown: [], moved: []};
  /** @param {CSSRuleList} rules */
  const collect = rules => {
    for (const rule of rules) {
      if (!(rule instanceof CSSStyleRule)) {
        if (rule instanceof CSSGroupingRule) collect(rule.cssRules);
      } else if (rule.selectorText.includes(':hover')) {
        const {display, visibility, opacity} = rule.style;
        const inner = rule.selectorText.split(/,(?![^(]*\))/).filter(each => /:hover\S*\s+\S/.test(each) && !/::|:not\(:hover/.test(each))
          .map(each => each.replace(/(?<!\\):hover/g, ':where(*)'));
        if ((display && display !== 'none') || visibility === 'visible' || Number(opacity)) found.shown.push(...inner);
        if (MOVING.some(name => rule.style.getPropertyValue(name))) found.moved.push(...inner);
      }
    }
  };
  for (const sheet of document.styleSheets) {
    try { collect(sheet.cssRules); } catch { /* A sheet from another origin cannot be read. */ }
  }
  return hoverSelectors = {shown: `:is(${found.shown.join()})`, moved: `:is(${found.moved.join()})`};
}

/** Whether a hidden element is a row's button, or a few of them, that hovering shows.
 * @param {Element} el @param {CSSStyleDeclaration} style */
export function showsOnHover(el, style) {
  if (el.childElementCount > 6 || el.hasAttribute('hidden') || /^(ul|ol|li|nav)$/.test(el.localName)) return false;
  const buttons = el.matches(ROW_BUTTONS) ? [el] : [...el.querySelectorAll(ROW_BUTTONS)];
  if (!buttons.length || buttons.length > 6 || el.querySelector('ul,[role=menu],p')) return false;
  let level = 0;
  const row = climb(parentOf(el), outer => level++ > 3 || isRow(outer) || isAlike(outer, outer.nextElementSibling) || isAlike(outer, outer.previousElementSibling));
  const inRow = !!row && level <= 4;
  // A link that is its row's own mark, such as a heading's anchor, is not worth a ref.
  if (buttons.every(button => button.localName === 'a' && /^[¶#§]$/.test(button.textContent?.trim() ?? ''))) return false;
  if (inRow && style.display !== 'none' && style.opacity === '0' && style.visibility === 'visible' && buttons.some(button => !/^(a|input)$/.test(button.localName))) return true;
  const faded = style.display === 'none' || style.visibility !== 'visible' || style.opacity === '0';
  return el.matches(changedOnHover()[faded ? 'shown' : 'moved']) && (inRow || buttons.some(button => button.localName !== 'a'));
}
