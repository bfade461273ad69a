// The page's side of ticking a box.
import {attr} from './dom.js';
import {fieldFor} from './entry.js';
import {checkedState} from './fields.js';
import {anyId} from './refs.js';
import {roleOf} from './roles.js';

/** A box's state, which a wrapper may leave to the native box inside it, and an item may tell as being selected. @param {Element} el */
function tickOf(el) {
  const inner = el.hasAttribute('aria-checked') || !roleOf(el) ? null : el.querySelector('input[type=checkbox],input[type=radio]');
  return checkedState(inner ?? el, roleOf(el)) || (/^(option|treeitem|row)$/.test(attr(el, 'role')) && !el.querySelector('input,[aria-checked]') ? attr(el, 'aria-selected') : '');
}

/** The checkbox, radio or switch that a target stands for. mute: its markup has no way to tell its state. @param {{id: number}} target */
export function inspectCheck({id}) {
  const el = fieldFor(id, tickOf);
  if (!el) return {};
  const state = tickOf(el), mute = state === 'false' && !el.matches('input,:has(input),[aria-checked],[aria-pressed],[aria-selected]');
  return {id: anyId(el), state, mute, radio: /radio/.test(roleOf(el))};
}
