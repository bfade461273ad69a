package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"
	"strings"
	"time"
)

const (
	largeRows   = 50_000
	largeButton = "Take 41234"
	// largeFound is more than the query, so that a reply which only repeats that does not pass.
	largeQuery, largeFound = "43210", "Part 43210"
)

// largeSteps have the query last, since a server that hangs on it can do nothing afterwards.
var largeSteps = []struct {
	name  string
	limit time.Duration
	do    func(context.Context, *driver, *site) error
}{
	{"Open", 30 * time.Second, func(ctx context.Context, d *driver, s *site) error {
		_, err := d.do(ctx, d.open(s.url(largePath)))
		return err
	}},
	{"Find by name and click", 15 * time.Second, clickOnLargePage},
	{"Query", 15 * time.Second, func(ctx context.Context, d *driver, _ *site) error {
		reply, err := d.do(ctx, d.search(largeQuery))
		if err == nil && !strings.Contains(reply, largeFound) {
			return fmt.Errorf("%q is not in %.400q", largeFound, reply)
		}
		return err
	}},
}

// clickOnLargePage returns once the page has told its server of the click.
func clickOnLargePage(ctx context.Context, d *driver, s *site) error {
	click, err := d.clickFor(ctx, largeButton)
	if err != nil {
		return err
	}
	s.forgetClicks()
	if _, err := d.do(ctx, click); err != nil {
		return err
	}
	return s.awaitClick(ctx, largeButton)
}

func (b *bench) measureLargePage(ctx context.Context) (*table, error) {
	log.Print("Timing the large page.")
	alone, err := b.timeChromeAlone(ctx)
	if err != nil {
		return nil, fmt.Errorf("loading it in Chrome alone: %w", err)
	}
	t := newTable("A page of "+thousands(largeRows)+" rows", servers...)
	t.note("Chrome alone loads and draws the page in %s ms.", thousands(alone))
	times := make([][]float64, len(servers))
	for i, s := range servers {
		if times[i], err = b.timeLargePage(ctx, s, t); err != nil {
			return nil, fmt.Errorf("%s: %w", s.name, err)
		}
	}
	sums := make([]float64, len(servers))
	for n, step := range largeSteps {
		t.add(step.name, "ms", func(i int) float64 {
			if sums[i] != failed {
				sums[i] += times[i][n]
			}
			return times[i][n]
		})
	}
	t.add("All three", "ms", func(i int) float64 { return sums[i] })
	return t, nil
}

func (b *bench) timeChromeAlone(ctx context.Context) (float64, error) {
	o, err := startOracle(ctx, b.lab)
	if err != nil {
		return 0, err
	}
	defer o.close()
	if err := o.load(ctx, b.site.url(counterPath)); err != nil {
		return 0, err
	}
	began := time.Now()
	if err := o.load(ctx, b.site.url(largePath)); err != nil {
		return 0, err
	}
	err = o.evaluate(ctx, drawn, nil)
	return milliseconds(time.Since(began)), err
}

// timeLargePage returns the time of each step. The first that fails is noted in the table, and is the last to be tried.
func (b *bench) timeLargePage(ctx context.Context, s *server, t *table) ([]float64, error) {
	d, err := b.lab.start(ctx, s, s.heavyFlags...)
	if err != nil {
		return nil, err
	}
	defer d.close()
	// Starting Chrome is not part of opening the page.
	if _, err := d.do(ctx, d.open(b.site.url(counterPath))); err != nil {
		return nil, err
	}
	times := slices.Repeat([]float64{unmeasured}, len(largeSteps))
	for n, step := range largeSteps {
		limited, cancel := context.WithTimeout(ctx, step.limit)
		began := time.Now()
		err := step.do(limited, d, b.site)
		times[n] = milliseconds(time.Since(began))
		cancel()
		if err == nil {
			continue
		}
		log.Printf("%s: %s: %v", s.name, step.name, err)
		if errors.Is(err, context.DeadlineExceeded) {
			t.note("%s had not done “%s” after %.0f s.", s.name, step.name, step.limit.Seconds())
		} else {
			t.note("%s failed at “%s” after %.0f s.", s.name, step.name, times[n]/1000)
		}
		times[n] = failed
		break
	}
	return times, nil
}
