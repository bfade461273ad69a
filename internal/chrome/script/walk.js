// One walk over what a person could see or reach. Reading, finding by name
// and waiting for text all go through it, so they agree on what is there.
import {area, attr, boxOf, eachChild, holds, intersect, isClippedAway, isOffCanvas, isPlain, overlaps, parentOf, rangeOver, shadowOf, viewport} from './dom.js';
import {facesIn, isDisplay, isPopup, standInFor} from './faces.js';
import {isCaption, isList, isSimple, leadText} from './hints.js';
import {showsOnHover} from './hover.js';
import {floatingPaths, isOnTop} from './layers.js';
import {considerHost} from './probe.js';
import {CHECK_ROLES, CONTROL_SELECTOR, FIELD_ROLES, impliedRole, isDialog, isEditor, roleOf} from './roles.js';
import {watchRoot} from './watch.js';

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
 * @property {Element | null} [face] the face of the dropdown that it is in, whose words are told as its value
 * @property {boolean} covered under the blocking layer
 * @property {boolean} hover shown only on hover
 * @property {boolean} scrolled inside a scrolling box, so it may lie anywhere
 * @property {string} cursor
 * @property {number} depth
 */

const MAX_ELEMENTS = 400_000, MAX_DEPTH = 400;
/** The clip inside a box of no size, from which only floating elements escape. */
const NOWHERE = {left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity};
const NOT_CONTENT = new Set(['script', 'style', 'noscript', 'template', 'head', 'link', 'meta', 'defs', 'title', 'desc', 'symbol', 'datalist', 'rp']);
const OPAQUE = new Set(['select', 'textarea', 'input', 'video', 'audio', 'canvas', 'img', 'object', 'progress', 'meter']);

/**
 * @param {Element} root
 * @param {Sink} sink
 * @param {{clip?: Box | null, layer?: Element | null}} [options] layer: leave out what lies under it
 * @returns {{cut: boolean, covered: boolean}} whether a limit, or the layer, left something out
 */
