// Watches the page for changes, and tells those that an action caused from
// those that were going on anyway: clocks, carousels, polls.
import {awaitInput} from './delivery.js';
import {attr, forgetMatches, roots, squeeze} from './dom.js';
import {reportedInvalid, secretFields} from './fields.js';
import {askTimers, onBackgroundTick} from './hooks.js';
import {restyled} from './layers.js';
import {noteMessages} from './messages.js';
import {edited} from './refs.js';
import {caretPlace} from './selection.js';

/** @typedef {{idle: number, idleAt: number, since: number, last: number, run: number}} History
 *   since: when its present run of changes began; run: how many of them an action caused */

/** A node that has gone on changing for this long is an animation, not a result. */
const ENDLESS_MS = 1000;
/** Changes that follow each other within this time are the frames of an animation. */
export const FRAME_GAP_MS = 120;
/** A transition by classes takes fewer changes than this. */
const ANIMATION_FRAMES = 4;
const NOISE_MEMORY_MS = 4000;
const TRANSIENT_CLASS = /\S*(focus|hover|ripple|mouse|pointer|touched|pristine)\S*/gi;
const TELLING_ATTRIBUTE = /^(class|style|hidden|open|disabled|readonly|inert|src|href|value|checked|selected|d|transform|data-state|aria-(?!describedby|activedescendant|owns|controls).*)$/;

/** @type {WeakMap<Node, History>} */
const histories = new WeakMap();
/** @type {Set<() => void>} */
const waiters = new Set();
/** @type {Set<Node>} What actions have changed since the last reading. */
export const touched = new Set();

/** What has happened since the current action began. */
export const action = {
  armed: true,
  /** Zero while the action is the document's loading. */
  began: 0,
  /** Counts everything that is not noise, so that a waiter can tell that more has happened. */
  events: 0,
  changed: false,
  scrolled: false,
  /** @type {unknown[]} Where the keyboard was before it. */
  caret: [],
  /** When an animation that began with it, and that a script drives, last drew a frame. */
  animatedAt: -Infinity,
  /** @type {Map<Element, Map<string, string>>} Attributes as they were before it. */
  attributes: new Map(),
  /** @type {Map<Node, {removed: string, added: string}>} */
  content: new Map(),
};

let version = 0, inInput = false, backgroundAt = -Infinity;

/** Changes whenever elements were added or shown. */
export const structureVersion = () => version;

const observer = new MutationObserver(records => noteMutations(records));
const OBSERVED = {subtree: true, childList: true, characterData: true, characterDataOldValue: true, attributes: true, attributeOldValue: true};

/** @param {Document | ShadowRoot} root */
export function watchRoot(root) {
  if (roots.has(root) && root !== document) return;
  roots.add(root);
  observer.observe(root, OBSERVED);
  const target = root === document ? window : root, passive = {capture: true, passive: true};
  target.addEventListener('input', event => { if (event.target) edited.add(event.target); }, passive);
  for (const type of ['input', 'change', 'toggle']) target.addEventListener(type, () => happened(true), passive);
  target.addEventListener('scroll', () => { action.scrolled = true; happened(false); }, passive);
  target.addEventListener('invalid', event => {
    if (!(event.target instanceof Element)) return;
    // Scripts check validity quietly too; only a refused submit shows the message.
    if (inInput) { reportedInvalid.add(event.target); touched.add(event.target); happened(true); }
  }, passive);
}

export function startWatching() {
  watchRoot(document);
  for (const type of ['pointerdown', 'click', 'keydown', 'beforeinput']) {
    addEventListener(type, () => { inInput = true; setTimeout(() => { inInput = false; }); }, {capture: true, passive: true});
  }
  onBackgroundTick(() => {
    inInput = false;
    // This runs as the timer's callback returns, however long that took.
    queueMicrotask(() => { backgroundAt = performance.now(); noteMutations(observer.takeRecords(), backgroundAt); });
  });
}

/** @param {boolean} changed */
function happened(changed) {
  action.events++;
  action.changed ||= changed && action.armed;
  for (const wake of waiters) wake();
}

/** Resolves at the next change that is not noise, or after ms. @param {number} ms @returns {Promise<void>} */
export function nextChange(ms) {
  return new Promise(resolve => {
    const wake = () => { clearTimeout(timer); waiters.delete(wake); resolve(); };
    const timer = setTimeout(wake, ms);
    waiters.add(wake);
  });
}

/** What a list of nodes adds to the page: its words, and a mark for each picture or field. @param {NodeList} nodes */
function substance(nodes) {
  let text = '';
  for (const node of nodes) {
    if (node instanceof Text) text += node.data;
    else if (node instanceof Element && !/^(script|style|link|meta)$/.test(node.localName)) {
      const pictured = 'img,svg,input,textarea,select,button,canvas,video,iframe';
      text += node.textContent?.slice(0, 2000) || (node.matches(pictured) || node.querySelector(pictured) || node.shadowRoot ? `<${node.localName}>` : '');
    }
  }
  return squeeze(text);
}

