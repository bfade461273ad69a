// Words a value as JSON. It runs in the page's own world, where V8 forbids side effects, and so
// keeps to the built-ins that V8 knows to have none.

const MAX_CHARS = 8000, MAX_ENTRIES = 50, MAX_STRING = 100000;

/** What stands for a value that JSON cannot hold, or ''. @param {any} value */
function markOf(value) {
  if (value === undefined || typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value))) return `${value}`;
  if (typeof value === 'symbol') return 'symbol';
  if (typeof value === 'function') return `function ${value.name}`.trim();
  if (value instanceof Element) return `element ${value.localName}${value.id ? '#' + value.id : ''}${[...value.classList].map(name => '.' + name).join('')}`;
  if (value instanceof Node) return `node ${value.nodeName}`;
  if (value instanceof Error) return `${value.name}: ${value.message}`;
  if (value instanceof Date) return `date ${Number.isNaN(value.getTime()) ? 'invalid' : value.toISOString()}`;
  if (value instanceof RegExp) return `regexp ${value.source}`;
  return value instanceof Promise ? 'promise, which cannot be awaited' : '';
}

/** @param {any} value @returns {any[] | null} */
function itemsOf(value) {
  if (Array.isArray(value)) return value;
  if (value instanceof Map || value instanceof Set) return [...value];
  return typeof value.length === 'number' && (ArrayBuffer.isView(value) || typeof value.item === 'function') && !(value instanceof Storage) ? value : null;
}

/** The fields of a browser's object, such as a box, are its prototype's. @param {any} value */
function keysOf(value) {
  const keys = Object.keys(value);
  if (!keys.length && !(value instanceof Storage)) for (const key in value) keys.push(key);
  return keys;
}

/** @param {any} root @param {number} levels how deep objects are opened */
function jsonOf(root, levels) {
  let room = MAX_CHARS, cut = false;
  /** @param {any} value @param {any[]} outer @returns {string} */
  const word = (value, outer) => {
    const mark = outer.includes(value) ? 'circular' : markOf(value);
    if (mark || value === null || typeof value !== 'object') {
      // A long string is cut later, when the secrets in it are hidden.
      const text = JSON.stringify(mark ? `[${mark}]` : typeof value === 'string' ? value.slice(0, MAX_STRING) : value);
      room -= Math.min(text.length, 300);
      return text;
    }
    const items = itemsOf(value), keys = items ? [] : keysOf(value), count = (items ?? keys).length;
    /** @type {string[]} */
    const parts = [];
    if (count && outer.length >= levels) {
      cut = true;
      room -= 20;
      return JSON.stringify(items ? `[${count} items]` : levels ? `[${count} fields]` : `[fields: ${keys.slice(0, MAX_ENTRIES).join(', ')}]`);
    }
    while (parts.length < Math.min(count, MAX_ENTRIES) && room > 0) {
      const name = items ? '' : JSON.stringify(keys[parts.length]) + ':';
      room -= name.length;
      parts.push(name + word(items ? items[parts.length] : value[keys[parts.length]], [...outer, value]));
    }
    if (parts.length < count) {
      cut = true;
      parts.push(`${items ? '' : '"…":'}"[${count - parts.length} more]"`);
    }
    return items ? `[${parts.join(',')}]` : `{${parts.join(',')}}`;
  };
  const json = word(root, []);
  return {json, cut, fits: room > 0};
}

/** Returns a string whatever happens: Chrome would describe any object, and run its getters unchecked to do so.
 * @param {() => unknown} read @param {number} levels */
export function wordValue(read, levels) {
  try {
    try {
      const value = read();
      let worded = jsonOf(value, levels);
      while (!worded.fits && levels > 1) worded = jsonOf(value, --levels);
      return `{"json":${JSON.stringify(worded.json)},"cut":${worded.cut}}`;
    } catch (error) {
      return `{"thrown":${JSON.stringify(markOf(error) || `${error}`)}}`;
    }
  } catch {
    return '{"thrown":"an object"}';
  }
}
