// Charts and diagrams: which pictures are drawings, and what the shapes in them are to a person.
import {area, attr, boxOf, climb, intersect, squeeze} from './dom.js';
import {colourName} from './colours.js';
import {classHint} from './icons.js';
import {ariaName, contentText} from './names.js';
import {listening} from './roles.js';

const GEOMETRY = 'path,rect,circle,ellipse,line,polyline,polygon,use,image';
const IDLE_CURSOR = /^(|auto|default|text|none|not-allowed|wait|progress)$/, DRAG_CURSOR = /^(grab|grabbing|move|all-scroll|.*-resize)$/;
/** No more than an icon is drawn in a box with sides up to this long. */
const MAX_ICON = 64;
/** A group of more elements is a layer of its drawing, and not one thing. */
const MAX_GROUP = 60;

/** Whether el is inside an svg element, where boxes mean little. @param {Node} el @returns {el is SVGElement} */
export const isShape = el => el instanceof SVGElement && !!el.ownerSVGElement;

/** The outermost svg element that el is in, or is. @param {Element} el */
export const drawingOf = el => (el instanceof SVGElement ? climb(el, outer => !isShape(outer)) : null);

/** 'drawing' or 'canvas' for a picture that is large enough to tell something, 'player' for one with the browser's own buttons, or ''.
 * @param {Element} el @param {CSSStyleDeclaration} style @param {DOMRect} box */
export function pictureRole(el, style, box) {
  if (el.hasAttribute('controls') && el instanceof HTMLMediaElement) return 'player';
  if (box.width <= 100 || box.height <= 60) return '';
  if (el.localName === 'canvas') return 'canvas';
  if (el.localName !== 'svg') return '';
  const ornament = attr(el, 'aria-hidden') === 'true' || style.pointerEvents === 'none';
  return ornament && !el.querySelector('text') ? '' : 'drawing';
}

/** Whether an svg element is only an icon, with nothing in it to read or to press. @param {Element} svg @param {DOMRect} box */
export const isIcon = (svg, box) => Math.max(box.width, box.height) <= MAX_ICON && !svg.querySelector('text,a,foreignObject,[role],[tabindex]');

/** The name that markup gives a drawing or a shape. @param {Element} el */
export const givenLabel = el => ariaName(el) || (el.firstElementChild ? squeeze(el.querySelector(':scope > title')?.textContent ?? '') : '');

/** How many of a drawing's shapes have a label. @param {Element} drawing */
export const countMarks = drawing => drawing.querySelectorAll(`:is(g,${GEOMETRY}):is([aria-label],:has(> title)):not([role=button],[role=link],defs *)`).length;

/** Whether a shape asks for the pointer or the keyboard. @param {Element} el @param {string} cursor its own, or '' when it has its parent's */
export const isInteractive = (el, cursor) => !IDLE_CURSOR.test(cursor) || listening.has(el) || el.hasAttribute('onclick') || /^\d/.test(attr(el, 'tabindex'));

/** @param {CSSStyleDeclaration} style */
export const interactiveRole = style => (DRAG_CURSOR.test(style.cursor) ? 'draggable' : 'clickable');

/** Whether a shape lies under much of its drawing, so that a press on it is one on the drawing. @param {Element} el */
export function isGround(el) {
  const drawing = drawingOf(el);
  if (!drawing || givenLabel(el) || !el.matches('rect,g,svg,image')) return false;
  return area(el.getBoundingClientRect()) > area(drawing.getBoundingClientRect()) * 0.7;
}

/** Whether a group is a run of like things, and not one thing made of parts. @param {Element} el */
export function isSeries(el) {
  const items = [...el.children].filter(child => child.localName === el.firstElementChild?.localName);
  if (items.length < 2 || givenLabel(el)) return false;
  return items.filter(item => item.localName === 'g' && item.querySelector('text') && item.querySelector(GEOMETRY)).length > 1
    || (items.length > 2 && items.length === el.childElementCount && items[0].localName !== 'text');
}

/** @param {Element} el */
export const isGeometry = el => el.matches(GEOMETRY);

/** Whether a transparent element is the area in which a thin shape can be pressed. @param {Element} el @param {CSSStyleDeclaration} style */
export const isHitArea = (el, style) => isShape(el) && isGeometry(el) && style.pointerEvents !== 'none';

/** The text elements that are written on a shape: its own, or those drawn over it just after. @param {Element} el */
export function textsOn(el) {
  if (el.localName === 'text') return [el];
  if (!isGeometry(el)) return [...el.querySelectorAll('text')];
  const box = el.getBoundingClientRect(), texts = [];
  if (kindOf(el) === 'line') return [];
  for (let next = el.nextElementSibling, steps = 0; next && steps < 4; next = next.nextElementSibling, steps++) {
    texts.push(...(next.localName === 'text' ? [next] : next.querySelectorAll('text')));
  }
  return texts.slice(0, 8).filter(text => area(intersect(text.getBoundingClientRect(), box)) > area(text.getBoundingClientRect()) * 0.7);
}

