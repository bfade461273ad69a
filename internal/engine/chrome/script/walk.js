// One walk over what a person could see or reach. Reading, finding by name
// and waiting for text all go through it, so they agree on what is there.
import {hasFallback, isFallback, noteCanvas} from './canvas.js';
import {area, areasOf, attr, boxOf, climb, eachChild, holds, intersect, isVisible, overlaps, parentOf, rangeOver, shadowOf, viewport} from './dom.js';
import {drawingOf, givenLabel, interactiveRole, isGeometry, isGround, isHitArea, isIcon, isInteractive, isSeries, isShape, pictureRole, textsOn} from './drawings.js';
import {isCaption, isList, isSimple, leadText} from './hints.js';
import {showsOnHover} from './hover.js';
import {floatingPaths, isAboveLayer, isOnTop} from './layers.js';
import {considerDrawing, considerHost} from './probe.js';
import {CHECK_ROLES, CONTROL_SELECTOR, FIELD_ROLES, impliedRole, isDialog, isEditor, listening, roleOf} from './roles.js';
import {isLongRun, rowsNear} from './rows.js';
import {clipAround, concealment, isFloating, overflowClip, spillsInto} from './sight.js';
import {holdsBlankParts, paintedParts, soleField, standsForDrawn, wrapperOf} from './unseen.js';
import {watchRoot} from './watch.js';
import {isDisplay, isPopup, widgetsIn} from './widgets.js';

/** @typedef {import('./dom.js').Box} Box */

/**
 * @typedef {object} Sink
 * @property {(node: Text, text: string) => void} text
 * @property {(el: Element, role: string, hover: boolean) => void} control
 * @property {(el: Element, clip: Box | null) => void} frame
 * @property {(el: Element, style: CSSStyleDeclaration, box: DOMRect) => (() => void) | void} [enter]
 *   is told of each element before its content, and returns what to do after it
 *
 * @typedef {object} Scope What an element inherits.
 * @property {Box | null} clip the part that is wanted; null for all
 * @property {boolean} whole the parent lies inside clip
 * @property {boolean} muted its words are already some control's name
 * @property {Element | null} widget the widget of the dropdown that it is in, whose words are told as its value
 * @property {boolean} covered under the blocking layer
 * @property {boolean} hover shown only on hover
 * @property {boolean} fallback the content of a canvas, which has no boxes
 * @property {boolean} scrolled inside a scrolling box, so it may lie anywhere
 * @property {boolean} delegated its parent takes the pointer for each of its children
 * @property {string} cursor
 * @property {number} depth
 *
 * @typedef {{el: Element, style: CSSStyleDeclaration, box: DOMRect, scope: Scope}} Visit An element, and what its content inherits.
 */

const MAX_ELEMENTS = 400_000, MAX_DEPTH = 400, MAX_ROW_HEIGHT = 120;
/** The clip inside a box of no size, from which only floating elements escape. */
const NOWHERE = {left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity};
const NOT_CONTENT = new Set(['script', 'style', 'noscript', 'template', 'head', 'link', 'meta', 'datalist', 'rp', 'area',
  'defs', 'title', 'desc', 'symbol', 'metadata', 'clipPath', 'mask', 'marker', 'pattern']);
const OPAQUE = new Set(['select', 'textarea', 'input', 'video', 'audio', 'img', 'object', 'progress', 'meter']);

/**
 * @param {Element} root
 * @param {Sink} sink
 * @param {{clip?: Box | null, layer?: Element | null, only?: import('./rows.js').RowFilter}} [options] layer: leave out what lies under it
 * @returns {{cut: boolean, covered: boolean}} whether a limit, or the layer, left something out
 */
export function walk(root, sink, {clip = null, layer = null, only} = {}) {
  const walker = new Walker(sink, clip, layer, !!drawingOf(root));
  walker.only = only;
  walker.visit(root, {
    clip, whole: false, muted: false, widget: null, covered: !!layer && !holds(layer, root), hover: false, fallback: isFallback(root),
    scrolled: root !== document.documentElement, delegated: false, cursor: 'auto', depth: 0,
  });
  return {cut: walker.cut, covered: walker.covered};
}

