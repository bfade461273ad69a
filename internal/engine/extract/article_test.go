package extract

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// prose is some paragraphs, each of which begins with word.
func prose(word string, paragraphs int) string {
	return numbered(paragraphs, "<p>"+word+" # is where the river, swollen by a week of rain, rose over its banks, and the people of the town, who had seen it before, moved uphill.</p>")
}

// numbered repeats markup, with a number in place of each #.
func numbered(count int, markup string) (all string) {
	for i := range count {
		all += strings.ReplaceAll(markup, "#", fmt.Sprint(i+1))
	}
	return all
}

const (
	menu   = `<div><a href="http://news.test/">Front page</a> <a href="http://news.test/sport">Sport</a></div>`
	teaser = `<a href="http://news.test/other">Another story that has a long headline</a>`
)

func checkMain(t *testing.T, markup string, types []string, has, lacks []string) {
	t.Helper()
	got, err := mainOf(t, markup, types...)
	if err != nil {
		t.Fatal(err)
	}
	for _, part := range has {
		if !strings.Contains(got, part) {
			t.Errorf("%q is lost from:\n%s", part, got)
		}
	}
	for _, part := range lacks {
		if strings.Contains(got, part) {
			t.Errorf("%q is left in:\n%s", part, got)
		}
	}
}

func TestAnArticleLosesItsClutter(t *testing.T) {
	for name, test := range map[string]struct{ inside, after, gone string }{
		"fixed to the screen":          {inside: `<div lb-fixed>` + prose("Offer", 1) + `</div>`, gone: "Offer"},
		"named as an aside":            {inside: `<div class=inlineNewsletter>` + prose("Offer", 1) + `</div>`, gone: "Offer"},
		"photograph":                   {inside: `<figure><img src="http://news.test/a.jpg"><figcaption>The bridge</figcaption></figure>`, gone: "bridge"},
		"teaser":                       {inside: `<p>Read: ` + teaser + `</p>`, gone: "Another"},
		"scrap that Readability drops": {inside: `<div class=banner>Listen now</div>`, gone: "Listen"},
		"a heading over nothing":       {after: `<h2>More stories</h2><ul>` + numbered(3, "<li>"+teaser) + `</ul>`, gone: "More stories"},
	} {
		t.Run(name, func(t *testing.T) {
			checkMain(t, menu+`<h1>Flood</h1><div>`+prose("Start", 5)+test.inside+prose("End", 5)+test.after+`</div>`,
				[]string{"NewsArticle"}, []string{"# Flood", "Start 1", "End 5"}, []string{"Front page", test.gone})
		})
	}
}

func TestAnArticleKeepsItsParts(t *testing.T) {
	for markup, want := range map[string]string{
		`<p>As <a class=related href="http://news.test/a">we said</a> before.`:             "As [we said](http://news.test/a) before.",
		`<p><a href="http://agency.test/report">The agency's full report on the flood</a>`: "(http://agency.test/report)",
		`<div class=header><h2>Aftermath</h2></div>`:                                       "## Aftermath",
		`<h2>` + teaser + `</h2>`:                          "## [Another",
		`<div class=extra><ul><li>Sand<li>Bags</ul></div>`: "- Sand\n- Bags",
		`<div class=meta><table><tr><th>Day<th class=date>Level<tr><td>Monday<td>4</table></div>`:      "| Day | Level |",
		`<pre><code class=language-go>x <span class=comment>// y</span></code></pre><p>See: ` + teaser: "```go\nx // y\n```\n\nSee: [Another",
		`<aside>` + prose("Note", 1) + `</aside>`:                                                      "Note 1",
		`<img alt=Map src="http://news.test/map.png">`:                                                 "![Map](http://news.test/map.png)",
	} {
		checkMain(t, menu+`<div>`+prose("Start", 5)+markup+prose("End", 5)+`</div>`, []string{"article"}, []string{want}, []string{"Front page"})
	}
}

