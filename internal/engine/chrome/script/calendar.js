// Reads a calendar by what any has: a run of days from 1, the name of its month, and buttons that turn it.
import {attr, boxOf, climb, fold, holds, isVisible, parentOf} from './dom.js';
import {announce} from './edit.js';
import {isDisabled} from './fields.js';
import {nameOf} from './hints.js';
import {contentText} from './names.js';
import {anyId, beginPass, nodeOf} from './refs.js';
import {isDialog, roleOf} from './roles.js';
import {walk} from './walk.js';

/** @typedef {{days: Element[], box: Element, popup: Element}} Sheet One month of a calendar. */

/** Whether el is a button, or the like, that may open a calendar. @param {Element} el */
export function isDatePicker(el) {
  const role = roleOf(el), words = [nameOf(el, role || 'clickable'), contentText(el), attr(el, 'id'), attr(el, 'class')].join(' ');
  if (!/^(button|combobox|textbox|)$/.test(role) || (!role && getComputedStyle(el).cursor !== 'pointer')) return false;
  return el.hasAttribute('aria-haspopup') || el.hasAttribute('aria-expanded') || /(?<![a-z])(dates?|calendar|day)(?![a-z])|date.?picker|\b(19|20)\d\d\b/i.test(words);
}

/** @param {Element} el */
const floats = el => isDialog(el) || /^(absolute|fixed)$/.test(getComputedStyle(el).position);

/** The months that popups show. @returns {Sheet[]} */
export function openSheets() {
  /** @type {Element[][]} */
  const runs = [];
  const meet = (/** @type {Element | null} */ el, /** @type {string} */ text) => {
    const day = /^\s*\d\d?\s*$/.test(text) ? Number(text) : 0, run = runs.at(-1);
    if (el && day === 1) runs.push([el]);
    // A week's number may stand between two days.
    else if (el && run && day === run.length + 1 && el.localName === run[0].localName) run.push(el);
  };
  walk(document.documentElement, {text: (node, text) => meet(parentOf(node), text), control: el => meet(el, contentText(el, {drawn: true}).split(' ')[0]), frame() {}});
  return runs.filter(days => days.length >= 28 && days.length <= 31 && boxOf(days[7]).top > boxOf(days[0]).top && Math.abs(boxOf(days[7]).left - boxOf(days[0]).left) < 12).flatMap(days => {
    const box = climb(days[0], outer => holds(outer, days[27])), popup = box && climb(box, outer => floats(outer) && buttonsAround(outer, days).length);
    return box && popup ? {days, box, popup} : [];
  });
}

/** The things to press in a box, other than days. @param {Element} box @param {Element[]} days */
function buttonsAround(box, days) {
  const isPressed = (/** @type {Element} */ el) => /^(button|link)$/.test(roleOf(el)) || (getComputedStyle(el).cursor === 'pointer' && getComputedStyle(parentOf(el) ?? el).cursor !== 'pointer');
  return [...box.querySelectorAll('*')].filter(el => isPressed(el) && isVisible(el) && !/^\d\d?$/.test(el.textContent?.trim() ?? '') && !days.some(day => holds(el, day)));
}

/** The long and short names of each month, in English and in the page's language. */
function monthNames() {
  const languages = ['en', navigator.language, document.documentElement.lang.replace('_', '-')].filter(tag => /^[a-z]{2,3}(-[A-Za-z]{2})?$/.test(tag));
  const formats = languages.flatMap(tag => /** @type {const} */ (['long', 'short']).map(month => new Intl.DateTimeFormat(tag, {month})));
  return Array.from({length: 12}, (_, month) => formats.map(format => fold(format.format(new Date(2001, month, 15))).replace('.', '')));
}

/** The months that a text names, counted from year 0, in its order. @param {string} text */
function monthsIn(text) {
  const numeric = /\b(\d{4})\s*[-/年]\s*(\d\d?)(?!\d)/.exec(text), names = monthNames();
  if (numeric) return [Number(numeric[1]) * 12 + Number(numeric[2]) - 1];
  const years = text.match(/(?<!\d)\d{4}(?!\d)/g) ?? [];
  const months = (fold(text).match(/\p{L}+/gu) ?? []).map(word => names.findIndex(each => each.includes(word))).filter(month => month >= 0);
  return years.length ? months.map((month, i) => Number(years[Math.min(i, years.length - 1)]) * 12 + month) : [];
}

