// Turns a walk into lines of words and controls: the page model of package snapshot.
import {attr, fold, squeeze} from './dom.js';
import {rawValue, statesOf, validationMessage, valueOf} from './fields.js';
import {nameOf} from './hints.js';
import {contentText, tidy} from './names.js';
import {idOf} from './refs.js';
import {CHECK_ROLES, FIELD_ROLES, ariaRole, isAlike, isRow} from './roles.js';
import {awaitsDocument} from './walk.js';

/**
 * @typedef {{i: number, r: string, n: string, v?: string, s?: string[], o?: string[], m?: number, b?: number[]}} Control
 *   id, role, name, value, states, options, more options, box
 * @typedef {{t: string} | Control} Span
 * @typedef {{p?: string, g?: number, a?: number, s?: Span[], f?: number, w?: boolean, c?: number[]}} Line
 *   prefix, group (row or card), area (id of its navigation bar or footer), spans; or a frame, whether it wants a document, and its clip
 * @typedef {{valueChars: number, options: number, boxes?: boolean, shown?: Set<Node>, areas?: boolean}} Detail
 *   shown collects the nodes written, and those already in it are passed over
 */

/** A longer run of boxes with no name, such as a chart's cells, tells a reader nothing more. */
const MAX_NAMELESS = 10;

/** @param {Element} el @param {string} role @param {Detail} detail @returns {Control} */
export function describe(el, role, detail) {
  const name = nameOf(el, role), states = statesOf(el, role);
  /** @type {Control} */
  const control = {i: idOf(el, role, name), r: role, n: name};
  let value = FIELD_ROLES.has(role) ? valueOf(el, role) : captionOf(el, role, name);
  if (role === 'combobox' && el.localName === 'input' && asLabel(value) === asLabel(name)) value = rawValue(el, 'textbox') && value;
  if (value.length > detail.valueChars) value = `${value.slice(0, detail.valueChars)}… (${value.length} characters)`;
  if (value) control.v = value;
  if (states.length) control.s = states;
  if (el instanceof HTMLSelectElement) {
    const labels = [...el.options].filter(option => !option.disabled && !option.hidden).map(option => squeeze(option.label)).filter(Boolean);
    control.o = labels.slice(0, detail.options);
    control.m = labels.length - control.o.length;
  }
  if (detail.boxes) {
    const box = el.getBoundingClientRect();
    control.b = [box.left, box.top, box.right, box.bottom];
  }
  return control;
}

/** The words drawn on a control whose name says something else, or the tooltip of one whose name has none. @param {Element} el @param {string} role @param {string} name */
function captionOf(el, role, name) {
  if (role !== 'link' && !/\p{L}/u.test(name) && el.hasAttribute('title')) return tidy(attr(el, 'title')) === name ? '' : tidy(attr(el, 'title'));
  if (role === 'dialog' || role === 'scrollable' || role === 'region' || !(el.hasAttribute('aria-label') || el.hasAttribute('aria-labelledby'))) return '';
  const drawn = contentText(el, {drawn: true});
  return drawn.length > 1 && /[\p{L}\d]/u.test(drawn) && !fold(name).includes(fold(drawn)) ? drawn : '';
}

/** @param {string} text */
const asLabel = text => fold(text).replace(/[\s:*]+$/, '');

