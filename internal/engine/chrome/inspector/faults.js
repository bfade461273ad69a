// Finding faults element by element, and naming an element as its source does.
import {attr, climb, eachChild, parentOf, tagOf} from '../script/dom.js';
import {contentText} from '../script/names.js';

/** Each row says what is wrong with an element, if anything. @typedef {Record<string, (el: Element) => string | false | null | undefined>} Checks */

const MAX_ELEMENTS = 20000;
const TELLING_ATTRIBUTES = ['data-testid', 'name', 'src', 'href', 'type', 'role'];
const LANDMARK = /^(header|footer|nav|main|aside|form|dialog|table)$/;

/** The elements that are laid out, in the order of the flat tree. */
export function renderedElements() {
  /** @type {Element[]} */
  const found = [];
  /** @param {Node} node */
  const visit = node => {
    if (!(node instanceof Element) || found.length > MAX_ELEMENTS) return;
    if (!node.checkVisibility() && getComputedStyle(node).display !== 'contents') return;
    found.push(node);
    if (!(node instanceof HTMLSelectElement)) eachChild(node, visit);
  };
  visit(document.documentElement);
  return found;
}

/** @param {Element[]} elements @param {Checks} checks @param {(el: Element) => boolean} counts */
export function faultsOf(elements, checks, counts) {
  const checked = elements.filter(counts);
  const faults = Object.entries(checks).flatMap(([rule, check]) => checked.flatMap(el => {
    const problem = check(el);
    return problem ? [{rule, problem, ...sourceName(el)}] : [];
  }));
  return {url: location.href, faults, cut: elements.length > MAX_ELEMENTS};
}

/** @param {Element} el */
function simpleSelector(el) {
  const tag = tagOf(el), id = attr(el, 'id');
  if (id) return `${tag}#${CSS.escape(id)}`;
  // A class that needs an escape would not be found by a search of the source.
  const classes = attr(el, 'class').split(/\s+/).filter(name => name && CSS.escape(name) === name).slice(0, 3);
  const telling = TELLING_ATTRIBUTES.find(name => /^[^"\\\n]{1,60}$/.test(attr(el, name)));
  return [tag, ...classes].join('.') + (telling && (!classes.length || telling === 'data-testid') ? `[${telling}="${attr(el, telling)}"]` : '');
}

/** A selector made of what authors write: el's own marks, after an ancestor's unless it has an id. @param {Element} el */
export function selectorOf(el) {
  const outer = !attr(el, 'id') && climb(parentOf(el), each => attr(each, 'id') || attr(each, 'class') || LANDMARK.test(tagOf(each)));
  return (outer && outer !== document.body && outer !== document.documentElement ? simpleSelector(outer) + ' ' : '') + simpleSelector(el);
}

/** Go shortens the text, once it has hidden the secrets in it. @param {Element} el */
export function sourceName(el) {
  const wordless = el === document.documentElement || el === document.body || el.matches('textarea,select');
  return {element: selectorOf(el), text: wordless ? '' : contentText(el, {drawn: true}).slice(0, 2000)};
}

/** The pieces of text directly in el. @param {Element} el */
export function ownTexts(el) {
  /** @type {Text[]} */
  const texts = [];
  if (!el.matches('textarea,iframe,canvas,object,video,audio')) eachChild(el, child => { if (child instanceof Text && child.data.trim()) texts.push(child); });
  return texts;
}
