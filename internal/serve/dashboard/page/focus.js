// Keeps the keyboard's place when the control that has it is taken away or hidden, as after most actions.

/** @type {HTMLElement[]} The element that last got the focus, and then its ancestors. */
let lineage = [];

/** @param {HTMLElement} element */
const isThere = element => element.isConnected && element.checkVisibility();

/** @param {HTMLElement} element */
export function focusOn(element) {
  if (element.tabIndex < 0) element.tabIndex = -1;
  element.focus({ preventScroll: true });
}

/** @param {HTMLElement} root */
export function keepFocusIn(root) {
  root.addEventListener("focusin", event => {
    lineage = /** @type {HTMLElement[]} */ (event.composedPath().filter(target => target instanceof HTMLElement));
  });
  new MutationObserver(() => {
    const [last] = lineage, isLost = last && !isThere(last) && [document.body, last].some(element => element === document.activeElement);
    if (isLost) focusOn(lineage.find(isThere) ?? root);
  }).observe(root, { subtree: true, childList: true, attributeFilter: ["hidden"] });
}
