// A heuristic is a named row of a table. testdata/rules.html holds a case for each row, which fails without it.

/**
 * @template {unknown[]} A, R
 * @typedef {Record<string, (...given: A) => R | false | '' | null | undefined>} Rules
 */

/** What the first row to answer says. @template {unknown[]} A, R @param {Rules<A, R>} table @param {A} given */
export function firstOf(table, ...given) {
  for (const name in table) {
    const answer = table[name](...given);
    if (answer) return answer;
  }
  return null;
}
