// Chrome does not hold a tab that a middle or modified click opens, so its first
// request could not be checked, and Go closes it. One that window.open makes is held.
import {leaving} from './channel.js';

export function reopenLinks() {
  const {open} = window;
  /** @param {MouseEvent} event */
  const watch = event => {
    if (event.type === 'click' ? !(event.ctrlKey || event.metaKey || event.shiftKey) : event.button !== 1) return;
    const path = event.composedPath();
    const link = path.find(node => node instanceof HTMLAnchorElement || node instanceof HTMLAreaElement);
    if (!link?.href.startsWith('http') || link.hasAttribute('download')) return;
    // The page's own listeners come first, wherever the event stops.
    const done = new AbortController();
    for (const node of path) {
      node.addEventListener(event.type, heard => {
        if (heard !== event || event.defaultPrevented || !(event.cancelBubble || node === window)) return;
        event.preventDefault();
        open.call(window, link.href, '_blank', link.relList.contains('noreferrer') ? 'noreferrer' : 'noopener');
      }, {signal: done.signal});
    }
    setTimeout(() => done.abort());
  };
  addEventListener('click', watch, {capture: true, signal: leaving});
  addEventListener('auxclick', watch, {capture: true, signal: leaving});
}
