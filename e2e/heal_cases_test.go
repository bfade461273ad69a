package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestHealingTakesTheTargetOrNothing(t *testing.T) {
	t.Parallel()
	h := newHealBench(t)
	table := func(names ...string) string { return "<table>" + healRows(healRow, names...) + "</table>" }
	bar := func(button string) string {
		return `<h1>Profile</h1><form><label>Town <input name=town></label>` + button + `<button>Cancel</button><button>Store</button></form>`
	}
	staff := func(cells ...string) string {
		html := `<table><tr><th>Name<th>Manager<th>`
		for pair := range slices.Chunk(cells, 2) {
			html += healRows(`<tr><td>NAME<td>`+pair[1]+`<td><button IT>Delete</button>`, pair[0])
		}
		return html + `</table>`
	}
	editor := func(tool, submit string) string {
		return `<h1>New issue</h1><form><p>Text <button type=button>` + tool + `</button></p><textarea></textarea><br>` + submit + `</form>`
	}
	options := func(value, label string) string {
		return `<form><label><input type=radio name=theme value=light>Light</label><label><input type=radio name=theme value=` + value + `>` + label + `</label></form>`
	}
	twins := func(first, second string) string {
		return `<form><input name=q aria-label=` + first + `></form><form style="margin-top:900px"><input name=q ` + second + `></form>`
	}
	box := func(title, it string) string {
		return `<h2>Tasks</h2><div class=box><b>` + title + `</b><p>This cannot be undone.</p><button` + it + `>Run</button></div><div class=box></div>`
	}
	tabs := func(first, second bool, it string) string {
		return fmt.Sprintf(`<p role=tablist><b role=tab aria-selected=%t>Staging</b> <b role=tab aria-selected=%t>Live</b></p><div role=tabpanel>Ready <button%s>Deploy</button></div>`, first, second, it)
	}
	refunds := func(name, order string) string {
		return `<table>` + healRows(`<tr><td>NAME<td>`+order+`<td><button IT>Refund</button>`, name) + `</table>`
	}
	event := func(title, button string) string {
		return `<dialog open><h2>` + title + `</h2><p>3 yes, 2 awaiting</p>` + button + `</dialog>`
	}
	shadow := func(inner string) string {
		return `<div><template shadowrootmode=open>` + inner + `</template></div>`
	}
	for _, c := range []struct {
		name, was string
		now       map[string]string
	}{
		{"a button", bar(`<button id=save class=main it>Save</button>`), map[string]string{
			bar(`<span><button id=x class=y it>Save</button></span>`):            "exact",
			bar(`<button id=x class=y it>Save changes</button>`):                 "healed",
			bar(`<button it>Save profile</button>`):                              "healed",
			bar(`<a href=# it>Save</a>`):                                         "healed",
			`<h1>About you</h1><button it>Save</button><button>Cancel</button>`:  "healed",
			bar(`<button id=save class=main>Don't save</button>`):                "not_found",
			bar(`<button id=save class=main>Purge</button>`):                     "not_found",
			bar(`<button id=save hidden>Save</button><button>Save now</button>`): "not_actionable",
			bar(``): "not_found",
		}},
		{"a row", table("Ant hill", "*Bee hive", "Cow shed"), map[string]string{
			table("Cow shed", "Ant hill", "*Bee hive"):                               "exact",
			strings.ReplaceAll(table("*Bee hive", "Ant hill"), "Open", "Old"):        "exact",
			strings.ReplaceAll(table("Ant hill", "*Bee hive"), ">Delete", ">Remove"): "healed",
			table("Ant hill", "Bee hive 2", "Cow shed"):                              "not_found",
			table("Ant hill"):             "not_found",
			table("Bee hive", "Bee hive"): "ambiguous",
		}},
		{"a row that another mentions", staff("Ann", "", "*Bob", "", "Cy", ""), map[string]string{
			staff("Cy", "Bob", "*Bob", "Ann"): "exact", staff("Ann", "", "Cy", "Bob"): "not_found",
		}},
		{"a button of one section", `<section><h2>Profile</h2><button class=b it>Save</button></section><section><h2>Billing</h2></section>`, map[string]string{
			`<section><h2>Profile</h2></section><section><h2>Billing</h2><button class=b>Save</button></section>`: "not_found",
		}},
		{"the only row", table("*Ant hill"), map[string]string{table("Bee hive", "*Ant hill"): "exact", table("Bee hive"): "not_found"}},
		{"a card", healRows(healCard, "Mug", "*Jug"), map[string]string{
			healRows(healCard, "*Jug", "Pot", "Mug"):                         "exact",
			healRows(healCard, "Mug") + `<div class=card><h3>Jug</h3></div>`: "not_found",
		}},
		{"the only card", healRows(healCard, "*Jug"), map[string]string{healRows(healCard, "Mug"): "not_found", healRows(healCard, "Mug", "*Jug"): "exact"}},
		{"the only line", `<div>Ann <button class=b data-testid=edit it>Edit</button></div>`, map[string]string{`<div>Bob <button class=b data-testid=edit>Edit</button></div>`: "not_found"}},
		{"a flat list", healRows(healFlat, "*Ann", "Bob"), map[string]string{
			healRows(healFlat, "Bob", "*Ann"):                  "exact",
			"<span>Ann</span><br>" + healRows(healFlat, "Bob"): "not_found",
		}},
		{"links that count rows", healRows(healPlain, "*Ann", "Bob"), map[string]string{
			healRows(healPlain, "Bob", "*Ann"): "exact", healRows(healPlain, "Bob"): "not_found",
		}},
		{"links that all go nowhere", healRows(healDummy, "*Ann", "Bob"), map[string]string{
			healRows(healDummy, "Bob", "*Ann"): "exact", healRows(healDummy, "Bob"): "not_found",
		}},
		{"an icon", healIcon("icon-pin", "M0 0h9v9z", " it") + healIcon("icon-cut", "M0 9h9V0z", ""), map[string]string{
			healIcon("a", "M0 9h9V0z", "") + healIcon("b", "M0 0h9v9z", " it"): "healed", healIcon("a", "M0 9h9V0z", ""): "not_found",
		}},
		{"one of two forms", healRows(healForm, "Home", "*Work"), map[string]string{healRows(healForm, "*Work", "Home"): "exact", healRows(healForm, "Home"): "not_found"}},
		{"the only form", healRows(healForm, "*Work"), map[string]string{healRows(healForm, "Home"): "not_found"}},
		{"a question", `<dialog open><p>Save the draft?</p><button id=ok it>OK</button></dialog>`, map[string]string{
			`<dialog open><p>Delete the draft?</p><button id=ok>OK</button></dialog>`: "not_found",
		}},
		{"a field", `<label>Nickname <input name=nickname it></label>`, map[string]string{
			`<label>Handle <input name=nickname it></label>`: "healed", `<label>Pet <input name=pet></label>`: "not_found",
			`<label>Pet <input name=pet placeholder=Nickname></label>`: "not_found",
		}},
		{"a field that its form still sends", `<form action=/a><label>Notes <input name=content it></label></form>`, map[string]string{
			`<form action=/a><label>Remarks <input name=content it></label></form>`: "healed", `<form action=/b><label>Remarks <input name=content></label></form>`: "not_found",
		}},
		{"a form with two ways to add", `<h1>Issue</h1><form action=/new><p>Tools <button it>Add</button><button>Bold</button><button>Link</button><button>Code</button></p><p style="margin-top:400px">All done? <button>Create</button></form>`, map[string]string{
			`<h1>Issue</h1><form action=/new><p>Tools <button>Bold</button><button>Link</button><button>Code</button></p><p style="margin-top:400px">All done? <button>Create</button></form>`: "not_found",
		}},
		{"a name that gains words", `<title>Your profile</title><form><button it>Update address</button></form>`, map[string]string{
			`<title>Your profile</title><form><button it>Update address profile</button></form>`: "healed", `<title>Your profile</title><form><button it>Change address</button></form>`: "healed",
			`<title>Your profile</title><form><button>Edit address</button></form>`:        "not_found",
			`<title>Your profile</title><form><button>Update address book</button></form>`: "not_found", `<title>Your profile</title><form><button>Submit address</button></form>`: "not_found",
		}},
		{"a key inside a word of the name", `<ul><li>u <a href=/a it>Open unit</a></ul>`, map[string]string{`<ul><li>v <a href=/b>Open unit</a></ul>`: "not_found"}},
		{"a key with other ornaments", healRows(healPlain, "Ann", "*Bob"), map[string]string{
			healRows(healPlain, "Ann", "*[Bob]"): "exact", healRows(healPlain, "[Bob]", "Ann"): "not_found",
		}},
		{"a word that its card explains", box("Clear cache", " it"), map[string]string{box("Clear cache", " it") + box("Wipe database", ""): "exact", box("Wipe database", ""): "not_found"}},
		{"a word that its form explains", `<form><p>To Jane Doe</p><button it>Transfer</button></form>`, map[string]string{`<form><p>To Mark Hill</p><button>Transfer</button></form>`: "not_found"}},
		{"an id that another form has", `<h2>Payout</h2><form action=/out><input id=sum aria-label=Amount it></form>`, map[string]string{
			`<h2>Top up</h2><form action=/in><input id=sum aria-label=Amount></form>`: "not_found",
		}},
		{"a tab's panel", tabs(true, false, " it"), map[string]string{tabs(true, false, " it"): "exact", tabs(false, true, ""): "not_found"}},
		{"a name that loses its object", `<h2>Alerts</h2><button it>Share with team</button>`, map[string]string{`<h2>Alerts</h2><button>Share</button>`: "not_found"}},
		{"a plain shape", `<button it><svg width=9 height=9><circle r=4 /></svg></button>`, map[string]string{
			`<button aria-label=Settings it><svg width=9 height=9><circle r=4 /></svg></button>`: "healed", healIcon("", "M0 0h9v9z", ""): "not_found",
		}},
		{"namesakes in a table", staff("*John Smith", "john@a.test", "Ann", "ann@a.test"), map[string]string{staff("John Smith", "js@b.test", "Ann", "ann@a.test"): "not_found"}},
		{"a payment's row", refunds("*Acme", "#1041"), map[string]string{refunds("Acme", "#1057"): "not_found"}},
		{"a whole column", table("Ant hill", "*Bee hive"), map[string]string{
			strings.ReplaceAll(table("Ant hill", "*Bee hive"), ">Delete", ">Delete nest"): "healed", strings.Replace(table("Bee hive", "Ant hill"), ">Delete", ">Delete nest", 1): "not_found",
		}},
		{"a yes", `<dialog open><p>Remove Bob from the team?</p><button it>Yes</button></dialog>`, map[string]string{
			`<dialog open><p>Remove Bob from the team?</p><button it>Yes, remove</button></dialog>`: "healed", `<dialog open><p>Remove Bob from the team?</p><button>Yes, remove all</button></dialog>`: "not_found",
		}},
		{"a dialog about one record", event("Review", `<button it>Accept</button>`), map[string]string{
			event("Lunch", `<button>Accept</button>`): "not_found", strings.Replace(event("Review", `<button it>Accept</button>`), "2 awaiting", "1 maybe", 1): "exact",
		}},
		{"a destructive action under a heading", `<h1>Review</h1><button id=d it>Delete this event</button>`, map[string]string{
			`<h1>Lunch</h1><button id=d>Delete this event</button>`: "not_found", `<h1>Review</h1><button>Delete events</button>`: "not_found",
		}},
		{"a step through the months", `<h1>March 2027</h1><button it>Next month</button>`, map[string]string{`<h1>April 2027</h1><button it>Next month</button>`: "healed"}},
		{"a table under a heading", `<h2>Outbound flight</h2>` + refunds("*Acme", "Open"), map[string]string{`<h2>Return flight</h2>` + refunds("Acme", "Open"): "not_found"}},
		{"an answer", `<fieldset><legend>Come again?</legend><label><input type=radio it>Yes</label></fieldset>`, map[string]string{
			`<fieldset><legend>Any problems?</legend><label><input type=radio>Yes</label></fieldset>`: "not_found",
		}},
		{"a wizard's one field", `<form><label>Your town <input name=answer it></label></form>`, map[string]string{`<form><label>Your pet <input name=answer></label></form>`: "not_found"}},
		{"a word from the middle", `<h2>Failed jobs</h2><button it>Retry failed jobs</button>`, map[string]string{
			`<h2>Failed jobs</h2><button>Retry jobs</button>`: "not_found", `<h2>Failed jobs</h2><button it>Retry failed jobs (Ctrl+Shift+7)</button>`: "exact",
		}},
		{"a name that holds its key", `<h2>Branches</h2><ul><li>main <button it>Rename main</button></ul>`, map[string]string{
			`<h2>Branches</h2><ul><li>main</ul><form action=/b><h2>Tags</h2><button>Rename main</button></form>`: "not_found",
		}},
		{"options on one line", `<ul><li><label><input type=radio it>Rows</label> <label><input type=radio>Tiles</label></ul>`, map[string]string{
			`<ul><li><label><input type=radio it>Rows</label> <label><input type=radio>Grid</label></ul>`: "healed",
		}},
		{"a field's button", `<form><input aria-label="Promo code"><button it>Check</button></form>`, map[string]string{
			`<form><input aria-label="Promo code"><button it>Check code</button></form>`: "healed", `<form><input aria-label="Check stock"><button>Check stock</button></form>`: "not_found",
		}},
		{"an object for another", `<h2>Account</h2><button it>Delete page</button>`, map[string]string{`<h2>Account</h2><button>Delete account</button>`: "not_found"}},
		{"a way out", `<h1>Order</h1><form><button id=b it>Cancel</button></form>`, map[string]string{`<h1>Order</h1><form><button id=b>Cancel order</button></form>`: "not_found"}},
		{"a name that loses words", editor(`Add a table`, `<button it>Create issue</button>`), map[string]string{
			editor(`Add a table`, `<button it>Create</button>`): "healed", editor(`Add a table`, `<br><br><br><button it>Create</button>`): "healed",
			editor(`Add`, ``): "not_found", editor(`Add a link`, ``): "not_found",
		}},
		{"an optional word that is the object", `<button it>Add link</button>`, map[string]string{`<button>Add page</button>`: "not_found", `<button it>Insert a link</button>`: "healed"}},
		{"a button that another form has", `<p>Cookies</p><button it>×</button>`, map[string]string{`<p>Cookies</p><form action=/b><h2>Offers</h2><button>×</button></form>`: "not_found"}},
		{"a link with a query", `<a href="/?do=recent" it>Recent changes</a>`, map[string]string{
			`<a href="/?do=recent" it>Journal</a>`: "healed", `<a href="/?do=index">Journal</a>`: "not_found", `<a href="/?do=index">Latest changes</a>`: "not_found",
		}},
		{"a link whose query has a secret", `<a href="/?token=abc" it>Recent changes</a>`, map[string]string{`<a href="/?token=xyz">Journal</a>`: "not_found"}},
		{"one of a group", options(`dark it`, `Dark`), map[string]string{options(`dark it`, `Night`): "healed", options(`sepia`, `Night`): "not_found"}},
		{"a box that is sent by number", `<form><label><input type=checkbox name=tags value=7 it>Red</label></form>`, map[string]string{
			`<form><label><input type=checkbox name=tags value=8>Blue</label></form>`: "not_found",
		}},
		{"twin fields", twins(`Filter`, `it aria-label=Filter`), map[string]string{twins(`Sift`, `it aria-label=Narrow`): "healed"}},
		{"a count", `<button it>Inbox (3)</button>`, map[string]string{`<button it>Inbox (12)</button>`: "exact"}},
		{"a number", `<button title=Search it>Search</button>`, map[string]string{
			`<button title=Search>Search 2</button>`: "not_found", `<button title=Search>Hand over</button>`: "not_found", `<button title=Search it>[Search]</button>`: "healed",
			`<button title=Search>Nemoj Search</button>`: "not_found",
		}},
		{"plain text", `<ul><li>Apples<li it>Pears</ul>`, map[string]string{`<ul><li><b it>Pears</b><li>Apples</ul>`: "exact", `<ul><li>Apples<li>Plums</ul>`: "not_found"}},
		{"a shadow root", shadow(`<button it>Sign in</button>`), map[string]string{shadow(`<p><button it>Log in</button>`): "healed", shadow(`<button>Sign up</button>`): "not_found"}},
		{"twins", `<button>Go</button><button it>Go</button>`, map[string]string{
			`<button>Go</button><button it>Go</button>`: "exact", `<button>Go</button><button>Go</button><button>Go</button>`: "not_found",
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := h.record(t, c.was)
			for html, want := range c.now {
				if got := h.replay(t, html, healLook{Target: f}); got != want {
					t.Errorf("%s\ngot %s, want %s, for %#v", html, got, want, f)
				}
			}
		})
	}
}
