// Tells of the errors that nothing caught, which another world's listeners do not hear.
import {capture, onWord, tellOf} from './channel.js';

/** How many are told between the starts of two actions; a loop may throw thousands. */
const MAX_ERRORS = 10;

/** @param {any} thrown */
const stackOf = thrown => (typeof thrown?.stack === 'string' ? thrown.stack : '');

export function watchErrors() {
  let count = 0;
  onWord('arm', () => { count = 0; });
  capture(window, 'error', event => {
    if (!(event instanceof ErrorEvent) || !event.isTrusted || count++ >= MAX_ERRORS) return;
    tellOf('page_error', event.message.replace(/^Uncaught /, ''), `${event.filename}:${event.lineno}:${event.colno}\n${stackOf(event.error)}`);
  });
  capture(window, 'unhandledrejection', ({reason, isTrusted}) => {
    if (!isTrusted || count++ >= MAX_ERRORS) return;
    const words = typeof reason === 'object' ? [reason?.name, reason?.message].filter(part => typeof part === 'string').join(': ') : String(reason);
    tellOf('page_error', (words || 'an object') + ' (in a promise)', stackOf(reason));
  });
}