class Walker {
  cut = false;
  covered = false;
  elements = 0;
  /** @type {Set<Node>} Nodes that were told of out of turn, or as part of another. */
  told = new Set();
  /** @type {import('./rows.js').RowFilter | undefined} */
  only;

  /** @param {Sink} sink @param {Box | null} clip @param {Element | null} layer @param {boolean} everyShape also those with no label and no use */
  constructor(sink, clip, layer, everyShape) {
    this.sink = sink;
    this.clip = clip;
    this.layer = layer;
    this.everyShape = everyShape;
    this.paths = floatingPaths(clip ?? viewport());
    this.widgets = new Map(widgetsIn(document));
  }

  /** @param {Element} el @param {Scope} outer */
  visit(el, outer) {
    if (NOT_CONTENT.has(el.localName)) return;
    if (++this.elements > MAX_ELEMENTS || outer.depth > MAX_DEPTH) { this.cut = true; return; }
    const box = el.getBoundingClientRect(), outside = this.isOutside(el, box, outer.clip);
    if (outside && !(isBeside(box, outer.clip) && box.height <= MAX_ROW_HEIGHT)) return;

    const style = getComputedStyle(el), visit = {el, style, box, scope: {...outer, delegated: false, depth: outer.depth + 1}};
    const sight = el.hasAttribute('inert') ? 'unseen' : this.look(visit, outside);
    if (sight === 'unseen') return;
    this.followFloat(visit);
    const scrolls = cutToBox(visit);
    if (holdsFrame(el, el.localName)) return sight === 'seen' ? this.visitFrame(visit) : undefined;
    this.followShadow(visit);
    if (sight === 'passed') return this.visitContent(visit, true);

    const leave = visit.scope.covered ? undefined : this.sink.enter?.(el, style, box);
    const cursor = (visit.scope.cursor = style.cursor) === outer.cursor ? '' : visit.scope.cursor;
    const goesOn = isShape(el) && !roleOf(el) ? this.visitShape(visit, cursor, outer.delegated) : this.visitControl(visit, cursor, scrolls);
    if (goesOn) this.visitContent(visit, false);
    leave?.();
  }

  /** Whether nothing of el or its content lies in clip. @param {Element} el @param {DOMRect} box @param {Box | null} clip */
  isOutside(el, box, clip) {
    return !!clip && box.width > 0 && box.height > 0 && !overlaps(box, clip) && !this.paths.has(el) && !spillsInto(el, box, clip);
  }

  /** Whether a person sees an element, now or on hover. One that is passed is not seen, but its content may be.
   * @param {Visit} visit @param {boolean} outside @returns {'seen' | 'passed' | 'unseen'} */
  look({el, style, box, scope}, outside) {
    if (scope.hover) return style.display === 'none' && !el.matches(CONTROL_SELECTOR) ? 'unseen' : 'seen';
    if (scope.fallback) return style.display === 'none' || attr(el, 'aria-hidden') === 'true' ? 'unseen' : 'seen';
    const mayFloat = this.paths.has(el) && style.position !== 'fixed';
    const hidden = outside ? 'parked' : concealment(el, style, box, scope.scrolled) || (mayFloat && !isWanted(box, scope) && isBeside(box, scope.clip) ? 'parked' : '');
    if (!hidden) return 'seen';
    if (hidden === 'transparent' && (isHitArea(el, style) || holdsBlankParts(el, style, box))) return 'seen';
    if (showsOnHover(el, style) && isWanted(boxOf(parentOf(el) ?? el), scope)) {
      scope.hover = scope.muted = true;
      scope.clip = null;
      return 'seen';
    }
    if (hidden === 'invisible') return 'passed';
    if (hidden === 'parked') return mayFloat ? 'seen' : 'unseen';
    if (hidden !== 'removed') this.visitUnseen(el, scope);
    if (hidden !== 'collapsed' || !this.paths.has(el) || isFloating(style)) return 'unseen';
    scope.clip = NOWHERE;
    return 'seen';
  }

