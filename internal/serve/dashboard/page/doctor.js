// Doctor's checks.

import { post } from "./api.js";
import { badge, fill, form, h, heading, quiet, table } from "./dom.js";

/** @import { Report } from "./types" */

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
