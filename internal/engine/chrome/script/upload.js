// The page's side of an upload.
import {climb, stackedOn} from './dom.js';
import {fieldFor} from './entry.js';
import {askHooks} from './hooks.js';
import {anyId, nodeOf} from './refs.js';
import {roleOf} from './roles.js';
import {nextFrame} from './settle.js';

/** @param {Element} el */
const invitesClick = el => /^(button|link|menuitem)$/.test(roleOf(el)) || el.localName === 'label' || getComputedStyle(el).cursor === 'pointer';

/** The file input that a target stands for. @param {{id: number}} target */
function inspectUpload({id}) {
  const target = climb(nodeOf(id), () => true), isFile = (/** @type {Element} */ each) => roleOf(each) === 'file';
  // The input may lie, transparent, on the button that stands for it.
  const el = fieldFor(id, isFile) ?? (target && stackedOn(target).slice(0, 1).find(isFile));
  if (!(el instanceof HTMLInputElement)) return {clickable: !!climb(target, invitesClick)};
  return {id: anyId(el), wants: {multiple: el.multiple, folder: el.webkitdirectory}, disabled: el.matches(':disabled')};
}

/** How long a drop may take to arrive, since Chrome answers as soon as it has sent one. */
const DROP_WAIT_MS = 2000;

/** What ../pagehook/drops.js makes of the files that are dragged. @param {{dropped?: boolean}} stage */
async function dropState({dropped}) {
  const until = performance.now() + DROP_WAIT_MS;
  do await nextFrame();
  while (dropped && askHooks('askDrop', 'drop') === 'welcome' && performance.now() < until);
  return askHooks('askDrop', 'drop');
}

export const uploadAPI = {inspectUpload, dropState, beginDrop: () => askHooks('dragging')};
