// Describes nodes by what may outlast a change of the page. Go compares the descriptions.
import {attr, boxOf, climb, fold, parentOf, queryAll, tagOf} from './dom.js';
import {findByName, nameKey} from './find.js';
import {aliasesOf, nameOf} from './hints.js';
import {blockingLayer} from './layers.js';
import {accessibleName, bareName, contentText, tidy} from './names.js';
import {probeRequest} from './probe.js';
import {anyId, beginPass, idOf, nodeOf, roleById} from './refs.js';
import {familyOf, keyOf, rivalsOf} from './lookalikes.js';
import {CONTROL_SELECTOR, isDialog, isEditor, roleOf} from './roles.js';
import {MAX_PIECE, fieldsBy, hasHeading, holdsValue, panelOf, sectionOf, slotsOf, surroundingsOf} from './surroundings.js';
import {walk} from './walk.js';

/**
 * @typedef {{role: string, name: string, key: string[] | null, near: string[] | null, section: string, namesakes: number,
 *   attributes: Record<string, string> | null, path: string, x: number, y: number}} Like
 */

const MAX_SURVEYED = 400, MAX_PATH = 6;
const TEST_IDS = ['data-testid', 'data-test-id', 'data-test', 'data-cy', 'data-qa'];

/** The name of what is no control. A large box has none, since its content is not what it is. @param {Node} node */
function plainName(node) {
  if (climb(node, isEditor)) return '';
  if (!(node instanceof Element)) return tidy(node.nodeValue ?? '');
  const text = nameOf(node, 'region') || attr(node, 'alt') || (node.getElementsByTagName('*')[50] ? '' : contentText(node, {drawn: true, skip: holdsValue}));
  return text.length > MAX_PIECE ? '' : text;
}

/** An address without its query's values, and from the page's own path on if it lies under that. @param {string} address */
function steadyAddress(address) {
  const url = /^(#?!?|javascript:.*)$/.test(address) ? null : URL.parse(address, document.baseURI);
  if (!url || /^(data|blob):/.test(url.protocol)) return '';
  const here = location.pathname.replace(/\/$/, '');
  let path = url.origin === location.origin ? url.pathname : (url.host ? `//${url.host}` : url.protocol) + url.pathname;
  if (here && (path === here || path.startsWith(`${here}/`))) path = `.${path.slice(here.length)}`;
  const fragment = /[=?]/.test(url.hash) ? '#?' : url.hash;
  return path.replace(/;.*/, '?') + (url.search ? '?' : '') + fragment;
}

/** The part of an address that steadyAddress leaves out. Only a digest of it is passed on. @param {string} address */
function queryOf(address) {
  const url = URL.parse(address, document.baseURI);
  return url && !url.pathname.includes(';') ? url.search + url.hash : '';
}

/** A digest of the picture that a control has in place of words. @param {Element} el */
function iconOf(el) {
  const picture = roleOf(el) && el.querySelector('svg,img');
  if (!picture || contentText(el, {drawn: true, skip: inner => inner === picture})) return '';
  const parts = [picture, ...picture.querySelectorAll('*')].slice(0, 12);
  const shape = parts.flatMap(part => ['d', 'points', 'r', 'rx', 'x', 'y', 'x1', 'y1', 'src', 'href', 'xlink:href'].map(name => attr(part, name).split('?')[0].slice(0, 2000))).join('');
  let digest = 0;
  for (let i = 0; i < shape.length; i++) digest = Math.imul(digest, 31) + shape.charCodeAt(i) | 0;
  return shape && (digest >>> 0).toString(36);
}

/** Whether an address is that of a part of this page that is shown, and so is no mere hook for a script. @param {string} address */
const isAnchor = address => !!document.getElementById(address.split('#')[1])?.checkVisibility();

/** Whether el is a box whose name does not say all that it sends. @param {Element} el */
const isOption = el => el.matches('input[name]:is([type=radio],[type=checkbox])') && !/^(|on|1|true|yes)$/i.test(attr(el, 'value'));

/** What such a box sends, if that is a word. A number may only count the boxes. @param {Element} el */
const choiceOf = el => (isOption(el) && /^[\p{L}_-]{3,20}$/u.test(attr(el, 'value')) ? `${attr(el, 'name')}=${attr(el, 'value')}` : '');

/** Whether a control that a click turns either way is on or off. @param {Element} el */
function stateOf(el) {
  const state = el instanceof HTMLInputElement && el.type === 'checkbox' ? String(el.checked)
    : attr(el, /checkbox|switch/.test(roleOf(el)) ? 'aria-checked' : 'aria-pressed');
  return state === 'true' ? 'on' : state === 'false' ? 'off' : '';
}

/** @param {Element} el */
function attributesOf(el) {
  const form = 'form' in el && el.form instanceof HTMLFormElement ? el.form : null, id = attr(el, 'id');
  const address = attr(el, 'href'), href = steadyAddress(address);
  const all = {
    id: /[:«]|[0-9a-f]{8}|\d{4}/i.test(id) ? '' : id,
    testid: TEST_IDS.map(name => attr(el, name)).find(Boolean) ?? '',
    name: isOption(el) ? '' : attr(el, 'name'),
    type: tagOf(el) === 'input' && /^(text|submit|button|checkbox|radio)$/.test(attr(el, 'type')) ? '' : attr(el, 'type').replace('button', ''),
    class: attr(el, 'class').trim().split(/\s+/).slice(0, 3).join(' ').slice(0, 60),
    icon: iconOf(el),
    href,
    query: href.includes('?') ? queryOf(address) : '',
    anchor: /^\.#[^?]/.test(href) && isAnchor(address) ? 'shown' : '',
    choice: choiceOf(el),
    panel: panelOf(el),
    layer: climb(el, isDialog) ? 'dialog' : '',
    state: stateOf(el),
    action: steadyAddress(attr(el, 'formaction') || (form ? attr(form, 'action') || location.pathname : '')),
  };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value && value.length <= MAX_PIECE));
}