  /** Frees what floats from the layer, the clip and the dropdown that its parent is in. @param {Visit} visit */
  followFloat({el, style, box, scope}) {
    if (scope.covered && this.layer && isAboveLayer(el, style, this.layer)) scope.covered = false;
    if (this.paths.has(el) && isFloating(style)) {
      if (style.position === 'fixed' || (!isWanted(box, scope) && isOnTop(el))) scope.clip = this.clip;
      else if (this.clip && scope.clip && isWanted(box, scope) && area(intersect(box, scope.clip)) < area(box)) scope.clip = clipAround(el, this.clip);
    }
    if (scope.widget && isPopup(el, scope.widget)) { scope.muted = false; scope.widget = null; }
  }

  /** @param {Visit} visit */
  followShadow({el, style, box}) {
    const shadow = shadowOf(el);
    if (!shadow) return considerHost(el, box, style);
    for (const [widget, field] of widgetsIn(shadow)) this.widgets.set(widget, field);
    watchRoot(shadow);
  }

  /** @param {Visit} visit */
  visitFrame({el, box, scope}) {
    if (!scope.covered && box.width > 4 && box.height > 4 && !isEmptyFrame(el)) this.sink.frame(el, scope.clip);
  }

  /** @param {Visit} visit @param {boolean} invisible its own text is not drawn */
  visitContent(visit, invisible) {
    const {el, style, box, scope} = visit, tag = el.localName;
    if (tag === 'img') for (const link of areasOf(el)) if (isWanted(boxOf(link), scope)) this.tell(link, roleOf(link) || 'clickable', scope);
    if (OPAQUE.has(tag) || (!box.height && style.contentVisibility === 'hidden')) return;
    if (tag === 'svg' && !isShape(el)) {
      if (isIcon(el, box)) return;
      if (!scope.muted) considerDrawing(el);
    } else if (tag === 'canvas') {
      noteCanvas();
      if (!hasFallback(el)) return;
      scope.fallback = true;
      scope.clip = null;
    }
    const folded = tag === 'details' && !el.hasAttribute('open');
    const rows = el.firstElementChild && isLongRun(el) && !shadowOf(el) ? this.only?.(el) ?? (scope.clip && rowsNear(el, scope.clip)) : null;
    eachChild(el, child => {
      if (rows && child instanceof Element && !rows.has(child) && !this.paths.has(child)) return;
      if (child instanceof Element && (!folded || child.localName === 'summary')) this.visit(child, scope);
      else if (child instanceof Text && !folded && !invisible) this.visitText(child, visit);
    });
  }

  /** @param {Text} node @param {Visit} parent */
  visitText(node, {style, box, scope}) {
    if (scope.muted || this.told.has(node)) return;
    let text = node.data;
    if (/\S/.test(text)) {
      // Text of no size leaves its parent no height, unless it has siblings.
      if ((!box.height || node.nextElementSibling || node.previousElementSibling) && style.fontSize === '0px') return;
      if (scope.covered) { this.covered = true; return; }
      if (scope.clip && !scope.whole) text = partInside(node, scope.clip);
    }
    if (text) this.sink.text(node, text);
  }

  /** @param {Element} el @param {string} role @param {Scope} scope */
  tell(el, role, scope) {
    if (scope.covered) this.covered = true;
    else if (!this.told.has(el)) this.sink.control(el, role, scope.hover);
  }

  /** Tells of the field that a hidden element is or wraps, if something is drawn in its place. @param {Element} el @param {Scope} scope */
  visitUnseen(el, scope) {
    const field = soleField(el);
    if (field && !this.told.has(field) && standsForDrawn(field) && isWanted(boxOf(wrapperOf(field) ?? parentOf(el) ?? el), scope)) this.tellUnseen(field, scope);
  }

  /** @param {Element} field @param {Scope} scope */
  tellUnseen(field, scope) {
    this.tell(field, roleOf(field), scope);
    for (const part of [field, ...paintedParts(field)]) this.told.add(part);
  }

