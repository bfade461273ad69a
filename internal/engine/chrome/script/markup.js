// Writes what is shown as plain HTML, for extraction: shadow roots in place,
// absolute links, and no scripts, hidden parts or secret values.
import {attr, eachChild, escapeHTML, isClippedAway, isOffCanvas, queryAll, shadowOf, tagOf} from './dom.js';
import {isSecret, valueOf} from './fields.js';
import {drawingMarkup, headMarkup, isHeadPart} from './markup_source.js';
import {considerHost, probeRequest} from './probe.js';
import {beginPass, idOf, nodeOf} from './refs.js';
import {roleOf} from './roles.js';
import {holdsFrame} from './walk.js';
import {watchRoot} from './watch.js';

const DROPPED = /^(script|style|noscript|template|head|link|meta|svg|datalist|object|embed)$/;
const VOID = /^(area|br|col|hr|img|input|source|track|wbr)$/;
const RAW = /^(xmp|plaintext|noembed|noframes|title)$/;
const KEPT = ['id', 'class', 'role', 'name', 'type', 'alt', 'title', 'colspan', 'rowspan', 'start', 'for', 'placeholder', 'aria-label', 'datetime', 'lang'];
/** What readers go by, beside those. */
const TELLING = /^(data-[\w.-]+|item(prop|type|id)|property|content|rel|scope|disabled|aria-(disabled|current|valuenow|checked|rowcount|setsize))$/;
const MAX_MARKUP = 16_000_000, MAX_TELLING = 2000, MAX_DATA = 8_000_000;