/** The words and values in a box, but for those in its grid of days. @param {Element} box @param {Sheet[]} sheets */
function captionIn(box, sheets) {
  const values = [...box.querySelectorAll('select,input')].filter(el => el.checkVisibility())
    .map(el => (el instanceof HTMLSelectElement ? el.selectedOptions[0]?.label : el instanceof HTMLInputElement && el.value.length === 4 ? el.value : ''));
  return `${contentText(box, {drawn: true, skip: el => sheets.some(sheet => sheet.days.includes(el))})} ${values.join(' ')}`;
}

/** The month of a sheet: by a day's own label, or else by the nearest caption. @param {Sheet} sheet @param {Sheet[]} sheets */
function monthOf(sheet, sheets) {
  const day = sheet.days[14], labels = [day, parentOf(day) ?? day].flatMap(el => [...el.attributes].filter(each => /^(aria-label|title|data-.*)$/.test(each.name) && each.value.includes('15')));
  const labelled = labels.flatMap(each => monthsIn(each.value))[0];
  const captioned = climb(sheet.box, outer => outer === sheet.popup || monthsIn(captionIn(outer, sheets)).length) ?? sheet.popup;
  return labelled ?? monthsIn(captionIn(captioned, sheets))[sheets.filter(each => holds(captioned, each.box)).indexOf(sheet)];
}

/** The button that turns a calendar some months on or back. @param {Sheet} sheet @param {number} months */
function pageButton(sheet, months) {
  const way = months > 0 ? /next|forward|right|[›»>→]/i : /prev|back|left|last|[‹«<←]/i, byYear = /year|double|super|[«»]/i;
  const words = (/** @type {Element} */ el) => `${nameOf(el, roleOf(el) || 'clickable')} ${attr(el, 'class').split(' ').filter(name => /prev|next/i.test(name)).join(' ')}`;
  const buttons = buttonsAround(sheet.popup, sheet.days).filter(el => boxOf(el).bottom <= boxOf(sheet.days[0]).top + 1 && !isDisabled(el)), named = buttons.filter(el => way.test(words(el)));
  // Arrows without a name stand back and on, in that order. Of four, the outer two turn the year.
  const arrows = buttons.filter(el => !/[\p{L}\p{N}]/u.test(el.textContent ?? '')), on = Number(months > 0);
  const byPlace = arrows.length === 2 ? arrows[on] : arrows.length % 4 ? null : arrows[Math.abs(months) >= 12 ? on * 3 : on + 1];
  return (Math.abs(months) >= 12 ? named.find(el => byYear.test(words(el))) : null) ?? named.find(el => !byYear.test(words(el))) ?? (named.length ? null : byPlace);
}

/** A native field in which a calendar takes its year. @param {Sheet} sheet @param {number} year */
function yearField(sheet, year) {
  return [...sheet.popup.querySelectorAll('select,input')].find(el => el.checkVisibility() && (el instanceof HTMLSelectElement
    ? [...el.options].some(option => option.value === String(year)) : el instanceof HTMLInputElement && el.type === 'number' && el.value.length === 4));
}

/** Says what to press next on the way to a date. @param {{year: number, month: number, day: number}} date */
export function findDay({year, month, day}) {
  beginPass();
  const sheets = openSheets(), wanted = year * 12 + month - 1, months = sheets.map(sheet => monthOf(sheet, sheets));
  if (!sheets.length) return {};
  const cell = sheets[months.indexOf(wanted)]?.days[day - 1];
  if (cell) return {open: true, day: anyId(cell), disabled: isDisabled(cell) || [cell, parentOf(cell) ?? cell].some(el => /(^|[-_ ])disabled($| )/i.test(attr(el, 'class')))};
  if (months[0] === undefined) return {open: true};
  const jump = Math.floor(months[0] / 12) !== year && Math.abs(wanted - months[0]) > 6 && yearField(sheets[0], year), button = pageButton(sheets[0], wanted - months[0]);
  return {open: true, away: Math.abs(wanted - months[0]), turn: button ? anyId(button) : 0, year: jump ? anyId(jump) : 0};
}

/** @param {{id: number, year: number}} field */
export function setYear({id, year}) {
  const el = nodeOf(id);
  if (!(el instanceof HTMLSelectElement || el instanceof HTMLInputElement)) return;
  el.value = String(year);
  announce(el);
}

/** The button with which a calendar that is still open wants its date confirmed. */
export function findConfirmation() {
  const [sheet] = openSheets(), buttons = sheet ? buttonsAround(sheet.popup, sheet.days).filter(el => /^(ok|apply|done|confirm|set|select)$/i.test(contentText(el))) : [];
  return buttons.length === 1 ? anyId(buttons[0]) : 0;
}