/** The name that a shape's label or its words give it. @param {Element} el */
export function spokenName(el) {
  return givenLabel(el) || squeeze(textsOn(el).filter(text => text.checkVisibility({visibilityProperty: true})).map(text => contentText(text, {drawn: true})).join(' ')).slice(0, 120)
    || (el.querySelector('foreignObject') ? contentText(el, {drawn: true}).slice(0, 120) : '');
}

/** What a nameless shape looks like, such as "red circle", and what its classes hint at. @param {Element} el */
export function looksOf(el) {
  const body = isGeometry(el) ? el : [...el.querySelectorAll(GEOMETRY)].slice(0, 20).sort((a, b) => area(boxOf(b)) - area(boxOf(a)))[0] ?? el;
  const kind = kindOf(body), {fill, stroke, opacity} = getComputedStyle(body);
  const colour = opacity === '0' || kind === 'image' ? '' : (kind !== 'line' && colourName(fill)) || colourName(stroke);
  return {look: `${colour} ${kind}`.trim(), hint: classHint(el)};
}

/** @param {Element} el */
export function shapeName(el) {
  const spoken = spokenName(el);
  if (spoken) return spoken;
  const {look, hint} = looksOf(el);
  return hint ? `${look} (${hint})` : look;
}

/** @param {Element} el */
function kindOf(el) {
  const tag = el.localName, {width, height} = el.getBoundingClientRect();
  if (tag === 'rect') return Math.abs(width - height) <= 1 ? 'square' : 'rectangle';
  if (el instanceof SVGPolygonElement) return el.points.length === 3 ? 'triangle' : 'polygon';
  if (tag === 'path' || tag === 'polyline') return getComputedStyle(el).fill === 'none' || !width || !height ? 'line' : 'shape';
  return /^(circle|ellipse|line|image)$/.test(tag) ? tag : 'shape';
}

/** The group that a shape forms with some words, such as a box of a diagram with its ports; otherwise null. @param {Element} el */
export function wordedGroup(el) {
  const isTooLarge = (/** @type {Element} */ outer) => !isShape(outer) || !!outer.getElementsByTagName('*')[MAX_GROUP];
  const group = climb(el, outer => isTooLarge(outer) || !!outer.querySelector('text,foreignObject'));
  return group && !isTooLarge(group) && !isSeries(group) ? group : null;
}

/** The words of the boxes that a line joins, while its ends are on the screen; otherwise ''. @param {Element} el */
export function endsOf(el) {
  const line = isGeometry(el) ? el : el.querySelector(GEOMETRY), toScreen = line instanceof SVGGeometryElement && kindOf(line) === 'line' && line.getScreenCTM();
  if (!toScreen) return '';
  const ends = [0, line.getTotalLength()].map(length => {
    const {x, y} = line.getPointAtLength(length).matrixTransform(toScreen);
    const group = document.elementsFromPoint(x, y).filter(isShape).map(wordedGroup).find(each => each && !each.contains(line));
    return group ? spokenName(group) : '';
  });
  return ends.every(Boolean) ? `from ${ends.join(' to ')}` : '';
}

/** Points along the outlines of a shape, or of those in a group, from their middles outwards. @param {Element} el @returns {Generator<DOMPoint>} */
export function* outlinePoints(el) {
  for (const part of [el, ...el.querySelectorAll(GEOMETRY)].slice(0, 12)) {
    if (!(part instanceof SVGGeometryElement) || !part.checkVisibility()) continue;
    const length = part.getTotalLength(), toScreen = part.getScreenCTM();
    for (let step = 0; toScreen && length && step < 31; step++) {
      yield part.getPointAtLength(length * (0.5 + Math.ceil(step / 2) * (step % 2 ? 0.031 : -0.031))).matrixTransform(toScreen);
    }
  }
}

/** Where a shape is, from its drawing's top left corner: its middle, and its size. @param {Element} el @param {Element} drawing */
export function placeIn(el, drawing) {
  const box = el.getBoundingClientRect(), origin = drawing.getBoundingClientRect();
  const [onLine] = kindOf(el) === 'line' ? outlinePoints(el) : [];
  const {x, y} = onLine ?? {x: box.left + box.width / 2, y: box.top + box.height / 2};
  return `at ${Math.round(x - origin.left)},${Math.round(y - origin.top)}${el.localName === 'text' ? '' : ` ${sizeOf(el)}`}`;
}

/** @param {Element} el */
export function sizeOf(el) {
  const {width, height} = el.getBoundingClientRect();
  return `${Math.round(width)}x${Math.round(height)}`;
}
