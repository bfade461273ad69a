// Turns a walk into lines of words and controls: the page model of package snapshot.
import {attr, boxOf, fold, squeeze} from './dom.js';
import {countMarks, drawingOf, endsOf, isShape, placeIn, sizeOf, spokenName, wordedGroup} from './drawings.js';
import {promptOf, rawValue, statesOf, validationMessage, valueOf} from './fields.js';
import {isLabelled, nameOf} from './hints.js';
import {contentText, tidy} from './names.js';
import {idOf} from './refs.js';
import {CONTAINER_ROLES, FIELD_ROLES, ariaRole, isAlike, isRow, labelsOf, roleOf} from './roles.js';
import {awaitsDocument} from './walk.js';

/**
 * @typedef {import('./dom.js').Box} Box
 * @typedef {import('./walk.js').Sink} Sink
 * @typedef {{i: number, r: string, n: string, v?: string, s?: string[], o?: string[], m?: number, b?: number[]}} Control
 *   id, role, name, value, states, options, more options, box
 * @typedef {{t: string} | Control} Span
 * @typedef {{p?: string, g?: number, a?: number, s?: Span[], f?: number, w?: boolean, c?: number[]}} Line
 *   prefix, group (row or card), area (id of its navigation bar or footer), spans; or a frame, whether it wants a document, and its clip
 * @typedef {{valueChars: number, options: number, boxes?: boolean, shown?: Set<Node>, view?: boolean, places?: boolean}} Detail
 *   shown collects the nodes written, and those already in it are passed over; a view has areas, and counts a drawing's marks;
 *   places: list every shape of a drawing, and where it is
 */

/** A longer run of boxes with no name, such as a chart's cells, tells a reader nothing more. A rating has five. */
const MAX_NAMELESS_IN_VIEW = 5, MAX_NAMELESS = 10;
const SORTED_CLASS = /(?:sort(?:ed|ing)?[-_ ]*|\b(?=\w+ending))(asc|desc)/i;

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
  const labels = optionLabels(el);
  if (labels.length) {
    control.o = labels.slice(0, detail.options);
    control.m = labels.length - control.o.length;
  }
  if (detail.boxes) {
    const box = boxOf(el);
    control.b = [box.left, box.top, box.right, box.bottom];
  }
  return control;
}

/** What a native list offers, or what a field suggests to be typed. @param {Element} el */
function optionLabels(el) {
  const list = el instanceof HTMLSelectElement ? el : el instanceof HTMLInputElement ? el.list : null;
  return !list ? [] : [...list.options].filter(option => !option.disabled && !option.hidden).map(option => squeeze(list === el ? option.label : option.value)).filter(Boolean);
}

/** @param {CSSStyleDeclaration} style */
const isStruck = style => style.textDecorationLine.includes('line-through');

/** The number in a control's name that is struck through, such as an old price. @param {Element} el @param {string} name */
function struckPart(el, name) {
  if (!el.firstElementChild || !/\d/.test(name)) return '';
  const part = [...el.querySelectorAll('*')].slice(0, 40).find(inner => isStruck(getComputedStyle(inner)) && inner.checkVisibility());
  return part ? `~~${contentText(part, {drawn: true})}~~` : '';
}

/** 'ascending' or 'descending' for the header of the column that a table is sorted by. @param {Element} el */
function sortOf(el) {
  const way = /^(asc|desc)/.exec(attr(el, 'aria-sort')) ?? SORTED_CLASS.exec(attr(el, 'class'));
  return way ? `${way[1].toLowerCase()}ending` : '';
}

/** The words drawn on a control whose name says something else, or the tooltip of one whose name has none. @param {Element} el @param {string} role @param {string} name */
function captionOf(el, role, name) {
  if (isShape(el) && !spokenName(el)) return endsOf(el);
  if (el instanceof HTMLMediaElement) return el.paused ? 'paused' : 'playing';
  if (role === 'drawing') return countMarks(el) ? `${countMarks(el)} labelled marks` : '';
  if (role !== 'link' && !/\p{L}/u.test(name) && el.hasAttribute('title')) return tidy(attr(el, 'title')) === name ? '' : tidy(attr(el, 'title'));
  if (CONTAINER_ROLES.has(role)) return '';
  if (!el.hasAttribute('aria-label') && !el.hasAttribute('aria-labelledby') && !labelsOf(el).length) return struckPart(el, name);
  const drawn = contentText(el, {drawn: true});
  return drawn.length > 1 && /[\p{L}\d]/u.test(drawn) && !fold(name).includes(fold(drawn)) ? drawn : '';
}

