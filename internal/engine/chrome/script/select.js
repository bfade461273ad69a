// Chooses in a native select.
import {squeeze} from './dom.js';
import {announce} from './edit.js';
import {nameKey} from './find.js';
import {nodeOf} from './refs.js';

/** Chooses in a native select, label before value. Changes nothing unless every value is there.
 * @param {{id: number, values: string[], commit: boolean}} choice commit: do it, and not only look */
export function chooseNative({id, values, commit}) {
  const el = nodeOf(id);
  if (!(el instanceof HTMLSelectElement)) return {missing: values[0] ?? ''};
  if (values.length > 1 && !el.multiple) return {single: true};
  const all = [...el.options], usable = all.filter(option => !option.matches(':disabled'));
  /** @type {HTMLOptionElement[]} */
  const picks = [];
  for (const value of values) {
    const byLabel = all.filter(option => nameKey(option.label) === nameKey(value));
    const matches = (byLabel.length ? byLabel : all.filter(option => option.value === value)).filter(option => usable.includes(option));
    if (!matches.length) return {missing: value, disabled: byLabel.length > 0, options: usable.map(option => squeeze(option.label)).slice(0, 200)};
    if (new Set(matches.map(option => option.value)).size > 1) return {several: value, options: matches.map(option => option.value)};
    picks.push(matches[0]);
  }
  const picked = picks.map(option => squeeze(option.label));
  if (!commit) return {picked};
  el.focus({preventScroll: true});
  const same = all.every(option => option.selected === picks.includes(option));
  if (el.multiple) for (const option of all) option.selected = picks.includes(option);
  else el.selectedIndex = picks[0].index;
  if (!same) announce(el);
  return {picked};
}

/** The labels that a native select holds; null when it is gone. @param {{id: number}} target */
export function nativeChoice({id}) {
  const el = nodeOf(id);
  return el instanceof HTMLSelectElement ? [...el.selectedOptions].map(option => squeeze(option.label)) : null;
}