/** @param {Node} node @param {Map<Element, number>} places remembers each element's place among its siblings of one tag */
function pathOf(node, places) {
  const steps = [];
  for (let el = climb(node, () => true); el && el !== document.body && steps.length < MAX_PATH; el = parentOf(el)) {
    const tag = tagOf(el);
    let place = 1;
    for (let other = el.previousElementSibling; other; other = other.previousElementSibling) {
      if (other.localName !== tag) continue;
      const known = places.get(other);
      place += known ?? 1;
      if (known) break;
    }
    places.set(el, place);
    if (place > 1) steps.unshift(`${tag}[${place}]`);
    else if (!steps.length || !/^(div|span|slot|tbody)$/.test(tag)) steps.unshift(tag);
  }
  return steps.join('/');
}

/** @param {Node} node */
function middleOf(node) {
  const box = boxOf(node);
  return {x: Math.round(box.left + box.width / 2 + scrollX), y: Math.round(box.top + box.height / 2 + scrollY)};
}

/** @param {Node} node @param {string} role @param {string} name @param {Map<Element, number>} places */
function descriptionOf(node, role, name, places) {
  const el = node instanceof Element ? node : null, around = surroundingsOf(node);
  // A dropdown's other texts are its value.
  const labels = !el ? [] : [bareName(el, name), ...(role === 'text' || role === 'combobox' || isEditor(el) ? [] : aliasesOf(el, role))];
  /** @type {Record<string, string>} */
  const attributes = el ? attributesOf(el) : {};
  const element = {
    role, name: name.slice(0, MAX_PIECE), label: tidy(labels.find(label => nameKey(label) !== nameKey(name)) ?? '').slice(0, MAX_PIECE),
    near: around.pieces.map(piece => piece.text), slots: around.row ? slotsOf(around.pieces, around.row) : [], inRow: !!around.row, section: sectionOf(node),
    attributes, page: /^https?:/.test(location.protocol) ? location.pathname.replace(/;.*/, '') : '',
    language: attr(climb(node, outer => attr(outer, 'lang')) ?? document.documentElement, 'lang').slice(0, 12), path: pathOf(node, places), ...middleOf(node),
  };
  return {element, around};
}