/** @param {string} text */
const asLabel = text => fold(text).replace(/[\s:*]+$/, '');

/** @implements {Sink} */
export class LineWriter {
  /** @type {Line[]} */
  lines = [];
  /** @type {Span[]} The line that is being written: its spans, the words after them, and its prefix. */
  spans = [];
  words = '';
  prefix = '';
  /** What the elements around the present one have set. flat: their blocks share one line. */
  context = {flat: false, inCell: false, struck: false, group: 0, areaId: 0, whiteSpace: 'collapse'};
  groups = 0;
  /** The name of the last field, which the text after it may only repeat. */
  lastName = '';
  /** That name is a dialog's, which may be made of several of its texts. */
  inDialogName = false;
  nameless = 0;
  /** @type {Element | null} The group of the last shape. */
  shapeGroup = null;

  /** @param {Detail} detail */
  constructor(detail) {
    this.detail = detail;
  }

  finish() {
    this.endLine();
    return this.lines;
  }

  /** @param {Text} node @param {string} text */
  text(node, text) {
    if (/\S/.test(text)) {
      if (!this.isNew(node)) return;
      const label = asLabel(text), goesOn = this.inDialogName && this.lastName.startsWith(`${label} `);
      const repeats = goesOn || (this.lastName && label === this.lastName);
      this.lastName = goesOn ? this.lastName.slice(label.length + 1) : '';
      this.nameless = 0;
      if (repeats) return;
      if (this.context.struck) return this.writeStruck(text);
    }
    const {whiteSpace, flat} = this.context;
    if (whiteSpace === 'collapse' || flat) return this.write(text);
    text.split('\n').forEach((part, index) => {
      if (index) { this.endLine(); this.prefix = ''; }
      const indent = whiteSpace === 'preserve' && this.isBlank() ? /^[ \t]*/.exec(part)?.[0] : '';
      if (indent && !this.prefix.trim()) this.prefix = (this.prefix + indent.replaceAll('\t', '  ')).slice(0, 24);
      this.write(part);
    });
  }

  /** @param {Element} el @param {string} role @param {boolean} hover */
  control(el, role, hover) {
    if ((this.detail.view && (role === 'mark' || isHeaderExtra(el, role, hover))) || !this.isNew(el)) return;
    if (isShape(el)) return this.writeShape(el, role);
    const control = describe(el, role, this.detail), labelled = isLabelled(role);
    if (hover) control.s = [...control.s ?? [], 'onhover'];
    if (this.isOneTooMany(!control.n && role === 'clickable', this.detail.view ? MAX_NAMELESS_IN_VIEW : MAX_NAMELESS, this.detail.view ? 'listed by scope page' : 'reached by x and y')) return;
    if (labelled) this.dropLabel(control.n);
    this.writeControl(control, this.context.struck && !labelled);
    this.lastName = labelled || role === 'dialog' ? asLabel(control.n) : '';
    this.inDialogName = role === 'dialog';
    const remark = labelled && (validationMessage(el) || (!control.n && promptOf(el, role) && `(placeholder: ${promptOf(el, role)})`));
    if (remark) this.write(` ${remark} `);
    if (role !== 'drawing' && role !== 'canvas') return;
    this.write(this.detail.places ? ` ${sizeOf(el)}` : ' ');
    if (this.detail.places) this.endLine();
  }

  /** @param {Element} el @param {Box | null} clip */
  frame(el, clip) {
    this.endLine();
    /** @type {Line} */
    const line = {f: idOf(el, 'frame', ''), w: awaitsDocument(el)};
    const box = el.getBoundingClientRect();
    if (clip && el instanceof HTMLElement) {
      const scale = el.offsetWidth / box.width, x = box.left + el.clientLeft / scale, y = box.top + el.clientTop / scale;
      line.c = [clip.left - x, clip.top - y, clip.right - x, clip.bottom - y].map(value => Math.max(-1e6, Math.min(1e6, value * scale)));
    }
    this.lines.push(line);
  }

  /** @param {Element} el @param {CSSStyleDeclaration} style @param {DOMRect} box */
  enter(el, style, box) {
    const tag = el.localName, display = style.display, outer = this.context;
    if (tag === 'br') return this.gap();
    if (/^(img|video|progress|meter)$/.test(tag)) return this.writePicture(el, style, box);
    if (el instanceof SVGElement) return this.enterDrawn(el);
    const struck = outer.struck || (!!el.firstChild && isStruck(style));
    if (display !== 'inline' && display !== 'contents') return this.enterBlock(el, style, box, struck);
    const before = el.previousSibling;
    if (before instanceof Element && this.words && box.left - before.getBoundingClientRect().right > 2) this.space();
    if (struck === outer.struck) return;
    this.context = {...outer, struck};
    return () => { this.context = outer; };
  }

