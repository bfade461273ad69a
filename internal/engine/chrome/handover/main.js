// Runs in each document while a person has the tab, in the page script's world, and tells Go what they type.
// The page script may come later or never, so the two share only what is on globalThis.

/** Go replaces these: the prefix of the words to ../pagehook, and where the person sees the page, in a 'window' or as a 'picture'. */
const HOOK_WORD = '__CHANNEL__', PLACE = String('__PLACE__');
const MAX_ENTRY_CHARS = 100000;

/** @type {{handover?: AbortController, typedFields?: Set<Element>, tellTyped: (entry: string) => void}} */
const shared = /** @type {any} */ (globalThis);
shared.handover?.abort();
const {signal} = shared.handover = new AbortController();
const typedFields = shared.typedFields ??= new Set();

/** @param {string} type @param {(event: any) => void} listener */
const hear = (type, listener) => addEventListener(type, listener, {capture: true, signal});
const newID = () => String(Math.random());
/** @param {string} id @param {string} text */
const tell = (id, text) => shared.tellTyped(JSON.stringify({id, text: text.slice(0, MAX_ENTRY_CHARS)}));

/** A field's value has the person's corrections, and what a password manager fills in. */
function hearFields() {
  /** @type {WeakMap<Element, string>} */
  const ids = new WeakMap();
  hear('input', (/** @type {Event} */ event) => {
    const field = event.composedPath()[0];
    if (field instanceof HTMLTextAreaElement) typedFields.add(field);
    if (!(field instanceof HTMLInputElement) || /^(checkbox|radio|range|color|file|hidden)$/.test(field.type)) return;
    typedFields.add(field);
    const id = ids.get(field) ?? newID();
    ids.set(field, id);
    tell(id, field.value);
  });
}

/** A run of keys has what no one field holds: a code in a row of boxes, a first try, words in an editor or a terminal. */
function hearRuns() {
  let id = newID(), run = '', keyed = false;
  const add = (/** @type {string} */ text) => tell(id, run += text);
  const end = () => { [id, run] = [newID(), '']; };
  const addAlone = (/** @type {string} */ text) => { end(); add(text); end(); };
  hear('keydown', (/** @type {KeyboardEvent} */ event) => {
    if (!event.isTrusted || event.isComposing) return;
    keyed = [...event.key].length === 1 && (!(event.ctrlKey || event.metaKey) || event.getModifierState('AltGraph'));
    if (keyed) add(event.key);
    else if (event.key === 'Backspace' && run) tell(id, run = [...run].slice(0, -1).join(''));
    else if (/^(Enter|Tab|Escape|Arrow|Home|End|Page)/.test(event.key) || event.code === 'KeyA') end();
  });
  hear('keyup', () => { keyed = false; });
  hear('pointerdown', end);
  hear('compositionend', (/** @type {CompositionEvent} */ event) => add(event.data));
  hear('paste', (/** @type {ClipboardEvent} */ event) => event.isTrusted && addAlone(event.clipboardData?.getData('text/plain') ?? ''));
  hear('beforeinput', (/** @type {InputEvent} */ event) => {
    if (!event.isTrusted || event.inputType !== 'insertText' || !event.data || keyed) return;
    if ([...event.data].length === 1) return add(event.data);
    addAlone(event.data);
    offerAsPaste(event, event.data);
  });
}

/** A paste in watch comes as plain input, but a row of boxes for a code spreads only a paste.
 * @param {InputEvent} event @param {string} text */
function offerAsPaste(event, text) {
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  const paste = new ClipboardEvent('paste', {clipboardData, bubbles: true, cancelable: true, composed: true});
  if (event.composedPath()[0].dispatchEvent(paste)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Chrome draws a select's list outside the page, where no picture shows it. */
function drawListsInPage() {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync('select:not([multiple]), ::picker(select) { appearance: base-select !important }');
  document.adoptedStyleSheets.push(sheet);
  signal.addEventListener('abort', () => { document.adoptedStyleSheets = document.adoptedStyleSheets.filter(other => other !== sheet); });
}

function leavePasskeysToPerson() {
  dispatchEvent(new CustomEvent(HOOK_WORD + 'attended'));
  signal.addEventListener('abort', () => dispatchEvent(new CustomEvent(HOOK_WORD + 'unattended')));
}

for (const type of ['pointerdown', 'keydown']) hear(type, (/** @type {Event} */ event) => event.isTrusted && shared.tellTyped('pressed'));
hearFields();
hearRuns();
if (PLACE === 'window') leavePasskeysToPerson(); else drawListsInPage();
