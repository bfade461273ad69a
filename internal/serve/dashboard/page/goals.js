// The kept runs of goals, and a form to run one.

import { get } from "./api.js";
import { card, empty, field, form, h, heading, later, linesOf, link, quiet } from "./dom.js";
import { counted, millis, money } from "./format.js";
import { keptRun, liveNotice, picturesChoice, runTable, start } from "./run.js";

/** @import { Goals } from "./types" */

// They outlive the view, so that a goal can be tried again without typing it again.
const controls = {
  goal: h("textarea", { rows: 2, required: "", placeholder: "Start a trial of the Team plan" }),
  url: h("input", { required: "", inputmode: "url", placeholder: "example.com" }),
  inputs: h("textarea", { rows: 2, spellcheck: "false", placeholder: "email=ada@example.com" }),
  secrets: h("input", { spellcheck: "false", placeholder: "Names of stored secrets, not their values" }),
  expect: h("input", { placeholder: "Text that shows success" }),
};

/** @param {string[]} route */
export function goals([id]) {
  if (id) return keptRun(`goals/${encodeURIComponent(id)}`);
  return [heading("Goals"), liveNotice(), later(get("goals"), (/** @type {Goals} */ kept) => {
    const spent = kept.runs.reduce((sum, run) => sum + run.cost_usd, 0);
    return h("div", "split", card("Run a goal", goalForm(kept)), card("Runs",
      runTable(kept, true, empty("No goal has been run", "Say what should be done, and a small ", link("judge", "judge"), " chooses each step.")),
      kept.runs.length > 0 && quiet(`The judge cost ${money(spent)} for ${counted(kept.runs.length, "kept run")}.`)));
  })];
}

/** @param {Goals} limits */
function goalForm(limits) {
  const { goal, url, inputs, secrets, expect } = controls, pictures = picturesChoice();
  const fields = [
    field("Goal", goal), field("Start at", url), field("Inputs, one NAME=VALUE a line", inputs), field("Secrets", secrets), field("Expect", expect), pictures.label,
    quiet(`A run stops at ${counted(limits.max_steps, "step")}, ${money(limits.budget_usd)} or ${millis(limits.max_ms)}. The dashboard's flags set these.`),
  ];
  return form("Run the goal", fields, () => start("goals", {
    goal: goal.value, url: url.value, inputs: linesOf(inputs.value), secrets: secrets.value.split(/[\s,]+/).filter(Boolean), expect: expect.value, pictures: pictures.box.checked,
  }));
}
