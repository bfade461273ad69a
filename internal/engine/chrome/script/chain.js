// Follows a chain of selectors in Playwright's manner, such as `#bill >> role=button[name="Save"] >> nth=0`.
// Imported flows are written so: what Playwright recorded means the same element only under its own rules.
import {attr, climb, eachChild, referenced, shadowOf, squeeze} from './dom.js';
import {isSecret, valueOf} from './fields.js';
import {accessibleName, tidy} from './names.js';
import {FIELD_ROLES, ariaRole, labelsOf, roleOf} from './roles.js';

/** @typedef {Element | Document} ChainRoot @typedef {(from: ChainRoot[]) => ChainRoot[]} ChainPart */

/** The roles that ARIA gives HTML's elements. The first that fits is the one. */
const IMPLICIT_ROLES = {
  button: 'button,input:is([type=button],[type=submit],[type=reset],[type=image],[type=file])', link: 'a[href],area[href]',
  checkbox: 'input[type=checkbox]', radio: 'input[type=radio]', slider: 'input[type=range]', spinbutton: 'input[type=number]',
  listbox: 'select:is([multiple],[size]:not([size="0"],[size="1"])),datalist', combobox: 'select,input[list]', searchbox: 'input[type=search]', textbox: 'input,textarea',
  heading: 'h1,h2,h3,h4,h5,h6', img: 'img:not([alt=""]),svg', option: 'option', list: 'ul,ol,menu', listitem: 'li', term: 'dt,dfn', definition: 'dd',
  table: 'table', caption: 'caption', rowgroup: 'thead,tbody,tfoot', row: 'tr', rowheader: 'th[scope=row],th:not([scope]):has(~td)', columnheader: 'th',
  gridcell: ':is([role=grid],[role=treegrid]) td', cell: 'td', group: 'fieldset,details,optgroup', dialog: 'dialog', status: 'output', progressbar: 'progress', meter: 'meter',
  banner: 'header:not(:is(article,aside,main,nav,section) *)', contentinfo: 'footer:not(:is(article,aside,main,nav,section) *)', main: 'main', navigation: 'nav', complementary: 'aside',
  form: 'form:is([aria-label],[aria-labelledby])', region: 'section:is([aria-label],[aria-labelledby])', article: 'article', search: 'search', figure: 'figure', separator: 'hr',
  paragraph: 'p', blockquote: 'blockquote', code: 'code', strong: 'strong', emphasis: 'em', mark: 'mark', time: 'time', insertion: 'ins', deletion: 'del', subscript: 'sub', superscript: 'sup', document: 'html',
};
const NAMED_BY_CONTENT = /^(button|(grid)?cell|checkbox|(column|row)header|heading|link|menuitem.*|option|radio|row|switch|tab|tooltip|treeitem)$/;
const CHAIN_TEXT = String.raw`"(?:[^"\\]|\\[^])*"s?|/.+/[a-z]*`;

/** @param {Element} el @param {string} css */
const fitsCSS = (el, css) => Element.prototype.matches.call(el, css);

/** @param {Element} el */
const standardRole = el => ariaRole(el) || (Object.entries(IMPLICIT_ROLES).find(([, css]) => fitsCSS(el, css))?.[0] ?? '');

/** @param {Element} el @returns {boolean} */
function isExposed(el) {
  const drawn = el.localName === 'option' ? el.closest('select') ?? el : el;
  return (drawn.checkVisibility({visibilityProperty: true}) || getComputedStyle(drawn).display === 'contents') && !climb(el, outer => attr(outer, 'aria-hidden') === 'true');
}

/** What el adds to the name of another. Unlike in our own names, that includes a field's value and the text of CSS.
 * @param {Element} el @param {Element} named @returns {string} */