  /** Tells of an element if it is a control, and returns whether its content is still to be walked.
   * @param {Visit} visit @param {string} cursor its own, or '' when it has its parent's @param {boolean} scrolls */
  visitControl(visit, cursor, scrolls) {
    const {el, style, box, scope} = visit;
    if (el instanceof HTMLLabelElement && el.control) return this.visitLabel(el, el.control, scope);
    const role = roleOf(el), field = this.widgets.get(el);
    if (field && field !== el && area(box) > 4) {
      if (isWanted(box, scope)) this.tell(field, roleOf(field), scope);
      this.told.add(field);
      scope.muted = true;
    }
    if (scope.widget && role && isDisplay(el)) return true;
    if (scope.muted && FIELD_ROLES.has(role) && attr(el, 'aria-hidden') === 'true') return false;
    if (field && roleOf(field) === 'combobox') scope.widget = el;
    if (role) return this.visitMarked(visit, role);

    if (/^(menu|group|tree)$/.test(attr(el, 'role')) && !scope.hover) scope.muted = false;
    const free = area(box) > 4 && !scope.muted && !scrolls, picture = free && pictureRole(el, style, box);
    const implied = free && !picture && isWanted(box, scope) && impliedRole(el, cursor);
    if (implied && !isCaption(el) && !isDialog(el) && !wrapsControl(el)) return this.visitImplied(visit, implied, cursor);
    if (picture) scope.delegated = cursor === 'pointer';
    const container = picture || (isDialog(el) ? 'dialog' : scrolls ? 'scrollable' : '');
    if (container) this.tell(el, container, scope);
    return true;
  }

  /** A control by its markup. @param {Visit} visit @param {string} role */
  visitMarked({el, box, scope}, role) {
    const drawn = area(box) > 4 ? box : boxOf(el);
    if (area(drawn) <= 4 && !scope.hover && !scope.fallback) this.visitUnseen(el, scope);
    else if (isWanted(drawn, scope)) this.tell(el, role, scope);
    if (isEditor(el)) return false;
    if (role === 'listbox') return true;
    scope.muted = true;
    return isShape(el) || !!shadowOf(el) || !!el.querySelector(CONTROL_SELECTOR + (FIELD_ROLES.has(role) || role === 'tab' ? ',[class]' : ''));
  }

  /** A box that only behaves like a control. @param {Visit} visit @param {string} role @param {string} cursor */
  visitImplied({el, box, scope}, role, cursor) {
    if (isList(el)) {
      scope.cursor = '';
    } else if (isSimple(el) && (cursor || box.height < 200)) {
      this.tell(el, role, scope);
      scope.muted = true;
      return !!el.querySelector(CONTROL_SELECTOR);
    } else if (cursor || role === 'draggable' || box.height < 120) {
      // A larger box with a listener is a delegate for what is in it, not a control.
      const lead = leadText(el), labelled = el.hasAttribute('aria-label');
      // A press on words that listen themselves reaches this box too.
      if (lead && !labelled && role === 'clickable' && climb(lead, inner => inner === el || listening.has(inner)) !== el) return true;
      if (lead || (labelled && cursor)) this.tell(el, role, scope);
      // A table's row keeps its words in their column.
      if (lead && !labelled && !el.matches('tr,[role=row]')) this.told.add(lead);
    }
    return true;
  }

  /** @param {HTMLLabelElement} label @param {HTMLElement} field @param {Scope} scope */
  visitLabel(label, field, scope) {
    const role = roleOf(field), plain = scope.fallback || isVisible(field);
    if (!plain && (CHECK_ROLES.has(role) || role === 'file') && isWanted(boxOf(label), scope)) {
      this.tellUnseen(field, scope);
    } else if (!plain) return true;
    scope.muted ||= !field.hasAttribute('aria-label');
    return true;
  }

  /** A part of a drawing: one that takes the pointer, a mark with a label, or neither.
   * @param {Visit} visit @param {string} cursor @param {boolean} delegated */
  visitShape({el, style, scope}, cursor, delegated) {
    if (this.told.has(el)) return false;
    const interactive = (delegated || isInteractive(el, cursor)) && (style.pointerEvents !== 'none' || !isGeometry(el));
    const mark = !interactive && !scope.muted && ((this.everyShape && isGeometry(el)) || (el.localName !== 'text' && !!givenLabel(el))) && style.opacity !== '0';
    if (!(interactive || mark) || el.localName === 'foreignObject' || !area(boxOf(el)) || !isWanted(boxOf(el), scope)) return true;
    if (mark) this.tell(el, 'mark', scope);
    else if (isGround(el)) scope.delegated = delegated || cursor === 'pointer';
    else if (isSeries(el)) scope.delegated = true;
    else return this.visitInteractiveShape(el, interactiveRole(style), scope);
    return true;
  }

