// The flat tree: the DOM as it is drawn, with shadow roots and slots in place.
// A form's fields shadow its properties, even in our world, so what the walk
// depends on is read through the prototypes.

/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

/** @type {WeakMap<Element, ShadowRoot>} Closed roots, handed in over CDP. */
export const closedRoots = new WeakMap();

/** @type {Set<Document | ShadowRoot>} The document and each shadow root met so far. */
export const roots = new Set([document]);

/** @param {Element} el @param {string} name */
export const attr = (el, name) => Element.prototype.getAttribute.call(el, name) ?? '';

/** @param {Element} el */
export const tagOf = el => (typeof el.localName === 'string' ? el.localName : 'form');

/** @param {Element} el */
export const shadowOf = el => el.shadowRoot ?? closedRoots.get(el) ?? null;

/** @param {string} text */
export const squeeze = text => text.replace(/\s+/g, ' ').trim();

/** @param {Node} node @returns {Element | null} */
export function parentOf(node) {
  const parent = node instanceof HTMLFormElement ? Reflect.get(Node.prototype, 'parentNode', node) : node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const slots = shadowOf(parent)?.querySelectorAll('slot') ?? [];
  for (const slot of slots) if (slot.assignedNodes().includes(node)) return slot;
  return parent;
}

/** @param {Element} el @param {(child: Node) => void} visit */
export function eachChild(el, visit) {
  if (el instanceof HTMLSlotElement) {
    const assigned = el.assignedNodes();
    if (assigned.length) return assigned.forEach(node => visit(node));
  }
  const first = el instanceof HTMLFormElement ? Reflect.get(Node.prototype, 'firstChild', el) : (shadowOf(el) ?? el).firstChild;
  for (let child = first; child; child = child.nextSibling) visit(child);
}

/** The nearest of node and its ancestors that passes test.
 * @param {Node | null} node @param {(el: Element) => unknown} test */
export function climb(node, test) {
  let el = node instanceof Element ? node : node && parentOf(node);
  while (el && !test(el)) el = parentOf(el);
  return el;
}

/** @param {Node} outer @param {Node | null} inner */
export const holds = (outer, inner) => outer.contains(inner) || !!climb(inner, el => el === outer);

/** @param {string} selector @returns {Element[]} Matches in every known root. */
export function queryAll(selector) {
  return [...roots].flatMap(root => {
    if (root.isConnected) return [...root.querySelectorAll(selector)];
    roots.delete(root);
    return [];
  });
}

/** @type {Map<string, Element[]>} */
const lastMatches = new Map();

/** The document's matches of a selector that only markup decides. Searching a very large page is slow, so they are kept until it changes.
 * @param {string} selector */
export function queryMarkup(selector) {
  if (!lastMatches.has(selector)) lastMatches.set(selector, [...document.querySelectorAll(selector)]);
  return lastMatches.get(selector) ?? [];
}

export const forgetMatches = () => lastMatches.clear();

/** The elements that an attribute such as aria-labelledby points to.
 * @param {Element} el @param {string} name @returns {Element[]} */
export function referenced(el, name) {
  const ids = attr(el, name), root = el.getRootNode();
  if (!ids || !(root instanceof Document || root instanceof ShadowRoot)) return [];
  return ids.split(/\s+/).flatMap(id => root.getElementById(id) ?? []);
}

/** What a press at this point would reach. @param {number} x @param {number} y */
export function elementAt(x, y) {
  let el = document.elementFromPoint(x, y);
  while (el) {
    const inner = shadowOf(el)?.elementFromPoint(x, y);
    if (!inner || inner === el || !holds(el, inner)) break;
    el = inner;
  }
  return el;
}

/** All that lies at the middle of el's part of the screen, the topmost first. @param {Element} el */
export function stackedOn(el) {
  const box = intersect(boxOf(el), viewport());
  return area(box) ? document.elementsFromPoint((box.left + box.right) / 2, (box.top + box.bottom) / 2) : [];
}

/** The element that has the keyboard. */
export function focused() {
  let el = document.activeElement;
  for (let inner; el && (inner = shadowOf(el)?.activeElement);) el = inner;
  return el;
}

/** @returns {Box} */
export const viewport = () => ({left: 0, top: 0, right: innerWidth, bottom: innerHeight});

/** @param {Box} a @param {Box} b @returns {Box} */
export const intersect = (a, b) => ({
  left: Math.max(a.left, b.left), top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom),
});

/** @param {Box} box */
export const area = box => Math.max(0, box.right - box.left) * Math.max(0, box.bottom - box.top);

/** @param {Box} a @param {Box} b */
export const overlaps = (a, b) => a.left < b.right && a.right > b.left && a.top < b.bottom && a.bottom > b.top;

const sharedRange = document.createRange();

/** @param {Node} node @param {number} [from] @param {number} [to] A range that the next call reuses. */
export function rangeOver(node, from, to) {
  sharedRange.selectNodeContents(node);
  if (from !== undefined) sharedRange.setStart(node, from);
  if (to !== undefined) sharedRange.setEnd(node, to);
  return sharedRange;
}

/** The box of an element, or of its content when it has none of its own. @param {Node} node @returns {DOMRect} */
export function boxOf(node) {
  const own = node instanceof Element ? node.getBoundingClientRect() : null;
  // The box of a level line leaves out its stroke.
  if (own && node instanceof SVGGraphicsElement && node.ownerSVGElement && (own.width > 2) !== (own.height > 2)) return new DOMRect(own.x - 2, own.y - 2, own.width + 4, own.height + 4);
  if (node instanceof HTMLAreaElement) return areaBox(node);
  return own && (area(own) || !node.firstChild) ? own : rangeOver(node).getBoundingClientRect();
}

