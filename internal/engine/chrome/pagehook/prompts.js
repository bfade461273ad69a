// Chrome's own prompts are outside the page, where no step reaches, and most take the
// tab's input while they are open. So each is answered here as a person who cancels it.
import {onWord, tellOf, wrap} from './channel.js';

/** @param {string} name */
const cancelledWith = name => () => Promise.reject(new DOMException('The user cancelled the request.', name));

/** @type {[owner: string, method: string, wish: string, answer: () => unknown][]} */
const PROMPTS = [
  ['Navigator', 'share', 'share', cancelledWith('AbortError')],
  ['PaymentRequest', 'show', 'payment', cancelledWith('AbortError')],
  ['MediaDevices', 'getDisplayMedia', 'screen', cancelledWith('NotAllowedError')],
  ['Element', 'requestPointerLock', 'pointer', cancelledWith('NotAllowedError')],
  ['EyeDropper', 'open', 'screen', cancelledWith('AbortError')],
  ['USB', 'requestDevice', 'device', cancelledWith('NotFoundError')],
  ['Bluetooth', 'requestDevice', 'device', cancelledWith('NotFoundError')],
  ['Serial', 'requestPort', 'device', cancelledWith('NotFoundError')],
  ['HID', 'requestDevice', 'device', () => Promise.resolve([])],
  ['PresentationRequest', 'start', 'device', cancelledWith('NotAllowedError')],
  ['RemotePlayback', 'prompt', 'device', cancelledWith('NotAllowedError')],
];

/** The options of navigator.credentials that bring a prompt, and what each asks for. */
const CREDENTIALS = {publicKey: 'passkey', identity: 'account', digital: 'account'};

/** @param {string} name */
export const prototypeOf = name => /** @type {any} */ (window)[name]?.prototype;

export function answerPrompts() {
  for (const [owner, method, wish, answer] of PROMPTS) {
    wrap(prototypeOf(owner), method, () => {
      tellOf('prompt', wish);
      return answer();
    });
  }
  // A person who has been handed the tab in a window answers for themselves.
  let attended = false;
  onWord('attended', () => { attended = true; });
  onWord('unattended', () => { attended = false; });
  for (const method of ['get', 'create']) {
    wrap(prototypeOf('CredentialsContainer'), method, ([options], native) => {
      const wish = Object.entries(CREDENTIALS).find(([option]) => options?.[option])?.[1];
      // A conditional request only adds to a field's suggestions.
      if (!wish || attended || options.mediation === 'conditional') return native();
      tellOf('prompt', wish);
      return cancelledWith('NotAllowedError')();
    });
  }
  wrap(window, 'print', cancelPrinting);
  wrap(Document.prototype, 'execCommand', ([command], native) => (/^print$/i.test(command) ? cancelPrinting() : native()));
  watchPermissions();
}

function cancelPrinting() {
  tellOf('prompt', 'print');
  for (const type of ['beforeprint', 'afterprint']) dispatchEvent(new Event(type));
}

/** Chrome answers these itself, so they are only told. */
function watchPermissions() {
  wrap(prototypeOf('MediaDevices'), 'getUserMedia', (_, native) => native().catch((/** @type {Error} */ error) => {
    if (error.name === 'NotAllowedError') tellOf('prompt', 'camera');
    throw error;
  }));
  for (const method of ['getCurrentPosition', 'watchPosition']) {
    wrap(prototypeOf('Geolocation'), method, ([found, failed, options], native) => native([found, (/** @type {GeolocationPositionError} */ error) => {
      if (error.code === error.PERMISSION_DENIED) tellOf('prompt', 'location');
      failed?.(error);
    }, options]));
  }
  wrap(window.Notification, 'requestPermission', (_, native) => native().then((/** @type {string} */ verdict) => {
    if (verdict !== 'granted') tellOf('prompt', 'notifications');
    return verdict;
  }));
}