/** @param {Node} node @param {string} role @param {string} name */
function rivalsOfNode(node, role, name) {
  const el = climb(node, () => true);
  return el ? rivalsOf(el, role, el === node ? name : plainName(el), plainName) : {related: [], namesakes: [], peers: []};
}

/** @param {{id: number, near: string}} target */
function describeTarget({id, near}) {
  const node = nodeOf(id), role = roleById(id);
  if (!node) return null;
  const name = role === 'text' || !(node instanceof Element) ? plainName(node) : nameOf(node, role);
  const {element, around} = descriptionOf(node, role, name, new Map()), {related, namesakes, peers} = rivalsOfNode(node, role, name);
  const {key, ranked} = keyOf(around, element.section, namesakes, near, role);
  // What others have too does not identify it.
  for (const [mark, names] of Object.entries({id: ['id'], name: ['name'], testid: TEST_IDS})) {
    const value = element.attributes[mark];
    const others = value ? related.filter(other => names.some(each => attr(other, each) === value) && attr(other, 'type') !== 'hidden') : [];
    if (others.length) delete element.attributes[mark];
    // A name that only its twins share still says what kind of field it is.
    if (others.length && mark === 'name' && others.every(other => namesakes.includes(other) || !other.checkVisibility())) element.attributes.twin_name = value;
  }
  // A picture decides only for what has no name of its own.
  if (node instanceof Element && element.attributes.icon && (accessibleName(node, role) || aliasesOf(node, role).length)) delete element.attributes.icon;
  if (element.attributes.choice && related.some(other => choiceOf(other) === element.attributes.choice)) delete element.attributes.choice;
  return {...element, inRow: element.inRow && !ranked, key, peers, namesakes: namesakes.length};
}

/** A rough measure of likeness, which only decides what is left out of a page that has too much.
 * @param {Node} node @param {string} name @param {Like} like */
function likenessOf(node, name, like) {
  const el = climb(node, () => true), own = fold(name), wanted = fold(like.name);
  const marks = el ? ['id', 'name', ...TEST_IDS].map(each => attr(el, each)).concat(like.attributes?.href ? steadyAddress(attr(el, 'href')) : '') : [];
  let level = 0;
  const keys = (like.key ?? []).map(fold), holdsKey = (/** @type {Element} */ outer) => { const text = fold(outer.textContent ?? ''); return keys.some(key => text.includes(key)); };
  const box = keys.length ? climb(node, outer => ++level > 8 || !!outer.children[50] || !!outer.getElementsByTagName('*')[150] || holdsKey(outer)) : null;
  const keyed = !!box && level <= 8 && !box.getElementsByTagName('*')[150];
  const {x, y} = middleOf(node);
  return (own === wanted ? 4 : wanted.split(' ').some(word => word.length > 2 && own.includes(word)) ? 1 : 0) + (keyed ? 5 - level / 10 : 0)
    + (Object.values(like.attributes ?? {}).some(value => marks.includes(value)) ? 6 : 0) + 2 / (1 + Math.hypot(x - like.x, y - like.y) / 500);
}