  /** @param {Element} el @param {string} role @param {Scope} scope */
  visitInteractiveShape(el, role, scope) {
    const labelled = !!givenLabel(el), texts = labelled ? [] : textsOn(el);
    // Its words have named its group already, and it is that group's body.
    if (texts.some(text => this.told.has(text))) return true;
    this.tell(el, role, scope);
    for (const text of texts) this.told.add(text);
    scope.muted ||= !labelled;
    return el.localName !== 'text';
  }
}

/** @param {Box} box @param {Scope} scope */
const isWanted = (box, {clip}) => !clip || overlaps(box, clip);

/** Whether a box is level with clip, as the buttons are that slide into a row. @param {Box} box @param {Box | null} clip */
const isBeside = (box, clip) => !!clip && box.top < clip.bottom && box.bottom > clip.top;

/** Narrows what is wanted to a box that cuts its content off, and returns whether that box scrolls. @param {Visit} visit */
function cutToBox({el, style, box, scope}) {
  const own = scope.hover ? null : overflowClip(el, style, box), clip = scope.clip;
  if (clip) scope.whole = !own && area(box) > 0 && box.top >= clip.top && box.bottom <= clip.bottom && box.left >= clip.left && box.right <= clip.right;
  if (!own) return false;
  scope.clip = clip && intersect(clip, own);
  scope.scrolled ||= el.scrollTop !== 0 || el.scrollLeft !== 0;
  return /auto|scroll/.test(style.overflowY) && box.height > 30 && el.scrollHeight > el.clientHeight + 8;
}

/** Whether el shows a document of its own, such as a page or a PDF. An embed does not tell, so all that is no picture or player counts.
 * @param {Element} el @param {string} tag */
export function holdsFrame(el, tag) {
  if (tag !== 'embed' && tag !== 'object') return tag === 'iframe' || tag === 'frame';
  const media = /^(image|video|audio)\/|\.(svg|png|jpe?g|gif|webp|avif|mp[34]|webm|ogg|wav)($|[?#])/i.test(attr(el, 'type') || attr(el, 'src') || attr(el, 'data'));
  return !media && (el instanceof HTMLObjectElement ? !!el.contentWindow : !!attr(el, 'src'));
}

/** Whether a frame has been told to load something in place of its first, empty document. @param {Element} el */
export const awaitsDocument = el => el.hasAttribute('srcdoc') || el.localName === 'object' || !/^\s*($|about:|javascript:)/i.test(attr(el, 'src'));

/** Whether a frame is plainly without content, which spares putting the script into it. @param {Element} el */
function isEmptyFrame(el) {
  const inner = el instanceof HTMLIFrameElement ? el.contentDocument : null;
  return !!inner?.body && !awaitsDocument(el) && !inner.body.firstChild && !inner.body.isContentEditable && inner.readyState === 'complete';
}

/** Whether el has a control in its shadow root, or is given one through a slot. @param {Element} el */
function wrapsControl(el) {
  return !!shadowOf(el)?.querySelector(CONTROL_SELECTOR)
    || [...el.querySelectorAll('slot')].some(slot => slot.assignedElements().some(each => each.matches(CONTROL_SELECTOR) || each.querySelector(CONTROL_SELECTOR)));
}

/** The text of node that lies in clip. A short text that touches it is kept whole. @param {Text} node @param {Box} clip */
function partInside(node, clip) {
  const text = node.data, box = rangeOver(node).getBoundingClientRect();
  if (!overlaps(box, clip)) return '';
  if (text.length < 400 || (box.top >= clip.top && box.bottom <= clip.bottom)) return text;
  /** The first offset at which the text so far reaches below y. @param {number} y */
  const offsetAt = y => {
    let low = 0, high = text.length;
    while (low < high) {
      const middle = (low + high) >> 1, part = rangeOver(node, middle, Math.min(text.length, middle + 40)).getClientRects()[0];
      if (part && part.bottom > y) high = middle; else low = middle + 1;
    }
    return low;
  };
  const from = offsetAt(clip.top), to = offsetAt(clip.bottom + 12);
  return (from > 0 ? '…' : '') + text.slice(from, to) + (to < text.length ? '…' : '');
}