  /** A drawing's words share a line, unless each has its place. @param {Element} el */
  enterDrawn(el) {
    const outer = this.context, text = el.localName === 'text', drawing = text && this.detail.places && drawingOf(el);
    this.context = {...outer, flat: true};
    if (text) this.space();
    return () => {
      this.context = outer;
      if (drawing && this.words.trim()) this.writePlace(el, drawing);
      else if (text) this.space();
    };
  }

  /** @param {Element} el @param {CSSStyleDeclaration} style @param {DOMRect} box @param {boolean} struck */
  enterBlock(el, style, box, struck) {
    const outer = this.context, display = style.display, role = ariaRole(el), level = headingLevel(el, role);
    const inline = display.startsWith('inline') || (box.height <= 40 && style.cssFloat !== 'none');
    const cell = outer.flat && (display === 'table-cell' || /^(cell|gridcell|columnheader|rowheader)$/.test(role));
    if (cell) this.words = this.words.trimEnd() + (this.isBlank() ? '| ' : ' | ');
    else if (outer.flat && !outer.inCell && isRow(el) && box.top >= (el.previousElementSibling?.getBoundingClientRect().bottom ?? Infinity) - 1) this.endLine();
    else if (inline) this.space();
    else this.gap();
    if (this.isBlank() && level) this.prefix = '#'.repeat(Math.min(level, 6)) + ' ';
    else if (this.isBlank() && display === 'list-item' && !outer.flat && style.listStyleType !== 'none') this.prefix = '- ';
    this.context = {
      flat: outer.flat || level > 0 || isOneLine(el, role, style, box, inline), inCell: outer.inCell || cell, struck, whiteSpace: style.whiteSpaceCollapse,
      group: !(outer.group && outer.flat) && isGroup(el, box, outer.group > 0) ? ++this.groups : outer.group,
      areaId: outer.areaId || (this.detail.view && !outer.flat && isArea(el, role) ? idOf(el, 'region', nameOf(el, 'region')) : 0),
    };
    const sort = (el.localName === 'th' || role === 'columnheader') && sortOf(el);
    return () => {
      if (sort) this.write(` (sorted ${sort})`);
      if (inline || cell || outer.flat) this.space(); else this.endLine();
      if (this.isBlank() && !inline) this.prefix = '';
      this.context = outer;
    };
  }

  /** Shapes that go with the same words share a line. @param {Element} el @param {string} role */
  writeShape(el, role) {
    const drawing = this.detail.places && drawingOf(el), group = wordedGroup(el), mark = role === 'mark';
    // A group's words make its shapes worth telling, however many they are.
    if (!drawing && !mark && this.isOneTooMany(!group && !roleOf(el) && (!!this.detail.view || !spokenName(el)), MAX_NAMELESS, 'listed by within')) return;
    if (drawing || mark || group !== this.shapeGroup) this.endLine();
    this.shapeGroup = group;
    this.writeControl(describe(el, role, this.detail), false);
    if (drawing) this.writePlace(el, drawing);
    else if (mark) this.endLine();
  }

  /** @param {Element} el @param {Element} drawing */
  writePlace(el, drawing) {
    this.write(` ${placeIn(el, drawing)}`);
    this.endLine();
  }

  /** Counts a run of controls that say nothing new, and tells where it is cut off. @param {boolean} nameless @param {number} most @param {string} advice */
  isOneTooMany(nameless, most, advice) {
    this.nameless = nameless ? this.nameless + 1 : 0;
    if (this.nameless === most + 1) this.write(` (more such, ${advice}) `);
    return this.nameless > most;
  }

  /** @param {Control} control @param {boolean} struck */
  writeControl(control, struck) {
    if (struck) this.write('~~');
    this.flushWords();
    this.spans.push(control);
    if (struck) this.write('~~');
  }

  /** @param {Element} el @param {CSSStyleDeclaration} style @param {DOMRect} box */
  writePicture(el, style, box) {
    if (el.hasAttribute('controls') || !this.isNew(el) || el.closest('a[href],button,[role=button],[role=link]') || style.cursor === 'pointer') return;
    const tag = el.localName, alt = tidy(attr(el, 'alt') || attr(el, 'aria-label'));
    if (el instanceof HTMLProgressElement || el instanceof HTMLMeterElement) this.write(` ${tag} ${el.value}/${el.max} `);
    else if (tag === 'img' ? alt && box.width * box.height > 100 : box.width > 100 && box.height > 60) this.write(` (${tag === 'img' ? 'image' : tag}${alt && ': ' + alt}) `);
  }

