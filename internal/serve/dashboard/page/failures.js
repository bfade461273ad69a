// What went wrong: in calls, and in the runs of flows and goals.

import { get } from "./api.js";
import { barChart } from "./chart.js";
import { card, empty, figure, h, later, quiet, share, table } from "./dom.js";
import { count, counted, percent } from "./format.js";
import { overPeriod } from "./period.js";
import { runTable } from "./run.js";

/** @import { Stats } from "./types" */

export function failures() {
  return overPeriod("Failures", (query, hours) => [
    later(get("stats", query), stats => failedCalls(stats, hours)),
    card("Runs that did not succeed", later(get("failed-runs", query), runs => runTable(runs, true, quiet("None in this period.")))),
  ]);
}

/**
 * @param {Stats} s
 * @param {number} hours
 */
function failedCalls(s, hours) {
  if (!s.failed) return empty("No call failed in this period", s.calls ? `All ${count(s.calls)} succeeded.` : "None was made. Choose a longer period, or browse with an agent.");
  const modes = s.failure_modes.map(mode => [mode.failure_mode, count(mode.calls), share(mode.calls / s.failed, "bad"), mode.top_host || "–", mode.remedy]);
  const sites = s.by_site.filter(site => site.failed).toSorted((a, b) => b.failed - a.failed).map(site => [site.host, count(site.failed), count(site.calls), percent(site.success_rate)]);
  const misses = s.missed_expect.map(miss => [miss.step_kind, miss.host || "–", count(miss.steps)]);
  return [
    h("div", "tiles", [
      figure("Failed calls", count(s.failed), `of ${count(s.calls)}`),
      figure("Unknown outcome", count(s.unknown), "sent, and not seen to end"),
      figure("Missed their expect", count(s.expect_missed), `of ${count(s.expect_checked)} checked`),
      figure("Healed", count(s.healed), `of ${counted(s.steps, "step")}`),
    ].map(parts => h("div", "card tile", parts))),
    card("Failures over time", barChart({ what: "Failures", series: s.over_time, hours, word: count, whole: true, parts: [{ name: "Failed", tone: "bad", of: p => p.failed }] })),
    card("Failure modes", table("Failure modes", ["Mode", "#Calls", "Share", "Most on", "What to try"], modes)),
    h("div", "pair",
      card("By site", sites.length ? table("Failures by site", ["Site", "#Failed", "#Calls", "#Success"], sites) : quiet("None failed on a site.")),
      card("Completed, but missed their expect", misses.length ? table("Missed expect", ["Step", "Site", "#Steps"], misses) : quiet("None in this period."))),
  ];
}
