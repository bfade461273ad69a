// The scripts of this folder run only in an attached Chrome, in the own world of
// each page and dedicated worker, before its scripts. They deal with the ways
// out that interception does not see.

/** The name of Go's binding; Go replaces it with a random one. */
const BINDING = '__BINDING__';

/** The global object, whichever kind it is. */
export const scope = /** @type {any} */ (globalThis);
const binding = scope[BINDING], {stringify} = JSON, listen = addEventListener.bind(scope);
delete scope[BINDING];
let lastQuestion = 0;

/** False on a second run, which Chrome may make in a new document. */
export const hasBinding = typeof binding === 'function';

const visit = new AbortController();
/** Aborts when a shared tab is given back to its owner, whose page must then work as before. */
export const leaving = visit.signal;
listen(BINDING, () => visit.abort());

/** Gives a property another value, or with none removes it, until we leave.
 * @param {any} holder @param {string} name @param {unknown} [value] */
export function replace(holder, name, value) {
  const before = Object.getOwnPropertyDescriptor(holder, name);
  if (!before) return;
  if (value) holder[name] = value;
  else delete holder[name];
  listen(BINDING, () => Object.defineProperty(holder, name, before));
}

/** Sends Go a message (../attach_guard.go). @param {object} message */
export function tell(message) {
  binding(stringify(message));
}

/** @param {object} message @param {(yes: boolean) => void} answered */
export function ask(message, answered) {
  if (leaving.aborted) return queueMicrotask(() => answered(true));
  const id = ++lastQuestion;
  listen(BINDING + id, event => answered(/** @type {CustomEvent} */ (event).detail), {once: true});
  tell({...message, id});
}
