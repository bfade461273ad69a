// The running sessions, and one of them live: its tab, its steps and its questions.

import { get, stream, viewSignal } from "./api.js";
import { badge, button, code, empty, fill, h, heading, problem, updater } from "./dom.js";
import { counted, moment } from "./format.js";
import { dialogCard, questionCard } from "./watch_cards.js";
import { tabScreen } from "./watch_screen.js";

/** @import { Input, LiveStep, Session, State, Update } from "./types" */

const listMS = 1000;

/** @param {Session} session */
const nameOf = session => `${session.command} in ${session.folder.split(/[\\/]/).pop() || session.folder}`;

/** @param {LiveStep} step */
const stepItem = step => h("li", { value: step.number }, step.text, " ", step.error ? badge(step.error, "bad") : !step.ended && badge("running", "busy"));

export function watch() {
  const signal = viewSignal(), trouble = h("div", "stack"), place = h("div", "stack");
  const list = h("div", { class: "row sessions", role: "group", "aria-label": "Sessions" });
  const none = empty("No browser is running", "A session shows here once an agent, ", code("do"), ", a flow or a goal has opened a page.");
  /** @type {Map<string, {element: HTMLElement, update: ReturnType<typeof updater>}>} */
  const listed = new Map();
  /** @type {{id: string, leave: AbortController, isInUse: () => boolean} | undefined} */
  let chosen;
  /** Once the person has picked a session, another's question does not take them away from it. */
  let picked = false;

  /** @param {Session} [session] */
  function choose(session) {
    chosen?.leave.abort();
    chosen = undefined;
    if (!session) return fill(place, none);
    const leave = new AbortController(), view = sessionView(session, AbortSignal.any([signal, leave.signal]));
    chosen = { id: session.id, leave, isInUse: view.isInUse };
    fill(place, view.content);
    for (const [id, { element }] of listed) element.ariaPressed = String(id === session.id);
  }

  /** @param {Session} session */
  function listEntry(session) {
    const element = button("", () => {
      picked = true;
      if (chosen?.id !== session.id) choose(session);
    });
    element.ariaPressed = "false";
    element.title = `${session.folder}, process ${session.pid}, since ${moment(session.began)}`;
    list.append(element);
    return { element, update: updater(element) };
  }

  /** @param {Session[]} sessions */
  function show(sessions) {
    for (const [id, { element }] of listed) if (!sessions.some(session => session.id === id) && listed.delete(id)) element.remove();
    for (const session of sessions) {
      const entry = listed.get(session.id) ?? listEntry(session);
      listed.set(session.id, entry);
      entry.update(session, () => [h("strong", "", nameOf(session)), h("span", "quiet", URL.canParse(session.url) && new URL(session.url).host), session.questions > 0 && badge(counted(session.questions, "question"), "warn")]);
    }
    const asking = sessions.find(session => session.questions > 0), current = sessions.find(session => session.id === chosen?.id);
    if (!chosen?.isInUse() && (!current || (asking && !current.questions && !picked))) choose(asking ?? sessions.at(-1));
    document.title = `${asking ? "A question waits" : "Watch"} · leanbrowser`;
  }

  function poll() {
    get("sessions").then(sessions => { fill(trouble); show(sessions); }, error => fill(trouble, problem(error)))
      .finally(() => signal.aborted || setTimeout(poll, listMS));
  }
  poll();
  return [heading("Watch", list), trouble, place];
}

/**
 * @param {Session} session
 * @param {AbortSignal} signal Ends the view, and hands back a tab that was taken over.
 */
