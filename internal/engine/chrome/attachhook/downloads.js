// A file that a page makes itself crosses no network, so it is handed to Go from here.
import {leaving, scope, tell} from './channel.js';

const LARGEST_FILE = 32 << 20;

export function takeDownloads() {
  /** @type {Map<string, Blob>} A page may revoke a blob's URL right after its click, and its CSP may forbid fetching it. */
  const blobs = new Map();
  URL.createObjectURL = new Proxy(URL.createObjectURL, {
    apply(native, self, args) {
      const url = Reflect.apply(native, self, args);
      if (args[0] instanceof Blob) blobs.set(url, args[0]);
      return url;
    },
  });
  URL.revokeObjectURL = new Proxy(URL.revokeObjectURL, {
    apply(native, self, args) {
      // Chrome tells of the download a little later.
      setTimeout(() => blobs.delete(args[0]), 10000);
      return Reflect.apply(native, self, args);
    },
  });
  scope.navigation?.addEventListener('navigate', (/** @type {any} */ event) => {
    const name = event.downloadRequest, url = event.destination.url, blob = blobs.get(url);
    if (name === null || leaving.aborted) return;
    if (url.startsWith('http')) return tell({name, data: 'link'});
    event.preventDefault();
    if (url.startsWith('data:') && url.length < 2 * LARGEST_FILE) return tell({name, data: url});
    if (!blob || blob.size > LARGEST_FILE) return tell({name, data: ''});
    const reader = new FileReader();
    reader.onloadend = () => tell({name, data: reader.result ?? ''});
    reader.readAsDataURL(blob.slice());
  });
}
