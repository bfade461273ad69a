// Reads the screen, the page or a part of it.
import {area, attr, boxOf, climb, intersect, isOffCanvas, isVisible, parentOf, squeeze, viewport, queryMarkup, roots} from './dom.js';
import {blockingLayer} from './layers.js';
import {LineWriter} from './lines.js';
import {forgetMessages, missedMessages, unreadMessages} from './messages.js';
import {probeRequest} from './probe.js';
import {beginPass, nodeOf, takeEnded} from './refs.js';
import {isEditor} from './roles.js';
import {bestRows} from './rows.js';
import {mainScroller} from './scroll.js';
import {selectedText} from './selection.js';
import {clipAround} from './sight.js';
import {walk} from './walk.js';
import {touched} from './watch.js';
import {widgetsIn} from './widgets.js';

/** @typedef {import('./lines.js').Line} Line */

const ALERTS = '[role=alert],[aria-live=assertive],[aria-live=polite],[role=status],[aria-invalid=true],[class*=error],[class*=invalid]';
const MAX_ELSEWHERE = 8;

/** @type {WeakMap<Element, string>} What each alert said when it was last shown. */
const alertsShown = new WeakMap();

/** @param {{view?: boolean, clip?: number[], within?: number, boxes?: boolean, query?: string}} options query: the words that will be searched for */
export function read({view, clip, within, boxes, query}) {
  beginPass();
  const root = within ? nodeOf(within) : document.documentElement;
  if (!(root instanceof Element)) return {url: location.href, lines: [], gone: !!within};
  const screen = !view ? null : clip ? intersect(viewport(), {left: clip[0], top: clip[1], right: clip[2], bottom: clip[3]}) : viewport();
  const layer = within ? null : blockingLayer();
  const detail = {valueChars: within || query ? 20_000 : view ? 200 : 2000, options: within ? 1000 : view ? 8 : 30, boxes, view, places: root.matches('svg,svg *,canvas')};
  const best = query ? bestRows(query) : null;
  /** @param {Element | null} top */
  const readUnder = top => {
    const shown = view ? new Set() : undefined, writer = new LineWriter({...detail, shown});
    return {...walk(root, writer, {clip: screen, layer: top, only: best?.only}), lines: writer.finish(), shown};
  };
  const onLayer = readUnder(layer), veiled = onLayer.covered && !onLayer.lines.length;
  const {lines, cut, covered, shown} = veiled ? readUnder(null) : onLayer;
  return {
    url: location.href, title: document.title, type: document.contentType, lines, cut, covered, veiled, unread: best?.tally.unread,
    elsewhere: shown && !boxes ? elsewhere(shown, layer) : [],
    ...(view ? {...surroundings(layer), missed: missedMessages(), selection: selectedText()} : {}),
    ended: takeEnded(), probe: probeRequest(),
  };
}

/** New alerts, and what actions changed, that are not on the screen.
 * @param {Set<Node>} shown @param {Element | null} layer */
function elsewhere(shown, layer) {
  /** @type {Line[]} */
  const lines = [];
  /** @param {Element} el */
  const add = el => {
    if (lines.length > MAX_ELSEWHERE || !el.isConnected || !el.checkVisibility({opacityProperty: true}) || (el.textContent ?? '').length > 600 || isInSight(el)) return;
    if (isOffCanvas(boxOf(el)) && !isVisible(el)) return;
    const writer = new LineWriter({valueChars: 80, options: 0, shown});
    walk(el, writer, {layer});
    const all = writer.finish().filter(line => !line.f);
    // A question is of no use without the buttons that answer it.
    lines.push(...all.slice(0, 3), ...all.slice(3).filter(line => line.s?.some(span => 'r' in span && span.r !== 'link')).slice(-3));
  };
  for (const el of [...queryMarkup(ALERTS), ...[...roots].slice(1).flatMap(root => [...root.querySelectorAll(ALERTS)])].slice(0, 200)) {
    const text = isVisible(el) ? squeeze(el.textContent ?? '') + attr(el, 'aria-invalid') : '';
    const urgent = alertsShown.has(el) || el.matches('[role=alert],[aria-invalid=true]') || (touched.size > 0 && el.closest('form'));
    if (text && urgent && alertsShown.get(el) !== text && !el.closest('pre,code')) add(el);
    alertsShown.set(el, text);
  }
  // What changed inside an editor or a dropdown is told as its value.
  const widgets = new Map(touched.size ? widgetsIn(document) : []);
  const isValue = (/** @type {Element} */ el) => climb(parentOf(el), outer => widgets.has(outer) || isEditor(outer) || attr(outer, 'aria-hidden') === 'true');
  for (const node of touched) if (node instanceof Element && !isValue(node)) add(node);
  return lines;
}

/** Whether some of el is on the screen, and not scrolled out of a pane. @param {Element} el */
const isInSight = el => area(intersect(boxOf(el), clipAround(el, viewport()))) > 0;

/** Forgets the changes that a reading has now reported. */
export function reported() {
  touched.clear();
  forgetMessages(unreadMessages());
}

/** How much lies above and below the screen, and under which headings. @param {Element | null} layer */
function surroundings(layer) {
  const scroller = mainScroller(layer);
  if (!scroller) return {};
  const page = scroller === document.scrollingElement, frame = page ? viewport() : boxOf(scroller);
  const height = frame.bottom - frame.top, beyond = scroller.scrollHeight - scroller.clientHeight - Math.abs(scroller.scrollTop);
  /** @type {string[]} */
  const over = [];
  /** @type {string[]} */
  const under = [];
  for (const heading of scroller.querySelectorAll('h1,h2,h3')) {
    const box = heading.getBoundingClientRect();
    if (area(box) <= 4 || (box.bottom > frame.top && box.top < frame.bottom) || !(heading instanceof HTMLElement) || !isVisible(heading)) continue;
    (box.top >= frame.bottom ? under : over).push(squeeze(heading.innerText).replace(/^(.{20,40}) .{6,}$/u, '$1…').slice(0, 60));
    if (under.length > 3) break;
  }
  const screens = (/** @type {number} */ pixels) => (pixels > 24 ? Math.ceil(pixels / height) : 0);
  return {
    above: {screens: screens(Math.abs(scroller.scrollTop)), headings: over.filter(Boolean).slice(-2)},
    below: {screens: screens(beyond), headings: under.filter(Boolean)},
  };
}

/** A digest of the words and controls on the screen, to tell what CSS alone has changed. */
export function screenDigest() {
  let words = '';
  const add = (/** @type {string} */ text) => { words += text.replace(/\d/g, ''); };
  walk(document.documentElement, {text: (_, text) => add(text), control: (el, _, hover) => add(`${el.localName}${hover}`), frame() {}}, {clip: viewport()});
  return words;
}