/** @param {Detail} detail @returns {import('./walk.js').Sink & {finish: () => Line[]}} */
export function lineWriter(detail) {
  /** @type {Line[]} */
  const lines = [];
  /** @type {Span[]} */
  let spans = [];
  let words = '', prefix = '', flat = 0, group = 0, groups = 0, areaId = 0, whiteSpace = 'collapse', lastName = '', nameless = 0, inCell = false;

  function flushWords() {
    if (words) spans.push({t: words});
    words = '';
  }

  function endLine() {
    words = words.trimEnd();
    flushWords();
    if (!spans.length) return;
    if (spans.some(span => !('t' in span) || /[^\s|]/.test(span.t))) {
      /** @type {Line} */
      const line = {s: spans};
      if (prefix && !(prefix === '- ' && !('t' in spans[0]))) line.p = prefix;
      if (group) line.g = group;
      if (areaId) line.a = areaId;
      lines.push(line);
    }
    spans = [];
    prefix = '';
  }

  function space() {
    if (words ? !words.endsWith(' ') : spans.length) words += ' ';
  }

  const gap = () => (flat ? space() : endLine());

  /** @param {string} text */
  function write(text) {
    text = text.replace(/\s+/g, ' ');
    if (text.startsWith(' ')) { space(); text = text.slice(1); }
    words += text;
  }

  /** Takes back the text just written if it is the label of the field that follows. @param {string} name */
  function dropLabel(name) {
    const label = asLabel(name), last = lines.at(-1), only = last?.s?.length === 1 ? last.s[0] : null;
    if (!label) return;
    if (asLabel(words) === label) words = spans.length ? ' ' : '';
    else if (!words.trim() && !spans.length && only && 't' in only && !last?.p && asLabel(only.t) === label) lines.pop();
  }

  /** @param {Element} el @param {DOMRect} box */
  function writePicture(el, box) {
    const tag = el.localName;
    if (el instanceof HTMLProgressElement || el instanceof HTMLMeterElement) return write(` ${tag} ${el.value}/${el.max} `);
    const alt = tidy(attr(el, 'alt') || attr(el, 'aria-label'));
    if (tag === 'img' ? alt && box.width * box.height > 100 : box.width > 100 && box.height > 60) write(` (${tag === 'img' ? 'image' : tag}${alt && ': ' + alt}) `);
  }

  return {
    text(node, text) {
      if (detail.shown && /\S/.test(text)) {
        if (detail.shown.has(node)) return;
        detail.shown.add(node);
      }
      if (/\S/.test(text)) nameless = 0;
      if (lastName && /\S/.test(text)) {
        const repeats = asLabel(text) === lastName;
        lastName = '';
        if (repeats) return;
      }
      if (whiteSpace === 'collapse' || flat) return write(text);
      text.split('\n').forEach((part, index) => {
        if (index) { endLine(); prefix = ''; }
        const indent = whiteSpace === 'preserve' && !words && !spans.length ? /^[ \t]*/.exec(part)?.[0] : '';
        if (indent && !prefix.trim()) prefix = (prefix + indent.replaceAll('\t', '  ')).slice(0, 24);
        write(part);
      });
    },

    control(el, role, hover) {
      if (detail.shown?.has(el)) return;
      detail.shown?.add(el);
      const control = describe(el, role, detail), labelled = FIELD_ROLES.has(role) || CHECK_ROLES.has(role);
      if (hover) control.s = [...control.s ?? [], 'onhover'];
      nameless = control.n || role !== 'clickable' ? 0 : nameless + 1;
      if (nameless > MAX_NAMELESS) return nameless === MAX_NAMELESS + 1 ? write(' (more such, reached by x and y) ') : undefined;
      if (labelled) dropLabel(control.n);
      flushWords();
      spans.push(control);
      lastName = labelled || role === 'dialog' ? asLabel(control.n) : '';
      const message = labelled && validationMessage(el);
      if (message) write(` ${message} `);
    },

    frame(el, clip) {
      endLine();
      /** @type {Line} */
      const line = {f: idOf(el, 'frame', ''), w: awaitsDocument(el)};
      const box = el.getBoundingClientRect();
      if (clip && el instanceof HTMLElement) {
        const scale = el.offsetWidth / box.width, x = box.left + el.clientLeft / scale, y = box.top + el.clientTop / scale;
        line.c = [clip.left - x, clip.top - y, clip.right - x, clip.bottom - y].map(value => Math.max(-1e6, Math.min(1e6, value * scale)));
      }
      lines.push(line);
    },

    enter(el, style, box) {
      const tag = el.localName, display = style.display, role = ariaRole(el);
      if (tag === 'br') return gap();
      if (tag === 'svg' && role !== 'img') { flat++; return () => { flat--; }; }
      if (/^(img|canvas|video|progress|meter)$/.test(tag) || (tag === 'svg' && role === 'img')) {
        if (!detail.shown?.has(el) && !el.closest('a[href],button,[role=button],[role=link]') && style.cursor !== 'pointer') writePicture(el, box);
        detail.shown?.add(el);
        return;
      }
      if (display === 'inline' || display === 'contents') {
        const before = el.previousSibling;
        if (before instanceof Element && words && box.left - before.getBoundingClientRect().right > 2) space();
        if ((tag === 'del' || tag === 's') && el.textContent?.trim()) { write('~~'); return () => write('~~'); }
        return;
      }
      const was = {flat, group, areaId, whiteSpace, inCell}, inline = display.startsWith('inline') || (style.cssFloat !== 'none' && box.height <= 40);
      const cell = flat > 0 && (display === 'table-cell' || /^(cell|gridcell|columnheader|rowheader)$/.test(role));
      if (cell) words = words.trimEnd() + (words || spans.length ? ' | ' : '| ');
      else if (flat && !inCell && isRow(el) && box.top >= (el.previousElementSibling?.getBoundingClientRect().bottom ?? Infinity) - 1) endLine();
      else if (inline) space();
      else gap();
      whiteSpace = style.whiteSpaceCollapse;
      inCell ||= cell;
      if (box.height <= 400 && !(group && flat) && (isRow(el) || (!group && el.childElementCount > 1 && el.classList.length && (isAlike(el, el.nextElementSibling) || isAlike(el, el.previousElementSibling))))) group = ++groups;
      if (detail.areas && !areaId && !flat && (/^(nav|footer)$/.test(tag) || /^(navigation|contentinfo|banner)$/.test(role) || (tag === 'header' && !el.closest('main,article,section')))) {
        areaId = idOf(el, 'region', nameOf(el, 'region'));
      }
      const level = /^h[1-6]$/.test(tag) ? Number(tag[1]) : role === 'heading' ? Number(attr(el, 'aria-level')) || 2 : 0;
      if (!words && !spans.length) {
        if (level) prefix = '#'.repeat(Math.min(level, 6)) + ' ';
        else if (display === 'list-item' && !flat && style.listStyleType !== 'none') prefix = '- ';
      }
      const row = display === 'table-row' || role === 'row';
      if (level || (row && isDataRow(el, box)) || (box.height <= 56 && box.height > 0 && (inline || (display === 'flex' && style.flexDirection === 'row') || display === 'grid'))) flat++;
      return () => {
        flat = was.flat;
        if (inline || cell) space(); else gap();
        if (!words && !spans.length && !inline) prefix = '';
        ({group, areaId, whiteSpace, inCell} = was);
      };
    },

    finish() {
      endLine();
      return lines;
    },
  };
}

/** Tells a row of data from one that only lays out the page. @param {Element} el @param {DOMRect} box */
function isDataRow(el, box) {
  return el.childElementCount > 1 && box.height < 400 && !el.querySelector(box.height > 150 ? 'table,h1,h2,h3,pre,iframe,p + p + p' : 'table,h1,h2,h3,iframe');
}
