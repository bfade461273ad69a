// Collects the nodes that a name, a selector or a point could mean. Go chooses among them.
import {followChain} from './chain.js';
import {attr, boxOf, climb, elementAt, fold, hasPhrase, holds, isVisible, overlaps, parentOf, queryAll, referenced, squeeze, viewport} from './dom.js';
import {isDisabled, isTextField, valueOf} from './fields.js';
import {aliasesOf, nameOf} from './hints.js';
import {blockingLayer} from './layers.js';
import {bareName, contentText} from './names.js';
import {handled, probeRequest} from './probe.js';
import {anyId, beginPass, idOf, rowText} from './refs.js';
import {CONTROL_SELECTOR, FIELD_ROLES, ariaRole, isAlike, isEditor, isRow, labelsOf, roleOf} from './roles.js';
import {isLongRun, searchRows} from './rows.js';
import {segmentsOf} from './segments.js';
import {rangesOf, textsIn} from './selection.js';
import {walk} from './walk.js';
import {isKeySink, widgetOf} from './widgets.js';

/**
 * @typedef {{layer?: Element | null, only?: import('./rows.js').RowFilter}} Part What of the page is searched.
 * @typedef {'exact' | 'alias' | 'loose' | 'similar'} Match
 * @typedef {{node: Node, role: string, name: string, match: Match, covered?: boolean, hidden?: boolean, score?: number, word?: {x: number, y: number}}} Found
 */

const MAX_FOUND = 200;
/** The least nearness of a match that has the text's row to itself. */
const IN_ROW = 3;

/** A name as it is compared: folded, without spaces or a label's trailing mark. @param {string} text */
export const nameKey = text => fold(text).replace(/(?<=\S)[\s:*]+$/, '').replace(/^\* /, '').replace(/ (?!\d)|(?<!\d) /g, '');

/** What an element is by its markup, also if it is no control. @param {Element} el */
const tagFor = el => (/^h[1-6]$/.test(el.localName) ? 'heading' : ariaRole(el) || el.localName);

