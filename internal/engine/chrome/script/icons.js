// Words for an icon, from its tooltip, its file or its class.
import {attr} from './dom.js';
import {tidy} from './names.js';

const FILLER = /^(btn|button|icons?|ico|svg|js|fa[srb]?|bi|mdi|img|png|gif|solid|regular|sm|lg|xs|fw|clickable|size|default)$/;
/** Words of a class that say how a part behaves, and not which it is. */
const PLUMBING = /^(no(drag|pan|wheel)|interactive|hover(ed)?|connect(able|ion).*|layer|path)$/;
const ICON_CLASS = /icons?[-_]|[-_]icon|^(fa|bi|mdi|lucide)-/i;

/** @param {Element} el */
export function tooltipOf(el) {
  const name = el.getAttributeNames().find(each => /^data-(.*-)?(tooltip|tip|title|label|hint|placeholder)(-content|-text)?$/.test(each) && /\p{L}/u.test(attr(el, each)));
  return name ? tidy(attr(el, name)).slice(0, 80) : '';
}

/** The words in an identifier such as "btn-newFolder_2"; '' for one that was generated. @param {string} id */
export function identifierWords(id) {
  if (/[:«]|[0-9a-f]{6}|\d{3}|^(css|sc|jss)-/i.test(id)) return '';
  const words = id.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase().split(/[^\p{L}\d]+/u);
  return words.filter(word => word.length > 1 && !FILLER.test(word)).join(' ');
}

/** A file's name without its extension. A sheet of many icons names none of them. @param {string} address */
function fileStem(address) {
  const stem = address.startsWith('data:') ? '' : address.split(/[?#]/)[0].split('/').at(-1)?.split('.')[0] ?? '';
  return /sprite/i.test(stem) ? '' : stem;
}

/** @param {Element} icon */
const outlineOf = icon => icon.querySelector('path')?.getAttribute('d');

/** Whether a class is also on icons of another shape, as the one is that a library gives to all. @param {string} name @param {Element} icon */
function isOnOtherPictures(name, icon) {
  const own = ICON_CLASS.test(name) && outlineOf(icon), others = own ? document.getElementsByClassName(name) : [];
  for (let i = 0; i < 20 && others[i]; i++) if ((outlineOf(others[i]) ?? own) !== own) return true;
  return false;
}

/** The class that names el's icon: what follows "icon" in one, such as "ag-icon-filter", or else the last that has the word. @param {Element} el */
function iconClass(el) {
  const classes = [...el.classList].filter(name => !isOnOtherPictures(name, el));
  return classes.map(name => /icons?[-_]+(.+)/i.exec(name)?.[1] ?? '').findLast(identifierWords) ?? classes.findLast(name => ICON_CLASS.test(name));
}

/** What markup calls the picture that el is. @param {Element} el */
function markedIcon(el) {
  if (el.localName === 'use') return (attr(el, 'href') || attr(el, 'xlink:href')).split('#')[1] ?? '';
  if (el.localName === 'img' && !attr(el, 'src').startsWith('data:')) return fileStem(attr(el, 'src'));
  return attr(el, 'data-icon') || iconClass(el) || (el.classList.contains('icon') ? attr(el, 'class') : '');
}

/** The file of a picture that CSS draws on el; or el's last class, which chose the glyph or the part of a sheet. @param {Element | undefined} el */
function styledIcon(el) {
  if (!el || el instanceof SVGElement || el instanceof HTMLImageElement) return '';
  for (const pseudo of [null, '::before', '::after']) {
    const {content, backgroundImage, maskImage} = getComputedStyle(el, pseudo);
    if (pseudo && content === 'none') continue;
    const address = /url\("(.*?)"\)/.exec(`${content} ${maskImage} ${backgroundImage}`)?.[1];
    if (address || /^".+"/.test(content)) return identifierWords(fileStem(address ?? '')) || ([...el.classList].map(identifierWords).findLast(Boolean) ?? '');
  }
  return '';
}

/** @param {Element} el */
export function iconName(el) {
  const parts = [el, ...[...el.querySelectorAll('*')].slice(0, 8)];
  const marked = parts.filter(part => identifierWords(markedIcon(part)));
  // The class of a box around an icon says less than the icon's own.
  const innermost = marked.filter(part => !marked.some(inner => inner !== part && part.contains(inner)));
  const fits = (/** @type {string} */ words) => words && words.length <= 40;
  return [...parts.map(tooltipOf), ...innermost.map(part => identifierWords(markedIcon(part)))].find(fits) ?? styledIcon(parts.find(part => fits(styledIcon(part))));
}

/** The words of el's classes, and of the boxes that hold only it, but for those that the boxes further out have too. @param {Element} el */
export function classHint(el) {
  const wordsOf = (/** @type {Element} */ each) => [...each.classList].flatMap(name => identifierWords(name).split(' '));
  const own = [...wordsOf(el), ...identifierWords(attr(el, 'id') || (attr(el, 'href').split('#')[1] ?? '')).split(' ')], common = new Set(['']);
  let outer = el.parentElement;
  for (; outer && outer.localName !== 'svg' && outer.firstElementChild === outer.lastElementChild && !outer.textContent?.trim(); outer = outer.parentElement) own.push(...wordsOf(outer));
  for (let level = 0; outer && level < 4; outer = outer.parentElement, level++) for (const word of wordsOf(outer)) common.add(word);
  return [...new Set(own)].filter(word => !common.has(word) && !PLUMBING.test(word)).slice(0, 3).join(' ');
}
