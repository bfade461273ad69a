// Talks to the hooks in the page's own world (../pagehook), and passes on to Go what they tell.
import {queryAll} from './dom.js';
import {isSecret} from './fields.js';

/** Go replaces this with the random prefix that both worlds share. */
const HOOK_WORD = '__CHANNEL__';

/** Sends the hooks a word, and returns what they answer under another. @param {string} word @param {string} [answer] */
export function askHooks(word, answer = '') {
  let heard;
  const hear = (/** @type {Event} */ event) => { heard = /** @type {CustomEvent} */ (event).detail; };
  addEventListener(HOOK_WORD + answer, hear);
  dispatchEvent(new CustomEvent(HOOK_WORD + word));
  removeEventListener(HOOK_WORD + answer, hear);
  return heard;
}

/** Sends the timer watch a word, and returns the milliseconds until the action's next timer is due, or -1 when it has none.
 * @param {'arm' | 'disarm' | 'ask'} word */
export const askTimers = word => Number(askHooks(word, 'due') ?? -1);

/** @param {() => void} listener is called as a timer that no action started is about to run */
export const onBackgroundTick = listener => addEventListener(HOOK_WORD + 'tick', listener);

/** What a view hides in a field stays hidden when it is copied from there. @param {string} text */
function withoutSecretFields(text) {
  for (const field of queryAll('input,textarea')) {
    const {value} = /** @type {HTMLInputElement} */ (field);
    if (!value || !isSecret(field)) continue;
    if (field.matches(':focus') && value.includes(text)) return '•••';
    if (value.length > 1) text = text.replaceAll(value, '•••');
  }
  return text;
}

/** @param {{kind: string, text: string}} happening */
function passOn(happening) {
  /** @type {any} */ (globalThis).tellGo(JSON.stringify(happening));
}

/** Closes Chrome's own picker of a date, a colour or a list, which is outside the page and takes all keys.
 * A list that has the focus is left, since keys work it and it closes on losing that. */
export function closePickers() {
  if (!CSS.supports('selector(:open)')) return;
  for (const field of queryAll('input:open:is([type=color],[type^=date],[type=time],[type=month],[type=week]),select:open:not(:focus-within)')) {
    // A picker closes with its field's box, and an animation takes that away with no change to the DOM.
    const hiding = field.animate({display: ['none', 'none']}, 1000);
    field.getBoundingClientRect();
    hiding.cancel();
    passOn({kind: 'prompt', text: 'picker'});
  }
}

export function startPassingOn() {
  addEventListener(HOOK_WORD + 'happened', event => {
    event.preventDefault();
    const happening = JSON.parse(/** @type {CustomEvent} */ (event).detail);
    if (happening.kind === 'copied') happening.text = withoutSecretFields(happening.text);
    passOn(happening);
  });
  // Chrome tells nothing of a download link's request until the server has answered it.
  /** @type {any} */ (window).navigation?.addEventListener('navigate', (/** @type {any} */ event) => {
    if (event.downloadRequest === null || !event.destination.url.startsWith('http')) return;
    setTimeout(() => event.defaultPrevented || passOn({kind: 'download_asked', text: ''}));
  });
  askHooks('listening');
}