export function walk(root, sink, {clip = null, layer = null} = {}) {
  const result = {cut: false, covered: false};
  const paths = floatingPaths(clip ?? viewport());
  const nativeModal = !!layer?.matches('dialog:modal');
  /** @type {Set<Node>} Nodes that were told of out of turn. */
  const told = new Set();
  const faces = new Map(facesIn(document));
  let elements = 0;

  /** @param {Text} node @param {Scope} scope */
  function visitText(node, scope) {
    if (scope.muted || told.has(node)) return;
    let text = node.data;
    if (/\S/.test(text)) {
      if (scope.covered) { result.covered = true; return; }
      if (scope.clip && !scope.whole) text = partInside(node, scope.clip);
    }
    if (text) sink.text(node, text);
  }

  /** @param {Element} el @param {string} role @param {Scope} scope */
  function tell(el, role, scope) {
    if (scope.covered) result.covered = true;
    else if (!told.has(el)) sink.control(el, role, scope.hover);
  }

  /** An unseen field that stands for what is drawn in its place: a styled checkbox, an editor's keyboard sink.
   * @param {Element} el @param {Scope} scope */
  function visitUnseen(el, scope) {
    const field = el.childElementCount === 1 && el.firstElementChild?.localName === 'textarea' ? el.firstElementChild : el;
    const role = roleOf(field), parent = parentOf(el);
    if (!role || !parent || !/^(input|textarea|select)$/.test(field.localName) || attr(field, 'aria-hidden') === 'true' || standInFor(field)) return;
    if (!field.checkVisibility({visibilityProperty: true}) || isOffCanvas(field.getBoundingClientRect())) return;
    const stands = CHECK_ROLES.has(role) || /^(file|combobox|slider)$/.test(role) || (field.localName === 'textarea' && field.hasAttribute('autocorrect'));
    const box = boxOf(parent);
    if (stands && (area(box) > 4 || role === 'combobox') && (!scope.clip || overlaps(box, scope.clip))) tell(field, role, scope);
  }

  /** @param {Element} el @param {Scope} outer */
  function visit(el, outer) {
    const tag = el.localName;
    if (NOT_CONTENT.has(tag)) return;
    if (++elements > MAX_ELEMENTS || outer.depth > MAX_DEPTH) { result.cut = true; return; }
    const box = el.getBoundingClientRect(), sized = box.width > 0 && box.height > 0;
    if (outer.clip && sized && !overlaps(box, outer.clip) && !paths.has(el) && !spillsInto(el, box, outer.clip)) return;

    const style = getComputedStyle(el), position = style.position, scope = {...outer, depth: outer.depth + 1};
    const floats = position === 'fixed' || position === 'absolute';
    const gone = style.display === 'none' || style.opacity === '0';
    let invisible = style.visibility !== 'visible';
    if (scope.hover) {
      if (style.display === 'none' && !el.matches(CONTROL_SELECTOR)) return;
      invisible = false;
    } else if (gone || invisible) {
      if (showsOnHover(el, style) && (!scope.clip || overlaps(boxOf(parentOf(el) ?? el), scope.clip))) {
        scope.hover = scope.muted = true;
        invisible = false;
      } else if (gone) return visitUnseen(el, scope);
    }
    if (el.hasAttribute('inert')) return;
    if (floats && isClippedAway(style)) return visitUnseen(el, scope);
    if (sized && !scope.scrolled && (box.right < 0 || box.bottom < 0) && isOffCanvas(box) && !paths.has(el) && (floats || !spillsInto(el, box, {left: 0, top: -scrollY, right: Infinity, bottom: Infinity}))) return;
    if (position === 'fixed' && sized && !overlaps(box, viewport()) && el instanceof HTMLElement && !el.offsetParent) return;

    if (scope.covered && layer && (el === layer || (floats && !nativeModal && !holds(el, layer) && isOnTop(el)))) scope.covered = false;
    if (floats && paths.has(el) && (position === 'fixed' || (scope.clip && !overlaps(box, scope.clip) && isOnTop(el)))) scope.clip = clip;

    if (floats && scope.face && isPopup(el, scope.face)) { scope.muted = false; scope.face = null; }

    let scrolls = false;
    const overflow = style.overflow;
    if (overflow !== 'visible' && !scope.hover && style.display !== 'inline' && style.display !== 'contents' && !isPageScroller(el)) {
      const cutsX = style.overflowX !== 'visible', cutsY = style.overflowY !== 'visible';
      if ((cutsX && box.width <= 1) || (cutsY && box.height <= 1)) {
        if (!escapesClip(el, style)) {
          visitUnseen(el, scope);
          if (!paths.has(el) || floats) return;
          scope.clip = NOWHERE;
        }
      } else if (scope.clip) {
        scope.clip = intersect(scope.clip, {left: cutsX ? box.left : -Infinity, right: cutsX ? box.right : Infinity, top: cutsY ? box.top : -Infinity, bottom: cutsY ? box.bottom : Infinity});
      }
      scope.scrolled ||= el.scrollTop !== 0 || el.scrollLeft !== 0;
      scrolls = /auto|scroll/.test(style.overflowY) && box.height > 30 && el.scrollHeight > el.clientHeight + 8;
    }
    if (scope.clip) {
      scope.whole = sized && overflow === 'visible' && box.top >= scope.clip.top && box.bottom <= scope.clip.bottom && box.left >= scope.clip.left && box.right <= scope.clip.right;
    }

    if (holdsFrame(el, tag)) {
      if (!invisible && !scope.covered && box.width > 4 && box.height > 4 && !isEmptyFrame(el)) sink.frame(el, scope.clip);
      return;
    }
    const shadow = shadowOf(el);
    for (const [face, field] of shadow ? facesIn(shadow) : []) faces.set(face, field);
    if (shadow) watchRoot(shadow);
    else considerHost(el, box, style);

    const leave = scope.covered || invisible ? undefined : sink.enter?.(el, style, box);
    scope.cursor = style.cursor;
    if (invisible) scope.whole = false;
    if (invisible || visitControl(el, box, scope, scope.cursor === outer.cursor ? '' : scope.cursor, scrolls)) {
      const folded = tag === 'details' && !el.hasAttribute('open');
      const textScope = invisible ? {...scope, muted: true} : scope;
      if (!OPAQUE.has(tag) && (box.height > 0 || style.contentVisibility !== 'hidden') && (tag !== 'svg' || area(box) > 20_000 || el.querySelector('text,a,foreignObject,[role],[tabindex]'))) {
        eachChild(el, child => {
          if (child instanceof Element) { if (!folded || child.localName === 'summary') visit(child, scope); } else if (child instanceof Text && !folded) visitText(child, textScope);
        });
      }
    }
    leave?.();
  }

  /** Tells of el if it is a control, and returns whether its content is still to be walked.
   * @param {Element} el @param {DOMRect} box @param {Scope} scope @param {string} cursor @param {boolean} scrolls */
  function visitControl(el, box, scope, cursor, scrolls) {
    if (el instanceof HTMLLabelElement && el.control) return visitLabel(el, el.control, scope);
    const role = roleOf(el), field = faces.get(el);
    if (field && field !== el && area(box) > 4) {
      if (!scope.clip || overlaps(box, scope.clip)) tell(field, roleOf(field), scope);
      told.add(field);
      scope.muted = true;
    }
    if (scope.face && role && isDisplay(el)) return true;
    if (scope.muted && FIELD_ROLES.has(role) && attr(el, 'aria-hidden') === 'true') return false;
    if (field && roleOf(field) === 'combobox') scope.face = el;
    if (role) {
      const drawn = area(box) > 4 ? box : boxOf(el);
      if (area(drawn) > 4 || scope.hover) {
        if (!scope.clip || scope.hover || overlaps(drawn, scope.clip)) tell(el, role, scope);
      } else visitUnseen(el, scope);
      if (isEditor(el)) return false;
      if (role === 'listbox') return true;
      scope.muted = true;
      return !!shadowOf(el) || !!el.querySelector(CONTROL_SELECTOR + (FIELD_ROLES.has(role) || role === 'tab' ? ',[class]' : ''));
    }
    if (/^(menu|group|tree)$/.test(attr(el, 'role')) && !scope.hover) scope.muted = false;
    const implied = area(box) > 4 && !scope.muted && !scrolls && impliedRole(el, cursor);
    if (implied && !isCaption(el) && !isDialog(el) && !shadowOf(el)?.querySelector(CONTROL_SELECTOR) && !holdsSlottedControl(el)) {
      return visitImplied(el, implied, box, scope, cursor);
    }
    if (isDialog(el)) tell(el, 'dialog', scope);
    else if (scrolls) tell(el, 'scrollable', scope);
    return true;
  }

  /** @param {Element} el @param {string} role @param {DOMRect} box @param {Scope} scope @param {string} cursor */
  function visitImplied(el, role, box, scope, cursor) {
    if (isList(el)) {
      scope.cursor = '';
    } else if (isSimple(el) && (cursor || box.height < 200)) {
      tell(el, role, scope);
      scope.muted = true;
      return !!el.querySelector(CONTROL_SELECTOR);
    } else if (cursor || role === 'draggable' || box.height < 120) {
      // A larger box with a listener is a delegate for what is in it, not a control.
      const lead = leadText(el), labelled = el.hasAttribute('aria-label');
      if (lead || (labelled && cursor)) tell(el, role, scope);
      if (lead && !labelled) told.add(lead);
    }
    return true;
  }

  /** @param {HTMLLabelElement} label @param {HTMLElement} field @param {Scope} scope */
  function visitLabel(label, field, scope) {
    const role = roleOf(field), plain = isPlain(field);
    if (!plain && (CHECK_ROLES.has(role) || role === 'file') && (!scope.clip || overlaps(boxOf(label), scope.clip))) {
      tell(field, role, scope);
      told.add(field);
    } else if (!plain) return true;
    scope.muted ||= !field.hasAttribute('aria-label');
    return true;
  }

  visit(root, {clip, whole: false, muted: false, covered: !!layer && !holds(layer, root), hover: false, scrolled: root !== document.documentElement, cursor: 'auto', depth: 0});
  return result;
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

/** Whether el's overflow applies to the viewport and not to its own box. @param {Element} el */
function isPageScroller(el) {
  return el === document.documentElement || (el === document.body && getComputedStyle(document.documentElement).overflow === 'visible');
}

/** Whether the content of a box that ends before clip runs on into it. @param {Element} el @param {DOMRect} box @param {Box} clip */
function spillsInto(el, box, clip) {
  if (box.top >= clip.bottom || box.left >= clip.right || !el.firstElementChild) return false;
  return box.top + Math.max(box.height, el.scrollHeight) > clip.top && (box.right > clip.left || box.left + el.scrollWidth > clip.left);
}

/** Whether something inside a box of no size is positioned out of its reach. @param {Element} el @param {CSSStyleDeclaration} style */
function escapesClip(el, style) {
  const child = el.firstElementChild, position = child && getComputedStyle(child).position;
  return position === 'fixed' || (position === 'absolute' && style.position === 'static');
}

/** Whether a wrapper inside a shadow root is given a control through a slot. @param {Element} el */
function holdsSlottedControl(el) {
  return [...el.querySelectorAll('slot')].some(slot => slot.assignedElements().some(each => each.matches(CONTROL_SELECTOR) || each.querySelector(CONTROL_SELECTOR)));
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
