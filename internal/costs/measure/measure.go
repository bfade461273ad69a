// Package measure reads Claude Code's transcripts, and tells what the model
// calls that used a browser cost. Nothing of a message's text is kept or shown.
package measure

import (
	"cmp"
	"context"
	"hash/maphash"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
)

// Report is the browser steps of some transcripts.
type Report struct {
	Schema string `json:"schema"`
	// Main is the steps of conversations themselves, and Runner those of their subagents.
	Main   Context `json:"main"`
	Runner Context `json:"runner"`
	// Ratio is Main's median over Runner's. It is nil until each has minSteps.
	Ratio        *float64 `json:"ratio"`
	SkippedLines int      `json:"skipped_lines"`
	// Breakdown has the most steps first.
	Breakdown []Part `json:"breakdown"`
	// Dollars is for the steps that have a price.
	Dollars         float64                `json:"dollars"`
	UnpricedSteps   int                    `json:"unpriced_steps"`
	PricesAsOf      string                 `json:"prices_as_of"`
	OverTime        figures.Series[Period] `json:"over_time"`
	Files           int                    `json:"files"`
	UnreadableFiles int                    `json:"unreadable_files"`
	// UndatedSteps have no time. They are not in OverTime, nor in any report that has a start.
	UndatedSteps int `json:"undated_steps"`
	// Quarters are the quarter hours of OverTime, each with a moment in it as its start, for a reader in another time zone.
	Quarters []Period `json:"-"`
}

// minSteps is the fewest whose median says anything.
const minSteps = 3

// Context is the tokens that some steps read.
type Context struct {
	Steps int `json:"steps"`
	figures.Spread
	// RereadShare is the part of Total that was read from the cache.
	RereadShare float64 `json:"reread_share"`
}

// Part is the steps of one browser server under one model.
type Part struct {
	Server string `json:"server"`
	Model  string `json:"model"`
	Context
	RunnerSteps  int   `json:"runner_steps"`
	OutputTokens int64 `json:"output_tokens"`
	// Dollars and DollarsPerStep are for the steps that have a price, and nil if none has.
	Dollars        *float64 `json:"dollars"`
	DollarsPerStep *float64 `json:"dollars_per_step"`
	UnpricedSteps  int      `json:"unpriced_steps"`
	PriceAsOf      string   `json:"price_as_of,omitempty"`
}

// Period is the steps of an hour or a day.
type Period struct {
	Start         time.Time `json:"start"`
	Steps         int       `json:"steps"`
	UnpricedSteps int       `json:"unpriced_steps"`
	Tokens        int64     `json:"tokens"`
	MainDollars   float64   `json:"main_dollars"`
	RunnerDollars float64   `json:"runner_dollars"`
}

// Empty is the report of no transcripts.
func Empty(prices *Prices) *Report { return newTally(prices).report() }

// Read measures the steps from since on. path is Claude Code's folder, any folder of transcripts, or one transcript.
func Read(ctx context.Context, path string, since time.Time, prices *Prices) (*Report, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(filepath.Join(path, "projects")); err == nil && info.IsDir() {
		path = filepath.Join(path, "projects")
	}
	s := scan{messages: map[uint64]message{}, seed: maphash.MakeSeed(), seen: map[string]bool{}}
	if info, err := os.Stat(path); err != nil {
		return nil, err
	} else if info.IsDir() {
		s.walk(ctx, path, false)
	} else {
		s.file(ctx, path, holdsSubagents(filepath.Dir(path)))
	}
	t, undated := newTally(prices), 0
	for _, m := range s.messages {
		if m.server == noServer {
			continue
		}
		if m.at == 0 {
			undated++
		}
		if since.IsZero() || int64(m.at) >= since.Unix() {
			t.add(servers[m.server], m.model.Value(), m)
		}
	}
	r := t.report()
	r.UndatedSteps, r.SkippedLines, r.Files, r.UnreadableFiles = undated, s.skippedLines, s.files, s.unreadable
	return r, ctx.Err()
}

