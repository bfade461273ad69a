// An isolated world sees neither closed shadow roots nor listeners. This module
// keeps what is worth asking CDP about, and takes the answers.
import {accessSwitch} from './canvas.js';
import {closedRoots, roots, tagOf} from './dom.js';
import {restyled} from './layers.js';
import {CONTROL_SELECTOR, listening} from './roles.js';
import {structureVersion, watchRoot} from './watch.js';

const MAX_SUSPECTS = 300, MAX_ROOTS = 30;

/** @type {WeakMap<Element, number>} The size that each host had when it was asked about. */
const askedHosts = new WeakMap();
/** @type {Set<Element>} */
const suspects = new Set();
/** @type {Set<Element>} The drawings met so far, whose shapes may listen for any pointer event. */
const drawingsMet = new Set();
/** @type {WeakSet<Element>} Submit buttons that have a listener of their own. */
export const handled = new WeakSet();
let listenersAskedAt = -1;

/** @param {Element} svg */
export function considerDrawing(svg) {
  if (drawingsMet.has(svg)) return;
  for (const old of drawingsMet) if (!old.isConnected) drawingsMet.delete(old);
  if (drawingsMet.size >= MAX_ROOTS) return;
  drawingsMet.add(svg);
  listenersAskedAt = -1;
}

/** Notes an element that may have a closed root: a custom element, a box that
 * seems empty, or one whose children are not drawn.
 * @param {Element} el @param {DOMRect} box @param {CSSStyleDeclaration} style */
export function considerHost(el, box, style) {
  if (box.height < 10 || box.width < 10 || suspects.size >= MAX_SUSPECTS) return;
  const tag = tagOf(el);
  if (!tag.includes('-')) {
    if (!/^(div|span|section|article|aside|p)$/.test(tag) || box.width < 30) return;
    const child = el.firstElementChild;
    if (child ? child.nextElementSibling || getComputedStyle(child).display : el.firstChild?.nodeValue?.trim() || style.backgroundImage !== 'none') return;
  }
  if (askedHosts.get(el) !== (el.firstChild ? 0 : box.height)) suspects.add(el);
}

/** What CDP should be asked before the last walk is believed. */
export function probeRequest() {
  const scripted = document.scripts.length > 0;
  if (!scripted && !document.querySelector('[onload],[onclick]')) for (const el of suspects) if (!el.localName.includes('-')) suspects.delete(el);
  return {hosts: suspects.size, listeners: scripted && listenersAskedAt !== structureVersion(), asleep: scripted && !!accessSwitch()};
}

export function takeSuspects() {
  const hosts = [...suspects];
  suspects.clear();
  for (const el of hosts) askedHosts.set(el, el.firstChild ? 0 : el.getBoundingClientRect().height);
  return hosts;
}

/** Takes closed roots and elements with listeners, and returns whether any of them is new.
 * @param {Node[]} nodes */
export function adopt(nodes) {
  let anyNew = false;
  for (const node of nodes) {
    if (node instanceof ShadowRoot) {
      anyNew ||= !closedRoots.has(node.host);
      closedRoots.set(node.host, node);
      watchRoot(node);
      restyled(node.host);
    } else if (node instanceof Element && node.matches('form :is(button,[type=submit])')) {
      anyNew ||= !handled.has(node);
      handled.add(node);
    } else if (node instanceof Element && !listening.has(node) && (node instanceof SVGElement || !node.closest(CONTROL_SELECTOR))) {
      listening.add(node);
      anyNew = true;
    }
  }
  return anyNew;
}

/** The document, the newest shadow roots and the drawings, for CDP to list their listeners. */
export function takeRoots() {
  listenersAskedAt = structureVersion();
  return [document, ...[...roots].slice(1).filter(root => root.isConnected).slice(-MAX_ROOTS), ...[...drawingsMet].filter(svg => svg.isConnected)];
}

/** The document, unless it is too large for CDP to describe whole. */
export const smallDocument = () => (document.getElementsByTagName('*').length < 20_000 ? document : null);
