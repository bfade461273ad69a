// Runs in the page's own world before its scripts, because only there can its
// timers be seen. It tells settling when work that an action put off (a
// debounce, a delayed render) is due. It adds no global, and a page that
// defeats it only makes settling end sooner.

const HOOK_CHANNEL = '__CHANNEL__';
/** Longer timers are toasts and time-outs, not the action's result. */
const LONGEST_MS = 1000, LONGEST_AT_LOAD_MS = 300;
const QUICK_MS = 100, FIRST_RUNS = 4, FRAME_MS = 16, FIRST_FRAMES = 10;

const {apply} = Reflect, clock = performance.now.bind(performance), send = dispatchEvent.bind(window);
const Signal = CustomEvent, sourceOf = Function.prototype.toString, {create} = Object;

/** @type {Record<number, number>} When each of the action's timers is due, by id. */
let pending = create(null);
/** @type {Record<string, number>} Time that each callback has taken up in this action. */
let spent = create(null);
/** @type {Record<string, number>} When each callback was last set for no action. */
const looping = create(null);
/** @type {Record<string, number>} When each callback last ran: timers set side by side count once. */
const ranAt = create(null);
let armed = true, longest = LONGEST_AT_LOAD_MS;

/** @param {Function} callback @param {(() => void)} before */
const preceded = (callback, before) => /** @this {unknown} @param {unknown[]} args */ function (...args) {
  before();
  return apply(callback, this, args);
};
const tick = () => { send(new Signal(HOOK_CHANNEL + 'tick')); };

/** Sets a timer or asks for a frame, and keeps it as pending if it is the action's.
 * @param {Function} native @param {unknown} self @param {any[]} args
 * @param {number} delay @param {number} budget how long one callback may go on setting itself
 * @param {1 | -1} sign keeps the ids of frames apart from those of timers */
function schedule(native, self, args, delay, budget, sign) {
  const callback = args[0];
  if (typeof callback !== 'function' || delay > 5000) return apply(native, self, args);
  const key = sign * delay + ' ' + apply(sourceOf, callback, []).length, now = clock();
  const loops = now - looping[key] < 2 * delay + (sign > 0 ? 200 : FRAME_MS);
  if (!armed || delay > budget || spent[key] >= budget || loops) {
    if (delay > 4) looping[key] = now;
    if (delay > 4 && loops && sign > 0) args[0] = preceded(callback, tick);
    return apply(native, self, args);
  }
  args[0] = preceded(callback, () => {
    delete pending[sign * id];
    if (!(now < ranAt[key])) spent[key] = (spent[key] || 0) + (delay > 4 ? delay : 4);
    ranAt[key] = clock();
  });
  const id = /** @type {number} */ (apply(native, self, args));
  pending[sign * id] = sign > 0 ? now + delay : now;
  return id;
}

window.setTimeout = new Proxy(setTimeout, {apply: (native, self, args) => schedule(native, self, args, args[1] | 0, longest, 1)});
// Libraries let a few frames pass before they show a popup, and change nothing meanwhile.
window.requestAnimationFrame = new Proxy(requestAnimationFrame, {
  apply: (native, self, args) => schedule(native, self, args, FRAME_MS, longest === LONGEST_MS ? FIRST_FRAMES * FRAME_MS : 0, -1),
});

window.setInterval = new Proxy(setInterval, {
  apply(native, self, args) {
    if (typeof args[0] !== 'function') return apply(native, self, args);
    // The first runs of a quick one that the action sets are its doing: they may begin an animation, and draw nothing at first.
    const delay = args[1] | 0, firstRuns = Math.max(FIRST_RUNS, FIRST_FRAMES * FRAME_MS / (delay > 4 ? delay : 4));
    let runs = 0;
    args[0] = preceded(args[0], () => {
      if (id in pending && ++runs <= firstRuns) return void (pending[id] = clock() + delay);
      delete pending[id];
      tick();
    });
    const id = /** @type {number} */ (apply(native, self, args));
    if (armed && longest === LONGEST_MS && delay <= QUICK_MS) pending[id] = clock() + delay;
    return id;
  },
});

for (const name of /** @type {const} */ (['clearTimeout', 'clearInterval', 'cancelAnimationFrame'])) {
  Reflect.set(window, name, new Proxy(window[name], {
    apply(native, self, args) {
      delete pending[name === 'cancelAnimationFrame' ? -args[0] : args[0]];
      return apply(native, self, args);
    },
  }));
}

addEventListener(HOOK_CHANNEL + 'arm', () => { armed = true; longest = LONGEST_MS; pending = create(null); spent = create(null); });
addEventListener(HOOK_CHANNEL + 'disarm', () => { armed = false; pending = create(null); });
addEventListener(HOOK_CHANNEL + 'ask', () => {
  let next = Infinity;
  for (const id in pending) if (pending[id] < next) next = pending[id];
  if (next < Infinity) send(new Signal(HOOK_CHANNEL + 'due', {detail: next > clock() ? next - clock() : 0}));
});

export {};
