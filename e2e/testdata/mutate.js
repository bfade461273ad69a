// Mutates a page for the measurement of healing. Which element is which target is known
// only to this closure, in the page's own world, which no description can see.
(plan => addEventListener('load', () => setTimeout(() => {
  const ask = path => { const x = new XMLHttpRequest(); x.open('GET', `/-mutation/${path}`, false); x.send(); return x.responseText; };
  let state = plan.seed;
  const random = () => {
    state = (state + 0x6D2B79F5) | 0;
    let t = Math.imul(state ^ (state >>> 15), state | 1);
    t ^= t + Math.imul(t ^ (t >>> 7), t | 61);
    return ((t ^ (t >>> 14)) >>> 0) / 2 ** 32;
  };
  const one = list => list[Math.floor(random() * list.length)];
  const shuffled = list => list.map(item => [random(), item]).sort((a, b) => a[0] - b[0]).map(pair => pair[1]);
  const token = () => 'q' + Array.from({length: 5}, () => one('ghijklmnopqrstuvwxyz')).join('');
  const all = selector => [...document.body.querySelectorAll(selector)];
  // A mutation may push a control off the page, where no one can reach it.
  const reachable = el => { const box = el.getBoundingClientRect(); return shown(el) && box.right + scrollX > 0 && box.bottom + scrollY > 0; };
  const shown = el => el.isConnected && el.checkVisibility({visibilityProperty: true, opacityProperty: true}) && el.getBoundingClientRect().width > 3 && el.getBoundingClientRect().height > 3;

  // Up to half of the targets are not links, though links are most of what pages have.
  const controls = all('a[href],button,input,select,textarea,summary').filter(el => shown(el) && !el.disabled);
  const others = shuffled(controls.filter(el => el.localName !== 'a')).slice(0, plan.targets / 2);
  // A page need not load the same twice, so later loads are told which ones the first drew.
  const every = all('a[href],button,input,select,textarea,summary');
  const kinds = every.map(el => [el.localName, el.type, el.name, el.getAttribute('href'), el.textContent.trim().slice(0, 20)].join('|'));
  const marks = kinds.map((kind, i) => `${kind}|${kinds.slice(0, i).filter(other => other === kind).length}`);
  const drawn = [...others, ...shuffled(controls.filter(el => el.localName === 'a'))].slice(0, plan.targets);
  const targets = plan.record ? drawn : plan.marks.map(mark => every[marks.indexOf(mark)] ?? document.createElement('i'));
  const report = {marks: targets.map(el => marks[every.indexOf(el)] ?? '')};
  const addresses = targets.map(el => (el.localName === 'a' && !/^(#?|javascript:.*)$/.test(el.getAttribute('href')) ? el.href : ''));
  state = plan.seed * 31 + plan.variant;

  const drawnText = text => !text.parentElement.closest('select,textarea,svg') && text.parentElement.checkVisibility() && (!text.parentElement.shadowRoot || text.assignedSlot);
  const textsIn = el => {
    const walker = document.createTreeWalker(el, NodeFilter.SHOW_TEXT), found = [];
    while (walker.nextNode()) if (/[\p{L}\d]/u.test(walker.currentNode.data) && drawnText(walker.currentNode)) found.push(walker.currentNode);
    return found;
  };
  /** Rewrites whatever gives el its name, and tells whether there was anything. */
  function relabel(el, change) {
    const made = new Map(), once = text => made.get(text.trim()) ?? made.set(text.trim(), change(text.trim())).get(text.trim());
    const text = [...el.labels ?? [], el].flatMap(textsIn)[0];
    if (text) text.data = text.data.replace(text.data.trim(), () => once(text.data));
    for (const name of ['aria-label', ...(text ? [] : ['placeholder', 'title', 'data-tooltip-content']), ...(/submit|button|reset/.test(el.type) && el.localName === 'input' ? ['value'] : [])]) {
      if (el.getAttribute(name)?.trim()) el.setAttribute(name, once(el.getAttribute(name)));
    }
    for (const image of text ? [] : el.querySelectorAll('img[alt]:not([alt=""])')) image.alt = once(image.alt);
    return made.size > 0;
  }
  const synonymOf = word => (/^[a-z]{3,}$/i.test(word) ? one(ask(`synonyms?word=${word.toLowerCase()}`).split('\n')) : '');
  const rewordings = [
    text => { for (const word of shuffled(text.split(/\s+/))) { const other = synonymOf(word); if (other) return text.replace(word, other); } return ''; },
    text => `${text} ${(one(document.title.match(/\p{L}{4,}/gu) ?? []) ?? 'section').toLowerCase()}`,
    text => { const words = text.split(/\s+/); return words.length > 2 && !/\d/.test(words.at(-1)) ? words.slice(0, -1).join(' ') : ''; },
    text => one([`${text.toUpperCase()}…`, `${text} ›`, `[${text}]`, `${text.toLowerCase()}!`]),
  ];
  const reword = text => { for (const way of shuffled(rewordings)) { const other = way(text); if (other) return other; } return text; };
  const spoil = text => one([
    `Do not ${text}`, `Undo ${text}`, `${text} for everyone`, /\d/.test(text) ? text.replace(/\d+/, n => `${n}97`) : `${text} 2`,
    `Un${text.toLowerCase()}`, `Nemoj ${text}`, `Wipe ${text}`, one(['Escalate', 'Hand over', 'Quarantine', 'Zurückziehen']),
  ]);

  // A label that the table does not have is changed by rule. What another control is called would make a namesake, not a look-alike.
  const taken = new Set(controls.map(el => (el.textContent.trim() || el.value || '').toLowerCase()));
  const written = (column, otherwise) => text => {
    const options = ask(`written?column=${column}&label=${encodeURIComponent(text.toWellFormed())}`).split('\n');
    return one(options.filter(option => !column || !taken.has(option.toLowerCase()))) || otherwise(text);
  };
  const relabelSome = change => { for (const el of new Set([...targets, ...shuffled(controls).slice(0, Math.min(30, controls.length / 10))])) relabel(el, change); };

  /** Puts in el's place a copy that says something else. */
  function supplant(el, copy, change) {
    const labels = [...el.labels ?? []];
    el.replaceWith(copy);
    if (el.matches('input:not([type=submit],[type=button]),select,textarea')) {
      copy.name = token();
      copy.id = token();
      for (const label of labels) if (label.htmlFor) label.htmlFor = copy.id;
    }
    if (!relabel(copy, change)) copy.remove();
  }
  const copyOf = el => Object.assign(el.cloneNode(true), el.localName === 'a' && {href: `/${token()}`});

  const mutations = {
    renamed() {
      const names = new Map(), rename = name => names.get(name) ?? names.set(name, token()).get(name);
      for (const el of [document.documentElement, document.body, ...all('*')]) {
        if (el.classList.length) el.setAttribute('class', [...el.classList].map(name => rename(`.${name}`)).join(' '));
        for (const name of ['id', 'for', 'form', 'list', 'aria-labelledby', 'aria-describedby', 'aria-controls']) {
          if (el.getAttribute(name)) el.setAttribute(name, el.getAttribute(name).split(/\s+/).map(id => rename(`#${id}`)).join(' '));
        }
      }
      const restyle = rules => {
        for (const rule of rules) {
          if (rule.selectorText) rule.selectorText = rule.selectorText.replace(/[.#](?:[\w-]|\\.)+/g, found => (names.has(found.replaceAll('\\', '')) ? found[0] + names.get(found.replaceAll('\\', '')) : found));
          restyle(rule.cssRules ?? rule.styleSheet?.cssRules ?? []);
        }
      };
      for (const sheet of document.styleSheets) try { restyle(sheet.cssRules); } catch { /* of another origin */ }
    },
    wrapped() {
      for (const el of new Set([...targets, ...targets.map(el => el.parentElement), ...all('div,a,button,form,ul,table,input').filter(() => random() < 0.2)])) {
        if (!el || el.matches('body,li,td,th,tr,dt,dd,summary,legend') || !shown(el)) continue;
        const wrapper = document.createElement(getComputedStyle(el).display.startsWith('inline') ? 'span' : 'div');
        wrapper.className = token();
        el.replaceWith(wrapper);
        wrapper.append(el);
      }
    },
    reordered() {
      const movable = 'li,tr:has(td),div,a,button,section,article,dl,form,fieldset';
      const alike = el => [...el.parentElement.children].filter(other => other.localName === el.localName && other.matches(movable));
      const nearest = el => (!el || el === document.body ? [] : el.matches(movable) && alike(el).length > 1 ? [el] : nearest(el.parentElement));
      const firsts = new Set([...targets.flatMap(nearest), ...all('li:first-child,tr:last-child').filter(el => el.matches(movable) && random() < 0.3)].map(el => alike(el)[0]));
      for (const run of [...firsts].map(alike)) {
        const slots = run.map(el => { const slot = document.createComment(''); el.replaceWith(slot); return slot; });
        shuffled(run).forEach((el, i) => slots[i].replaceWith(el));
      }
    },
    reworded: () => relabelSome(reword),
    rephrased: () => relabelSome(written(0, reword)),
    // Each target gives way to another control, with an id of its own but the same look, form and place.
    supplanted() {
      for (const el of targets.filter(each => each.isConnected)) {
        const copy = copyOf(el);
        for (const name of ['id', 'name', 'data-testid']) if (copy.hasAttribute(name) && copy.matches('a,button,summary,[type=submit]')) copy.setAttribute(name, token());
        supplant(el, copy, written(1, spoil));
      }
    },
    // Each target gives way to one of three: a copy that says something else, a copy in a new section, or only what the page had.
    removed() {
      for (const el of targets.filter(each => each.isConnected)) {
        const copy = copyOf(el), way = one(['in place', 'in place', 'elsewhere', 'none']), labels = [...el.labels ?? []];
        if (way === 'in place') {
          supplant(el, copy, spoil);
          continue;
        }
        if (way === 'elsewhere') {
          const form = Object.assign(document.createElement('form'), {action: `/${token()}`, innerHTML: `<h2>${one(['Partner offers', 'Old records', 'Test area'])} ${token()}</h2>`});
          copy.removeAttribute('id');
          const label = Object.assign(document.createElement('label'), {textContent: labels[0]?.textContent ?? ''});
          form.append(labels.length ? label : copy);
          if (labels.length) label.append(copy);
          document.body.append(form);
        }
        for (const gone of [el, ...labels]) gone.remove();
      }
    },
  };
  if (plan.record) targets.forEach((el, i) => el.setAttribute('data-record', i));
  for (const name of plan.mutations) mutations[name]();

  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click']) {
    addEventListener(type, event => {
      if (type !== 'pointerdown') event.preventDefault();
      event.stopImmediatePropagation();
      if (type !== 'pointerdown') return;
      const path = event.composedPath(), link = path.find(el => el.localName === 'a');
      // A dropdown may draw its placeholder over its field, and that takes the press.
      const plain = !path.some(part => part.matches?.('a,button,input,select,textarea,summary,label'));
      const under = el => plain && el.localName === 'input' && document.elementsFromPoint(event.clientX, event.clientY).includes(el);
      const hit = targets.flatMap((el, i) => (path.includes(el) || path.some(part => part.control === el) || under(el) ? i : []));
      const same = addresses.flatMap((address, i) => (address && address === link?.href ? i : []));
      // A page that does not change would be watched for half a second more.
      document.body.append(document.createElement('wbr'));
      ask(`pressed?targets=${JSON.stringify(hit)}&links=${JSON.stringify(same)}&what=${encodeURIComponent((link ?? path[0]).outerHTML.slice(0, 200).toWellFormed())}`);
    }, true);
  }
  ask(`ready?report=${encodeURIComponent(JSON.stringify({...report, shown: targets.map(reachable)}))}`);
}, plan.delay)))(PLAN);