/** The JSON of a script that holds data, or that only assigns some. Go checks that it is valid. @param {HTMLScriptElement} script */
function dataIn({type, text}) {
  if (/json/i.test(type)) return text;
  const assignment = /^\s*(?:(?:var|let|const)\s+)?[\w$.[\]'"]{1,100}\s*=\s*(?=[[{])/.exec(text);
  return assignment ? text.slice(assignment[0].length).trimEnd().replace(/;$/, '') : '';
}

function embeddedData() {
  let room = MAX_DATA;
  return [...document.querySelectorAll('script')].map(dataIn).filter(text => text && (room -= text.length) >= 0);
}

/** What the page says that it is, in the words of schema.org and Open Graph. */
function declaredTypes() {
  const linkedData = [...document.querySelectorAll('script[type="application/ld+json"]')].map(script => script.textContent).join();
  return [...new Set([
    ...[...linkedData.matchAll(/"@type"\s*:\s*\[?\s*"([^"]{1,100})"/g)].map(match => match[1]),
    ...[...document.querySelectorAll('[itemtype]')].map(el => attr(el, 'itemtype')),
    ...[...document.querySelectorAll('meta[property="og:type"],meta[name="og:type"]')].map(el => attr(el, 'content')),
  ])].slice(0, 100);
}

/** Where a block is drawn, as the attributes that package extract reads. @param {CSSStyleDeclaration} style @param {DOMRect} box */
function placeOf(style, box) {
  if (!/^(block|flex|grid)$/.test(style.display)) return '';
  return ` lb-box="${Math.round(box.left)} ${Math.round(box.right)}"${style.position === 'fixed' ? ' lb-fixed' : ''}`;
}

/**
 * @param {{within?: number, css?: string, whole?: boolean, drawn?: boolean, source?: boolean}} part
 *   whole: the form that browser.Markup describes, in which within and css only mark their part
 *   drawn: with where each block is drawn, and the page's declared types
 *   source: with drawings, and with the parts of a head that css matches
 */
export function markup({within, css, whole, drawn, source}) {
  beginPass();
  let html = '', cut = false;
  /** @type {Set<Node | null>} */
  let marked = new Set();
  /** Keeps the place of what is left out, for :nth-child. @param {Element} el */
  function leaveOut(el) {
    if (!whole || /^(html|head|body)$/.test(tagOf(el))) return;
    const tag = DROPPED.test(tagOf(el)) || !/^[a-z][a-z\d-]*$/.test(tagOf(el)) || RAW.test(tagOf(el)) || /frame/.test(tagOf(el)) ? 'template' : tagOf(el);
    html += `<${tag} hidden="${/\S/.test(el.textContent ?? '') ? 'text' : ''}">${VOID.test(tag) ? '' : `</${tag}>`}`;
  }
  /** @param {Node} node @param {number} depth @param {boolean} shown */
  function write(node, depth, shown) {
    if (html.length > MAX_MARKUP || depth > 400) { cut = true; return; }
    if (node instanceof Text && shown) html += escapeHTML(node.data);
    if (!(node instanceof Element)) return;
    if (whole && node.localName === 'meta' && node.hasAttribute('itemprop')) return void (html += `<meta itemprop="${escapeHTML(attr(node, 'itemprop'))}" content="${escapeHTML(attr(node, 'content'))}">`);
    const framed = holdsFrame(node, tagOf(node));
    const drawing = source && node instanceof SVGElement;
    if (DROPPED.test(node.localName) && !framed && !drawing) return leaveOut(node);
    const style = getComputedStyle(node), box = node.getBoundingClientRect(), floats = style.position === 'absolute' || style.position === 'fixed';
    if (style.display === 'none' || style.opacity === '0' || isClippedAway(style, box) || (floats && isOffCanvas(box))) return leaveOut(node);
    if (style.overflow === 'hidden' && style.display !== 'inline' && style.display !== 'contents' && node !== document.body && node !== document.documentElement && (box.height <= 1 || box.width <= 1)) return leaveOut(node);
    if (drawing) return void (html += style.visibility === 'visible' ? drawingMarkup(node, depth === 0) : '');
    const visible = style.visibility === 'visible', shadow = shadowOf(node);
    if (shadow) watchRoot(shadow); else considerHost(node, box, style);
    let tag = (whole && window === window.top ? /^frameset$/ : /^(html|body|frameset)$/).test(tagOf(node)) ? 'div' : tagOf(node);
    if (framed) {
      if (visible && box.width > 4 && box.height > 4) html += `<!--frame ${idOf(node, 'frame', '')}-->`;
      return;
    }
    if (!/^[a-z][a-z\d-]*$/.test(tag) || RAW.test(tag)) tag = 'pre';
    if (!visible && !(whole && /^t[dh]$/.test(tag)) && (VOID.test(tag) || !node.firstElementChild)) return leaveOut(node);
    // A block keeps its line break, whatever its tag.
    if (!whole && (tag === 'span' || tag.includes('-')) && /^(block|flex|grid)$/.test(style.display) && !node.closest('a,p,h1,h2,h3,h4,h5,h6,pre')) tag = 'div';
    html += `<${tag}${drawn ? placeOf(style, box) : ''}`;
    if (whole) {
      html += (marked.has(node) ? ' lb-part' : '') + (/^(block|flex|grid|table)/.test(style.display) ? ' lb-block' : '') + (style.textDecorationLine.includes('line-through') ? ' lb-struck' : '');
      for (const name of Element.prototype.getAttributeNames.call(node)) {
        // Pages copy a field's value into its attributes.
        const told = TELLING.test(name) && attr(node, name).length <= MAX_TELLING && !isSecret(node);
        if (told || (name === 'value' && /^(data|meter|progress)$/.test(tag))) html += ` ${name}="${escapeHTML(attr(node, name))}"`;
      }
    }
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
  }
  if (whole) {
    if (css || within) marked = new Set(parts);
    write(document.documentElement, 0, true);
    return {url: location.href, title: document.title, html, data: embeddedData(), cut, matches: parts.filter(Boolean).length, probe: probeRequest()};
  }
  parts = parts.filter((node, index) => !parts[index - 1]?.contains(node));
  for (const node of parts) {
    if (!node) continue;
    const wrap = node instanceof Element && /^(tr|tbody|thead|tfoot|td|th)$/.test(node.localName);
    if (wrap) html = html.endsWith('</table>') ? html.slice(0, -8) : html + '<table>';
    // Outside a body, Go's parser would take it for the head, and leave it out.
    if (source && isHeadPart(node)) html += `<body>${headMarkup(node)}`;
    else write(node, 0, true);
    html += wrap ? '</table>' : '\n';
  }
  return {url: location.href, html, types: drawn ? declaredTypes() : [], cut, matches: parts.filter(Boolean).length, probe: probeRequest()};
}