// contexts gathers what steps read.
type contexts struct {
	tokens figures.Sample
	reread int64
}

func summed(parts ...*contexts) Context {
	var all figures.Sample
	var reread int64
	for _, part := range parts {
		all, reread = append(all, part.tokens...), reread+part.reread
	}
	spread := all.Spread()
	return Context{len(all), spread, figures.Share(reread, spread.Total)}
}

type partTally struct {
	Part
	main, runner contexts
	tiers        []price
	dollars      float64
}

type tally struct {
	prices   *Prices
	parts    map[[2]string]*partTally
	timeline figures.Timeline[Period]
}

func newTally(prices *Prices) *tally {
	return &tally{prices, map[[2]string]*partTally{}, figures.Timeline[Period]{}}
}

func (t *tally) add(server, model string, m message) {
	p := t.parts[[2]string{server, model}]
	if p == nil {
		p = &partTally{Part: Part{Server: server, Model: model}, tiers: t.prices.of(model)}
		t.parts[[2]string{server, model}] = p
	}
	period := &Period{}
	if m.at != 0 {
		at := time.Unix(int64(m.at), 0)
		period = t.timeline.At(at)
		period.Start = at
	}
	side, spent := &p.runner, &period.RunnerDollars
	if m.main {
		side, spent = &p.main, &period.MainDollars
	}
	side.tokens.Add(m.context())
	side.reread += int64(m.reread)
	p.OutputTokens += int64(m.output)
	period.Steps++
	period.Tokens += m.context()
	if usd, asOf := dollars(p.tiers, m.usage); asOf == "" {
		p.UnpricedSteps++
		period.UnpricedSteps++
	} else {
		p.dollars, *spent, p.PriceAsOf = p.dollars+usd, *spent+usd, min(cmp.Or(p.PriceAsOf, asOf), asOf)
	}
}

// rounded drops the noise that the order of adding leaves in a sum of dollars.
func rounded(usd float64) float64 { return math.Round(usd*1e9) / 1e9 }

func (t *tally) report() *Report {
	r := &Report{Schema: "leanbrowser-measure/1", Breakdown: []Part{}, PricesAsOf: t.prices.asOf}
	var main, runner []*contexts
	for _, p := range t.parts {
		main, runner = append(main, &p.main), append(runner, &p.runner)
		p.Context, p.RunnerSteps = summed(&p.main, &p.runner), len(p.runner.tokens)
		if priced := p.Steps - p.UnpricedSteps; priced > 0 {
			p.Dollars, p.DollarsPerStep = new(rounded(p.dollars)), new(rounded(p.dollars/float64(priced)))
		}
		r.Breakdown, r.Dollars, r.UnpricedSteps = append(r.Breakdown, p.Part), rounded(r.Dollars+p.dollars), r.UnpricedSteps+p.UnpricedSteps
	}
	slices.SortFunc(r.Breakdown, func(a, b Part) int {
		return cmp.Or(b.Steps-a.Steps, cmp.Compare(a.Server, b.Server), cmp.Compare(a.Model, b.Model))
	})
	if r.Main, r.Runner = summed(main...), summed(runner...); min(r.Main.Steps, r.Runner.Steps) >= minSteps && r.Runner.Median > 0 {
		r.Ratio = new(r.Main.Median / r.Runner.Median)
	}
	r.Quarters = []Period{}
	for _, quarter := range t.timeline {
		r.Quarters = append(r.Quarters, *quarter)
	}
	r.OverTime = t.timeline.Series(time.Local, func(p *Period, start time.Time, more Period) {
		*p = Period{start, p.Steps + more.Steps, p.UnpricedSteps + more.UnpricedSteps, p.Tokens + more.Tokens,
			rounded(p.MainDollars + more.MainDollars), rounded(p.RunnerDollars + more.RunnerDollars)}
	})
	return r
}
