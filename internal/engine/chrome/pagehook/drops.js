// Tells whether the page takes the files that an upload drags onto it. Many pages cancel
// every drop only to stay open, so the proof is that the page has asked for the files.
import {afterListeners, capture, onWord, sendWord} from './channel.js';

export function watchDrops() {
  let watching = false, ours = false, dropping = false, taken = false;
  /** @type {DragEvent | undefined} */
  let over;
  const watch = () => {
    capture(window, 'dragover', event => { over = event; });
    capture(window, 'drop', (/** @type {DragEvent} */ event) => {
      if (!(dropping = ours)) return;
      // Else Chrome would open the file.
      afterListeners(event, () => event.preventDefault());
    });
    for (const name of ['files', 'items']) {
      const get = Object.getOwnPropertyDescriptor(DataTransfer.prototype, name)?.get;
      if (!get) continue;
      Object.defineProperty(DataTransfer.prototype, name, {get: new Proxy(get, {
        apply(native, self) {
          taken ||= dropping;
          return Reflect.apply(native, self, []);
        },
      })});
    }
  };
  onWord('dragging', () => {
    if (!watching) watch();
    watching = ours = true;
    dropping = taken = false;
    over = undefined;
  });
  onWord('disarm', () => { ours = false; });
  onWord('askDrop', () => {
    const editable = over?.target instanceof Element && over.target.matches(':read-write');
    sendWord('drop', taken ? 'taken' : dropping ? 'ignored' : over?.defaultPrevented || editable ? 'welcome' : 'unwelcome');
  });
}
