// Chrome keeps each WebSocket offline until Go has admitted its destination. This
// stand-in makes the real one wait for that. A page that defeats it gets no connection.
import {ask, replace, scope} from './channel.js';

/** Chrome refuses port 1, so this fails as any refused connection does. */
const NOWHERE = 'wss://nowhere.invalid:1';

export function deferSockets() {
  const Native = WebSocket;
  const StandIn = class WebSocket extends EventTarget {
    /** @type {globalThis.WebSocket | undefined} */
    #real;
    #url;
    #closing = false;
    /** @type {BinaryType} */
    #binaryType = 'blob';
    /** @type {Record<string, unknown>} */
    #handlers = {};

    /** @param {string | URL} url @param {string | string[]} [protocols] */
    constructor(url, protocols) {
      super();
      const address = URL.parse(url, scope.document?.baseURI ?? location.href);
      if (address) address.protocol = address.protocol.replace('http', 'ws');
      if (!address || !/^wss?:$/.test(address.protocol) || address.hash) throw new DOMException(`The URL '${url}' is invalid.`, 'SyntaxError');
      this.#url = address.href;
      ask({socket: `${address.protocol}//${address.host}`}, admitted => {
        try {
          this.#real = new Native(admitted && !this.#closing ? this.#url : NOWHERE, protocols);
        } catch {
          this.#real = new Native(NOWHERE);
        }
        this.#real.binaryType = this.#binaryType;
        for (const type of ['open', 'message', 'error', 'close']) {
          this.#real.addEventListener(type, (/** @type {any} */ event) => this.dispatchEvent(new event.constructor(type, event)));
        }
      });
    }

    get url() { return this.#url; }
    get readyState() { return this.#real?.readyState ?? (this.#closing ? Native.CLOSING : Native.CONNECTING); }
    get bufferedAmount() { return this.#real?.bufferedAmount ?? 0; }
    get protocol() { return this.#real?.protocol ?? ''; }
    get extensions() { return this.#real?.extensions ?? ''; }
    get binaryType() { return this.#real?.binaryType ?? this.#binaryType; }
    set binaryType(type) {
      this.#binaryType = type;
      if (this.#real) this.#real.binaryType = type;
    }

    /** @param {any} data */
    send(data) {
      if (this.#real) this.#real.send(data);
      else if (!this.#closing) throw new DOMException('Still in CONNECTING state.', 'InvalidStateError');
    }

    /** @param {[number?, string?]} how */
    close(...how) {
      this.#closing = true;
      this.#real?.close(...how);
    }

    static {
      for (const type of ['open', 'message', 'error', 'close']) {
        Object.defineProperty(this.prototype, 'on' + type, {
          configurable: true,
          enumerable: true,
          /** @this {WebSocket} */
          get() { return this.#handlers[type] ?? null; },
          /** @this {WebSocket} */
          set(handler) {
            if (!(type in this.#handlers)) this.addEventListener(type, event => /** @type {any} */ (this.#handlers[type])?.call(this, event));
            this.#handlers[type] = typeof handler === 'function' ? handler : null;
          },
        });
      }
    }
  };
  for (const holder of [StandIn, StandIn.prototype]) Object.assign(holder, {CONNECTING: 0, OPEN: 1, CLOSING: 2, CLOSED: 3});
  Object.defineProperty(StandIn.prototype, Symbol.toStringTag, {value: 'WebSocket', configurable: true});
  replace(scope, 'WebSocket', StandIn);
}
