// Buttons that a row shows only while the pointer is over it.
import {climb, parentOf} from './dom.js';
import {isAlike, isRow} from './roles.js';

const ROW_BUTTONS = 'button,[role=button],a[href],input[type=checkbox]';
let hoverSelector = '', sheetsRead = -1;

/** A selector for all that some :hover rule shows. */
function shownOnHover() {
  if (sheetsRead === document.styleSheets.length) return hoverSelector;
  sheetsRead = document.styleSheets.length;
  /** @type {string[]} */
  const selectors = [];
  /** @param {CSSRuleList} rules */
  const collect = rules => {
    for (const rule of rules) {
      if (!(rule instanceof CSSStyleRule)) {
        if (rule instanceof CSSGroupingRule) collect(rule.cssRules);
      } else if (rule.selectorText.includes(':hover')) {
        const {display, visibility, opacity} = rule.style;
        if ((!display || display === 'none') && visibility !== 'visible' && !Number(opacity)) continue;
        const shown = rule.selectorText.split(/,(?![^(]*\))/).filter(each => /:hover\S*\s+\S/.test(each) && !/::|:not\(:hover/.test(each));
        selectors.push(...shown.map(each => each.replace(/(?<!\\):hover/g, ':where(*)')));
      }
    }
  };
  for (const sheet of document.styleSheets) {
    try { collect(sheet.cssRules); } catch { /* A sheet from another origin cannot be read. */ }
  }
  return hoverSelector = selectors.length ? `:is(${selectors.join()})` : '';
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
  if (inRow && style.display !== 'none' && style.opacity === '0' && style.visibility === 'visible' && buttons.some(button => button.localName !== 'a')) return true;
  const selector = shownOnHover();
  return !!selector && el.matches(selector) && (inRow || buttons.some(button => button.localName !== 'a'));
}
