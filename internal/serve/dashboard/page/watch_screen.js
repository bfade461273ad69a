// A tab's picture, and the way from the person's pointer and keyboard to that tab.

import { h, quiet } from "./dom.js";

/** @import { Input } from "./types" */

/** With more inputs than this on their way, a move or a turn of the wheel joins the one before it. */
const backlog = 8;
/** By a wheel event's deltaMode: pixels, lines and pages. */
const pixelsPerUnit = [1, 40, 600];

/** @param {MouseEvent | KeyboardEvent} event */
const modifiersOf = event => ["Alt", "Control", "Meta", "Shift"].filter(name => event.getModifierState(name));

/**
 * What a key enters. Alt makes a shortcut of a letter, but on a Mac it makes another character.
 * @param {KeyboardEvent} event
 */
function textOf(event) {
  const shortcut = !event.getModifierState("AltGraph") && (event.ctrlKey || event.metaKey || (event.altKey && /^[a-z\d]$/i.test(event.key)));
  return shortcut ? "" : event.key === "Enter" ? "\r" : [...event.key].length === 1 ? event.key : "";
}

/**
 * These are left to this browser, which turns them into text.
 * @param {KeyboardEvent} event
 */
function makesText(event) {
  const isV = event.key.toLowerCase() === "v" || (event.code === "KeyV" && !/^[ -~]$/.test(event.key));
  const pastes = (isV && (event.ctrlKey || event.metaKey) && !event.altKey) || (event.key === "Insert" && event.shiftKey);
  return pastes || event.isComposing || event.keyCode === 229 || ["Dead", "Process", "Unidentified"].includes(event.key);
}

/**
 * Sends inputs one request at a time, so that they keep their order.
 * @param {(tab: string, inputs: Input[]) => Promise<void>} send
 */
function inOrder(send) {
  /** @type {{tab: string, inputs: Input[]}[]} */
  const waiting = [];
  let sending = false;
  return async (/** @type {string} */ tab, /** @type {Input} */ input) => {
    if (waiting.at(-1)?.tab !== tab) waiting.push({ tab, inputs: [] });
    const { inputs } = waiting[waiting.length - 1], last = inputs.at(-1);
    if (inputs.length > backlog && last?.type === input.type && ["pointermove", "wheel"].includes(input.type)) {
      Object.assign(last, input, { dx: (last.dx ?? 0) + (input.dx ?? 0), dy: (last.dy ?? 0) + (input.dy ?? 0) });
    } else {
      inputs.push(input);
    }
    if (sending) return;
    sending = true;
    for (let next = waiting.shift(); next; next = waiting.shift()) await send(next.tab, next.inputs);
    sending = false;
  };
}

/**
 * @param {(tab: string, inputs: Input[]) => Promise<void>} send Never fails.
 * @param {() => void} leave Moves the focus out, which Tab cannot.
 */
export function tabScreen(send, leave) {
  const canvas = h("canvas", { role: "img", "aria-label": "The tab's screen", width: 1280, height: 720 });
  // Only a field gets a paste, a dead key's letter, an input method's text and a phone's keyboard.
  const keys = h("textarea", { "aria-label": "Keys for the tab", "aria-describedby": "screen-help", autocomplete: "off", autocapitalize: "off", autocorrect: "off", spellcheck: "false" });
  const element = h("div", "screen", canvas, keys);
  const help = quiet("Click, scroll, type and paste in the picture. Shift+Esc takes the keyboard out of it.");
  help.id = "screen-help";
  const queue = inOrder(send);
  /** Input goes only to the tab whose picture is drawn. */
  let tab = "", drawn = "", lent = false, clicks = 1;
  const enter = (/** @type {Input} */ input) => { if (lent) void queue(tab, input); };

  /**
   * @param {Input["type"]} type
   * @param {MouseEvent} event
   * @param {Partial<Input>} [more]
   */
  function point(type, event, more) {
    const box = canvas.getBoundingClientRect();
    const at = { x: (event.clientX - box.left) / box.width, y: (event.clientY - box.top) / box.height };
    if (drawn === tab) enter({ type, ...at, button: event.button, buttons: event.buttons, modifiers: modifiersOf(event), ...more });
  }

  // Only a pointer event can keep a drag that leaves the picture, and only a mouse event counts clicks.
  canvas.addEventListener("pointerdown", event => {
    if (!lent) return;
    canvas.setPointerCapture(event.pointerId);
    if (event.pointerType !== "touch") return;
    event.preventDefault();
    point("pointerdown", event, { clicks: clicks = 1 });
  });
  canvas.addEventListener("mousedown", event => {
    if (!lent) return;
    event.preventDefault();
    keys.focus({ preventScroll: true });
    point("pointerdown", event, { clicks: clicks = event.detail || 1 });
  });
  canvas.addEventListener("pointermove", event => point("pointermove", event));
  canvas.addEventListener("pointerup", event => point("pointerup", event, { clicks }));
  canvas.addEventListener("click", () => lent && keys.focus({ preventScroll: true }));
  canvas.addEventListener("contextmenu", event => lent && event.preventDefault());
  canvas.addEventListener("wheel", event => {
    if (!lent || event.ctrlKey) return;
    event.preventDefault();
    const unit = pixelsPerUnit[event.deltaMode];
    point("wheel", event, { dx: event.deltaX * unit, dy: event.deltaY * unit });
  }, { passive: false });

  for (const type of /** @type {const} */ (["keydown", "keyup"])) {
    keys.addEventListener(type, event => {
      if (makesText(event)) return;
      event.preventDefault();
      if (event.key === "Escape" && event.shiftKey) return leave();
      enter({ type, key: event.key, code: event.code, key_code: event.keyCode, text: textOf(event), modifiers: modifiersOf(event) });
    });
  }
  keys.addEventListener("paste", event => {
    event.preventDefault();
    enter({ type: "paste", text: event.clipboardData?.getData("text/plain") ?? "" });
  });
  for (const type of ["input", "compositionend"]) {
    keys.addEventListener(type, event => {
      if (!keys.value || (event instanceof InputEvent && event.isComposing)) return;
      enter({ type: "composed", text: keys.value });
      keys.value = "";
    });
  }

  return {
    element, help, enter,
    focus: () => keys.focus({ preventScroll: true }),
    /**
     * @param {string} id
     * @param {boolean} isLent
     */
    showTab(id, isLent) {
      if (id !== tab) canvas.getContext("2d")?.clearRect(0, 0, canvas.width, canvas.height);
      if (id !== tab) drawn = "";
      [tab, lent] = [id, isLent];
      keys.hidden = help.hidden = !lent;
      element.classList.toggle("lent", lent);
      element.ariaBusy = String(drawn !== tab);
    },
    /** @param {string} base64 */
    async draw(base64) {
      const of = tab, text = atob(base64), bytes = new Uint8Array(text.length);
      for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
      const picture = await createImageBitmap(new Blob([bytes]));
      if (of === tab) {
        [canvas.width, canvas.height, drawn, element.ariaBusy] = [picture.width, picture.height, of, "false"];
        canvas.getContext("2d")?.drawImage(picture, 0, 0);
      }
      picture.close();
    },
  };
}
