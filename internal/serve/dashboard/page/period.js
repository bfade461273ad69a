// The choice of how far back the figures go, which the views share.

import { button, fill, h, heading } from "./dom.js";

/** @import { Content } from "./types" */

const periods = [{ name: "24 hours", hours: 24 }, { name: "7 days", hours: 7 * 24 }, { name: "30 days", hours: 30 * 24 }, { name: "All", hours: 0 }];
let chosen = periods[2];

/**
 * A view that is made again for each choice.
 * @param {string} title
 * @param {(query: Record<string, string>, hours: number) => Content} view
 */
export function overPeriod(title, view) {
  const place = h("div", "stack");
  const buttons = periods.map(period => button(period.name, () => choose(period)));
  /** @param {typeof chosen} period */
  function choose(period) {
    chosen = period;
    buttons.forEach((element, i) => { element.ariaPressed = String(periods[i] === period); });
    fill(place, view(period.hours ? { since: `${period.hours}h` } : {}, period.hours));
  }
  choose(chosen);
  return [heading(title, h("div", { class: "row periods", role: "group", "aria-label": "Period" }, buttons)), place];
}
