// A very large page is mostly one long run of rows. These tell a walk which of them can matter.
import {area, climb, elementAt, intersect, shadowOf, viewport, roots} from './dom.js';
import {isSecret, isTextField} from './fields.js';
import {holdsFrame} from './walk.js';

/** @typedef {(run: Element) => Set<Element> | null} RowFilter The children of a long run that are to be walked, or null for all. */

/** An element with more children is a long run. MARGIN rows on each side of the screen count as on it. */
const LONG_RUN = 2000, MARGIN = 30;
/** How many rows of a run a query reads. */
const MAX_QUERIED = 300;

/** @param {Element} el */
export const isLongRun = el => el.childElementCount > LONG_RUN;

/** The row of a run that node is in. @param {Element} run @param {Node | null} node */
const rowIn = (run, node) => climb(node, el => el.parentElement === run);

/** The rows in or near clip, found by bisection; null unless the rows follow each other down the page.
 * @param {Element} run @param {import('./dom.js').Box} clip */
export function rowsNear(run, clip) {
  const rows = run.children, count = rows.length;
  const samples = Array.from({length: 9}, (_, i) => rows[Math.floor((count - 1) * i / 8)].getBoundingClientRect());
  let ordered = samples.every((box, i) => area(box) > 0 && (i === 0 || box.top > samples[i - 1].top));
  /** @param {number} y */
  const firstBelow = y => {
    let low = 0, high = count;
    while (ordered && low < high) {
      const middle = (low + high) >> 1, box = rows[middle].getBoundingClientRect();
      ordered = area(box) > 0;
      if (box.bottom > y) high = middle; else low = middle + 1;
    }
    return low;
  };
  const from = Math.max(0, firstBelow(clip.top) - MARGIN), to = Math.min(count, firstBelow(clip.bottom) + MARGIN);
  if (!ordered) return null;
  const near = new Set(Array.from({length: Math.max(0, to - from)}, (_, i) => rows[from + i]));
  // A row that sticks to an edge may come from anywhere.
  near.add(rows[0]).add(rows[count - 1]);
  const {left, top, right, bottom} = intersect(clip, run.getBoundingClientRect());
  for (const y of right > left && bottom > top ? [top + 8, top + 48, bottom - 8] : []) near.add(rowIn(run, elementAt((left + right) / 2, y)) ?? rows[0]);
  return near;
}

/** @param {string} text */
const unaccented = text => (/[\u0080-\uffff]/.test(text) ? text.normalize('NFKD').replace(/\p{M}/gu, '') : text);

/** A pattern for each word or number of a text. In a row's text they run together, so any part of one counts. @param {string} text */
const wordPatterns = text => [...new Set(unaccented(text).match(/\p{L}+|\p{N}+/gu) ?? [])].slice(0, 20).map(word => new RegExp(word, 'i'));

/** What has a name or a content that its row's text does not hold. */
const UNWRITTEN = '[aria-label],[title],[alt],[class],input,textarea,svg,img,iframe,embed,object';

/** How well each row holds each word: 2 in its text or its fields' values, 1 only in its markup, or 0.
 * `always` are the rows that this tells too little of. It is null if all have shadow roots. @param {Element} run @param {RegExp[]} words */
function wordsInRows(run, words) {
  if (!words.length || [run.children[0], run.children[LONG_RUN]].some(row => [row, ...row.querySelectorAll('*')].some(shadowOf))) return null;
  const unwritten = Map.groupBy(run.querySelectorAll(UNWRITTEN), el => rowIn(run, el));
  const always = [...rowsNear(run, viewport()) ?? [], ...[...roots].flatMap(root => (root instanceof ShadowRoot && rowIn(run, root.host)) || [])];
  const rows = [];
  for (let row = run.firstElementChild; row; row = row.nextElementSibling) {
    const parts = unwritten.get(row), values = parts?.map(el => (isTextField(el) && el.value && !isSecret(el) ? el.value : '')).join(' ') ?? '';
    if (parts?.some(el => holdsFrame(el, el.localName))) always.push(row);
    const text = unaccented(`${row.textContent} ${values}`), markup = parts ? unaccented(row.outerHTML) : '';
    rows.push({row, held: words.map(word => (word.test(text) ? 2 : Number(word.test(markup))))});
  }
  return {rows, always};
}

/**
 * Runs a search on the rows that hold all of a text's words, and if that finds nothing, on those that hold any.
 * @template R @param {string} text @param {(only: RowFilter) => R} search @param {(result: R) => unknown} isFound
 */
export function searchRows(text, search, isFound) {
  const words = wordPatterns(text);
  /** @type {Map<Element, ReturnType<typeof wordsInRows>>} */
  const rated = new Map();
  /** @param {'every' | 'some'} need @returns {RowFilter} */
  const holding = need => run => {
    if (!rated.has(run)) rated.set(run, wordsInRows(run, words));
    const found = rated.get(run);
    return found ? new Set([...found.always, ...found.rows.filter(({held}) => held[need](Boolean)).map(({row}) => row)]) : null;
  };
  const result = search(holding('every'));
  return isFound(result) || !rated.size || words.length < 2 ? result : search(holding('some'));
}

/** A filter for the rows that best match a query, in which rare words weigh most. It counts those that match less well in `unread`.
 * @param {string} query */
export function bestRows(query) {
  const words = wordPatterns(query), tally = {unread: 0};
  /** @type {RowFilter} */
  const only = run => {
    const found = wordsInRows(run, words);
    if (!found) return null;
    const {rows, always} = found, weights = words.map((_, i) => Math.log(2 + rows.length / (1 + rows.filter(({held}) => held[i]).length)));
    const ranked = rows.map(({row, held}) => ({row, score: held.reduce((sum, how, i) => sum + how * weights[i], 0)})).filter(({score}) => score).sort((a, b) => b.score - a.score);
    tally.unread += Math.max(0, ranked.length - MAX_QUERIED);
    return new Set([...always, ...ranked.slice(0, MAX_QUERIED).map(({row}) => row)]);
  };
  return {only, tally};
}
