// Writes what is shown as plain HTML, for extraction: shadow roots in place,
// absolute links, and no scripts, hidden parts or secret values.
import {attr, eachChild, isClippedAway, isOffCanvas, queryAll, shadowOf, tagOf} from './dom.js';
import {valueOf} from './fields.js';
import {considerHost, doubts} from './probe.js';
import {beginPass, idOf, nodeOf} from './refs.js';
import {roleOf} from './roles.js';
import {watchRoot} from './watch.js';

const DROPPED = /^(script|style|noscript|template|head|link|meta|svg|datalist|object|embed)$/;
const VOID = /^(area|br|col|hr|img|input|source|track|wbr)$/;
const KEPT = ['id', 'class', 'role', 'name', 'type', 'alt', 'title', 'colspan', 'rowspan', 'start', 'for', 'placeholder', 'aria-label', 'datetime', 'lang'];
const MAX_MARKUP = 16_000_000;

/** @param {string} text */
const escapeHTML = text => text.replace(/[&<>"]/g, mark => `&#${mark.charCodeAt(0)};`);

/** @param {{within?: number, css?: string}} part */
export function markup({within, css}) {
  beginPass();
  let html = '', cut = false;
  /** @param {Node} node @param {number} depth @param {boolean} shown */
  function write(node, depth, shown) {
    if (html.length > MAX_MARKUP || depth > 400) { cut = true; return; }
    if (node instanceof Text && shown) html += escapeHTML(node.data);
    if (!(node instanceof Element) || DROPPED.test(node.localName)) return;
    const style = getComputedStyle(node), box = node.getBoundingClientRect(), floats = style.position === 'absolute' || style.position === 'fixed';
    if (style.display === 'none' || style.opacity === '0' || isClippedAway(style) || (floats && isOffCanvas(box))) return;
    if (style.overflow === 'hidden' && style.display !== 'inline' && style.display !== 'contents' && node !== document.body && node !== document.documentElement && (box.height <= 1 || box.width <= 1)) return;
    const visible = style.visibility === 'visible', shadow = shadowOf(node);
    if (shadow) watchRoot(shadow); else considerHost(node, box, style);
    let tag = /^(html|body|frameset)$/.test(tagOf(node)) ? 'div' : tagOf(node);
    if (tag === 'iframe' || tag === 'frame') {
      if (visible && box.width > 4 && box.height > 4) html += `<!--frame ${idOf(node, 'frame', '')}-->`;
      return;
    }
    if (!/^[a-z][a-z\d-]*$/.test(tag) || /^(xmp|plaintext|noembed|noframes|title)$/.test(tag)) tag = 'pre';
    if (!visible && (VOID.test(tag) || !node.firstElementChild)) return;
    // A block keeps its line break, whatever its tag.
    if ((tag === 'span' || tag.includes('-')) && /^(block|flex|grid)$/.test(style.display) && !node.closest('a,p,h1,h2,h3,h4,h5,h6,pre')) tag = 'div';
    html += `<${tag}`;
    for (const name of KEPT) if (node.hasAttribute(name)) html += ` ${name}="${escapeHTML(attr(node, name))}"`;
    if (node instanceof HTMLAnchorElement && node.hasAttribute('href') && !node.href.startsWith('javascript:')) html += ` href="${escapeHTML(node.href)}"`;
    if (node instanceof HTMLImageElement && /^https?:/.test(node.src)) html += ` src="${escapeHTML(node.src)}"`;
    if (node instanceof HTMLInputElement) html += ` value="${escapeHTML(roleOf(node) === 'button' ? node.value : valueOf(node, roleOf(node)))}"${node.checked ? ' checked' : ''}`;
    html += '>';
    if (VOID.test(tag)) return;
    if (tag === 'textarea' || tag === 'select') html += escapeHTML(valueOf(node, roleOf(node)));
    else eachChild(node, child => write(child, depth + 1, visible));
    html += `</${tag}>`;
  }
  /** @type {(Node | null)[]} */
  let parts = [within ? nodeOf(within) : document.documentElement];
  if (css) {
    write(document.documentElement, 0, true);
    html = '';
    try { parts = queryAll(css); } catch { return {badSelector: true}; }
    parts = parts.filter((node, index) => !parts[index - 1]?.contains(node));
  }
  for (const node of parts) {
    if (!node) continue;
    const wrap = node instanceof Element && /^(tr|tbody|thead|tfoot|td|th)$/.test(node.localName);
    if (wrap) html = html.endsWith('</table>') ? html.slice(0, -8) : html + '<table>';
    write(node, 0, true);
    html += wrap ? '</table>' : '\n';
  }
  return {url: location.href, html, cut, matches: parts.filter(Boolean).length, doubts: doubts()};
}