  /** @param {string} text */
  writeStruck(text) {
    const [, joint] = /~~( ?)$/.exec(this.words) ?? [];
    if (joint === undefined) return this.write(text.replace(/\S(.*\S)?/s, '~~$&~~'));
    this.words = this.words.slice(0, -2 - joint.length) + joint;
    this.write(text.replace(/\S(.*\S)?/s, '$&~~'));
  }

  /** Takes back the text just written if it is the label of the field that follows. @param {string} name */
  dropLabel(name) {
    const label = asLabel(name), last = this.lines.at(-1), only = last?.s?.length === 1 ? last.s[0] : null;
    if (!label) return;
    if (asLabel(this.words) === label) this.words = this.spans.length ? ' ' : '';
    else if (!this.words.trim() && !this.spans.length && only && 't' in only && !last?.p && asLabel(only.t) === label) this.lines.pop();
  }

  /** Notes that node is shown, unless it was already. @param {Node} node */
  isNew(node) {
    const {shown} = this.detail;
    return !shown || (!shown.has(node) && !!shown.add(node));
  }

  isBlank() {
    return !this.words && !this.spans.length;
  }

  /** @param {string} text */
  write(text) {
    text = text.replace(/\s+/g, ' ');
    if (text.startsWith(' ')) { this.space(); text = text.slice(1); }
    this.words += text;
  }

  space() {
    if (this.words ? !this.words.endsWith(' ') : this.spans.length) this.words += ' ';
  }

  gap() {
    if (this.context.flat) this.space(); else this.endLine();
  }

  flushWords() {
    if (this.words) this.spans.push({t: this.words});
    this.words = '';
  }

  endLine() {
    this.words = this.words.trimEnd();
    this.flushWords();
    const {spans, prefix, context: {group, areaId}} = this;
    if (!spans.length) return;
    if (spans.some(span => !('t' in span) || /[^\s|]/.test(span.t))) {
      /** @type {Line} */
      const line = {s: spans};
      if (prefix && !(prefix === '- ' && !('t' in spans[0]))) line.p = prefix;
      if (group) line.g = group;
      if (areaId) line.a = areaId;
      this.lines.push(line);
    }
    this.spans = [];
    this.prefix = '';
  }
}

/** @param {Element} el @param {string} role */
const headingLevel = (el, role) => (/^h[1-6]$/.test(el.localName) ? Number(el.localName[1]) : role === 'heading' ? Number(attr(el, 'aria-level')) || 2 : 0);

/** Whether el is a navigation bar, or the page's header or footer. @param {Element} el @param {string} role */
function isArea(el, role) {
  return /^(nav|footer)$/.test(el.localName) || /^(navigation|contentinfo|banner)$/.test(role) || (el.localName === 'header' && !el.closest('main,article,section'));
}

/** Whether el is a row or a card. @param {Element} el @param {DOMRect} box @param {boolean} nested it is in one already */
function isGroup(el, box, nested) {
  if (box.height > 400) return false;
  return isRow(el) || (!nested && el.childElementCount > 1 && el.classList.length > 0 && (isAlike(el, el.nextElementSibling) || isAlike(el, el.previousElementSibling)));
}

/** Whether the blocks in el stand side by side. @param {Element} el @param {string} role @param {CSSStyleDeclaration} style @param {DOMRect} box @param {boolean} inline */
function isOneLine(el, role, style, box, inline) {
  const display = style.display;
  if ((display === 'table-row' || role === 'row') && isDataRow(el, box)) return true;
  return box.height <= 56 && box.height > 0 && (inline || (display === 'flex' && style.flexDirection === 'row') || display === 'grid');
}

/** Tells a row of data from one that only lays out the page. @param {Element} el @param {DOMRect} box */
function isDataRow(el, box) {
  return el.childElementCount > 1 && box.height < 400 && !el.querySelector(box.height > 150 ? 'table,h1,h2,h3,pre,iframe,p + p + p' : 'table,h1,h2,h3,iframe');
}

/** Whether a control is one that a grid repeats in each column's header, and shows only to the pointer: a menu, or the edge to resize it by.
 * @param {Element} el @param {string} role @param {boolean} hover */
function isHeaderExtra(el, role, hover) {
  return (hover || (role === 'clickable' && getComputedStyle(el).cursor.endsWith('-resize'))) && !!el.closest('th,[role=columnheader]');
}
