// Cancels a navigation that Chrome would hand to another program, so that the page
// stays as it is. ../schemes.go stops those that cannot be seen from here.
import {afterListeners, capture, tellOf, wrap} from './channel.js';

/** Go puts its list here. */
const OWN_SCHEMES = '__SCHEMES__'.split(' ');

/** Tells of an address that is for another program, and returns whether it is one. @param {string} address */
function refusesAddress(address) {
  const url = URL.parse(address, document.baseURI);
  if (!url || OWN_SCHEMES.includes(url.protocol.slice(0, -1))) return false;
  tellOf('other_scheme', url.href);
  return true;
}

/** Does the work of the popup blocker, which an attached Chrome may have off. @param {string} address @param {unknown} target */
function refusesPopup(address, target) {
  if (navigator.userActivation.isActive || (target && target !== '_blank')) return false;
  tellOf('popup_blocked', address ? URL.parse(address, document.baseURI)?.href ?? address : 'about:blank');
  return true;
}

export function cancelOtherSchemes() {
  capture(/** @type {any} */ (window).navigation, 'navigate', event => {
    if (event.cancelable && refusesAddress(event.destination.url)) event.preventDefault();
  });
  // That event tells nothing of other windows, nor of a sandboxed frame.
  wrap(window, 'open', ([address = '', target], native) => (refusesAddress(String(address)) || refusesPopup(String(address), target) ? null : native()));
  wrap(HTMLElement.prototype, 'click', (_, native, el) => {
    if (el.isConnected || !(el instanceof HTMLAnchorElement) || !refusesAddress(el.href)) native();
  });
  capture(window, 'submit', (/** @type {SubmitEvent} */ event) => afterListeners(event, () => {
    const form = /** @type {HTMLFormElement} */ (event.target), action = event.submitter?.getAttribute('formaction') ?? form.getAttribute('action');
    if (!event.defaultPrevented && action && form.matches('[target]') && refusesAddress(action)) event.preventDefault();
  }));
  for (const type of ['click', 'auxclick']) {
    capture(window, type, (/** @type {MouseEvent} */ event) => {
      const link = event.composedPath().find(node => node instanceof HTMLAnchorElement || node instanceof HTMLAreaElement);
      if (!link || link.href.startsWith('http') || link.isContentEditable || event.button > 1) return;
      afterListeners(event, () => {
        if (!event.defaultPrevented && refusesAddress(link.href)) event.preventDefault();
      });
    });
  }
}
