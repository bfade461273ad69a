package browser

import (
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
)

// dropdown is a button whose list offers countries. picked runs with the option that was clicked.
func dropdown(picked string) string {
	return `<main><button id=b role=combobox aria-label=Country aria-expanded=false>Choose</button><div id=l role=listbox hidden></div></main><script>
		let value;
		const draw = () => l.innerHTML = ['Austria', 'Chile', 'United States'].map(name => '<div role=option aria-selected=' + (name == value) + '>' + name + '</div>').join('');
		const show = open => { l.hidden = !open; b.ariaExpanded = open; draw() };
		b.onclick = () => show(l.hidden);
		l.onclick = ({target: {textContent: name}}) => { ` + picked + ` }</script>`
}

func TestSelectJudgesByTheControlAndNotByItsList(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ picked, code, notice string }{
		"an abbreviation":   {picked: `b.textContent = 'US'; show(false)`, notice: "does not show that label"},
		"a mark alone":      {picked: `value = name; show(false)`},
		"a late answer":     {picked: `show(false); setTimeout(() => b.textContent = name, 1200)`},
		"nothing":           {picked: `show(false)`, code: code.ValueRejected},
		"another option":    {picked: `b.textContent = 'Chile'; show(false)`, code: code.ValueRejected},
		"a list that stays": {picked: `b.onclick = null; l.outerHTML = '<ul><li>Austria<li>Chile<li class=lit>United States</ul>'`, code: code.ValueRejected},
	} {
		t.Run(name, func(t *testing.T) {
			d := drive(t)
			d.show(dropdown(c.picked))
			const step = `{'kind':'select','name':'Country','values':['United States']}`
			if c.code != "" {
				d.fails(step, c.code, completed)
				return
			}
			d.do(step)
			if d.has(d.notices("unverified"), c.notice); c.notice == "" {
				d.lacks(d.notices("unverified"), "Country")
			}
		})
	}
}

func TestSelectOnAButtonThatIsNamedByItsChoice(t *testing.T) {
	d := drive(t)
	d.show(`<div><button id=b onclick="l.hidden = false" title=Newest style="padding:9px"></button></div><div id=l hidden onclick="b.title = event.target.textContent; hidden = true"><a href=#>Newest</a> <a href=#>Oldest</a></div>`)
	d.do(`{'kind':'select','ref':'` + d.ref("Newest", 0) + `','values':['Oldest']}`)
	d.shows("button Oldest]")
	d.lacks(d.notices("unverified"), "Oldest")
}

func TestSelectInATree(t *testing.T) {
	const tree = `<button id=b role=combobox aria-label=Team aria-expanded=false onclick="t.hidden = false; ariaExpanded = true">Choose</button><div id=t role=tree hidden></div><script>
		const teams = {North: {Sales: {}, Works: {Yard: {}}}, South: {Sales: {}}};
		const items = (names, path) => Object.entries(names).map(([name, under]) => {
			const item = Object.assign(document.createElement('div'), {role: 'treeitem', innerHTML: '<i class=arrow style="padding:8px"></i>' + name});
			if (Object.keys(under).length) item.ariaExpanded = false;
			item.firstChild.onclick = e => { e.stopPropagation(); item.ariaExpanded = true; item.after(...items(under, [...path, name])) };
			item.onclick = () => { b.textContent = name; b.ariaExpanded = false; t.hidden = true; say([...path, name].join('/') + '.') };
			return item;
		});
		t.append(...items(teams, []))</script>`
	d := drive(t)
	d.show(tree)
	d.do(`{'kind':'select','name':'Team','values':['Yard']}`)
	d.shows("North/Works/Yard.")
	d.show(tree)
	d.fails(`{'kind':'select','name':'Team','values':['Sales']}`, code.Ambiguous, completed)
	d.show(tree)
	d.do(`{'kind':'select','name':'Team','values':['South','Sales']}`)
	d.shows("South/Sales.")
}

func TestSelectByTheCaptionOfRadios(t *testing.T) {
	d := drive(t)
	d.show(`<table onchange="say(event.target.name + ' no')"><tr><th>Paid<td><label><input type=radio name=paid>Yes</label><label><input type=radio name=paid>No</label>
		<th>Sent<td><label><input type=radio name=sent>Yes</label><label><input type=radio name=sent>No</label></table>`)
	d.do(`{'kind':'select','name':'Sent','values':['No']}`)
	d.shows("sent no")
	d.lacks(d.seen.Text, "paid no")
}

func TestCheckDoesNotFailAfterItHasWorked(t *testing.T) {
	t.Parallel()
	for name, html := range map[string]string{
		"a late answer":   `<div role=checkbox aria-checked=false onclick="say('ticked'); setTimeout(() => ariaChecked = true, 1200)">Milk</div>`,
		"a reused row":    `<ul><li><label><input type=checkbox onclick="n.textContent = 'Eggs'; say('ticked'); return false"><span id=n>Milk</span></label></ul>`,
		"an inner box":    `<div role=checkbox onclick="firstChild.checked = true; say('ticked')"><input type=checkbox hidden>Milk</div>`,
		"no state at all": `<div role=checkbox onclick="className = 'on'; say('ticked')">Milk</div>`,
		"an option":       `<div role=listbox><div role=option aria-selected=false onclick="ariaSelected = true; say('ticked')">Milk</div></div>`,
	} {
		t.Run(name, func(t *testing.T) {
			d := drive(t)
			d.show(html)
			d.do(`{'kind':'check','name':'Milk'}`)
			d.shows("ticked")
		})
	}
}

