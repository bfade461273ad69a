// Stands in for the file system pickers, which CDP cannot answer. To open, it asks through
// a file input, which an upload step fills. What the page writes leaves as a download, so
// a page never holds a handle to the disk.
import {onWord, wrap} from './channel.js';

/** What a writable stream has been given so far. */
class Draft {
  position = 0;

  /** @param {Blob} content */
  constructor(content) { this.content = content; }

  /** @param {number} size */
  resize(size) {
    this.content = new Blob([this.content.slice(0, size), new Uint8Array(Math.max(0, size - this.content.size))]);
  }

  /** @param {any} chunk data, or a command as FileSystemWritableFileStream takes it */
  take(chunk) {
    const {type, data, position, size} = chunk instanceof Blob || !chunk?.type ? {type: 'write', data: chunk, position: null, size: 0} : chunk;
    this.position = type === 'truncate' ? Math.min(this.position, size) : position ?? this.position;
    if (type === 'truncate') this.resize(size);
    if (type !== 'write') return;
    if (this.position > this.content.size) this.resize(this.position);
    const added = new Blob([data]), end = this.position + added.size;
    this.content = new Blob([this.content.slice(0, this.position), added, this.content.slice(end)]);
    this.position = end;
  }
}

/** @param {File} file */
function download(file) {
  // With a type of its own, Chrome might add an extension to the name.
  const href = URL.createObjectURL(new Blob([file], {type: 'application/octet-stream'}));
  Object.assign(document.createElement('a'), {href, download: file.name}).click();
}

/** Makes a handle that passes for one of Chrome's. Its methods are inherited, so that it can be stored.
 * @param {{prototype: object}} type @param {'file' | 'directory'} kind @param {string} name @param {object} methods */
function handleLike(type, kind, name, methods) {
  const granted = async () => 'granted';
  const shared = {queryPermission: granted, requestPermission: granted, isSameEntry: async (/** @type {unknown} */ other) => other === handle, ...methods};
  /** @type {any} */
  const handle = Object.create(Object.setPrototypeOf(shared, type.prototype), {kind: {value: kind, enumerable: true}, name: {value: name, enumerable: true}});
  return handle;
}

/** @param {File} file */
function fileHandle(file) {
  return handleLike(FileSystemFileHandle, 'file', file.name, {
    getFile: async () => file,
    /** @param {{keepExistingData?: boolean}} [options] */
    async createWritable(options) {
      const draft = new Draft(options?.keepExistingData ? file : new Blob());
      const stream = new WritableStream({
        write: chunk => draft.take(chunk),
        close: () => download(file = new File([draft.content], file.name, {type: file.type})),
      });
      /** @param {unknown} chunk */
      const write = async chunk => {
        const writer = stream.getWriter(), written = writer.write(chunk);
        writer.releaseLock();
        await written;
      };
      return Object.assign(stream, {write, seek: (/** @type {number} */ position) => write({type: 'seek', position}), truncate: (/** @type {number} */ size) => write({type: 'truncate', size})});
    },
  });
}

/** @param {string} name @param {File[]} files those under it @param {number} depth its place in their paths
 * @returns {FileSystemDirectoryHandle} */
function folderHandle(name, files, depth) {
  /** @type {Map<string, any>} */
  const children = new Map();
  for (const [child, under] of Map.groupBy(files, file => file.webkitRelativePath.split('/')[depth + 1])) {
    children.set(child, under[0].webkitRelativePath.split('/').length > depth + 2 ? folderHandle(child, under, depth + 1) : fileHandle(under[0]));
  }
  /** @param {string} kind @param {(child: string) => unknown} make */
  const getter = (kind, make) => async (/** @type {string} */ child, {create = false} = {}) => {
    if (create && !children.has(child)) children.set(child, make(child));
    if (children.get(child)?.kind === kind) return children.get(child);
    throw new DOMException(`There is no ${kind} of that name.`, children.has(child) ? 'TypeMismatchError' : 'NotFoundError');
  };
  const entries = async function* () { yield* children; };
  return handleLike(FileSystemDirectoryHandle, 'directory', name, {
    entries,
    [Symbol.asyncIterator]: entries,
    async* keys() { yield* children.keys(); },
    async* values() { yield* children.values(); },
    getFileHandle: getter('file', child => fileHandle(new File([], child))),
    getDirectoryHandle: getter('directory', child => folderHandle(child, [], 0)),
    removeEntry: async (/** @type {string} */ child) => { children.delete(child); },
    /** @param {unknown} wanted */
    async resolve(wanted) {
      if (wanted === this) return [];
      for (const [child, handle] of children) {
        const rest = handle === wanted ? [] : await handle.resolve?.(wanted);
        if (rest) return [child, ...rest];
      }
      return null;
    },
  });
}

/** Cancels the picker that is open. */
let cancelPicker = () => {};

function needGesture() {
  if (!navigator.userActivation.isActive) throw new DOMException('Must be handling a user gesture to show a file picker.', 'SecurityError');
}

/** @param {{multiple?: boolean, webkitdirectory?: boolean}} kind @returns {Promise<File[]>} */
function pickFiles(kind) {
  return new Promise((resolve, reject) => {
    needGesture();
    const input = Object.assign(document.createElement('input'), {type: 'file'}, kind);
    cancelPicker();
    cancelPicker = () => {
      input.onchange = null;
      reject(new DOMException('The user aborted a request.', 'AbortError'));
    };
    input.onchange = () => resolve([...input.files ?? []]);
    input.click();
  });
}

export function replacePickers() {
  // A picker that the step did not answer is cancelled, as the page may wait for it with its buttons off.
  onWord('disarm', () => cancelPicker());
  wrap(window, 'showOpenFilePicker', async ([options]) => (await pickFiles({multiple: !!options?.multiple})).map(fileHandle));
  wrap(window, 'showDirectoryPicker', async () => {
    const files = await pickFiles({webkitdirectory: true});
    return folderHandle(files[0].webkitRelativePath.split('/')[0], files, 0);
  });
  wrap(window, 'showSaveFilePicker', async ([options]) => {
    needGesture();
    const extension = Object.values(options?.types?.[0]?.accept ?? {}).flat()[0] ?? '';
    return fileHandle(new File([], options?.suggestedName || 'download' + extension));
  });
}
