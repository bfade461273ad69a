// Stacked bars over time, as SVG that is drawn for the width that it has.

import { viewSignal } from "./api.js";
import { fill, h, made, table } from "./dom.js";

/** @import { Content } from "./types" */

/**
 * @template Period
 * @typedef {object} Chart
 * @property {string} what What the height measures, such as "Calls".
 * @property {(Period & {start: string})[]} quarters They are joined into the hours or days of this browser's time zone.
 * @property {number} hours How far back the axis goes. With 0 it starts at the first period.
 * @property {{name: string, tone: string, of: (period: Period) => number}[]} parts
 * @property {(value: number) => string} word
 * @property {(value: number) => string} [tick]
 * @property {boolean} [whole] The values are counts.
 */

/** @typedef {{start: Date, values: number[]}} Slot */

const hour = 3_600_000, height = 190, top = 8, bottom = 24;

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Content[]} content
 */
const svg = (tag, attributes, ...content) => made(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, content);

/** @param {number[]} values */
const sum = values => values.reduce((a, b) => a + b, 0);

/**
 * Every hour or day of the axis, the empty ones too.
 * @template Period
 * @param {Chart<Period>} chart
 * @returns {{daily: boolean, slots: Slot[]}}
 */
function slotsOf({ quarters, hours, parts }) {
  const starts = quarters.map(period => Date.parse(period.start));
  const to = starts.reduce((a, b) => Math.max(a, b), Date.now()), from = starts.reduce((a, b) => Math.min(a, b), to - (hours || 12) * hour);
  const daily = to - from > 72 * hour;
  const floor = (/** @type {number} */ time) => (daily ? new Date(time).setHours(0, 0, 0, 0) : time - (time % 60_000) - new Date(time).getMinutes() * 60_000);
  /** @type {Map<number, Slot>} */
  const slots = new Map();
  // A day may have 23 or 25 hours.
  for (let at = floor(from); at <= to; at = floor(at + (daily ? 36 : 1.5) * hour)) slots.set(at, { start: new Date(at), values: parts.map(() => 0) });
  quarters.forEach((period, n) => {
    const slot = slots.get(floor(starts[n]));
    if (slot) slot.values = parts.map((part, i) => slot.values[i] + part.of(period));
  });
  return { daily, slots: [...slots.values()] };
}

/**
 * Round values from 0 to just past the largest.
 * @param {number} largest
 * @param {boolean} whole
 */
function ticksTo(largest, whole) {
  const least = Math.max(largest / 4, whole ? 1 : 0.0001), power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find(factor => factor * power >= least) ?? 10);
  return Array.from({ length: Math.max(1, Math.ceil(largest / step)) + 1 }, (_, i) => i * step);
}

/**
 * @template Period
 * @param {Chart<Period>} chart
 */
export function barChart(chart) {
  const { what, parts, word, tick = word } = chart, { daily, slots } = slotsOf(chart);
  const filled = slots.filter(slot => sum(slot.values) > 0), title = `${what} ${daily ? "a day" : "an hour"}`;
  const ticks = ticksTo(Math.max(0, ...filled.map(slot => sum(slot.values))), chart.whole ?? false);
  const day = /** @type {const} */ ({ month: "short", day: "numeric", year: slots.length > 300 ? "numeric" : undefined }), clock = /** @type {const} */ ({ hour: "2-digit", minute: "2-digit" });
  const brief = (/** @type {Date} */ start) => start.toLocaleString([], daily || start.getHours() === 0 ? day : clock);
  const full = (/** @type {Date} */ start) => start.toLocaleString([], daily ? day : { ...day, ...clock });
  const y = (/** @type {number} */ value) => height - bottom - ((height - bottom - top) * value) / ticks[ticks.length - 1];

  /** @param {number} width */
  function draw(width) {
    const left = 12 + 7 * Math.max(...ticks.map(value => tick(value).length)), each = (width - left) / slots.length;
    const barWidth = Math.max(1, Math.min(each * 0.72, 44)), labelEvery = Math.ceil(80 / each);
    const lines = ticks.map(value => [
      svg("line", { x1: left, x2: width, y1: y(value), y2: y(value), class: value ? "" : "axis" }),
      svg("text", { x: left - 8, y: y(value) + 4, "text-anchor": "end" }, tick(value)),
    ]);
    const columns = slots.map(({ start, values }, n) => {
      const middle = left + each * (n + 0.5), labelled = (slots.length - 1 - n) % labelEvery === 0;
      const bars = values.map((value, i) => {
        const below = sum(values.slice(0, i)), tall = Math.max(1, y(below) - y(below + value));
        return value > 0 && svg("rect", { class: parts[i].tone, x: middle - barWidth / 2, width: barWidth, y: y(below) - tall, height: tall });
      });
      return [
        sum(values) > 0 && svg("g", {}, svg("title", {}, `${full(start)}: ${parts.map((part, i) => `${part.name} ${word(values[i])}`).join(", ")}`), bars),
        labelled && svg("line", { x1: middle, x2: middle, y1: y(0), y2: y(0) + 4, class: "axis" }),
        labelled && svg("text", middle > width - 36 && each < 50 ? { x: width, y: height - 5, "text-anchor": "end" } : { x: middle, y: height - 5, "text-anchor": "middle" }, brief(start)),
      ];
    });
    fill(picture, lines, columns);
  }

  const picture = svg("svg", { role: "img", "aria-label": `${title}: ${word(sum(filled.flatMap(slot => slot.values)))} in all` });
  const rows = filled.toReversed().map(slot => [full(slot.start), ...slot.values.map(word)]);
  const element = h("figure", "",
    h("figcaption", "row spread quiet", title, h("span", "row", parts.map(part => h("span", `key ${part.tone}`, part.name)))), picture,
    h("details", "", h("summary", "", `${what} as a table`), table(title, [daily ? "Day" : "Hour", ...parts.map(part => `#${part.name}`)], rows)));
  const observer = new ResizeObserver(() => element.clientWidth > 100 && draw(element.clientWidth));
  observer.observe(element);
  viewSignal().addEventListener("abort", () => observer.disconnect());
  return element;
}
