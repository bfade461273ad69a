// Lists all that a page shows, so that it can be compared across an action. It holds no field's value, and changes nothing.
import {shadowOf, squeeze, tagOf} from './dom.js';
import {nameOf} from './hints.js';
import {NEWS_LIMITS, newsKind} from './news.js';
import {FIELD_ROLES, isDialog, roleOf} from './roles.js';

const NOT_LISTED = /^(script|style|noscript|template|svg)$/;

export const inventoryAPI = {
  /** @param {{limit: number}} most elements to visit
   * @returns {{kind: string, text: string, floating: boolean}[] | null} null if the page has more */
  inventory({limit}) {
    // A page that is far too large is not begun.
    if (!document.body || document.getElementsByTagName('*')[3 * limit]) return null;
    /** @type {{kind: string, text: string, floating: boolean}[]} */
    const phrases = [];
    let words = '', kind = '';
    const end = (/** @type {boolean} */ floating) => {
      if (kind) phrases.push({kind, text: squeeze(words).slice(0, NEWS_LIMITS.chars), floating});
      words = kind = '';
    };
    /** @param {Element} el @param {boolean} around whether its parent floats */
    const visit = (el, around) => {
      if (limit-- <= 0 || NOT_LISTED.test(tagOf(el))) return;
      const {display, position} = getComputedStyle(el);
      if (display !== 'contents' && !el.checkVisibility({visibilityProperty: true})) return;
      const floating = around || position === 'fixed' || isDialog(el), role = roleOf(el);
      if (role === 'button' || FIELD_ROLES.has(role)) {
        end(around);
        words = nameOf(el, role);
        kind = words && 'control';
        end(floating);
        return;
      }
      const inline = display === 'inline' && tagOf(el) !== 'br';
      if (inline) words += ' ';
      else end(around);
      const assigned = el instanceof HTMLSlotElement ? el.assignedNodes() : [];
      for (const child of assigned.length ? assigned : Reflect.get(Node.prototype, 'childNodes', shadowOf(el) ?? el)) {
        if (child instanceof Element) visit(child, floating);
        else if (child instanceof Text) {
          words += child.data;
          if (/\S/.test(child.data)) kind ||= newsKind(el);
        }
      }
      if (inline) words += ' ';
      else end(floating);
    };
    visit(document.body, false);
    end(false);
    return limit < 0 ? null : phrases;
  },
};