func TestSelectDoesNotFollowALink(t *testing.T) {
	d := drive(t)
	d.show(`<a href=/hit/groups>Groups</a>`)
	d.fails(`{'kind':'select','name':'Groups','values':['Staff']}`, code.NotActionable, rejected, "is a link")
}

func TestSelectInAGroupOfButtonsClicksOnlyTheOption(t *testing.T) {
	d := drive(t)
	d.show(`<p>Period</p><div style="display:flex" onclick="say('pressed ' + event.target.textContent); event.target.ariaPressed = true">
		<button style="flex:1">Day</button><button style="flex:1">Week</button><button style="flex:1">Month</button></div>`)
	d.fails(`{'kind':'select','name':'Period','values':['Year'],'timeout_ms':200}`, code.NotFound, rejected, `"Week"`)
	d.do(`{'kind':'select','name':'Period','values':['Month']}`)
	d.has(d.page(), "pressed Month")
	d.lacks(d.page(), "pressed Week")
}

// plainDropdown has no ARIA. Its list is drawn by rows(), at the end of the page.
func plainDropdown(script string) string {
	return `<div><label>Team</label><div><div id=b style="cursor:pointer;width:300px;min-height:24px">Choose</div></div></div>
		<div id=l hidden style="position:absolute;top:80px;background:white"></div><script>
		b.onclick = () => { l.hidden = !l.hidden; l.innerHTML = rows() };` + script + `</script>`
}

func TestSelectInADropdownWithoutARIA(t *testing.T) {
	const tags = `const chosen = [], rows = () => ['Sales', 'Yard', 'Works'].map(name => '<div style="cursor:pointer">' + name + '</div>').join('');
		l.onclick = ({target}) => { chosen.push(target.textContent); b.innerHTML = chosen.map(name => '<span>' + name + ' <button>×</button></span>').join(''); say(chosen.join('+') + '.');`
	d := drive(t)
	for _, then := range []string{"}", "l.hidden = true }"} {
		d.show(plainDropdown(tags + then))
		d.do(`{'kind':'select','name':'Team','values':['Works','Sales']}`)
		d.lacks(d.notices("hint"), "still open")
		d.has(d.page(), "Works+Sales.")
	}

	d.show(plainDropdown(`let open = '';
		const row = (name, arrow) => '<div style="display:flex"><i class="' + arrow + '" style="padding:8px"></i><div style="cursor:pointer">' + name + '</div></div>';
		const rows = () => Object.entries({North: 'Yard', South: 'Docks'}).map(([name, leaf]) => name == open ? row(name, 'switcher expanded') + row(leaf, '') : row(name, 'switcher')).join('');
		l.onclick = ({target}) => {
			if (target.localName == 'i') { open = open == target.nextSibling.textContent ? '' : target.nextSibling.textContent; l.innerHTML = rows() }
			else { b.textContent = target.textContent; l.hidden = true; say('chose ' + b.textContent + '.') }
		}`))
	for _, values := range []string{`'South','Docks'`, `'South','Docks'`, `'North','Yard'`} {
		d.do(`{'kind':'select','name':'Team','values':[` + values + `]}`)
	}
	d.has(d.page(), "chose Yard.")
	d.lacks(d.page(), "chose South", "chose North")
}

func TestSelectByALabelPressesNoButtonAfterIt(t *testing.T) {
	d := drive(t)
	d.show(`<label>Team</label><div><button style="cursor:pointer" onclick="say('deleted')">Delete</button></div>`)
	d.fails(`{'kind':'select','name':'Team','values':['Sales'],'timeout_ms':50}`, code.NotFound, completed)
	d.lacks(d.page(), "deleted")
}

func TestSelectPeopleWhoHaveAvatars(t *testing.T) {
	d := drive(t)
	d.show(`<div style="border:1px solid;display:flex;flex-wrap:wrap"><div id=tags role=listbox></div><input id=b role=combobox aria-label=People aria-expanded=false aria-controls=l style="border:0"></div>
		<div id=l role=listbox hidden></div><script>
		const avatar = name => '<div role=img aria-hidden=true>' + name[0] + '</div>';
		l.innerHTML = ['Ada King', 'Grace Hopper'].map(name => '<div role=option data-name="' + name + '">' + avatar(name) + '<div>' + name + '</div><div>Staff</div></div>').join('');
		b.onclick = () => { l.hidden = false; b.ariaExpanded = true };
		l.onclick = ({target}) => {
			const option = target.closest('[role=option]'), {name} = option.dataset;
			tags.innerHTML += '<button role=option style="display:inline-flex">' + avatar(name) + '<div>' + name + '</div></button>';
			option.remove(); l.hidden = true; b.ariaExpanded = false;
		}</script>`)
	d.do(`{'kind':'select','name':'People','values':['Grace Hopper','Ada King']}`)
	d.shows(`People = "Grace Hopper, Ada King"`)
}
