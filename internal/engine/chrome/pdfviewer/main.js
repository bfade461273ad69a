// Runs in Chrome's own PDF viewer, which holds the file that a frame shows.
// The viewer's members are no promised API, so Go takes any failure here for "no viewer".

/**
 * @typedef {object} Plugin
 * @property {(type: string, offset: number, size: number) => Promise<{dataToSave: ArrayBuffer, totalFileSize: number}>} getSaveDataBlock
 * @property {() => void} releaseSaveInBlockBuffers
 *
 * @typedef {object} Members
 * @property {string} [loadState_]
 * @property {Plugin} currentController
 * @property {{getMostVisiblePage(): number, goToPage(page: number): void}} viewport_
 *
 * @typedef {Element & Members} Viewer
 */

const viewer = () => /** @type {Viewer} */ (document.querySelector('pdf-viewer'));

/** What became of the file, or "loading". */
function loadState() {
  if (location.protocol !== 'chrome-extension:' || document.readyState !== 'complete') return 'loading';
  return viewer().shadowRoot?.querySelector('viewer-password-dialog') ? 'locked' : viewer().loadState_;
}

export const api = {
  /** The file as it came, or a word for why there is none. @param {number} limit in bytes */
  async file(limit) {
    const state = loadState(), blocks = [];
    if (state !== 'success') return state;
    const plugin = viewer().currentController;
    // The first block has the largest size that may be asked for.
    const {dataToSave: first, totalFileSize: size} = await plugin.getSaveDataBlock('ORIGINAL', 0, 0);
    for (let at = first.byteLength; at > 0 && at < size && size <= limit; at += first.byteLength) {
      blocks.push((await plugin.getSaveDataBlock('ORIGINAL', at, Math.min(first.byteLength, size - at))).dataToSave);
    }
    plugin.releaseSaveInBlockBuffers();
    return size > limit ? 'large' : new Blob([first, ...blocks]);
  },
  /** Returns the page in sight, from 0, after going to one unless that is negative. @param {number} page */
  page(page) {
    if (page >= 0) viewer().viewport_.goToPage(page);
    return viewer().viewport_.getMostVisiblePage();
  },
};
