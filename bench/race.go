package main

import (
	"context"
	"fmt"
	"log"
	"strings"
	"time"
)

const clicksPerRound = 5

// result holds one server's samples. Times are in milliseconds.
type result struct {
	name string

	definitions, wholePages, written float64
	firstViews                       []float64
	words, controls                  recall

	ready, firstPage, clicks []float64
	// opens and rereads have a list of samples for each page.
	opens, rereads [][]float64
	megabytes      float64
}

// race is one run of the group "pages". drivers and results are in the order of servers.
type race struct {
	*bench
	drivers []*driver
	results []result
	turns   int
}

func (b *bench) measurePages(ctx context.Context) (*table, error) {
	r := &race{bench: b}
	for _, s := range servers {
		n := len(r.paths)
		r.results = append(r.results, result{name: s.name, opens: make([][]float64, n), rereads: make([][]float64, n)})
	}
	if err := r.sideBySide(ctx); err != nil {
		return nil, err
	}
	// Starts come last, when every server's files are in the disk cache.
	log.Print("Timing starts.")
	for range r.starts {
		if err := r.inTurn(func(i int) error { return r.timeStart(ctx, servers[i], &r.results[i]) }); err != nil {
			return nil, err
		}
	}
	return pagesTable(r.results), nil
}

// inTurn does a step for one server after another, and lets a different one go
// first each time, so that a machine's slow moments fall on all alike.
func (r *race) inTurn(step func(i int) error) error {
	r.turns++
	for n := range servers {
		i := (r.turns + n) % len(servers)
		if err := step(i); err != nil {
			return fmt.Errorf("%s: %w", servers[i].name, err)
		}
	}
	return nil
}

// sideBySide takes the measures for which all the servers run at once, the others idle while one works.
func (r *race) sideBySide(ctx context.Context) error {
	var urls []string
	for _, path := range r.paths {
		urls = append(urls, r.site.url(path))
	}
	log.Printf("Reading Chrome's accessibility tree of %d pages.", len(urls))
	contents, err := readContents(ctx, r.lab, urls)
	if err != nil {
		return fmt.Errorf("reading the accessibility tree: %w", err)
	}
	for i, s := range servers {
		d, err := r.lab.start(ctx, s)
		if err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		defer d.close()
		r.drivers = append(r.drivers, d)
		if r.results[i].definitions, err = definitionTokens(d); err != nil {
			return err
		}
	}
	// Tokens come first: refs grow longer with use, and the counts must not depend on -rounds.
	log.Print("Counting tokens.")
	for page, url := range urls {
		if err := r.inTurn(func(i int) error { return r.countPage(ctx, i, page, url, contents[page]) }); err != nil {
			return fmt.Errorf("%s: %w", r.paths[page], err)
		}
	}
	for round := range r.rounds {
		log.Printf("Timing pages, round %d of %d.", round+1, r.rounds)
		for page, url := range urls {
			// The query keeps the document out of Chrome's cache.
			url = fmt.Sprintf("%s?%d", url, round)
			if err := r.inTurn(func(i int) error { return r.timePage(ctx, i, page, url) }); err != nil {
				return fmt.Errorf("%s: %w", r.paths[page], err)
			}
		}
	}
	log.Print("Timing clicks.")
	if err := r.timeClicks(ctx); err != nil {
		return err
	}
	return r.inTurn(func(i int) (err error) {
		r.results[i].megabytes = unmeasured
		if d := r.drivers[i]; d.stopDaemon == nil {
			r.results[i].megabytes, err = residentMegabytes(d.client.cmd.Process.Pid)
		}
		return err
	})
}

func definitionTokens(d *driver) (float64, error) {
	text, err := d.client.definitions()
	if err != nil {
		return 0, err
	}
	return countTokens(text)
}

func (r *race) countPage(ctx context.Context, i, page int, url string, want content) error {
	d, result := r.drivers[i], &r.results[i]
	view, err := d.firstView(ctx, url)
	if err != nil {
		return err
	}
	opened, whole, err := d.wholePage(ctx, url)
	if err != nil {
		return err
	}
	viewTokens, err := countTokens(view)
	if err != nil {
		return err
	}
	wholeTokens, err := countTokens(opened + "\n" + whole)
	if err != nil {
		return err
	}
	words, controls := wordRecall(want.texts, whole), controlRecall(want.controls, d.controls(whole))
	result.firstViews = append(result.firstViews, viewTokens)
	result.wholePages += wholeTokens
	result.words.add(words)
	result.controls.add(controls)
	text := fmt.Sprintf("%s\nMissed %d of %d words: %s\nMissed %d of %d controls: %q\n\nFirst view, %.0f tokens:\n%s\n\nWhole page, %.0f tokens with opening it:\n%s\n",
		r.paths[page], len(words.missed), words.wanted, strings.Join(words.missed, " "),
		len(controls.missed), controls.wanted, controls.missed, viewTokens, view, wholeTokens, whole)
	return r.save(fmt.Sprintf("%02d-%s", page+1, d.name), text)
}

func (r *race) timePage(ctx context.Context, i, page int, url string) error {
	d, result := r.drivers[i], &r.results[i]
	began := time.Now()
	if _, err := d.firstView(ctx, url); err != nil {
		return err
	}
	result.opens[page] = append(result.opens[page], milliseconds(time.Since(began)))
	began = time.Now()
	_, err := d.do(ctx, d.view)
	result.rereads[page] = append(result.rereads[page], milliseconds(time.Since(began)))
	return err
}

func (r *race) timeClicks(ctx context.Context) error {
	buttons := make([]control, len(servers))
	err := r.inTurn(func(i int) (err error) {
		buttons[i], err = r.openCounter(ctx, r.drivers[i])
		return err
	})
	for n := 1; err == nil && n <= r.rounds*clicksPerRound; n++ {
		err = r.inTurn(func(i int) error {
			began := time.Now()
			err := r.drivers[i].clickAndSee(ctx, buttons[i], fmt.Sprintf(counterResult, n))
			r.results[i].clicks = append(r.results[i].clicks, milliseconds(time.Since(began)))
			return err
		})
	}
	return err
}

// openCounter returns the counter page's button, which also proves that the page was read.
func (r *race) openCounter(ctx context.Context, d *driver) (control, error) {
	view, err := d.firstView(ctx, r.site.url(counterPath))
	if err != nil {
		return control{}, err
	}
	return named(d.controls(view), counterButton)
}

func (r *race) timeStart(ctx context.Context, s *server, result *result) error {
	d, err := r.lab.start(ctx, s)
	if err != nil {
		return err
	}
	defer d.close()
	began := time.Now()
	button, err := r.openCounter(ctx, d)
	if err != nil {
		return err
	}
	result.firstPage = append(result.firstPage, milliseconds(d.client.ready+time.Since(began)))
	result.ready = append(result.ready, milliseconds(d.client.ready))
	// What is written is counted on a new server, whose refs are still short.
	if result.written > 0 {
		return nil
	}
	if err := d.clickAndSee(ctx, button, fmt.Sprintf(counterResult, 1)); err != nil {
		return err
	}
	spent, _, err := billFor(d.history)
	result.written = spent.written
	return err
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }
