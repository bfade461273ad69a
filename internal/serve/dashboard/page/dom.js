// The parts that views are made of. Strings only ever become text nodes: nothing here parses markup.

import { focusOn } from "./focus.js";

/** @import { Content } from "./types" */

/**
 * @param {Content} content
 * @returns {(Node | string)[]}
 */
const nodes = content => (Array.isArray(content) ? content.flatMap(nodes) : content ? [content] : []);

/**
 * @param {Element} element
 * @param {Content[]} content
 */
export const fill = (element, ...content) => element.replaceChildren(...nodes(content));

/**
 * Returns a way to fill an element that leaves it alone, with its focus, while the value is the same.
 * @param {Element} element
 */
export function updater(element) {
  let shown = "";
  return (/** @type {unknown} */ value, /** @type {() => Content} */ content) => {
    const now = JSON.stringify([value]);
    if (now !== shown) fill(element, content());
    shown = now;
  };
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Record<string, string | number>} attributes
 * @param {Content} content
 */
export function made(element, attributes, content) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  fill(element, content);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Record<string, string | number>} attributes A string is the class.
 * @param {Content[]} content
 */
export function h(tag, attributes, ...content) {
  return made(document.createElement(tag), typeof attributes === "string" ? (attributes ? { class: attributes } : {}) : attributes, content);
}

/** @param {Content[]} content */
export const quiet = (...content) => h("p", "quiet", content);

/** @param {string} text */
export const code = text => h("code", "", text);

/** @param {unknown} error */
export const problem = error => h("p", { class: "problem", role: "alert" }, error instanceof Error ? error.message : String(error));

/**
 * What a report leaves out.
 * @param {string} source
 * @param {string[]} all
 */
export const warnings = (source, all) => all.length > 0 && h("p", "warning", h("strong", "", `${source}. `), all.join(" "));

/**
 * @param {string} title
 * @param {Content[]} content
 */
export const card = (title, ...content) => h("section", "card", h("h2", "", title), content);

/**
 * @param {string} title
 * @param {Content[]} beside
 */
export const heading = (title, ...beside) => h("div", "row spread", h("h1", "", title), beside);

/**
 * @param {string} what
 * @param {Content[]} next What to do about it.
 */
export const empty = (what, ...next) => h("p", "empty", h("strong", "", what), next);

/**
 * @param {string} label
 * @param {string} value
 * @param {string} note
 */
export const figure = (label, value, note) => [quiet(label), h("strong", "", value), quiet(note)];

/** @param {[string, Content][]} pairs */
export const facts = pairs => h("dl", "facts", pairs.map(([name, value]) => [h("dt", "", name), h("dd", "", value)]));

/**
 * @param {string} text
 * @param {string} tone
 */
export const badge = (text, tone) => h("span", `badge ${tone}`, text);

/**
 * A bar beside a figure that says the same.
 * @param {number} part From 0 to 1.
 * @param {string} tone
 */
export function share(part, tone) {
  const bar = h("span", "");
  bar.style.width = `${part * 100}%`;
  return h("span", { class: `share ${tone}`, "aria-hidden": "true" }, bar);
}

/**
 * @param {string} text
 * @param {string[]} route
 */
export const link = (text, ...route) => h("a", { href: `#${route.map(encodeURIComponent).join("/")}` }, text);

const shownRows = 12;

/**
 * @param {string} label
 * @param {string[]} heads One that starts with # is of numbers.
 * @param {Content[][]} rows
 * @param {number} [shown] How many rows there are before a button for the rest.
 */
export function table(label, heads, rows, shown = shownRows) {
  const kinds = heads.map(head => (head.startsWith("#") ? "number" : "")), names = heads.map(head => head.replace("#", ""));
  const lines = (/** @type {Content[][]} */ some) => some.map(cells => h("tr", "", cells.map((cell, i) => h("td", { class: kinds[i], "data-label": names[i] }, cell))));
  const body = h("tbody", "", lines(rows.slice(0, shown)));
  const head = h("thead", "", h("tr", "", names.map((name, i) => h("th", { class: kinds[i], scope: "col" }, name))));
  const frame = h("div", "scroll", h("table", { "aria-label": label, class: heads.length > 4 ? "wide" : "" }, head, body));
  const more = button(`Show all ${rows.length}`, () => {
    fill(body, lines(rows));
    focusOn(frame);
    more.remove();
  });
  return [frame, rows.length > shown && more];
}

/**
 * @param {string} text
 * @param {() => void} press
 */
export function button(text, press) {
  const element = h("button", { type: "button" }, text);
  element.addEventListener("click", press);
  return element;
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export const field = (label, control) => h("label", "", label, control);

/**
 * A form that cannot be sent twice at once, and shows what went wrong.
 * Give its controls no name or id: those become properties of the form, and hide its own.
 * @param {string} action The button's text.
 * @param {Content} fields
 * @param {() => Promise<void>} send
 * @param {Content} [beside] Other buttons.
 */
export function form(action, fields, send, beside) {
  const submit = h("button", { type: "submit" }, action), trouble = h("div", "stack");
  const element = h("form", { autocomplete: "off" }, fields, h("div", "row", submit, beside), trouble);
  element.addEventListener("submit", event => {
    event.preventDefault();
    if (submit.ariaDisabled) return;
    submit.ariaDisabled = "true";
    fill(trouble);
    send().catch(error => fill(trouble, problem(error))).finally(() => { submit.ariaDisabled = null; });
  });
  return element;
}

/**
 * Holds a place for what is still being read.
 * @template T
 * @param {Promise<T>} coming
 * @param {(value: T) => Content} show
 */
export function later(coming, show) {
  const place = h("div", { class: "stack", "aria-busy": "true" }, quiet("Reading…"));
  coming.then(show).catch(problem).then(content => {
    fill(place, content);
    place.ariaBusy = null;
  });
  return place;
}

/**
 * A text's lines that are not blank.
 * @param {string} text
 */
export const linesOf = text => text.split("\n").map(line => line.trim()).filter(Boolean);
