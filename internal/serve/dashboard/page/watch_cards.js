// What waits for the person's answer: a session's question, and a page's dialog.

import { button, field, form, h, quiet } from "./dom.js";

/** @import { Dialog, Input, Question } from "./types" */

/** A yes waits so long, or a click that was meant for the question before would give it. */
const readingMS = 600;

/** @type {Map<string, [title: string, yes: string, no: string]>} */
const topics = new Map([
  ["handover", ["The agent needs you", "Done", "Decline"]],
  ["write", ["A request waits for you", "Send it", "Do not send"]],
]);

/**
 * @param {Question} question
 * @param {(answer: {yes: boolean, choice?: string}) => void} answer
 */
export function questionCard(question, answer) {
  const [title, yes, no] = topics.get(question.topic) ?? ["A question", "Yes", "No"];
  const ways = question.choices?.map(choice => button(`${yes}, ${choice}`, () => answer({ yes: true, choice }))) ?? [button(yes, () => answer({ yes: true }))];
  ways[0].className = "primary";
  for (const way of ways) {
    way.disabled = true;
    setTimeout(() => { way.disabled = false; }, readingMS);
  }
  return h("section", "card question", h("div", "stack", h("h2", "", title), h("p", "", question.text)), h("div", "row", ways, button(no, () => answer({ yes: false }))));
}

/**
 * @param {Dialog} dialog
 * @param {false | ((input: Input) => void)} answer Is false while the agent has the tab.
 */
export function dialogCard({ type, message, default: suggested }, answer) {
  const title = { login: "This site asks for a login", beforeunload: "The page warns against leaving it" }[type] ?? "The page says";
  const said = [h("h2", "", title), message && h("blockquote", "", message)];
  if (!answer) return h("div", "dialog stack", said, quiet("Take over to answer it."));
  const text = h("input", { value: suggested }), password = h("input", { type: "password" });
  const fields = type === "login" ? [field("User", text), field("Password", password)] : type === "prompt" && field("Your answer", text);
  const element = form({ login: "Log in", beforeunload: "Leave" }[type] ?? "OK", [said, fields], async () => {
    answer({ type: "accept", text: type === "login" ? `${text.value}:${password.value}` : text.value });
  }, type !== "alert" && button("Cancel", () => answer({ type: "dismiss" })));
  element.className = "dialog";
  return element;
}
