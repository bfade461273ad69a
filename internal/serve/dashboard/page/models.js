// The local models: making one the judge, with its download told first, and stopping it.

import { get, post, viewSignal } from "./api.js";
import { badge, button, fill, form, h, problem, quiet, table, updater } from "./dom.js";
import { focusOn } from "./focus.js";
import { bytes } from "./format.js";

/** @import { Model, Models, Setup } from "./types" */

const pollMS = 500;

/** @param {Model} model */
function state(model) {
  if (model.running) return badge("running", "good");
  return model.present ? "here" : model.to_download < model.bytes ? `${bytes(model.to_download)} to go` : "not downloaded";
}

/** @param {Setup} setup */
function stage({ stage: name, model }) {
  if (name === "downloading") return `Downloading ${model}.`;
  return name === "testing" ? `Testing whether ${model} can tell a goal that is reached from one that is not.` : `Starting ${model}.`;
}

/** @param {() => void} changed Is told when the judge may be another. */
export function localModels(changed) {
  const list = h("div", "stack"), asking = h("div", "stack"), status = h("div", { class: "stack", role: "status" }), trouble = h("div", "stack");
  const bar = h("progress", { "aria-label": "Progress of the setup" }), amount = quiet();
  const controls = h("div", { class: "stack", hidden: "" }, bar, amount, button("Cancel the setup", () => act("cancel")));
  const [showList, showStatus] = [list, status].map(updater), signal = viewSignal();
  /** @type {string | undefined} What the judge was last known to depend on. */
  let known;
  let timer = 0;

  /**
   * @param {string} path
   * @param {object} [request]
   */
  function act(path, request = {}) {
    fill(trouble);
    fill(asking);
    return post(`models/${path}`, request).catch(error => fill(trouble, problem(error))).then(poll);
  }

  /** @param {Model} model */
  function start(model) {
    const go = () => act("setup", { name: model.name, download: model.to_download });
    if (!model.to_download) return go();
    const told = h("p", "", `${model.name} is a download of ${bytes(model.to_download)} from Hugging Face, into ${model.file}. It is then started, tested and stored as the judge.`);
    fill(asking, form(`Download ${bytes(model.to_download)}`, told, go, button("Not now", () => fill(asking))));
    return focusOn(asking);
  }

  /** @param {Model} model */
  function action(model) {
    const text = model.running ? "Stop" : model.present ? "Start" : "Set up", element = button(text, () => (model.running ? act("stop") : start(model)));
    element.ariaLabel = `${text} ${model.name}`;
    return element;
  }

  /** @param {Models} now */
  function show({ models, setup }) {
    showList([models, setup.running], () => table("Local models", ["Model", "#Size", "State", "Action"],
      models.map(model => [[model.name, quiet(model.about)], bytes(model.bytes), state(model), !setup.running && action(model)])));
    showStatus({ ...setup, done: 0 }, () => (setup.error ? problem(setup.error) : (setup.running || setup.note) && h("p", "", setup.running ? stage(setup) : setup.note)));
    controls.hidden = !setup.running;
    amount.textContent = setup.total ? `${bytes(setup.done)} of ${bytes(setup.total)}` : "";
    if (setup.total) bar.value = setup.done / setup.total;
    else bar.removeAttribute("value");
    const before = known;
    known = setup.running ? "" : JSON.stringify([models.find(model => model.running)?.name, setup]);
    if (!setup.running && before !== undefined && before !== known) changed();
  }

  async function poll() {
    clearTimeout(timer);
    if (signal.aborted) return;
    try {
      /** @type {Models} */
      const now = await get("models");
      show(now);
      if (now.setup.running) timer = setTimeout(poll, pollMS);
    } catch (error) {
      fill(trouble, problem(error));
    }
  }
  poll();
  return [list, asking, status, controls, trouble, quiet("A model runs in llama-server on this machine, and goes on running when the dashboard ends.")];
}
