package browser

import (
	"strconv"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
)

func TestAChainOfSelectorsMeansWhatItDoesInPlaywright(t *testing.T) {
	d := drive(t)
	d.show(`<title>Stock list</title><p id=log></p><script>onclick = event => log.textContent = 'got ' + event.target.id + '.'</script>
		<button id=hidden hidden>Save</button><button id=mute aria-hidden=true>Save</button><button id=draft>Save as draft</button><button id=save aria-pressed=true>Save</button>
		<table><tr><td>Tea<td><input value=1 id=tea><td><button id=drop-tea>Drop</button><tr><td>Jug<td><input value=2 id=jug><td><button id=drop-jug>Drop</button></table>
		<div id=card><b id=bold>a &gt;&gt; "b"</b></div><input id=key type=password value=swordfish aria-label=Key aria-describedby=tip><i id=tip>Keep it safe</i>
		<button id=share title=Share> </button><input id=find placeholder="Find a part"><img id=logo alt="Our logo" width=20 height=20>
		<iframe name=f srcdoc="<button onclick=&quot;parent.log.textContent='got framed.'&quot;>Save</button>"></iframe>`)
	click := func(chain string) string {
		return `{"kind":"click","timeout_ms":100,"css":` + strconv.Quote(chain) + `}`
	}
	for _, c := range [][2]string{
		{`role=button[name="save"] >> nth=0`, "draft"},
		{`role=button[name="Save"s]`, "save"},
		{`role=button >> is=[aria-pressed=true] >> nth=-1`, "save"},
		{`role=row[name=/^Jug \d Drop$/] >> role=button`, "drop-jug"},
		{`tr >> has-not-text="jug" >> text="Drop"s`, "drop-tea"},
		{`tr >> has="role=textbox \3e \3e  value=\"2\"" >> input`, "jug"},
		{`tr >> has-not="#jug" >> xpath=//input`, "tea"},
		{`#card >> text="a \3e \3e  \"B"`, "bold"},
		{`label="key" >> description="it safe"`, "key"},
		{`role=button[name="Share"]`, "share"},
		{`placeholder="a part"`, "find"},
		{`alt="logo" >> role=img[self]`, "logo"},
		{`button >> has-text="Save"s >> visible=true >> nth=0`, "mute"},
		{`[name=f] >> frame >> role=button[name="Save"]`, "framed"},
	} {
		d.do(`{"kind":"click","css":` + strconv.Quote(c[0]) + `}`)
		d.has(d.page(), "got "+c[1]+".")
	}
	d.do(`{"kind":"wait","css":` + strconv.Quote(`:root >> has="title \3e \3e  has-text=\"Stock list\"s"`) + `}`)
	d.fails(click(`role=button[name="Save"]`), code.Ambiguous, rejected, "2 matches")
	for _, chain := range []string{`role=button >> nth=-9`, `role=button >> nth=9`, `#card >> role=button`, `#key >> value="swordfish"`, `#card >> frame >> button`} {
		d.fails(click(chain), code.NotFound, rejected)
	}
	for _, chain := range []string{`div[`, `shape=round`, `text=Save`, `role=button[name=/(/]`} {
		d.fails(click(chain), code.InvalidParams, rejected)
	}
}

func TestTypingIntoANativeListPicksTheOption(t *testing.T) {
	d := drive(t)
	d.show(`<select aria-label=Size><option value=s>Small<option value=m>Medium<option value="">None</select>`)
	d.do(`{'kind':'type','name':'Size','text':'m'}`)
	d.shows(`Size = "Medium"`)
	d.do(`{'kind':'type','name':'Size','text':''}`)
	d.shows(`Size = "None"`)
	d.fails(`{'kind':'type','name':'Size','text':'Huge','timeout_ms':100}`, code.NotFound, rejected, "Small")
}
