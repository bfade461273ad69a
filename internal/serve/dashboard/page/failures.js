// What went wrong: in calls, and in the runs of flows and goals.

import { get } from "./api.js";
import { barChart } from "./chart.js";
import { card, empty, figure, h, later, quiet, table, warnings } from "./dom.js";
import { count, counted } from "./format.js";
import { overPeriod } from "./period.js";
import { runTable } from "./run.js";
import { spentCells, spentHeads, spentNote } from "./spent.js";

/** @import { Stats } from "./types" */

export function failures() {
  return overPeriod("Failures", (query, hours) => [
    later(get("stats", query), (/** @type {Stats} */ stats) => [warnings("The journal", stats.warnings), failedCalls(stats, hours)]),
    card("Runs that did not succeed", later(get("failed-runs", query), runs => runTable(runs, true, quiet("None in this period.")))),
  ]);
}

/**
 * @param {Stats} s
 * @param {number} hours
 */
function failedCalls(s, hours) {
  if (!s.failed) return empty("No call failed in this period", s.calls ? `${count(s.calls - s.stopped)} succeeded, and ${count(s.stopped)} stopped.` : "None was made. Choose a longer period, or browse with an agent.");
  const modes = s.failure_modes.map(mode => [mode.failure_mode, count(mode.calls), ...spentCells(mode.spent), mode.top_host || "–", mode.remedy]);
  const sites = s.failed_sites.map(site => [site.host, count(site.calls), ...spentCells(site.spent)]);
  const misses = s.missed_expect.map(miss => [miss.step_kind, miss.host || "–", count(miss.steps)]);
  return [
    h("div", "tiles", [
      figure("Failed calls", count(s.failed), `of ${count(s.calls)}`),
      figure("Unknown outcome", count(s.unknown), "sent, and not seen to end"),
      figure("Missed their expect", count(s.expect_missed), `of ${count(s.expect_checked)} checked`),
      figure("Healed", count(s.healed), `of ${counted(s.steps, "step")}`),
    ].map(parts => h("div", "card tile", parts))),
    card("Failures over time", barChart({ what: "Failures", quarters: s.quarters, hours, word: count, whole: true, parts: [{ name: "Failed", tone: "bad", of: p => p.failed }] })),
    card("Failure modes, the costliest first", table("Failure modes", ["Mode", "#Calls", ...spentHeads, "Most on", "What to try"], modes), spentNote()),
    h("div", "pair",
      card("Where failures cost most", sites.length ? table("Failures by site", ["Site", "#Failed", ...spentHeads], sites) : quiet("None failed on a site.")),
      card("Completed, but missed their expect", misses.length ? table("Missed expect", ["Step", "Site", "#Steps"], misses) : quiet("None in this period."))),
  ];
}
