// The entry of the page script: all that Go may call. It runs in an isolated
// world, so the page can neither see it nor change the built-ins that it uses.
import {aim, deselect, frameCover, isDrawn} from './aim.js';
import {askForAccess} from './canvas.js';
import {chooseNative, findOption, inspectChoice, isListOpen, leaveField, nativeChoice, readyEscape, showsChoice} from './choose.js';
import {confirmAim, pressVerdict, startGuarding} from './delivery.js';
import {boxOf} from './dom.js';
import {endTyping, inspectCheck, inspectField, pasteText, readBack, selectBox, setValue, startGuardingKeys, takeFocus} from './edit.js';
import {elementAPI} from './elements.js';
import {findTargets, findText, targetAt} from './find.js';
import {markup} from './markup.js';
import {maskAPI} from './masks.js';
import {inventoryAPI} from './inventory.js';
import {keepNews, newsAPI} from './news.js';
import {adopt, smallDocument, takeRoots, takeSuspects} from './probe.js';
import {read, reported, screenDigest} from './read.js';
import {nodeOf, staleness} from './refs.js';
import {reveal, scrollPane} from './scroll.js';
import {nextFrame, quiet} from './settle.js';
import {uploadAPI} from './upload.js';
import {vitalsAPI} from './vitals.js';
import {arm, disarm, nextChange, startWatching} from './watch.js';

startGuarding();
startGuardingKeys();
startWatching();

export const api = {
  read, reported, screenDigest, markup,
  findTargets, findText, targetAt,
  aim, confirmAim, deselect, frameCover, isDrawn, scrollPane,
  inspectField, inspectCheck, takeFocus, selectBox, setValue, pasteText, readBack,
  inspectChoice, chooseNative, nativeChoice, findOption, showsChoice, isListOpen, leaveField, readyEscape,
  arm, quiet, nextFrame,
  ...elementAPI, ...maskAPI, ...newsAPI, ...inventoryAPI, ...uploadAPI, ...vitalsAPI,
  /** Ends an action, and tells what became of its press. */
  finish() {
    keepNews();
    disarm();
    endTyping();
    return pressVerdict();
  },
  readStorage: () => Object.entries(localStorage),
  /** @param {{items: [string, string][]}} stored */
  writeStorage: ({items}) => items.forEach(([name, value]) => localStorage.setItem(name, value)),
  size: () => [innerWidth, innerHeight],
  takeSuspects, takeRoots, smallDocument, adopt, askForAccess,
  /** @param {{ms: number}} limit */
  nextChange: ({ms}) => nextChange(ms),
  /** @param {{id: number}} target */
  node: ({id}) => nodeOf(id),
  /** @param {{id: number}} target */
  staleness: ({id}) => staleness(id),
  /** Scrolls a node into view and returns its box. @param {{id: number, block: ScrollLogicalPosition}} target */
  show({id, block}) {
    const node = nodeOf(id);
    if (!node) return null;
    reveal(node, block);
    const {left, top, right, bottom} = boxOf(node);
    return [left, top, right, bottom];
  },
};