/** What a press on el does, where markup tells all of it: go to an address, or send a form. @param {Element} el */
function actionOf(el) {
  if (el instanceof HTMLAnchorElement) return roleOf(el) === 'link' && !/^(#?|javascript:.*)$/.test(attr(el, 'href')) ? el.href : '';
  if (!(el instanceof HTMLButtonElement || el instanceof HTMLInputElement) || el.type !== 'submit' || !el.form) return '';
  const form = el.form, isItem = (/** @type {Element} */ box) => isRow(box) || (box.classList.length > 0 && [box.previousElementSibling, box.nextElementSibling].some(next => isAlike(box, next) && next?.querySelector('[type=submit],button')));
  if (handled.has(el) || climb(parentOf(el), box => box === form || isItem(box)) !== form) return '';
  // A handler that is set further out can tell buttons apart only by their data.
  return JSON.stringify([anyId(form), el.name, el.value, el.formAction, el.formMethod, el.formNoValidate, el.dataset]);
}

/** @param {Found} found @param {number} [near] */
function candidate({node, role, name, match, covered, hidden, word}, near) {
  const el = node instanceof Element ? node : null;
  return {
    id: role === 'text' ? anyId(node) : idOf(node, role, name), role, name: name.slice(0, 200), match, covered, hidden, near, word,
    tag: el ? tagFor(el) : '', action: el ? actionOf(el) : '',
    editable: !!el && (isTextField(el) || isEditor(el)),
    disabled: !!el && role !== 'text' && isDisabled(el),
    row: rowText(node).slice(0, 100), offScreen: !overlaps(boxOf(node), viewport()),
  };
}

/** The labels of a control one by one, since its name may join them to its value. @param {Element} el */
function captionsOf(el) {
  const captions = [...referenced(el, 'aria-labelledby'), ...labelsOf(el)].filter(caption => !holds(el, caption));
  return captions.map(caption => contentText(caption, {skip: inner => inner === el}));
}

/** The words of an editor that a name means, each with its middle. @param {Element} editor @param {string} name @returns {Found[]} */
function wordsIn(editor, name) {
  return rangesOf(editor, name).flatMap(range => {
    const rect = range.getClientRects()[0], node = range.startContainer, corner = boxOf(node);
    return rect ? {node, role: 'text', name: range.toString(), match: 'exact', word: {x: rect.left + rect.width / 2 - corner.left, y: rect.top + rect.height / 2 - corner.top}} : [];
  });
}

/** @param {string[]} roles @param {Part} part @param {number[]} frames receives the frames met */
function byRole(roles, part, frames) {
  /** @type {Found[]} */
  const found = [];
  walk(document.documentElement, {
    text() {},
    control(el, role) { if (roles.includes(role) || (roleOf(el) && roles.includes(tagFor(el)))) found.push({node: el, role, name: nameOf(el, role), match: 'exact'}); },
    frame: el => void frames.push(idOf(el, 'frame', '')),
    enter(el) { if (!roleOf(el) && roles.includes(tagFor(el))) found.push(asFound(el)); },
  }, part);
  return found;
}

/** @param {string} wanted @param {Part} part @param {number[]} frames receives the frames met */
function byName(wanted, part, frames, roles = /** @type {string[]} */ ([])) {
  const key = nameKey(wanted), words = fold(wanted).split(' ').filter(word => word.length > 2);
  /** @type {Found[]} */
  const found = [];
  /** @type {Found[]} */
  const similar = [];
  /** @type {Set<Node>} */
  const tried = new Set();
  /** @type {Element[]} */
  const editors = [];
  /** @param {Element} el @param {string} role */
  const tryControl = (el, role) => {
    const name = nameOf(el, role), own = nameKey(name);
    /** @type {Match | ''} */
    let match = own === key ? 'exact' : '';
    const aliases = match || (!el.firstElementChild && el.attributes.length < 2 && role === 'link') ? [] : [...aliasesOf(el, role), ...captionsOf(el)];
    if (aliases.some(alias => nameKey(alias) === key)) match = 'alias';
    if (!match && [name, ...aliases].some(each => nameKey(each).includes(key) && [key, `${key}...`].includes(nameKey(bareName(el, each))))) match = 'loose';
    tried.add(el);
    if (match) return void found.push({node: el, role, name, match});
    const score = own && (own.includes(key) || (own.length > 2 && key.includes(own))) ? 10 - Math.abs(own.length - key.length) / 100 : words.filter(word => own.includes(word)).length;
    if (score > 0 && similar.length < 2000) similar.push({node: el, role, name, match: 'similar', score});
  };
  /** The text itself, or the smallest element around it, if that is the name. @param {Text} node */
  const tryText = node => {
    const own = nameKey(node.data);
    if (!own || !key.includes(own)) return;
    const parent = parentOf(node), alone = !!parent && nameKey(parent.textContent ?? '') === own;
    // A word that is only stressed is still part of its sentence.
    const piece = alone && /^(b|strong|em|i|u|mark)$/.test(parent.localName) ? parent : node;
    const inSentence = [piece.previousSibling, piece.nextSibling].some(next => next instanceof Text ? next.data.trim() : next instanceof Element && !roleOf(next) && next.textContent?.trim() && getComputedStyle(next).display === 'inline');
    if (own === key && !inSentence) return void found.push({node: alone ? parent : node, role: 'text', name: squeeze(node.data), match: 'exact'});
    for (let el = parentOf(piece), level = 0; el && level < 4 && !tried.has(el) && (el.textContent ?? '').length < 1000; el = parentOf(el), level++) {
      tried.add(el);
      const name = contentText(el, {drawn: true});
      if (nameKey(name) === key) return void found.push({node: el, role: 'text', name, match: 'exact'});
      if (nameKey(bareName(el, name)) === key) return void found.push({node: el, role: 'text', name, match: 'loose'});
    }
  };
  walk(document.documentElement, {
    text: tryText,
    control(el, role) {
      tryControl(el, role);
      if (role === 'textbox') editors.push(isKeySink(el) ? widgetOf(el) ?? el : el);
      // The title of a card that is one big control names that control too.
      if (el.firstElementChild && !FIELD_ROLES.has(role) && role !== 'scrollable' && role !== 'dialog' && found.at(-1)?.node !== el) {
        const title = el.querySelector('h1,h2,h3,h4,h5,h6,[role=heading]') ?? (role === 'clickable' || role === 'draggable' ? [...el.children].find(child => child.textContent?.trim() && getComputedStyle(child).display === 'block') : null);
        if (title && nameKey(title.textContent ?? '') === key) found.push({node: el, role, name: nameOf(el, role), match: 'alias'});
        // A box that only listens may hold several things, each a target of its own.
        else if (role === 'clickable' && nameKey(el.textContent ?? '').includes(key)) textsIn(el).forEach(tryText);
      }
    },
    frame: el => void frames.push(idOf(el, 'frame', '')),
    enter(el) {
      const named = el.hasAttribute('aria-label') || el.hasAttribute('aria-labelledby') || el.localName === 'fieldset';
      if (named && !roleOf(el) && nameKey(nameOf(el, 'region')) === key) found.push({node: el, role: 'text', name: nameOf(el, 'region'), match: 'exact'});
      else if ((el.localName === 'img' || el.hasAttribute('title')) && !roleOf(el) && nameKey(attr(el, 'alt') || attr(el, 'title')) === key) found.push({node: el, role: 'text', name: wanted, match: 'alias'});
    },
  }, part);
  // A group's caption stands for the group, and a dropdown's list for the dropdown.
  const pointedTo = (/** @type {string} */ name) => found.flatMap(({node}) => (node instanceof Element ? referenced(node, name).filter(other => !holds(other, node)) : []));
  const captions = pointedTo('aria-labelledby'), lists = pointedTo('aria-controls');
  const own = found.filter(({node, role}) => !(role === 'text' || role === 'clickable' ? captions : role === 'listbox' ? lists : []).some(other => holds(other, node)));
  return {found: own.length ? distinct(own, roles) : editors.flatMap(editor => wordsIn(editor, wanted)), similar: similar.sort((a, b) => (b.score ?? 0) - (a.score ?? 0)).slice(0, 6)};
}

/** What has a name, covered or not. @param {string} name */
export const findByName = name => searchRows(name, only => byName(name, {only}, []).found, found => found.length);

/** Keeps one of each run of nested matches: a control before text, then the inner one; but a group before its caption, and a date before its parts.
 * @param {Found[]} found in document order @param {string[]} roles those asked for, which are never dropped for another */
function distinct(found, roles) {
  /** @type {Found[]} */
  const kept = [];
  for (const each of found) {
    const last = kept.at(-1);
    if (!last || !holds(last.node, each.node) || (last.role === 'combobox' && each.role === 'listbox')) kept.push(each);
    else if (roles.includes(last.role) && !roles.includes(each.role)) continue;
    else if (last.node instanceof Element && last.role === 'text' && each.match !== 'exact' && segmentsOf(last.node).length) continue;
    else if (each.role !== 'text' && (last.role === 'text' || !FIELD_ROLES.has(last.role) || FIELD_ROLES.has(each.role))) kept[kept.length - 1] = each;
  }
  return kept;
}

/** How closely each match goes with the text: 0 when it is in another row, more when it is nearer or exact.
 * @param {Found[]} found @param {string} text @param {Part} part @param {boolean} asCells */
function nearness(found, text, part, asCells) {
  const phrase = fold(text);
  /** @type {Map<Element, {via: Node, exact: boolean}>} Each ancestor of the text, and its child that leads there. */
  const above = new Map();
  /** @param {Node} node @param {string} words */
  const consider = (node, words) => {
    let own = fold(words);
    if (own && own !== phrase && phrase.includes(own)) {
      const whole = climb(node, el => (el.textContent ?? '').length > 1000 || hasPhrase(fold(contentText(el, {drawn: true})), phrase));
      if (whole && (whole.textContent ?? '').length <= 1000) { node = whole; own = fold(contentText(whole, {drawn: true})); }
    }
    if (!hasPhrase(own, phrase)) return;
    const exact = own === phrase;
    for (let via = node, el = node instanceof Element ? node : parentOf(node); el; via = el, el = parentOf(el)) {
      if (above.has(el) && (!exact || above.get(el)?.exact)) break;
      above.set(el, {via, exact});
    }
  };
  walk(document.documentElement, {text: consider, control(el, role) { consider(el, nameOf(el, role)); consider(el, valueOf(el, role)); }, frame() {}}, part);

  /** @type {Map<Node, number>} How many of the matches each node is or holds. */
  const holding = new Map();
  for (const {node} of found) {
    if (node instanceof Text) holding.set(node, 1);
    climb(node, el => !holding.set(el, (holding.get(el) ?? 0) + 1));
  }
  return found.map(({node}) => {
    let child = node, leftRow = false;
    // The cells of a row all go with its text alike, so that nth counts them.
    if (asCells) return climb(node, el => isRow(el) || el === document.body) === climb(node, el => above.has(el) && isRow(el)) ? 4 : 0;
    for (let el = node instanceof Element ? node : parentOf(node); el; child = el, el = parentOf(el)) {
      const hit = above.get(el);
      if (!hit) {
        leftRow ||= isRow(el) && !!rowText(node) && el.contains(node) && (el.textContent ?? '').trim() !== (node.textContent ?? '').trim();
        continue;
      }
      const siblings = child instanceof Element && hit.via instanceof Element && child !== node && !/^t[dh]$/.test(child.localName) && !/cell/.test(ariaRole(child));
      const otherRow = siblings && child instanceof Element && hit.via instanceof Element
        && ((leftRow && (isRow(child) || [child, hit.via].every(group => group.matches('thead,tbody,tfoot,[role=rowgroup]')))) || (isAlike(child, hit.via) && !isRow(el) && hasOwnWords(child) && child.childElementCount > 0 && stacked(child, hit.via)));
      if (otherRow) return 0;
      if (isOneOfHeadings(hit.via) && !holding.has(hit.via)) return followsDirectly(hit.via, child) ? 3 : 0;
      if ((holding.get(el) ?? 0) > 1 && el !== node) return (holding.get(hit.via) ?? 0) > Number(holds(hit.via, node)) ? 0 : leftRow ? 1 : 2;
      return leftRow && el === document.body ? 0 : hit.exact ? 5 : 4;
    }
    return 0;
  });
}

/** Whether el has words outside its controls. @param {Element} el */
const hasOwnWords = el => !!contentText(el, {skip: inner => !!roleOf(inner)});

/** Whether two boxes are items of a list and not the columns of one row. @param {Element} a @param {Element} b */
function stacked(a, b) {
  const one = a.getBoundingClientRect(), two = b.getBoundingClientRect();
  return one.top >= two.bottom - 2 || two.top >= one.bottom - 2 || one.height > 80;
}

/** Whether node is one of several headings that divide their parent into parts. @param {Node} node @returns {node is Element} */
function isOneOfHeadings(node) {
  return node instanceof Element && /^(h[1-6]|dt)$/.test(node.localName) && [...node.parentElement?.children ?? []].some(other => other !== node && other.localName === node.localName);
}

/** Whether child comes under a heading, before the next one. @param {Element} heading @param {Node} child */
function followsDirectly(heading, child) {
  for (let next = heading.nextElementSibling; next && next.localName !== heading.localName; next = next.nextElementSibling) if (next === child) return true;
  return false;
}

/** @param {Element} el @returns {Found} */
function asFound(el) {
  const role = roleOf(el);
  return {node: el, role: role || 'text', name: role ? nameOf(el, role) : contentText(el).slice(0, 80), match: 'exact'};
}

/**
 * @typedef {{name?: string, css?: string, roles?: string[], near?: string, fromEnd?: boolean, hidden?: boolean}} Query
 *   fromEnd: of too many matches keep the last;
 *   hidden: when nothing that is shown matches, list the hidden controls that do
 */

/** @param {Query} query @param {import('./rows.js').RowFilter} only */
function matchesOf({name, css, roles, near, fromEnd, hidden}, only) {
  /** @type {number[]} */
  const frames = [];
  let filtered = false;
  /** @type {Part} */
  let part = {layer: blockingLayer(), only: run => { filtered = true; return only(run); }};
  /** @type {{found: Found[], similar: Found[]}} */
  let result = {found: [], similar: []};
  if (css) {
    walk(document.documentElement, {text() {}, control() {}, frame: el => void frames.push(idOf(el, 'frame', ''))}, {only: part.only});
    result.found = queryAll(css).slice(...fromEnd ? [-5000] : [0, 5000]).map(el => ({...asFound(el), hidden: !el.checkVisibility({visibilityProperty: true})}));
  } else if (name) {
    result = byName(name, part, frames, roles);
    if (part.layer && !result.found.length) result.found = byName(name, part = {...part, layer: null}, []).found.map(each => ({...each, covered: true}));
    if (hidden && !result.found.length) {
      const key = nameKey(name);
      result.found = queryAll(CONTROL_SELECTOR).filter(el => !isVisible(el)).slice(0, 5000).map(el => ({...asFound(el), hidden: true})).filter(each => nameKey(each.name) === key);
    }
  } else {
    result.found = byRole(roles ?? [], part, frames);
  }
  return {...result, frames, filtered, scores: near ? nearness(result.found, near, part, !name && !css && !!roles?.includes('td')) : []};
}

/** @param {Query} query */
export function findTargets(query) {
  beginPass();
  const {name, css, near, fromEnd} = query;
  try { if (css) document.documentElement.matches(css); } catch { return findByChain(css ?? '', near); }
  // Where near stands outside a long run, as its heading does, every row of the run is as near as any other.
  const inRun = (/** @type {ReturnType<typeof matchesOf>} */ {found, scores}) => found.some(({node}, i) => scores[i] >= IN_ROW && climb(node, isLongRun));
  const byNear = near && searchRows(near, only => matchesOf(query, only), inRun);
  const {found, similar, scores, frames} = byNear && (inRun(byNear) || !byNear.filtered) ? byNear : searchRows(name || css || '', only => matchesOf(query, only), result => result.found.length);
  const order = found.map((_, index) => index).sort((a, b) => (scores[b] ?? 0) - (scores[a] ?? 0) || Number(found[a].role === 'text') - Number(found[b].role === 'text') || (fromEnd ? b - a : 0));
  return {
    candidates: [...order.slice(0, MAX_FOUND).sort((a, b) => a - b).map(index => candidate(found[index], scores[index])), ...similar.map(each => candidate(each))],
    frames, probe: probeRequest(),
  };
}

/** findTargets for what is not plain CSS. @param {string} chain @param {string} [near] */
function findByChain(chain, near) {
  let matches, rest;
  try { ({matches, rest} = followChain(chain)); } catch { return {badSelector: true}; }
  if (rest) return {frames: matches.filter(el => /^i?frame$/.test(el.localName)).map(el => idOf(el, 'frame', '')), rest};
  const found = matches.slice(0, MAX_FOUND).map(el => ({...asFound(el), hidden: !el.checkVisibility({visibilityProperty: true})}));
  const scores = near ? nearness(found, near, {}, false) : [];
  return {candidates: found.map((each, index) => candidate(each, scores[index])), probe: probeRequest()};
}

/** What is at a point of this frame, if that is not another frame. @param {{x: number, y: number}} point */
export function targetAt({x, y}) {
  beginPass();
  const el = elementAt(x, y);
  if (el?.localName === 'iframe' || el?.localName === 'frame') return {frames: [idOf(el, 'frame', '')]};
  return {candidates: el ? [candidate(asFound(climb(el, roleOf) ?? el))] : []};
}
