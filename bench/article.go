package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"strings"
)

// The article is an essay among Debian's pages, and its text is that of the page's main landmark.
const (
	articlePage = "doc/python3*/html/howto/sockets.html"
	articleText = `document.querySelector("[role=main]").innerText`
)

func (b *bench) measureArticle(ctx context.Context) (*table, error) {
	found, _ := fs.Glob(os.DirFS(b.site.root), articlePage)
	if len(found) == 0 {
		return nil, errors.New("the article is one of Debian's pages; leave out -pages")
	}
	log.Print("Reading an article.")
	url := b.site.url(found[0])
	o, err := startOracle(ctx, b.lab)
	if err != nil {
		return nil, err
	}
	var text string
	err = o.load(ctx, url)
	if err == nil {
		err = o.evaluate(ctx, articleText, &text)
	}
	o.close()
	if err != nil {
		return nil, err
	}

	bills, kept := make([]bill, len(servers)), make([]recall, len(servers))
	for i, s := range servers {
		if bills[i], kept[i], err = b.readArticle(ctx, s, url, text); err != nil {
			return nil, fmt.Errorf("%s: %w", s.name, err)
		}
	}
	t := newTable("Reading an article", servers...)
	t.add("Read", tokens, func(i int) float64 { return bills[i].read })
	t.add("Written", tokens, func(i int) float64 { return bills[i].written })
	t.add("Words kept", percent, func(i int) float64 { return kept[i].percent() })
	alone, err := countTokens(text)
	t.note("The article's bare text is %s tokens.", thousands(alone))
	return t, err
}

func (b *bench) readArticle(ctx context.Context, s *server, url, text string) (bill, recall, error) {
	d, err := b.lab.start(ctx, s)
	if err != nil {
		return bill{}, recall{}, err
	}
	defer d.close()
	var reply string
	for _, c := range s.article(url) {
		if reply, err = d.do(ctx, c); err != nil {
			return bill{}, recall{}, err
		}
	}
	spent, transcript, err := billFor(d.history)
	if err != nil {
		return bill{}, recall{}, err
	}
	kept := wordRecall([]string{text}, reply)
	return spent, kept, b.save("article-"+s.name, "Missed: "+strings.Join(kept.missed, " ")+"\n\n"+transcript)
}