/** The links of an image map. @param {Element} image @returns {Element[]} */
export function areasOf(image) {
  const name = attr(image, 'usemap').slice(1), root = /** @type {Document | ShadowRoot} */ (image.getRootNode());
  const map = name && [...root.querySelectorAll('map')].find(each => each.name === name || each.id === name);
  return map ? [...map.querySelectorAll('area[href],area[onclick]')] : [];
}

/** The image on which a link of a map lies. @param {Element} link */
export const imageOf = link => queryAll('img[usemap]').find(image => image.checkVisibility() && areasOf(image).includes(link));

/** @param {HTMLAreaElement} link */
function areaBox(link) {
  const image = imageOf(link)?.getBoundingClientRect() ?? new DOMRect(), numbers = link.coords.match(/-?[\d.]+/g)?.map(Number) ?? [];
  if (numbers.length < 3) return image;
  const [x, y, radius] = numbers, corners = /^circ/i.test(link.shape) ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  const xs = corners.filter((_, i) => i % 2 === 0), ys = corners.filter((_, i) => i % 2), left = Math.min(...xs), top = Math.min(...ys);
  return new DOMRect(image.left + left, image.top + top, Math.max(...xs) - left, Math.max(...ys) - top);
}

/** Whether el is drawn, opaque enough to see and larger than a dot. @param {Element} el */
export function isVisible(el) {
  if (!el.checkVisibility({opacityProperty: true, visibilityProperty: true})) return false;
  const box = boxOf(el);
  return box.width > 2 && box.height > 2 && !isClippedAway(getComputedStyle(el), box) && !isHiddenByWrapper(el) && !isUnreachable(el, box);
}

/** Whether el lies where no scrolling reaches, of the document or of a pane. @param {Element} el */
export const isUnreachable = (el, box = boxOf(el)) => isOffCanvas(box) && !climb(parentOf(el), pane => pane !== document.scrollingElement && (pane.scrollTop || pane.scrollLeft));

/** Whether el is alone in a box that shows nothing of it. @param {Element} el @returns {boolean} */
function isHiddenByWrapper(el) {
  const wrapper = el.parentElement;
  if (wrapper?.childElementCount !== 1 || wrapper === document.body) return false;
  const style = getComputedStyle(wrapper), box = wrapper.getBoundingClientRect();
  if (Math.min(box.width, box.height) > 1) return isClippedAway(style, box);
  if (/^(absolute|fixed)$/.test(getComputedStyle(el).position) && style.position === 'static') return false;
  return (style.overflow !== 'visible' && style.display !== 'contents') || isClippedAway(style, box) || isHiddenByWrapper(wrapper);
}

/** Whether a box lies where no scrolling of the document reaches. @param {Box} box */
export function isOffCanvas(box) {
  if (box.bottom + scrollY < 0) return true;
  if (box.right + scrollX >= 0) return false;
  return box.right + scrollX < innerWidth - (document.scrollingElement?.scrollWidth ?? 0);
}

/** Whether a clip or a clip path leaves nothing of a box, as for screen-reader text. @param {CSSStyleDeclaration} style @param {DOMRect} box */
export function isClippedAway(style, box) {
  if (style.clipPath !== 'none' && isEmptyPath(style.clipPath, box)) return true;
  if (style.position !== 'absolute' && style.position !== 'fixed') return false;
  const [top, right, bottom, left] = style.getPropertyValue('clip').slice(5).split(',').map(parseFloat);
  return right - left <= 1 || bottom - top <= 1;
}

/** @param {string} path a computed clip-path @param {DOMRect} box */
function isEmptyPath(path, {width, height}) {
  const [, shape, inside = ''] = /^(\w+)\(([^()]*?)(?: round [^()]*| at [^()]*)?\)/.exec(path) ?? [];
  const pixels = (/** @type {string} */ length, /** @type {number} */ whole) => parseFloat(length) * (length.endsWith('%') ? (whole || 1) / 100 : 1);
  const lengths = inside.split(/,? /);
  if (shape === 'inset') {
    const [top, right = top, bottom = top, left = right] = lengths;
    return pixels(top, height) + pixels(bottom, height) >= (height || 1) || pixels(left, width) + pixels(right, width) >= (width || 1);
  }
  if (shape === 'polygon') return [width, height].some((whole, axis) => new Set(lengths.filter((_, i) => i % 2 === axis).map(length => pixels(length, whole))).size === 1);
  return (shape === 'circle' || shape === 'ellipse') && lengths.some(length => parseFloat(length) === 0);
}

/** Text as names and phrases are compared: no case, spacing, Unicode form or quote style. @param {string} text */
export function fold(text) {
  if (/[^ -~\s]/.test(text)) {
    text = text.normalize('NFKC').replace(/[‘’‚‛`′]/g, "'").replace(/[“”„‟«»″]/g, '"').replace(/[\p{Cf}\p{Co}\uFE0E\uFE0F]/gu, '');
  }
  return squeeze(text).toLowerCase();
}

/** Whether folded text holds a folded phrase that no word or number runs into.
 * @param {string} text @param {string} phrase */
export function hasPhrase(text, phrase) {
  const wordy = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{N}]/u;
  const joined = (/** @type {string | undefined} */ a, /** @type {string | undefined} */ b) => !!a && !!b && wordy.test(a) && wordy.test(b);
  for (let at = phrase ? text.indexOf(phrase) : -1; at >= 0; at = text.indexOf(phrase, at + 1)) {
    if (!joined(text[at - 1], phrase[0]) && !joined(phrase.at(-1), text[at + phrase.length])) return true;
  }
  return false;
}

/** @param {string} text */
export const escapeHTML = text => text.replace(/[&<>"]/g, mark => `&#${mark.charCodeAt(0)};`);