function namePart(el, named) {
  const role = roleOf(el);
  if (el instanceof HTMLInputElement && el.type === 'file') return 'Choose File';
  if (el !== named && FIELD_ROLES.has(role)) return valueOf(el, role);
  if (el instanceof HTMLInputElement) return accessibleName(el, role);
  const styled = (/** @type {string} */ side) => unquoteCSS(/^"(.*?)"$/.exec(getComputedStyle(el, side).content.split(' / ').at(-1) ?? '')?.[1] ?? '');
  let text = '';
  eachChild(el, child => {
    if (child instanceof Text || child instanceof SVGTitleElement) text += child.textContent;
    else if (child instanceof Element && child !== named && isExposed(child)) text += getComputedStyle(child).display === 'inline' ? namePart(child, named) : ` ${namePart(child, named)} `;
  });
  text = styled('::before') + text + styled('::after');
  return attr(el, 'aria-label').trim() || attr(el, 'alt') || (text.trim() ? text : attr(el, 'title') || text);
}

/** @param {Element} el @param {string} role */
function standardName(el, role) {
  const spoken = (/** @type {Element[]} */ labels) => labels.map(label => namePart(label, el) || (label.textContent ?? '')).join(' ');
  const given = spoken(referenced(el, 'aria-labelledby')) || attr(el, 'aria-label').trim() || spoken([...labelsOf(el), ...el.querySelectorAll(':scope > :is(legend,caption,figcaption)')]);
  if (given) return given;
  return NAMED_BY_CONTENT.test(role) || role === 'img' ? namePart(el, el) : attr(el, 'title') || attr(el, 'placeholder');
}

/** All the text in a node, shown or not. @param {Node} node @param {Map<Node, string>} known @returns {string} */
function wholeText(node, known) {
  if (!(node instanceof Element)) return node instanceof Text ? node.data : '';
  if (node instanceof HTMLInputElement) return /^(submit|button|reset)$/.test(node.type) ? node.value : '';
  if (/^(script|style|noscript|head)$/.test(node.localName)) return '';
  if (!known.has(node)) known.set(node, [...node.childNodes, ...shadowOf(node)?.childNodes ?? []].map(child => wholeText(child, known)).join(''));
  return known.get(node) ?? '';
}

/** @param {string} text */
const unquoteCSS = text => text.replace(/\\(?:([\da-f]{1,6}) ?|([^]))/gi, (_, hex, plain) => plain ?? String.fromCodePoint(parseInt(hex, 16)));

/** "x" is any text that holds x in any case, "x"s is exactly x, and /x/ is a pattern.
 * @param {string} written @param {(text: string) => string} plain @returns {(text: string) => boolean} */
function textTest(written, plain = squeeze) {
  if (!new RegExp(`^(?:${CHAIN_TEXT})$`).test(written)) throw new SyntaxError(written);
  const end = written.lastIndexOf(written[0]), body = written.slice(1, end), flags = written.slice(end + 1);
  if (written[0] === '/') return text => [text, squeeze(text)].some(each => each.search(new RegExp(body, flags)) >= 0);
  const wanted = plain(unquoteCSS(body));
  return flags ? text => plain(text) === wanted : text => plain(text).toLowerCase().includes(wanted.toLowerCase());
}

/** Browsers differ in the spaces that they put into a name. @param {string} written */
const nameTest = written => textTest(written, text => tidy(text).replaceAll(' ', ''));

/** @param {ChainRoot | ShadowRoot} root @param {string} css @returns {Element[]} */
function queryThroughShadows(root, css) {
  const hosts = [...root instanceof Element ? [root] : [], ...root.querySelectorAll('*')];
  return [...root.querySelectorAll(css), ...hosts.flatMap(host => { const shadow = shadowOf(host); return shadow ? queryThroughShadows(shadow, css) : []; })];
}

/** @param {(el: Element) => unknown} test @returns {ChainPart} */
const keeping = test => from => from.filter(el => el instanceof Element && test(el));

/** @param {(el: Element) => unknown} test @returns {ChainPart} */
const descending = (test, css = '*') => from => from.flatMap(root => queryThroughShadows(root, css).filter(test));

/** @param {string} name @returns {(written: string) => ChainPart} */
const byAttribute = name => written => { const fits = textTest(written); return descending(el => fits(attr(el, name)), `[${name}]`); };

/** @param {string} written @param {boolean} wanted @returns {ChainPart} */
function byWholeText(written, wanted) {
  const fits = textTest(written), known = new Map();
  return keeping(el => fits(wholeText(el, known)) === wanted);
}

