// The contrast of text, as WCAG 2 measures it for level AA.
import {channelsOf} from '../script/colours.js';
import {boxOf, climb, holds, isVisible, overlaps, parentOf} from '../script/dom.js';
import {isConcealed, isFloating} from '../script/sight.js';
import {ownTexts} from './faults.js';

/** A colour with its channels multiplied by its alpha, which makes laying one over another a sum. @param {string} colour */
function paintOf(colour) {
  const [red, green, blue, alpha] = channelsOf(colour);
  return [red * alpha, green * alpha, blue * alpha, alpha];
}

/** @param {number[]} top @param {number[]} under */
const laidOver = (top, under) => top.map((channel, i) => channel + under[i] * (1 - top[3]));

/** @param {number[]} paint */
function luminance(paint) {
  const [red, green, blue] = paint.map(channel => (channel <= 0.04045 ? channel / 12.92 : ((channel + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/** @param {number[]} paint */
const hexOf = paint => '#' + paint.slice(0, 3).map(channel => Math.round(channel * 255).toString(16).padStart(2, '0')).join('');

/** What Chrome paints under a page that has no background. */
function canvasPaint() {
  const schemes = getComputedStyle(document.documentElement).colorScheme.replace('normal', '') || (document.querySelector('meta[name=color-scheme]')?.getAttribute('content') ?? '');
  const dark = schemes.includes('dark') && (!schemes.includes('light') || matchMedia('(prefers-color-scheme: dark)').matches);
  return paintOf(dark ? '#121212' : '#fff');
}

/** @param {CSSStyleDeclaration} style */
const hasBackground = style => style.backgroundImage !== 'none' || channelsOf(style.backgroundColor)[3] > 0;

/** Whether el paints more behind its text than one colour. @param {Element} el @param {CSSStyleDeclaration} style */
function isPatterned(el, style) {
  return style.backgroundImage !== 'none' || style.filter !== 'none' || style.mixBlendMode !== 'normal'
    || ['::before', '::after'].map(part => getComputedStyle(el, part)).some(part => part.content !== 'none' && isFloating(part) && hasBackground(part) && parseFloat(part.height) > 8 && parseFloat(part.width) > 24);
}

/** The colours of el's text and of what is behind it, and the ancestor that gives the latter; null if styles do not tell. @param {Element} el */
function paintsOf(el) {
  let ink = paintOf(getComputedStyle(el).webkitTextFillColor), paper = [0, 0, 0, 0], ground = el;
  for (let outer = /** @type {Element | null} */ (el); outer; outer = parentOf(outer)) {
    const style = getComputedStyle(outer), background = paintOf(style.backgroundColor);
    if (paper[3] < 1) {
      if (isPatterned(outer, style)) return null;
      ground = outer;
    }
    [ink, paper] = [ink, paper].map(paint => laidOver(paint, background).map(channel => channel * Number(style.opacity)));
  }
  return {ink: laidOver(ink, canvasPaint()), paper: laidOver(paper, canvasPaint()), ground};
}

/** @param {Element[]} elements @returns {(el: Element) => string} */
export function contrastCheck(elements) {
  const backdrops = elements.filter(el => el.matches('img,video,canvas,svg') || (isFloating(getComputedStyle(el)) && hasBackground(getComputedStyle(el))))
    .filter(isVisible).map(el => ({el, box: boxOf(el)}));
  return el => {
    const text = ownTexts(el).find(({data}) => /[\p{L}\p{N}]/u.test(data)), style = getComputedStyle(el);
    const paints = text && el instanceof HTMLElement && style.textShadow === 'none' && paintsOf(el);
    if (!paints) return '';
    const [dark, light] = [paints.ink, paints.paper].map(luminance).sort((a, b) => a - b), ratio = (light + 0.05) / (dark + 0.05);
    const size = parseFloat(style.fontSize), needed = size >= 24 || (size >= 18.66 && Number(style.fontWeight) >= 700) ? 3 : 4.5;
    if (ratio >= needed || !isVisible(el) || climb(el, outer => isConcealed(outer) || outer.matches(':disabled,[aria-disabled=true]'))) return '';
    const box = boxOf(text);
    if (backdrops.some(other => overlaps(other.box, box) && holds(paints.ground, other.el) && !holds(other.el, el) && !holds(el, other.el))) return '';
    return `${hexOf(paints.ink)} on ${hexOf(paints.paper)} is ${Math.floor(ratio * 100) / 100}:1, and needs ${needed}:1`;
  };
}