func TestWhatSurroundsAnArticle(t *testing.T) {
	story := `<h1>Flood</h1><p>By Ada</p><div>` + prose("Lead", 1) + `<div lb-box="0 800">` + prose("Story", 8) + `</div></div>`
	want := []string{"# Flood", "Lead 1", "Story 8"}
	checkMain(t, story+`<div id=comments>`+prose("Reply", 20)+`</div>`, []string{"https://schema.org/BlogPosting"}, want, []string{"By Ada", "Reply"})
	checkMain(t, menu+`<div class=entry-content>`+prose("Story", 8)+`</div>`, nil, []string{"Story 8"}, []string{"Front page"})

	checkMain(t, `<article>`+story+`</article><div><ul>`+numbered(300, "<li>Rain in town #")+`</ul></div>`, []string{"article"}, want, []string{"Rain in town"})

	// Only where it is drawn tells a column of other matter from more of the page.
	column := func(box string) string {
		return story + `<div><div lb-box="` + box + `"><ul>` + numbered(100, "<li>Rain in town #") + `</ul></div></div>`
	}
	checkMain(t, column("820 1100"), []string{"article"}, want, []string{"Rain in town"})
	checkMain(t, column("0 800"), []string{"article"}, []string{"Story 8", "Rain in town 100"}, nil)
}

// Each of these pages claims to be an article.
func TestOtherPagesKeepTheirContent(t *testing.T) {
	wrapped := func(markup string) string { return `<div><div><div>` + markup + `</div></div></div>` }
	for name, test := range map[string]struct{ markup, want string }{
		"little prose":                           {`<h1>Order</h1><div><p>Your order has left our warehouse, and is on its way.<p>It should be with you, at the latest, by Friday.</div><div>Total 12</div>`, "Total 12"},
		"much else":                              {`<h1>Teapots</h1>` + wrapped(prose("About", 3)) + `<ul>` + numbered(60, `<li><a href="http://shop.test/#">Teapot #</a> £#`) + `</ul>`, "Teapot 60"},
		"much between the headline and the text": {`<h1>Teapots</h1><ul>` + numbered(90, `<li><a href="http://shop.test/#">Teapot #</a> £#`) + `</ul>` + wrapped(prose("About", 10)), "Teapot 90"},
		"lists of links":                         {menu + `<div>` + prose("About", 9) + `<ul>` + numbered(20, `<li><a href="http://news.test/#">Chapter # of the flood's history</a>`) + `</ul></div>`, "Chapter 20"},
		"tables or listings elsewhere":           {wrapped(prose("Usage", 10)) + `<div><table>` + numbered(6, `<tr><td>--flag-#<td>off`) + `</table></div>`, "flag-6"},
		"one post or section of several": {`<div class=post>` + wrapped(`<div class=words>`+prose("Question", 12)+`</div>`) + `</div>` +
			numbered(20, `<div class=post>`+wrapped(`<div class=words>Same here, on build #</div>`)+`</div>`), "build 20"},
		"records": {`<div>` + numbered(4, `<div class=post><div class=author>Member #</div>`+prose("Post", 1)+prose("More", 1)+`</div>`) + `</div>`, "Member 4"},
	} {
		t.Run(name, func(t *testing.T) { checkMain(t, test.markup, []string{"article"}, []string{test.want}, nil) })
	}
	thread := `<div>` + prose("Question", 8) + `</div><div class=comments><p>Fixed in 2.1</div>`
	checkMain(t, thread, []string{"article", "QAPage"}, []string{"Fixed in 2.1"}, nil)
	checkMain(t, thread, nil, []string{"Fixed in 2.1"}, nil)
}

func TestRealReferencePagesAndApplicationsKeepTheirContent(t *testing.T) {
	pages, _ := filepath.Glob("../../reader/records/testdata/corpus/*.html")
	if len(pages) == 0 {
		t.Fatal("no pages")
	}
	for _, page := range pages {
		markup, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		d := parsed(t, string(markup))
		sizes := measure(d.root)
		content := sizes.of(withoutBoilerplate(d.root, sizes).texts()).text
		if kept, _ := d.KeepMainContent(nil); kept < content {
			t.Errorf("%s keeps %d of %d characters", page, kept, content)
		}
		if kept, _ := parsed(t, string(markup)).KeepMainContent([]string{"article"}); kept*10 < content*9 {
			t.Errorf("%s keeps %d of %d characters if it claims to be an article", page, kept, content)
		}
	}
}

func TestDropAddresses(t *testing.T) {
	d := parsed(t, `<p>See <a href="http://a.test/"><b>this</b></a><img alt=map src="http://a.test/m.png">now`)
	d.DropAddresses()
	if got, _ := d.Markdown(); got != "See **this** map now" {
		t.Error(got)
	}
}
