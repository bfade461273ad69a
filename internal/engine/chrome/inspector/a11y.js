// Faults of names, labels, contrast and order.
import {attr, climb, parentOf, referenced} from '../script/dom.js';
import {accessibleName, ariaName, contentText, labelName} from '../script/names.js';
import {FIELD_ROLES, ariaRole, impliedRole, roleOf} from '../script/roles.js';
import {contrastCheck} from './contrast.js';
import {faultsOf, renderedElements, selectorOf} from './faults.js';

const FOCUSABLE = 'a[href],button,input,select,textarea,summary,iframe,[tabindex],[contenteditable]';

/** @param {Element} el */
const isTabStop = el => el.matches(FOCUSABLE) && !el.matches(':disabled,[tabindex^="-"]');

/** @param {Element} el */
const isUnspoken = el => !!climb(el, outer => attr(outer, 'aria-hidden') === 'true');

/** @param {Element} el */
const isDecoration = el => /^(none|presentation)$/.test(ariaRole(el));

/** @param {Element} el */
const givenName = el => ariaName(el) || attr(el, 'title').trim();

/** @param {Element} el */
const takesLabel = el => FIELD_ROLES.has(roleOf(el)) || el.matches('input:is([type=checkbox],[type=radio])');

/** 0 for what is no heading. @param {Element} el */
function headingLevel(el) {
  const native = Number(/^h([1-6])$/.exec(el.localName)?.[1] ?? 0), role = ariaRole(el);
  return role === 'heading' || (native && !role) ? Number(attr(el, 'aria-level')) || native || 2 : 0;
}

/** @type {import('./faults.js').Checks} */
const PAGE_CHECKS = {
  language: el => el === document.documentElement && window === top && !attr(el, 'lang').trim() && 'has no lang',
  title: el => el === document.documentElement && window === top && !document.title.trim() && 'the page has no title',
  zoom(el) {
    const content = el === document.documentElement && document.querySelector('meta[name=viewport]')?.getAttribute('content');
    return content && /user-scalable\s*=\s*(no|0)|maximum-scale\s*=\s*[01](?!\d)/i.test(content) && 'the viewport meta tag forbids zooming';
  },
};

/** @type {import('./faults.js').Checks} For what a screen reader is told of. */
const NAME_CHECKS = {
  label(el) {
    if (!takesLabel(el) || givenName(el) || labelName(el)) return '';
    return attr(el, 'placeholder').trim() ? 'has a placeholder, but no label' : 'has no label';
  },
  name(el) {
    if (el.localName === 'iframe') return isTabStop(el) && !isDecoration(el) && !givenName(el) && 'the frame has no title';
    const role = roleOf(el);
    return role && !takesLabel(el) && !accessibleName(el, role) && `the ${role} has no name`;
  },
  alt(el) {
    if (el.matches('img,input[type=image]')) return !el.hasAttribute('alt') && !isDecoration(el) && !givenName(el) && 'has no alt';
    return ariaRole(el) === 'img' && !givenName(el) && !el.querySelector(':scope > title')?.textContent?.trim() && 'the picture has no name';
  },
  reference(el) {
    const broken = ['aria-labelledby', 'aria-describedby'].find(name => attr(el, name).trim() && !referenced(el, name).length);
    if (broken) return `its ${broken} names no element`;
    return el instanceof HTMLLabelElement && el.htmlFor && !el.control && `its for="${el.htmlFor}" names no field`;
  },
};

/** @type {import('./faults.js').Checks} */
const KEYBOARD_CHECKS = {
  keyboard(el) {
    const parent = parentOf(el), {cursor} = getComputedStyle(el);
    const clickable = /^(button|link|checkbox|switch)$/.test(roleOf(el))
      || impliedRole(el, parent && getComputedStyle(parent).cursor === cursor ? '' : cursor) === 'clickable';
    const reached = () => climb(el, outer => outer.matches(`${FOCUSABLE},label,[aria-disabled=true]`) && !outer.matches('main,body')) || el.querySelector(FOCUSABLE);
    return clickable && !reached() && 'takes clicks, but not the focus';
  },
  'tab-order': el => Number(attr(el, 'tabindex')) > 0 && `tabindex=${attr(el, 'tabindex')} takes it out of the page's order`,
  'hidden-focus': el => isTabStop(el) && isUnspoken(el) && 'takes the focus inside aria-hidden',
  nested(el) {
    const outer = isTabStop(el) && climb(parentOf(el), each => /^(button|checkbox|radio|switch|tab|option)$/.test(roleOf(each)) && each.localName !== 'summary');
    return outer && `is a control inside the control ${selectorOf(outer)}`;
  },
};

/** A check that is given the headings in their order. */
function headingCheck() {
  let last = 0;
  return (/** @type {Element} */ el) => {
    const level = headingLevel(el), before = last;
    if (!level) return '';
    last = level;
    if (!givenName(el) && !contentText(el)) return 'is empty';
    return before > 0 && level > before + 1 && `level ${level} follows level ${before}`;
  };
}

export function accessibilityFaults() {
  const elements = renderedElements(), modal = document.querySelector('dialog:modal');
  const spoken = Object.entries({...NAME_CHECKS, heading: headingCheck()}).map(([rule, check]) => [rule, (/** @type {Element} */ el) => !isUnspoken(el) && check(el)]);
  return faultsOf(elements, {...Object.fromEntries(spoken), contrast: contrastCheck(elements), ...KEYBOARD_CHECKS, ...PAGE_CHECKS},
    el => el === document.documentElement || (getComputedStyle(el).visibility === 'visible' && !climb(el, outer => outer.hasAttribute('inert')) && (!modal || !!climb(el, outer => outer === modal))));
}
