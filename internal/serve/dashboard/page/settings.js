// The settings with their sources, and the changing of one: first what a save would do, then the save.

import { get, post } from "./api.js";
import { badge, button, card, code, field, fill, form, h, heading, later, linesOf, problem, quiet, table } from "./dom.js";
import { focusOn } from "./focus.js";

/** @import { Change, Content, Setting } from "./types" */

/** @type {Record<string, string>} */
const sources = { default: "default", config: "config file", variable: "variable", flag: "flag" };

export function settings() {
  const about = quiet("A flag wins over a variable, and a variable over the config file. A change is saved in that file. It holds at once for what is run from here, and for an agent's server once that restarts.");
  return [heading("Settings"), about, later(get("settings"), (/** @type {Setting[]} */ all) =>
    [...Map.groupBy(all, setting => setting.group)].map(([group, some]) => card(group, h("ul", "settings", some.map(settingItem)))))];
}

/** @param {Setting} setting */
const isOverridden = setting => setting.source === "flag" || setting.source === "variable";

/** @param {Setting} setting */
const overrider = setting => (setting.source === "flag" ? ["the dashboard's flag ", code(`--${setting.name}`)] : ["the variable ", code(setting.variable)]);

/** @param {Setting} setting */
const stored = setting => (setting.stored ? setting.stored.join(", ") + (setting.hidden ? " (and a hidden part)" : "") : "nothing");

/** @param {Setting} first */
function settingItem(first) {
  const item = h("li", "setting");

  /**
   * @param {Setting} setting
   * @param {string} [news]
   */
  function show(setting, news) {
    const editing = h("div", "stack editor");
    const change = button("Change", () => {
      change.hidden = true;
      fill(editing, editor(setting, (after, done) => focusOn(show(after, done))));
      /** @type {HTMLElement} */ (editing.querySelector("input, select, textarea")).focus();
    });
    change.ariaLabel = `Change ${setting.name}`;
    fill(item,
      h("div", "", h("h3", "", code(setting.name)), quiet(setting.help)),
      h("div", "", h("p", "", setting.value.replaceAll(",", setting.is_list ? ", " : ",") || "–"),
        isOverridden(setting) && quiet("From ", overrider(setting), setting.stored && `; the config file has ${stored(setting)}`, "."),
        news && h("p", { role: "status" }, badge(news, "good"))),
      h("p", "", badge(sources[setting.source], setting.source === "default" ? "" : "second")),
      setting.shut ? h("details", "", h("summary", { "aria-label": `Locked: ${setting.name}` }, "Locked"), quiet(`Not from a page, since ${setting.shut}. Use `, code(`leanbrowser-mcp config set ${setting.name}`), ".")) : change,
      editing);
    return change;
  }
  show(first);
  return item;
}

/**
 * @param {Setting} setting
 * @returns {{control: HTMLElement, label: string, values: () => string[]}}
 */
function controlFor({ name, choices, is_list, stored: values, value }) {
  if (choices) {
    const control = h("select", "", choices.map(choice => h("option", "", choice)));
    control.value = values?.[0] ?? value;
    return { control, label: `New ${name}`, values: () => [control.value] };
  }
  const control = is_list ? h("textarea", { rows: 3, spellcheck: "false", required: "" }) : h("input", { spellcheck: "false", required: "" });
  control.value = values?.join("\n") ?? "";
  return { control, label: is_list ? `New ${name}, one a line` : `New ${name}`, values: () => linesOf(control.value) };
}

/**
 * @param {Setting} setting
 * @param {(setting: Setting, news?: string) => void} close
 */
function editor(setting, close) {
  const { control, label, values } = controlFor(setting), review = h("div", "stack"), path = `settings/${encodeURIComponent(setting.name)}`;
  // What is saved is what was shown, so an edit takes the offer back.
  control.addEventListener("input", () => fill(review));

  /** @param {object} request */
  async function preview(request) {
    fill(review);
    /** @type {Change} */
    const change = await post(`${path}/preview`, request);
    fill(review, change.same ? h("p", "", "The config file has this already, so there is nothing to save.") : form("Save", difference(change), async () => {
      close((/** @type {Change} */ (await post(path, request))).after, "Saved");
    }));
    focusOn(review);
  }

  const remove = button("Remove from the config file", () => { preview({ remove: true }).catch(error => fill(review, problem(error))); });
  const hint = setting.hidden && quiet("A password or token in it is not shown. To change the address, type all of it again.");
  return [form("Show the difference", [field(label, control), hint], () => preview({ values: values() }), [setting.stored && remove, button("Cancel", () => close(setting))]), review];
}

/**
 * @param {Change} change
 * @returns {Content}
 */
function difference({ before, after }) {
  const inForce = (/** @type {Setting} */ setting) => `${setting.value || "nothing"} (${sources[setting.source]})`;
  return [
    table(`What a save does to ${before.name}`, ["Where", "Now", "After the save"], [["In the config file", stored(before), stored(after)], ["In force here", inForce(before), inForce(after)]]),
    before.hidden && h("p", "warning", "The password or token that is stored now will be gone."),
    isOverridden(after) && h("p", "warning", "It changes nothing here, since ", overrider(after), " still wins. It holds wherever that is not set."),
  ];
}
