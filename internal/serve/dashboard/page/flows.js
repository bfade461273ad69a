// The stored flows: their steps, their runs, and a form to run one.

import { get } from "./api.js";
import { card, code, empty, field, form, h, heading, later, link, problem, quiet, table } from "./dom.js";
import { count } from "./format.js";
import { keptRun, liveNotice, picturesChoice, runLink, runTable, start, statusBadge } from "./run.js";

/** @import { Flow } from "./types" */

/** @type {Map<string, string>} What was typed for each flow's vars, but for the concealed ones, so that it can be run again. */
const typed = new Map();

/** @param {string[]} route */
export function flows([name, runID]) {
  if (!name) return [heading("Flows"), liveNotice(), h("section", "card", later(get("flows"), flowTable))];
  const path = `flows/${encodeURIComponent(name)}`;
  if (runID) return keptRun(`${path}/runs/${encodeURIComponent(runID)}`);
  return [heading(name, link("All flows", "flows")), liveNotice(), later(get(path), flow => oneFlow(flow, path))];
}

/** @param {Flow[]} all */
function flowTable(all) {
  if (!all.length) {
    return empty("No flow is saved", "A flow repeats a task with no model. Have your agent do the task once and save it with ", code("browser_flow"), ", which the server has under ", code("--tools flows"), ".");
  }
  return table("Flows", ["Flow", "#Steps", "Last run", "Status"], all.map(flow => [
    [link(flow.name, "flows", flow.name), quiet(flow.problem || flow.description)], count(flow.steps.length),
    flow.last_run ? runLink(flow.last_run) : "never", flow.problem ? statusBadge("unreadable") : flow.last_run && statusBadge(flow.last_run.status),
  ]), 50);
}

/**
 * @param {Flow} flow
 * @param {string} path
 */
function oneFlow(flow, path) {
  const runs = card("Runs", later(get(`${path}/runs`), kept => runTable(kept, false, empty("It has not been run", "Each run is kept here, step by step."))));
  if (flow.problem) return [problem(flow.problem), runs];
  const steps = card("Steps", h("ol", "list", flow.steps.map(step => h("li", "", step))));
  return [flow.description && h("p", "", flow.description), h("div", "split", h("div", "stack", card("Run it", runForm(flow, path)), steps), runs)];
}

/**
 * @param {Flow} flow
 * @param {string} path
 */
function runForm(flow, path) {
  const inputs = flow.vars.map(v => {
    const input = h("input", { type: v.concealed ? "password" : "text", ...(v.default === null ? { required: "" } : { placeholder: v.default }) }), key = `${path}/${v.name}`;
    input.value = typed.get(key) ?? "";
    if (!v.concealed) input.addEventListener("input", () => typed.set(key, input.value));
    return input;
  });
  const pictures = picturesChoice();
  const fields = [inputs.map((input, i) => field(flow.vars[i].name, input)), flow.vars.some(v => v.default !== null) && quiet("An empty field takes the flow's default."), pictures.label];
  return form("Run the flow", fields, () => {
    const vars = Object.fromEntries(inputs.flatMap((input, i) => (input.value ? [[flow.vars[i].name, input.value]] : [])));
    return start(`${path}/runs`, { vars, pictures: pictures.box.checked });
  });
}