function sessionView(session, signal) {
  const trouble = h("div", "stack"), questions = h("div", { class: "stack", "aria-live": "polite" }), dialog = h("div", "stack");
  const status = h("span", { role: "status" }), address = h("code", "address"), tools = h("div", "row"), steps = h("ol", "list");
  const tabs = h("div", { class: "row tabs", role: "group", "aria-label": "Tabs" }), problems = h("div", "stack");
  const [showQuestions, showDialog, showStatus, showTools, showTabs, showSteps, showProblems] = [questions, dialog, status, tools, tabs, steps, problems].map(updater);
  /** @type {State | undefined} */
  let state;
  /** @type {AbortController | undefined} */
  let following;
  /** @type {AbortController | undefined} While it lasts, the person has the tab by their own choice, or waits for it. */
  let holding;
  /** The tab that the person has picked, or "" to go where the work goes. */
  let pickedTab = "";

  /**
   * @param {object} request
   * @param {AbortSignal} [until]
   * @param {(update: Update) => unknown} [hear]
   */
  const ask = (request, until = signal, hear = () => {}) => stream(`sessions/${session.id}`, request, until, hear);
  const complain = (/** @type {Error} */ error) => { if (error.name !== "AbortError") fill(trouble, problem(error)); };
  const send = (/** @type {string} */ tab, /** @type {Input[]} */ inputs) => ask({ op: "send", tab_id: tab, inputs }).then(() => fill(trouble), complain);
  const hold = button("Take over", () => (holding ? holding.abort() : takeOver()));
  const screen = tabScreen(send, () => (questions.querySelector("button") ?? hold).focus());

  function takeOver() {
    holding = new AbortController();
    fill(trouble);
    ask({ op: "take_over", tab_id: state?.tab?.id }, AbortSignal.any([signal, holding.signal])).catch(complain).finally(() => {
      holding = undefined;
      show();
    });
    show();
  }

  /** A page that nobody can see needs no pictures. */
  function follow() {
    following?.abort();
    following = undefined;
    if (document.hidden && !isInUse()) return;
    const own = following = new AbortController();
    ask({ op: "follow", tab_id: pickedTab }, AbortSignal.any([signal, own.signal]), async update => {
      if (update.state) change(update.state);
      if (update.picture) await screen.draw(update.picture.png);
    }).catch(complain).finally(() => {
      if (!own.signal.aborted) change({ tabs: [], tab: null, dialog: null, problems: [], steps: state?.steps ?? [], questions: [] });
    });
  }

  const isInUse = () => !!state?.tabs.some(tab => tab.lent);

  /** @param {State} next */
  function change(next) {
    const before = state;
    state = next;
    show();
    if (next.dialog && next.tab?.lent) {
      if (!before?.dialog) /** @type {HTMLElement | null} */ (dialog.querySelector("input, button"))?.focus();
    } else if (next.tab?.lent && (holding ? !before?.tab?.lent || before.dialog : before?.dialog)) {
      screen.focus();
    }
    // A popup that the person opens comes to the front, as does a tab that the agent hands over.
    if (pickedTab && next.tabs.some(tab => tab.lent && !before?.tabs.some(old => old.id === tab.id && old.lent) && tab.id !== pickedTab)) pick("");
  }

  /** @param {string} id */
  function pick(id) {
    pickedTab = id;
    follow();
  }

  function show() {
    if (!state) return;
    const { tab, tabs: all, questions: open, dialog: waiting, steps: done } = state, lent = !!tab?.lent;
    const doing = (/** @type {string} */ text, /** @type {Input["type"]} */ type) => button(text, () => screen.enter({ type }));
    screen.showTab(tab?.id ?? "", lent);
    address.textContent = address.title = tab?.url ?? "No tab is open";
    hold.textContent = holding ? "Hand back" : "Take over";
    hold.hidden = !holding && (!tab || lent);
    showStatus([lent, !!holding], () => (lent ? badge("You have the tab", "good") : holding ? badge("Waiting for the step to end", "warn") : badge("The agent has the tab", "")));
    showTools([lent, tab?.popup], () => lent && [doing("Back", "back"), doing("Reload", "reload"), tab?.popup && doing("Close popup", "close")]);
    showQuestions([open, tab?.asked], () => (tab?.asked && !open.length
      ? h("p", "card", "You have answered. The tab goes back when the agent next waits for it; if it has stopped, tell it to go on.")
      : open.map(question => questionCard(question, answer => ask({ op: "answer", question: question.id, answer }).catch(complain)))));
    showDialog([waiting, lent], () => waiting && dialogCard(waiting, lent && screen.enter));
    showProblems(state.problems, () => state?.problems.map(problem));
    showSteps(done, () => done.map(stepItem).toReversed());
    showTabs([all.map(each => each.id), tab?.id, pickedTab], () => all.length > 1 && [tabButton("Follow", ""), all.map(each => tabButton(each.id === tab?.id ? `${each.id} (shown)` : each.id, each.id))]);
  }

  /**
   * @param {string} text
   * @param {string} id
   */
  function tabButton(text, id) {
    const element = button(text, () => {
      pick(id);
      show();
      /** @type {HTMLElement | null} */ (tabs.querySelector("[aria-pressed=true]"))?.focus();
    });
    element.ariaPressed = String(id === pickedTab);
    return element;
  }

  document.addEventListener("visibilitychange", follow, { signal });
  follow();
  const stage = h("section", "card stage", h("div", "row", status, address, tools, hold), tabs, problems, dialog, screen.element, screen.help);
  return { isInUse, content: [trouble, questions, h("div", "watching", stage, h("section", "card", h("h2", "", "Steps, newest first"), steps))] };
}
