// A judge's answers, each option in the words that the judge was given.

import { h, share, table } from "./dom.js";
import { percent } from "./format.js";

/** @import { Answer, Option } from "./types" */

/**
 * @param {Answer} answer
 * @param {Option} option
 */
function inWords({ type }, { key, words }) {
  const name = type === "score" ? `level ${key}` : type === "noul" ? (key === "true" ? "yes" : "no") : key;
  return !words || words === key ? name : [words, " ", h("span", "quiet", `(${name})`)];
}

/** @param {Answer[]} answers */
export function answerTable(answers) {
  const rows = answers.flatMap(answer =>
    answer.options.map((option, i) => [i ? "" : answer.question, inWords(answer, option), option.p === null ? "–" : percent(option.p), option.p !== null && share(option.p, i ? "second" : "first")]));
  return table("The judge's answers", ["Question", "Answer", "#Probability", "Share"], rows, 40);
}