/** @param {{like: Like, wide: boolean}} query wide: not only those with like's name */
function survey({like, wide}) {
  beginPass();
  const key = nameKey(like.name), family = like.role && familyOf(like.role);
  /** @type {number[]} */
  const frames = [];
  /** @type {Map<Node, {role: string, name: string}>} */
  const met = new Map();
  const places = new Map();
  let named = false;
  /** @param {Node} node @param {string} role */
  const meet = (node, role) => {
    if (met.has(node) || (family && familyOf(role) !== family)) return;
    const name = role === 'text' || !(node instanceof Element) ? plainName(node) : nameOf(node, role), same = nameKey(name.slice(0, MAX_PIECE)) === key;
    named ||= same;
    if (same || wide || !key) met.set(node, {role, name});
  };
  if (family === 'text') {
    for (const {node, role} of key ? findByName(like.name) : []) if (role === 'text') meet(node, role);
    const {id, testid} = like.attributes ?? {}, tag = /([\w-]+)(\[\d+\])?$/.exec(like.path)?.[1];
    const selectors = [id && `#${CSS.escape(id)}`, ...TEST_IDS.map(name => testid && `[${name}="${CSS.escape(testid)}"]`), !named && tag && CSS.escape(tag)].filter(Boolean);
    const taken = [...met.keys()];
    for (const el of selectors.length ? queryAll(selectors.join()).slice(0, 2000) : []) {
      if (roleOf(el) || !el.checkVisibility()) continue;
      // The element that has the attribute stands for the text in it.
      if (el.id === id || testid) for (const inner of taken) if (inner !== el && el.contains(inner) && nameKey(plainName(el)) === key) met.delete(inner);
      meet(el, 'text');
    }
  }
  walk(document.documentElement, {text() {}, control: meet, frame: el => void frames.push(idOf(el, 'frame', ''))}, {layer: like.path ? null : blockingLayer()});
  // A target that is only hidden is not gone, and a file input is used as it is.
  const href = like.attributes?.href, linked = () => [...met.keys()].some(node => node instanceof Element && steadyAddress(attr(node, 'href')) === href);
  if (!named && key && (wide || like.role === 'file') && !(href && !href.includes('?') && linked())) {
    const inPlace = (/** @type {Element} */ el) => like.role === 'file' || attr(el, 'id') === like.attributes?.id || pathOf(el, places) === like.path;
    for (const el of queryAll(CONTROL_SELECTOR).slice(0, 5000)) if (roleOf(el) === like.role && nameKey(nameOf(el, like.role)) === key && inPlace(el)) meet(el, like.role);
  }
  let kept = [...met];
  if (kept.length > MAX_SURVEYED) {
    const likeness = kept.map(([node, {name}]) => (like.role || key ? likenessOf(node, name, like) : 0));
    kept = likeness.map((_, i) => i).sort((a, b) => likeness[b] - likeness[a]).slice(0, MAX_SURVEYED).sort((a, b) => a - b).map(i => kept[i]);
  }
  /** @type {boolean | undefined} */
  let sectionStays;
  const heading = wide ? document.querySelector('h1') : null;
  const subject = wide ? tidy(`${document.title} ${heading ? contentText(heading, {drawn: true, skip: holdsValue}) : ''}`).slice(0, MAX_PIECE) : '';
  const found = kept.map(([node, {role, name}], i) => {
    const {element} = descriptionOf(node, role, name, places);
    const peers = [kept[i - 1], kept[i + 1], kept[i - 2], kept[i + 2]].flatMap(other => (other && wide ? other[1].name.slice(0, 80) : []));
    const namesakes = like.namesakes && !like.key?.length && element.path === like.path ? rivalsOfNode(node, role, name).namesakes.length : 0;
    const outside = !!like.section && element.section !== like.section && (sectionStays ??= hasHeading(like.section));
    return {id: role === 'text' ? anyId(node) : idOf(node, role, name), element: {...element, peers, namesakes, outside, subject, fields: wide && node instanceof Element && Math.abs(element.y - like.y) < 600 ? fieldsBy(node) : []}};
  });
  return {found, frames, probe: probeRequest()};
}

/** What tells a frame from the others of its document. @param {{id: number}} target */
function frameName({id}) {
  const frame = nodeOf(id);
  if (!(frame instanceof Element)) return '';
  const label = (/** @type {Element} */ el) => tidy(attr(el, 'title')) || steadyAddress(attr(el, 'src')) || attr(el, 'name') || 'frame';
  const name = label(frame), alike = queryAll('iframe,frame').filter(other => label(other) === name);
  const section = sectionOf(frame), told = section && alike.every(other => other === frame || sectionOf(other) !== section);
  return (alike.length < 2 ? name : told ? `${name} in ${section}` : `${name} ${alike.indexOf(frame) + 1} of ${alike.length}`).slice(0, MAX_PIECE);
}

export const elementAPI = {describeTarget, survey, frameName};
