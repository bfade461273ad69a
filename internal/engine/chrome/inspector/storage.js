// What the page's origin has stored, but for its cookies.

/** A sandboxed page may not ask, and one that is not secure has no caches.
 * @template T @param {() => T[] | Promise<T[]>} read */
async function orNone(read) {
  try {
    return await read();
  } catch {
    return [];
  }
}

export async function storedData() {
  /** @param {Storage} area */
  const items = area => Array.from({length: area.length}, (_, i) => area.key(i) ?? '').sort().map(name => [name, area.getItem(name)]);
  return {
    local: await orNone(() => items(localStorage)),
    session: await orNone(() => items(sessionStorage)),
    databases: await orNone(async () => (await indexedDB.databases()).map(({name}) => name)),
    caches: await orNone(() => caches.keys()),
    workers: await orNone(async () => (await navigator.serviceWorker.getRegistrations()).flatMap(({active}) => active?.scriptURL ?? [])),
  };
}
