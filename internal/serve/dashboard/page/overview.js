// What browsing cost: the journal's calls beside the transcripts' tokens.

import { get } from "./api.js";
import { barChart } from "./chart.js";
import { card, code, empty, figure, fill, h, later, quiet, table, warnings } from "./dom.js";
import { bytes, compact, count, counted, millis, money, percent } from "./format.js";
import { overPeriod } from "./period.js";
import { spentCells, spentHeads, spentNote } from "./spent.js";

/** @import { Content, Measure, Stats, Totals } from "./types" */

export function overview() {
  return overPeriod("Overview", (query, hours) => {
    /** @type {Promise<Stats>} */
    const stats = get("stats", query);
    /** @type {Promise<Measure>} */
    const measure = get("measure", query);
    const leftOut = h("div", "stack");
    // The cards below tell of a report that cannot be read.
    Promise.allSettled([stats, measure]).then(both => fill(leftOut, both.map((read, i) => read.status === "fulfilled" && warnings(["The journal", "The transcripts"][i], read.value.warnings))));
    return [
      h("div", "tiles",
        tile("Calls", stats, s => [count(s.calls), s.calls ? outcomes(s) : "none in this period"]),
        tile("Tokens of calls", stats, ({ calls, spent }) => (calls ? [compact(spent.tokens_written + spent.tokens_read), `about ${compact(spent.tokens_written)} written, ${compact(spent.tokens_read)} read`] : ["–", "no calls"])),
        tile("Cost of browser steps", measure, costFigure),
        tile("Median context", measure, contextFigure)),
      leftOut,
      h("div", "pair",
        card("Calls over time", later(stats, s => callsChart(s, hours))),
        card("Cost over time", later(measure, m => costChart(m, hours)))),
      card("Cost by server and model", later(measure, breakdown)),
      card("What would save most", later(stats, advice)),
      card("Sites, the costliest first", later(stats, s => [totals("Site", s.by_site, row => row.host), s.by_site.length > 0 && spentNote()])),
      card("Tools", later(stats, s => totals("Tool", s.by_tool, row => row.tool))),
    ];
  });
}

/**
 * @template T
 * @param {string} label
 * @param {Promise<T>} coming
 * @param {(value: T) => [string, string]} words
 */
function tile(label, coming, words) {
  const element = h("div", "card tile", figure(label, "…", "reading"));
  coming.then(value => fill(element, figure(label, ...words(value))), () => fill(element, figure(label, "–", "could not be read")));
  return element;
}

/** @param {Totals} t */
const outcomes = t => [t.stopped < t.calls && `${percent(t.success_rate)} succeeded`, t.stopped && `${count(t.stopped)} stopped`].filter(Boolean).join("; ");

/** @param {Measure} m */
const stepsOf = m => m.main.steps + m.runner.steps;

/**
 * @param {Measure} m
 * @returns {[string, string]}
 */
function costFigure(m) {
  const priced = stepsOf(m) - m.unpriced_steps;
  if (!priced) return m.unpriced_steps ? ["unpriced", counted(m.unpriced_steps, "step")] : ["–", "no steps in this period"];
  return [money(m.dollars), counted(priced, "step") + (m.unpriced_steps ? `; ${count(m.unpriced_steps)} more unpriced` : "")];
}

/**
 * @param {Measure} m
 * @returns {[string, string]}
 */
function contextFigure(m) {
  if (!m.main.steps) return m.runner.steps ? [compact(m.runner.median), "tokens a step, in a runner"] : ["–", "no steps in this period"];
  return [compact(m.main.median), m.ratio === null ? "tokens a step" : `tokens; ${m.ratio.toFixed(1)}× a runner's`];
}

/**
 * @param {Stats} s
 * @param {number} hours
 */
function callsChart(s, hours) {
  if (!s.calls) return empty("No calls in this period", "Browse with an agent, or try ", code("leanbrowser-mcp observe example.com"), ". With --no-journal nothing is recorded.");
  return barChart({
    what: "Calls", quarters: s.quarters, hours, word: count, tick: compact, whole: true,
    parts: [{ name: "Succeeded", tone: "good", of: p => p.calls - p.failed - p.stopped }, { name: "Failed", tone: "bad", of: p => p.failed }, { name: "Stopped", tone: "idle", of: p => p.stopped }],
  });
}

/**
 * @param {Measure} m
 * @param {number} hours
 */
function costChart(m, hours) {
  if (!stepsOf(m)) return empty("No browser steps in this period", "Costs are read from Claude Code's transcripts. If yours are elsewhere, start the dashboard with ", code("--dir"), ".");
  if (m.unpriced_steps === stepsOf(m)) {
    return barChart({ what: "Tokens", quarters: m.quarters, hours, word: count, tick: compact, whole: true, parts: [{ name: "Context", tone: "second", of: p => p.tokens }] });
  }
  return barChart({
    what: "US dollars", quarters: m.quarters, hours, word: money,
    parts: [{ name: "Main", tone: "second", of: p => p.main_dollars }, { name: "Runner", tone: "first", of: p => p.runner_dollars }],
  });
}

/** @param {Measure} m */
function breakdown(m) {
  if (!m.breakdown.length) return quiet("Once Claude Code has used a browser, each server that it used is compared here.");
  const rows = m.breakdown.map(p => [p.server, p.model, count(p.steps), count(p.median), count(p.p90), percent(p.reread_share),
    p.dollars_per_step === null ? "–" : money(p.dollars_per_step),
    p.dollars === null ? "unpriced" : money(p.dollars) + (p.unpriced_steps ? ` + ${count(p.unpriced_steps)} unpriced` : "")]);
  return [
    table("Cost by server and model", ["Server", "Model", "#Steps", "#Median context", "#p90 context", "#Reread", "#A step", "#Dollars"], rows),
    quiet(`By the price list of ${m.prices_as_of}.`),
  ];
}

/** @param {Stats} s */
function advice(s) {
  if (!s.advice.length) return quiet("No change would save as much as a call.");
  return h("ol", "list", s.advice.map(a => {
    const saves = [a.saves_calls && counted(a.saves_calls, "call"), a.saves_bytes && `${bytes(a.saves_bytes)} of replies`, a.saves_ms && millis(a.saves_ms)];
    return h("li", "", a.finding, quiet(`${a.change} Saves up to ${saves.filter(Boolean).join(", ")}.`));
  }));
}

/**
 * @template {Totals} Row
 * @param {string} head
 * @param {Row[]} rows
 * @param {(row: Row) => string} name
 * @returns {Content}
 */
function totals(head, rows, name) {
  if (!rows.length) return quiet("None in this period.");
  return table(`Calls by ${head.toLowerCase()}`, [head, "#Calls", ...spentHeads, "#Success", "#Median time", "#p90 time", "#Median size", "#p90 size"], rows.map(row => [
    name(row), count(row.calls), ...spentCells(row.spent), row.stopped < row.calls ? percent(row.success_rate) : "–", millis(row.duration_ms.median), millis(row.duration_ms.p90),
    ...[row.bytes_out.median, row.bytes_out.p90].map(size => (row.bytes_out.total ? bytes(size) : "–")),
  ]));
}
