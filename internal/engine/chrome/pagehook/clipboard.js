// Tells what the page puts on the clipboard. The clipboard itself is never read.
import {afterListeners, capture, tellOf, wrap} from './channel.js';
import {prototypeOf} from './prompts.js';

/** What Chrome copies when the page does not choose. @param {Event} event */
function selectedText(event) {
  let field = document.activeElement;
  while (field?.shadowRoot?.activeElement) field = field.shadowRoot.activeElement;
  if (field instanceof HTMLInputElement && field.type === 'password') return '';
  const inField = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
  if (event.type === 'cut' && !inField && !(field instanceof HTMLElement && field.isContentEditable)) return '';
  return String(getSelection() ?? '');
}

/** @param {readonly string[]} types */
const plainestOf = types => types.find(type => type === 'text/plain') ?? types.find(type => type.startsWith('text/'));

/** @param {ClipboardItem} item */
async function tellOfItem(item) {
  const type = plainestOf(item.types);
  if (type) tellOf('copied', await (await item.getType(type)).text());
  else tellOf('copied_file', item.types[0]);
}

export function watchClipboard() {
  for (const type of ['copy', 'cut']) {
    capture(window, type, (/** @type {ClipboardEvent} */ event) => {
      const data = event.clipboardData;
      if (!event.isTrusted || !data) return;
      afterListeners(event, () => {
        const text = event.defaultPrevented ? data.getData(plainestOf(data.types) ?? '') : selectedText(event);
        if (text) tellOf('copied', text);
      });
    });
  }
  wrap(prototypeOf('Clipboard'), 'writeText', ([text], native) => {
    if (text) tellOf('copied', String(text));
    return native();
  });
  wrap(prototypeOf('Clipboard'), 'write', ([items], native) => {
    tellOfItem(items?.[0]).catch(() => {});
    return native();
  });
}
