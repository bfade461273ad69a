package extract

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/leanbrowser/leanbrowser-mcp/policy"
)

func same(text string) string { return text }

func parsed(t rapid.TB, markup string) *Document {
	t.Helper()
	d, err := Parse(markup, new(policy.Secrets), same, same)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestMainContent(t *testing.T) {
	const story = "The story is long enough to outweigh what stands around it."
	for name, test := range map[string]struct{ markup, want string }{
		"landmark":           {"<p>Promo<main><nav>Crumbs</nav><p>" + story + "<aside>Note</aside></main>", story + "\n\nNote"},
		"landmark by role":   {"<p>Promo<div role=main>" + story + "</div>", story},
		"empty landmark":     {"<main>Hi</main><p>" + story, "Hi\n\n" + story},
		"one article":        {"<p>Promo<article>" + story + "</article>", story},
		"several articles":   {"<article>" + story + "</article><article><footer>By Ada</footer></article>", story + "\n\nBy Ada"},
		"furniture":          {"<header>Logo</header><div class='top-menu'>Home</div><p>" + story + "<footer><nav>Legal</nav></footer>", story},
		"header with title":  {"<header><h1>Title</h1></header><p>" + story, "# Title\n\n" + story},
		"misnamed content":   {"<div class=has-sidebar>" + story + "</div><p>End", story + "\n\nEnd"},
		"long navigation":    {"<nav>" + story + "</nav><p>Short", "Short"},
		"only furniture":     {"<header>One</header><aside>Two</aside><footer>Six</footer>", "One\n\nTwo\n\nSix"},
		"markup is retained": {`<h2>A</h2><ul><li><a href="http://a.test/" title=tip>b</a> <s>c</s></ul><pre>x  y</pre>`, "## A\n\n- [b](http://a.test/) ~~c~~\n\n```\nx  y\n```"},
		"table":              {"<table><tr><th>A<th>B<tr><td>1<td>2</table>", "| A | B |\n|---|---|\n| 1 | 2 |"},
	} {
		if got, err := mainOf(t, test.markup); got != test.want || err != nil {
			t.Errorf("%s: got %q (%v), want %q", name, got, err, test.want)
		}
	}
	if got, _ := parsed(t, "<nav>Menu</nav><main>"+story+"</main>").Markdown(); got != "Menu\n\n"+story {
		t.Errorf("the whole is %q", got)
	}
}

func TestText(t *testing.T) {
	for markup, want := range map[string]string{
		"<h1>A  title</h1><p>one\n <b>two</b>three<br>four":       "A title\none twothree\nfour",
		"<pre>if a:\n    b</pre>":                                 "if a:\n    b",
		"<table><tr><td>a<td><p>b<p>c<tr><td>d<td>e</table>":      "a\tb c\nd\te",
		"<table><tr><td><p>a<p>b<table><tr><td>c</table></table>": "a\nb\nc",
		"<table><tr><th>a<th>b<th>c<tr><td><td><td>3</table>":     "a\tb\tc\n\t\t3",
		"Name <input value=Ada><img alt=logo>":                    "Name Ada",
		"<frameset></frameset>":                                   "",
	} {
		if got := parsed(t, markup).Text(); got != want {
			t.Errorf("%s: got %q, want %q", markup, got, want)
		}
	}
}

func TestLinks(t *testing.T) {
	got := parsed(t, `<a href=/a> One <b>link</b></a><a href=/a>One link</a><a href=/a>Again</a><a>None</a><a href=/b><img alt=Logo></a><a href=/c aria-label=Cart title=Cart></a><a href=/d title=Tip></a>`).Links()
	if want := []Link{{"One link", "/a"}, {"Again", "/a"}, {"Logo", "/b"}, {"Cart", "/c"}, {"Tip", "/d"}}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestEveryTextAndAddressIsFiltered(t *testing.T) {
	d, err := Parse(`<a href="/?k=token" title=secret>a secret</a><img src="/?k=token&amp;secret">`, new(policy.Secrets), strings.NewReplacer("secret", "S").Replace, strings.NewReplacer("token", "T").Replace)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := d.HTML(), `<a href="/?k=T" title="S">a S</a><img src="/?k=T&amp;S"/>`; got != want {
		t.Errorf("got %s", got)
	}
}

func TestHTMLKeepsPreformattedText(t *testing.T) {
	if got, want := parsed(t, "<p>a</p>\n \n\n<pre>b\n\nc</pre>").HTML(), "<p>a</p>\n<pre>b\n\nc</pre>"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEndlessNestingIsRefused(t *testing.T) {
	if _, err := Parse(strings.Repeat("<div>", 5000), new(policy.Secrets), same, same); err == nil {
		t.Error("no error")
	}
}

func mainOf(t *testing.T, markup string, types ...string) (string, error) {
	d := parsed(t, markup)
	d.KeepMainContent(types)
	return d.Markdown()
}
