// Puts a question to the judge that goals use.

import { answerTable } from "./answers.js";
import { get, post } from "./api.js";
import { card, code, empty, facts, field, fill, form, h, heading, later, linesOf, link, quiet } from "./dom.js";
import { counted, money, percent } from "./format.js";
import { localModels } from "./models.js";

/** @import { Answer, Judge, Reply } from "./types" */

const kinds = [["noul", "Yes or no"], ["choice", "One of some options"], ["score", "A level on a scale"], ["request", "A whole request, as JSON"]];

export function judge() {
  const place = h("div", "stack"), show = () => fill(place, later(get("judge"), asking));
  show();
  return [heading("Judge"), place, card("Local models", localModels(show))];
}

/** @param {Judge | null} profile */
function asking(profile) {
  if (!profile) {
    return empty("No judge is set", "Set up a local model below. For a server of your own, give ", code("judge-url"), " or ", code("llama-url"), " in ", link("Settings", "settings"),
      "; for the hosted one, start the dashboard with ", code("TYPESAFE_API_KEY"), " set.");
  }
  if (profile.stopped) return empty("The local model is not running", "Start it below.");
  const result = h("div", { class: "stack", role: "status" }, empty("Nothing has been asked", "The answer and its probabilities show here."));
  const about = facts([["Kind", profile.kind], ["Address", profile.url], ["goal_done bar", String(profile.bar)], ["Why", profile.why]]);
  const where = quiet(profile.local ? "It is on this machine." : "It is not on this machine: what you ask is sent to it, and is paid for.");
  return h("div", "split", card("Ask", questionForm(result)), h("div", "stack", card("Answer", result), card("The judge", about, where)));
}

/** @param {Element} result */
function questionForm(result) {
  const kind = h("select", "", kinds.map(([value, name]) => h("option", { value }, name)));
  const question = h("input", { placeholder: "Is this about billing?" }), state = h("textarea", { rows: 5, placeholder: "I was charged twice" });
  const options = h("textarea", { rows: 4 }), levels = h("textarea", { rows: 4 });
  const request = h("textarea", { rows: 12, spellcheck: "false", placeholder: '{"state": "…", "questions": {"ID": {"type": "noul", "instructions": "…"}}}' });
  const fields = [field("Question", question), field("About this text", state), field("Options, one a line", options), field("Levels, one a line, lowest first", levels), field("Request", request)];
  function showFields() {
    const whole = kind.value === "request";
    [!whole, !whole, kind.value === "choice", kind.value === "score", whole].forEach((shown, i) => { fields[i].hidden = !shown; });
  }
  kind.addEventListener("change", showFields);
  showFields();

  return form("Ask the judge", [field("Kind of answer", kind), fields], async () => {
    const needed = kind.value === "request" ? [request] : kind.value === "choice" ? [question] : [question, state];
    const blank = needed.find(control => !control.value.trim());
    if (blank) {
      blank.focus();
      throw new Error(`“${blank.labels?.[0].firstChild?.textContent}” is empty, so nothing was sent. Fill it in.`);
    }
    // Their order matters to the judge, and an object would put keys that are numbers first.
    const keys = linesOf(options.value).map(option => `${JSON.stringify(option)}:${JSON.stringify(option)}`);
    const criteria = new Map([["choice", `{${keys.join()}}`], ["score", JSON.stringify(linesOf(levels.value))]]).get(kind.value) ?? "null";
    const asked = `{"type":"${kind.value}","instructions":${JSON.stringify(question.value)},"criteria":${criteria}}`;
    fill(result, quiet("Asking…"));
    /** @type {Reply} */
    const reply = await post("judge", kind.value === "request" ? request.value : `{"state":${JSON.stringify(state.value)},"questions":{"yours":${asked}}}`).finally(() => fill(result));
    fill(result, reply.worded.map(answer => h("p", "verdict", kind.value === "request" && `${answer.question}: `, inWords(answer))), answerTable(reply.worded),
      quiet([reply.model, counted(reply.usage.input_tokens, "input token"), money(reply.cost_usd)].filter(Boolean).join("; ")));
  });
}

/** @param {Answer} answer */
function inWords({ noul, choice, score }) {
  if (noul !== undefined) return `${percent(noul)} yes`;
  return choice ?? `level ${score?.toFixed(2)}, counted from 0`;
}