/** @param {Node} node @param {boolean} ticks whether only its digits changed @param {number} now */
function isNoise(node, ticks, now) {
  let past = histories.get(node);
  if (!past) histories.set(node, past = {idle: 0, idleAt: -Infinity, since: now, last: -Infinity, run: 0});
  if (inInput && action.armed) return false;
  if (now - past.last > 400) [past.since, past.run] = [now, 0];
  const again = now - past.last > 8;
  if (again && action.armed && action.began > 0 && now - backgroundAt >= 10) past.run++;
  if (action.armed && past.since > action.began && past.run >= ANIMATION_FRAMES) action.animatedAt = now;
  past.last = now;
  if (now - past.idleAt > NOISE_MEMORY_MS) past.idle = 0;
  const unprompted = !action.armed || now - backgroundAt < 10 || now - past.since > ENDLESS_MS;
  if (unprompted || past.idle > 1) {
    if (again) past.idle += ticks || now - past.since > ENDLESS_MS ? 2 : 1;
    past.idleAt = now;
  }
  return past.idle > 1;
}

/** @param {MutationRecord[]} records */
function noteMutations(records, now = performance.now()) {
  if (records.length) forgetMatches();
  let any = false;
  /** @type {Set<Element>} What may have brought a message. */
  const shown = new Set();
  for (const record of records) {
    const {target, attributeName: name} = record;
    const el = target instanceof Element ? target : target instanceof ShadowRoot ? target.host : target.parentElement;
    if (!el) continue;
    if (name) {
      if (name === 'type' && record.oldValue === 'password') secretFields.add(el);
      if (!TELLING_ATTRIBUTE.test(name) || record.oldValue === el.getAttribute(name)) continue;
      restyled(el);
      if (name === 'hidden' || (name === 'class' && !el.children[3]) || (name === 'style' && /display|visibility/.test(record.oldValue ?? ''))) shown.add(el);
      if (isNoise(el, false, now)) continue;
      if (name === 'hidden' || (name === 'style' && /display: ?none/.test(record.oldValue ?? ''))) touch(el);
      if (action.armed) {
        const before = action.attributes.get(el) ?? new Map();
        if (!before.has(name)) action.attributes.set(el, before.set(name, record.oldValue ?? '\0'));
      }
    } else {
      for (const node of record.addedNodes) {
        if (!(node instanceof Element)) continue;
        version++;
        restyled(/^(style|link)$/.test(node.localName) ? document.documentElement : node);
      }
      const removed = record.type === 'childList' ? substance(record.removedNodes) : squeeze(record.oldValue ?? '');
      const added = record.type === 'childList' ? substance(record.addedNodes) : squeeze(target.nodeValue ?? '');
      if (added && added !== removed) for (const node of record.type === 'childList' ? record.addedNodes : [el]) shown.add(node instanceof Element ? node : el);
      if (isNoise(el, removed !== added && removed.replace(/\d+/g, '') === added.replace(/\d+/g, ''), now)) continue;
      if (action.armed && !/^(script|style)$/.test(el.localName)) {
        const net = action.content.get(el) ?? {removed: '', added: ''};
        action.content.set(el, {removed: net.removed + removed, added: net.added + added});
        if (removed !== added) for (const node of record.type === 'childList' ? record.addedNodes : [el]) touch(node instanceof Element ? node : el);
      }
    }
    any = true;
  }
  if (action.began > 0) [...shown].slice(-100).forEach(noteMessages);
  if (any) happened(false);
}

/** @param {Node} node */
function touch(node) {
  if (action.armed && action.began > 0 && touched.size < 200) touched.add(node);
}

/** Begins an action: from here on changes are its doing. */
export function arm() {
  noteMutations(observer.takeRecords());
  Object.assign(action, {armed: true, began: performance.now(), changed: false, scrolled: false, caret: caretPlace(), animatedAt: -Infinity, attributes: new Map(), content: new Map()});
  askTimers('arm');
  awaitInput();
}

export function disarm() {
  Object.assign(action, {armed: false, attributes: new Map(), content: new Map()});
  askTimers('disarm');
}

/** Libraries call their popups tooltips too, but only those hold controls. @param {Element | null} el */
const isTooltip = el => !!el && /tooltip/i.test(attr(el, 'class') + attr(el, 'role')) && !el.querySelector('button,input,li');

/** Whether the page now differs from before the action, focus and hover aside. */
export function hasChanged() {
  noteMutations(observer.takeRecords());
  if (action.changed) return true;
  const lasting = (/** @type {string} */ classes) => squeeze(classes.replace('\0', '').replace(TRANSIENT_CLASS, '')).split(' ').sort().join();
  for (const [el, {removed, added}] of action.content) {
    if (removed !== added && el.isConnected && !(el instanceof Element && isTooltip(el.closest('[role=tooltip]')))) return true;
  }
  for (const [el, before] of action.attributes) {
    if (!el.isConnected || /ripple/i.test(attr(el, 'class')) || isTooltip(el)) continue;
    for (const [name, was] of before) {
      if (name === 'class' ? lasting(was) !== lasting(attr(el, name)) : name === 'style' ? was.replace('\0', '') !== attr(el, name) : was !== (el.getAttribute(name) ?? '\0')) return true;
    }
  }
  return false;
}
