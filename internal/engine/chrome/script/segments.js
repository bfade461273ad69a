// Dates and times that are entered part by part.
import {attr, climb, holds, isVisible, parentOf, squeeze} from './dom.js';
import {isTextField} from './fields.js';
import {labelName} from './names.js';
import {anyId, nodeOf} from './refs.js';

/** @type {[string, RegExp][]} The words that tell what a part holds; the first that fits counts. */
const UNITS = [
  ['period', /meridiem|period|\bam.?pm\b|^(am|pm|aa)$/i],
  ['year', /year|^y{2,4}$|^(jjjj|aaaa|jahr|année|año)$/i],
  ['minute', /minute/i],
  ['second', /second/i],
  ['hour', /hour|^hh$/i],
  ['month', /month|^m{2,4}$|^(monat|mois|mes)$/i],
  ['day', /(?<![a-z])day|^(dd|tt|jj|tag|jour|día)$/i],
];

/** @param {Element} el */
function unitOf(el) {
  const words = [attr(el, 'data-type'), attr(el, 'aria-label').split(',')[0], labelName(el), attr(el, 'name'), attr(el, 'placeholder'), attr(el, 'class')];
  return words.map(word => UNITS.find(([, pattern]) => pattern.test(word))?.[0]).find(Boolean) ?? '';
}

/** @param {Element} el */
const isDrawnSegment = el => attr(el, 'role') === 'spinbutton' && !(el instanceof HTMLInputElement);

/** The parts inside a box, if they make up one date or time. @param {Element | null} box */
function segmentsIn(box) {
  const fields = [...box?.querySelectorAll('[role=spinbutton],input') ?? []].filter(el => el.checkVisibility({visibilityProperty: true}));
  const drawn = fields.filter(isDrawnSegment), inputs = fields.filter(el => isTextField(el) && isVisible(el));
  return drawn.length > 1 ? drawn : inputs.length > 1 && inputs.length < 8 && inputs.every(unitOf) && new Set(inputs.map(unitOf)).size === inputs.length ? inputs : [];
}

/** The parts of the date or time that el is, holds, or stores the value of. @param {Element} el */
export function segmentsOf(el) {
  if (!isDrawnSegment(el) && !(el instanceof HTMLInputElement && (!isVisible(el) || attr(el, 'aria-hidden') === 'true'))) return el.getElementsByTagName('*')[100] ? [] : segmentsIn(el);
  let level = 0;
  const group = climb(parentOf(el), outer => ++level > 3 || segmentsIn(outer).length), segments = level <= 3 ? segmentsIn(group) : [];
  if (isDrawnSegment(el)) return segments.includes(el) ? segments : unitOf(el) || el.hasAttribute('contenteditable') ? [el] : [];
  return level < 3 && attr(el, 'type') !== 'range' && (segments.every(isDrawnSegment) || attr(el, 'type').includes('date')) ? segments : [];
}

/** @param {Element[]} segments @param {Element} target */
export function describeSegments(segments, target) {
  const group = climb(segments[0], outer => holds(outer, segments.at(-1) ?? null)) ?? segments[0];
  return {
    id: anyId(climb(group, isVisible) ?? group), readOnly: segments.every(el => attr(el, 'aria-readonly') === 'true' || el.hasAttribute('readonly')),
    segments: segments.map(el => ({id: anyId(el), unit: unitOf(el), aimedAt: el === target, ...valueOfSegment(el)})),
  };
}

/** What a part shows, and the number that it stands for. @param {Element} el */
function valueOfSegment(el) {
  return el instanceof HTMLInputElement ? {text: el.value, number: el.value} : {text: squeeze((el.textContent ?? '').replace(/\p{Cf}/gu, '')), number: attr(el, 'aria-valuenow')};
}

/** Gives a part the keyboard, so that what is typed replaces it. @param {{id: number}} target */
export function focusSegment({id}) {
  const el = nodeOf(id);
  if (el instanceof HTMLElement) el.focus({preventScroll: true});
  if (el instanceof HTMLInputElement) el.select();
}