/** @param {string} written @param {boolean} wanted @returns {ChainPart} */
const byInnerChain = (written, wanted) => keeping(el => (followChain(unquoteCSS(written.slice(1, -1)), el).matches.length > 0) === wanted);

/** @type {Record<string, (written: string) => ChainPart>} Each part that a chain may have, by the word before its =. */
const CHAIN_PARTS = {
  css: css => descending(() => true, /^[>+~]/.test(css) ? `:scope ${css}` : css),
  xpath: path => from => from.flatMap(root => {
    const found = document.evaluate(path.startsWith('/') && root !== document ? `.${path}` : path, root, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    return Array.from({length: found.snapshotLength}, (_, i) => found.snapshotItem(i)).filter(node => node instanceof Element);
  }),
  role(written) {
    const [, role, name, self] = new RegExp(String.raw`^([\w*-]+)(?:\[name=(${CHAIN_TEXT})\])?(\[self\])?$`).exec(written) ?? [];
    if (!role) throw new SyntaxError(written);
    const fits = name && nameTest(name), css = ['[role]', IMPLICIT_ROLES[/** @type {keyof typeof IMPLICIT_ROLES} */ (role)] ?? role].join();
    const test = (/** @type {Element} */ el) => (role === '*' || standardRole(el) === role) && isExposed(el) && (!fits || fits(standardName(el, standardRole(el))));
    return from => [...self ? keeping(test)(from) : [], ...descending(test, css)(from)];
  },
  text(written) {
    const fits = textTest(written), known = new Map(), has = (/** @type {Element} */ el) => fits(wholeText(el, known));
    const innermost = (/** @type {Element} */ el) => has(el) && !el.closest('head') && ![...el.children, ...shadowOf(el)?.children ?? []].some(has);
    return from => [...keeping(innermost)(from), ...descending(innermost)(from)];
  },
  label(written) {
    const fits = textTest(written), known = new Map();
    return descending(el => {
      const pointed = referenced(el, 'aria-labelledby');
      return !pointed.length && attr(el, 'aria-label').trim() ? fits(attr(el, 'aria-label')) : (pointed.length ? pointed : labelsOf(el)).some(label => fits(wholeText(label, known)));
    });
  },
  placeholder: byAttribute('placeholder'), alt: byAttribute('alt'), title: byAttribute('title'),
  'has-text': written => byWholeText(written, true), 'has-not-text': written => byWholeText(written, false),
  has: written => byInnerChain(written, true), 'has-not': written => byInnerChain(written, false),
  description(written) {
    const fits = nameTest(written);
    return keeping(el => fits(referenced(el, 'aria-describedby').map(each => namePart(each, el)).join(' ') || attr(el, 'aria-description') || attr(el, 'title')));
  },
  is: css => keeping(el => fitsCSS(el, css)),
  // Only whole, and never a secret's, which could otherwise be guessed letter by letter.
  value: written => keeping(el => !isSecret(el) && ('value' in el && el.localName !== 'li' ? el.value : squeeze(el.textContent ?? '')) === unquoteCSS(written.slice(1, -1))),
  visible: written => keeping(el => el.checkVisibility({visibilityProperty: true}) === (written === 'true')),
  nth: written => from => from.slice(Number(written)).slice(0, /^-?\d+$/.test(written) && -Number(written) <= from.length ? 1 : 0),
};

/** The matches of a chain. If it goes on in a frame, they are the frames' elements, and rest is what to follow there. It throws for one that does not parse.
 * @param {string} chain @param {ChainRoot} root */
export function followChain(chain, root = document) {
  const parts = chain.split(' >> ').map(part => part.trim()), frame = parts.indexOf('frame', 1);
  let found = [root];
  for (const part of frame < 0 ? parts : parts.slice(0, frame)) {
    const [, word, written] = /^([a-z-]+)=([^]*)$/.exec(part) ?? [part, 'css', part];
    found = [...new Set(CHAIN_PARTS[word](written)(found))];
  }
  return {matches: found.filter(node => node instanceof Element), rest: frame < 0 ? '' : `:root >> ${parts.slice(frame + 1).join(' >> ')}`};
}
