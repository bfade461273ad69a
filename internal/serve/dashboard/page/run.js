// A run of a flow or a goal, step by step: one that was kept, or the one that is under way.

import { answerTable } from "./answers.js";
import { address, get, post, viewSignal } from "./api.js";
import { badge, button, empty, facts, fill, h, heading, later, link, problem, quiet, table } from "./dom.js";
import { count, counted, millis, moment } from "./format.js";

/** @import { Content, Job, Run, RunHead, Runs, Step } from "./types" */

const pollMS = 300;

/** @type {Map<string, string>} */
const tones = new Map([
  ["passed", "good"], ["success", "good"], ["navigated", "good"], ["changed", "good"], ["running", "busy"],
  ["unknown", "warn"], ["paused", "warn"], ["needs_user", "warn"], ["none", "warn"], ["interrupted", "warn"], ["stopped", ""], ["skipped", ""],
]);

/** @param {string} status */
export const statusBadge = status => badge(status === "none" ? "no effect" : status, tones.get(status) ?? "bad");

/**
 * @param {RunHead} run
 * @param {string} [text]
 */
export const runLink = (run, text = moment(run.began)) => (run.kind === "flow" ? link(text, "flows", run.title, run.id) : link(text, "goals", run.id));

/**
 * @param {Runs} kept
 * @param {boolean} titled The runs are of several flows or goals.
 * @param {Content} none
 */
export function runTable({ runs, problems }, titled, none) {
  const heads = [titled ? "Run" : "Began", "Status", "#Steps", "#Time"];
  const rows = runs.map(run => [
    [titled ? [runLink(run, run.title), quiet(`${run.kind}, ${moment(run.began)}`)] : runLink(run), run.status !== "success" && run.reason && quiet(run.reason)],
    statusBadge(run.status), count(run.step_count), run.ms ? millis(run.ms) : "–",
  ]);
  return [problems.map(problem), runs.length ? table("Runs", heads, rows) : none];
}

/**
 * @param {Step} step
 * @param {number} index
 */
function stepCard(step, index) {
  const picture = step.picture && address(step.picture);
  return h("li", "card step",
    h("div", "stack",
      h("div", "row", step.status ? [h("h2", "", `${index + 1}. ${step.text}`), statusBadge(step.status)] : h("h2", "", step.text)),
      step.url && quiet(step.url), step.notes.map(note => h("p", "", note)), step.content && h("pre", "", step.content),
      !!step.answers?.length && h("details", "", h("summary", "", "The judge's answers"), answerTable(step.answers))),
    picture && h("a", { href: picture, target: "_blank", rel: "noreferrer" }, h("img", { src: picture, alt: step.status ? `The page at step ${index + 1}` : step.text })));
}

/** @param {Run} run */
function summary(run) {
  return [
    h("p", "row", statusBadge(run.status), `${counted(run.step_count, "step")}${run.total_steps ? ` of ${run.total_steps}` : ""}${run.ms && run.status !== "running" ? ` in ${millis(run.ms)}` : ""}`),
    run.reason && h("p", "", run.reason), facts([["Began", moment(run.began)], ...run.facts]),
  ];
}

/** @param {RunHead} run */
const back = run => (run.kind === "flow" ? link("Back to the flow", "flows", run.title) : link("Back to the goals", "goals"));

/**
 * It may still be under way, in any process.
 * @param {string} path
 */
export const keptRun = path => runPage(() => get(path).then((/** @type {Run} */ run) => ({ run, running: run.status === "running", error: "" })), false);

export const liveRun = () => runPage(() => get("job"), true);

/**
 * Starts a run, and goes to watch it.
 * @param {string} path
 * @param {object} request
 */
export async function start(path, request) {
  await post(path, request);
  location.hash = "#live";
}

export function picturesChoice() {
  const box = h("input", { type: "checkbox" });
  box.checked = localStorage.getItem("leanbrowser-pictures") !== "false";
  box.addEventListener("change", () => localStorage.setItem("leanbrowser-pictures", String(box.checked)));
  return { box, label: h("label", "row", box, "Keep a picture of each step (pixels are not redacted)") };
}

/** Points to the run that is under way, if there is one. */
export const liveNotice = () => later(get("job"), (/** @type {Job} */ job) => job.running && h("p", "card", link("A run is under way: watch it", "live")));

/** @param {Run} run */
function doing({ kind, steps, began }) {
  const what = kind === "flow" ? (steps.length ? `At step ${steps.length}` : "Starting the browser") : steps.length ? `Choosing step ${steps.length + 1}` : "Opening the first page, and asking the judge";
  return `${what}; ${count(Math.max(0, Date.now() - Date.parse(began)) / 1000)} s so far.`;
}

/**
 * Follows a run until it ends.
 * @param {() => Promise<Job>} read
 * @param {boolean} own The dashboard runs it, and so can stop it.
 */
function runPage(read, own) {
  const title = h("div", "stack"), status = h("div", { class: "stack", role: "status" }), steps = h("ol", "stack steps");
  const bar = h("progress", { "aria-label": "Progress" });
  const stop = button("Stop", () => { post("job/stop", {}).catch(error => status.append(problem(error))); });
  const now = quiet(), hint = h("div", "stack");
  const controls = h("div", { class: "stack", hidden: "" }, bar, now, own && stop), signal = viewSignal();
  /** @type {WeakMap<Element, string>} */
  const shown = new WeakMap();

  /**
   * Leaves alone what has not changed, so that the focus and open details stay.
   * @param {Element} element
   * @param {unknown} value
   */
  function differs(element, value) {
    const before = shown.get(element), now = JSON.stringify(value);
    shown.set(element, now);
    return before !== now;
  }

  /** @param {Job} job */
  function show({ run, running, error }) {
    controls.hidden = !running;
    if (!run) return fill(status, empty("Nothing has been run from here", "Start a ", link("flow", "flows"), " or a ", link("goal", "goals"), "."));
    if (differs(title, run.title)) fill(title, heading(run.title, back(run)));
    if (differs(status, [{ ...run, ms: 0, steps: [] }, running, error])) fill(status, error ? problem(error) : summary(run), own && !running && run.id && h("p", "", runLink(run, "The run is kept here")));
    now.textContent = doing(run);
    fill(hint, !own && !running && run.steps.length > 0 && !run.steps.some(step => step.picture) && quiet("This run kept no pictures. Run it from here, or with --pictures, to have them."));
    if (run.total_steps) bar.value = run.steps.filter(step => step.status && step.status !== "running").length / run.total_steps;
    while (steps.children.length > run.steps.length) steps.lastChild?.remove();
    run.steps.forEach((step, i) => {
      const old = steps.children.item(i);
      if (old && !differs(old, step)) return;
      const fresh = stepCard(step, i);
      differs(fresh, step);
      if (old) old.replaceWith(fresh);
      else steps.append(fresh);
    });
  }

  function poll() {
    if (signal.aborted) return;
    read().then(job => {
      show(job);
      if (job.running) setTimeout(poll, own ? pollMS : 3 * pollMS);
    }).catch(error => fill(status, problem(error)));
  }
  poll();
  return [title, h("section", "card", status, controls), steps, hint];
}
