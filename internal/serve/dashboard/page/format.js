// Figures in words, as the commands write them.

/** @param {number} n */
export const count = n => Math.round(n).toLocaleString("en");

/**
 * @param {number} n
 * @param {string} noun
 */
export const counted = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;

/** @param {number} n */
export const compact = n => n.toLocaleString("en", { notation: "compact", maximumFractionDigits: 1 });

/** @param {number} share */
export const percent = share => `${Math.floor(share * 1000 + 1e-6) / 10}%`;

/** @param {number} ms */
export function millis(ms) {
  if (ms < 1000) return `${count(ms)} ms`;
  return ms < 120_000 ? `${(ms / 1000).toFixed(1)} s` : `${count(ms / 60_000)} min`;
}

/** @param {number} n */
export function bytes(n) {
  if (n < 1000) return `${count(n)} B`;
  if (n < 1e6) return `${(n / 1e3).toFixed(1)} kB`;
  return n < 1e9 ? `${(n / 1e6).toFixed(1)} MB` : `${(n / 1e9).toFixed(1)} GB`;
}

/** @param {number} usd */
export function money(usd) {
  if (usd > 0 && usd < 0.0001) return "<$0.0001";
  return `$${usd.toLocaleString("en", { minimumFractionDigits: 2, maximumFractionDigits: usd < 0.1 ? 4 : 2 })}`;
}

/** @param {string} time */
export const moment = time => new Date(time).toLocaleString([], { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", second: "2-digit" });
