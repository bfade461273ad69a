// Doctor's checks and the settings.

import { get, post } from "./api.js";
import { badge, code, fill, form, h, heading, later, quiet, table } from "./dom.js";

/** @import { Report, Setting } from "./types" */

export function doctor() {
  const result = h("div", { class: "stack", role: "status" });
  const about = h("p", "", "The checks launch the browser, load a page through the gate, and look at the vault, the hosts and the judge.");
  return [heading("Doctor"), h("section", "card checks", form("Run the checks", about, async () => {
    fill(result, quiet("Checking…"));
    /** @type {Report} */
    const report = await post("doctor", {}).finally(() => fill(result));
    const rows = report.checks.map(check => [check.name, check.ok ? badge("ok", "good") : badge("failed", "bad"), check.detail]);
    fill(result, h("h2", "", report.ok ? "Every check passed" : "A check failed"), table("Checks", ["Check", "Result", "Detail"], rows, rows.length), quiet(`leanbrowser-mcp ${report.version}`));
  }), result)];
}

export function settings() {
  const about = quiet("These are the dashboard's own, and hold for whatever it runs. They cannot be changed here: use ", code("leanbrowser-mcp config set NAME VALUE"),
    " and start it again. A flag wins over a variable, and a variable over the config file.");
  return [heading("Settings"), h("section", "card settings", about, later(get("settings"), (/** @type {Setting[]} */ all) => table("Settings", ["Setting", "Value", "From"],
    all.map(s => [[code(`--${s.name}`), quiet(code(s.variable))], s.value || "–", badge(s.source, s.source === "default" ? "" : "good")]), all.length)))];
}
