// The entry of the page script: all that Go may call. It runs in an isolated
// world, so the page can neither see it nor change the built-ins that it uses.
import {aim, deselect, frameCover, isDrawn} from './aim.js';
import {askForAccess} from './canvas.js';
import {findConfirmation, findDay, setYear} from './calendar.js';
import {inspectCheck} from './check.js';
import {showsChoice} from './chosen.js';
import {inspectChoice, isListOpen, readyEscape} from './dropdown.js';
import {findOption, findUnfolder} from './options.js';
import {chooseNative, nativeChoice} from './select.js';
import {confirmAim, deliveryVerdict, startGuarding} from './delivery.js';
import {beginEntry, endTyping, pasteText, readBack, readCell, selectBox, setValue, startGuardingKeys, takeCaret, takeFocus} from './edit.js';
import {inspectField, inspectFocus} from './entry.js';
import {elementAPI} from './elements.js';
import {findTargets, targetAt} from './find.js';
import {findText} from './find_text.js';
import {closePickers, startPassingOn} from './hooks.js';
import {endIdle, goIdle} from './idle.js';
import {leaveField, noteWhatOpened, returnToField} from './leave.js';
import {lent} from './lent.js';
import {markup} from './markup.js';
import {markTyped, maskAPI} from './masks.js';
import {keepChanges, phraseAPI} from './phrases.js';
import {aimAt, frameOf} from './place.js';
import {adopt, smallDocument, takeRoots, takeSuspects} from './probe.js';
import {read, reported, screenDigest} from './read.js';
import {nodeOf, staleness} from './refs.js';
import {findPanes, panePosition, reveal, scrollPane} from './scroll.js';
import {focusSegment} from './segments.js';
import {selectWords} from './selection.js';
import {nextFrame, quiet} from './settle.js';
import {uploadAPI} from './upload.js';
import {vitalsAPI} from './vitals.js';
import {arm, disarm, nextChange, startWatching} from './watch.js';

startGuarding();
startGuardingKeys();
startWatching();
startPassingOn();
markTyped();

export const api = {
  read, reported, screenDigest, markup,
  findTargets, findText, targetAt,
  aim, aimAt, confirmAim, deselect, frameCover, isDrawn,
  findPanes, scrollPane, panePosition,
  inspectField, inspectCheck, takeFocus, selectBox, setValue, pasteText, readBack,
  beginEntry, takeCaret, inspectFocus, readCell, focusSegment, selectWords, leaveField, returnToField,
  findDay, setYear, findConfirmation,
  inspectChoice, chooseNative, nativeChoice, findOption, findUnfolder, showsChoice, isListOpen, readyEscape,
  arm, quiet, nextFrame, goIdle, endIdle, lent,
  ...elementAPI, ...maskAPI, ...phraseAPI, ...uploadAPI, ...vitalsAPI,
  /** Ends an action, and tells what became of its input. */
  finish() {
    keepChanges();
    noteWhatOpened();
    closePickers();
    disarm();
    endTyping();
    return deliveryVerdict();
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
  /** Scrolls a node into view and returns its box. @param {{id: number, block: ScrollLogicalPosition | ''}} target */
  show({id, block}) {
    const node = nodeOf(id);
    if (!node) return null;
    if (block) reveal(node, block);
    const {left, top, right, bottom} = frameOf(node);
    return [left, top, right, bottom];
  },
};
