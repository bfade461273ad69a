// What the hooks of this folder share. They run in the page's own world before
// its scripts, and talk to the page script (../script/hooks.js) through
// events whose names the page does not know.

/** Go replaces these with random names. */
const WORD_PREFIX = '__CHANNEL__', LEAVING_WORD = '__BINDING__';
const MAX_UNHEARD = 20, MAX_TOLD_CHARS = 100000;

const invoke = Reflect.apply, toJSON = JSON.stringify, Word = CustomEvent;
const {addEventListener: listenOn, dispatchEvent: dispatchOn} = EventTarget.prototype;

/** @type {string[]} What happened before the page script came. */
const unheard = [];
/** A shared tab has been given back to its owner, whose page must then work as before. */
let givenBack = false;

/** @param {string} word @param {(detail: any) => void} listener */
export function onWord(word, listener) {
  invoke(listenOn, window, [WORD_PREFIX + word, (/** @type {CustomEvent} */ event) => listener(event.detail)]);
}

/** Returns whether the page script took the word. @param {string} word @param {unknown} detail @param {Window} to */
export function sendWord(word, detail, to = window) {
  return !invoke(dispatchOn, to, [new Word(WORD_PREFIX + word, {detail, cancelable: true})]);
}

/** Tells Go of a Happening (../happenings.go). @param {string} kind @param {string} text @param {string} [stack] */
export function tellOf(kind, text, stack = '') {
  const message = toJSON({kind, text: text.slice(0, MAX_TOLD_CHARS), stack: stack.slice(0, MAX_TOLD_CHARS)});
  if (givenBack || sendWord('happened', message)) return;
  // A frame that is not shown never gets the page script.
  if (frameElement && sendWord('happened', message, parent)) return;
  if (unheard.length < MAX_UNHEARD) unheard.push(message);
}

/** @param {EventTarget | undefined} target @param {string} type @param {(event: any) => void} listener */
export function capture(target, type, listener) {
  if (target) invoke(listenOn, target, [type, (/** @type {Event} */ event) => givenBack || listener(event), true]);
}

/** Runs `then` when the page's own listeners have had an event that is being captured, wherever it stops.
 * @param {Event} event @param {() => void} then */
export function afterListeners(event, then) {
  const done = new AbortController();
  for (const node of event.composedPath()) {
    node.addEventListener(event.type, heard => {
      if (heard === event && !event.cancelBubble && node !== window) return;
      done.abort();
      if (heard === event) then();
    }, {signal: done.signal});
  }
}

/** Puts a stand-in before a method, where this Chrome has it.
 * @param {any} holder @param {string} name
 * @param {(args: any[], native: (args?: any[]) => any, self: any) => unknown} standIn */
export function wrap(holder, name, standIn) {
  if (typeof holder?.[name] !== 'function') return;
  holder[name] = new Proxy(holder[name], {
    apply: (method, self, args) => (givenBack ? invoke(method, self, args) : standIn(args, (given = args) => invoke(method, self, given), self)),
  });
}

export function openChannel() {
  onWord('listening', () => { for (const message of unheard.splice(0)) sendWord('happened', message); });
  invoke(listenOn, window, [LEAVING_WORD, () => { givenBack = true; }]);
}
