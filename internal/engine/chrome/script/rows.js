// A very large page is mostly one long run of rows. These tell a walk which of them can matter.
import {area, climb, elementAt, intersect, shadowOf, viewport} from './dom.js';
import {isSecret, isTextField} from './fields.js';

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
  for (const row of run.querySelectorAll(':scope > :is(:first-child, :last-child)')) near.add(row);
  const {left, top, right, bottom} = intersect(clip, run.getBoundingClientRect());
  for (const y of right > left && bottom > top ? [top + 8, top + 48, bottom - 8] : []) near.add(rowIn(run, elementAt((left + right) / 2, y)) ?? rows[0]);
  return near;
}

/** @param {string} text */
const unaccented = text => (/[\u0080-\uffff]/.test(text) ? text.normalize('NFKD').replace(/\p{M}/gu, '') : text);

/** A pattern for each word of a text. A number must be whole. @param {string} text */
function wordPatterns(text) {
  const words = new Set(unaccented(text).match(/\p{L}+|\p{N}+/gu) ?? []);
  return [...words].slice(0, 20).map(word => new RegExp(/\d/.test(word) ? `(?<!\\d)${word}(?!\\d)` : word, 'iu'));
}

/** How well each row holds each word: 2 in its text or its fields' values, 1 only in its markup, or 0.
 * It is null if the rows have shadow roots, of which their markup tells nothing. @param {Element} run @param {RegExp[]} words */
function wordsInRows(run, words) {
  const rows = [...run.children], first = rows[0], middle = rows[rows.length >> 1];
  if (!words.length || [first, middle].some(row => [row, ...row.querySelectorAll('*')].some(shadowOf))) return null;
  const fields = Map.groupBy([...run.querySelectorAll('input,textarea')].filter(isTextField).filter(field => field.value && !isSecret(field)), field => rowIn(run, field));
  return rows.map(row => {
    const text = unaccented(`${row.textContent} ${fields.get(row)?.map(field => field.value).join(' ') ?? ''}`);
    let markup = '';
    return {row, held: words.map(word => (word.test(text) ? 2 : Number(word.test(markup ||= unaccented(row.outerHTML)))))};
  });
}

/** The rows that markup tells too little of: those on the screen, and those with a frame or a shadow root. @param {Element} run */
function opaqueRows(run) {
  const hosts = [...roots].flatMap(root => (root instanceof ShadowRoot ? root.host : []));
  return [...rowsNear(run, viewport()) ?? [], ...[...run.querySelectorAll('iframe,embed,object'), ...hosts].flatMap(el => rowIn(run, el) ?? [])];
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
    const rows = rated.get(run);
    return rows ? new Set([...opaqueRows(run), ...rows.filter(({held}) => held[need](Boolean)).map(({row}) => row)]) : null;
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
    const rows = wordsInRows(run, words);
    if (!rows) return null;
    const weights = words.map((_, i) => Math.log(2 + rows.length / (1 + rows.filter(({held}) => held[i]).length)));
    const ranked = rows.map(({row, held}) => ({row, score: held.reduce((sum, how, i) => sum + how * weights[i], 0)})).filter(({score}) => score).sort((a, b) => b.score - a.score);
    tally.unread += Math.max(0, ranked.length - MAX_QUERIED);
    return new Set([...opaqueRows(run), ...ranked.slice(0, MAX_QUERIED).map(({row}) => row)]);
  };
  return {only, tally};
}
