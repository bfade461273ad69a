package journal

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

// maxRows bounds each list, whatever the journal holds. What comes after is summed up under others.
const (
	maxRows = 5000
	others  = "(others)"
)

// rows are sums by a name that was read from a file.
type rows[Sums any] map[string]*Sums

func (r *rows[Sums]) of(name string) *Sums {
	if sums := (*r)[name]; sums != nil {
		return sums
	}
	if name = figures.Name(name); len(*r) >= maxRows {
		name = others
	}
	if *r == nil {
		*r = rows[Sums]{}
	}
	if (*r)[name] == nil {
		(*r)[strings.Clone(name)] = new(Sums)
	}
	return (*r)[name]
}

type group struct {
	calls, failed int
	times, sizes  figures.Sample
}

func (g *group) add(l *line) {
	if g.calls++; l.Failure != "" {
		g.failed++
	}
	// A call that never ended has no time, and a command's step no reply.
	if l.Failure != unfinished {
		if g.times.Add(l.DurationMS); l.Operation == toolCall {
			g.sizes.Add(l.BytesOut)
		}
	}
}

func (g *group) totals() Totals {
	return Totals{g.calls, g.failed, figures.Share(g.calls-g.failed, g.calls), g.times.Spread(), g.sizes.Spread()}
}

type failures struct {
	cost
	hosts rows[int]
}

func (f *failures) topHost() (top string) {
	most := 0
	for host, calls := range f.hosts {
		if *calls > most || (*calls == most && host < top) {
			top, most = host, *calls
		}
	}
	return top
}

type tally struct {
	stats        Stats
	from, to     time.Time
	tools, sites rows[group]
	failures     rows[failures]
	// misses are by kind, then by host.
	misses   rows[rows[int]]
	timeline figures.Timeline[Period]
	habits   *habits
}

func (t *tally) add(l *line) {
	if t.from.IsZero() || l.Time.Before(t.from) {
		t.from = l.Time
	}
	if l.Time.After(t.to) {
		t.to = l.Time
	}
	t.tools.of(l.Tool).add(l)
	if l.Host != "" {
		t.sites.of(l.Host).add(l)
	}
	period := t.timeline.At(l.Time)
	period.Calls++
	period.BytesOut += max(l.BytesOut, 0)
	if l.Failure != "" {
		period.Failed++
		mode := t.failures.of(l.Failure)
		if mode.add(1, l.BytesOut, l.DurationMS); l.Host != "" {
			*mode.hosts.of(l.Host)++
		}
	}
	steps := l.Steps
	if len(steps) == 0 && l.Outcome != "" {
		steps = []facts{l.facts}
	}
	for _, step := range steps {
		t.addStep(step)
	}
	t.habits.add(l, steps)
}

func (t *tally) addStep(step facts) {
	s := &t.stats
	if s.Steps++; step.Outcome == receipts.Unknown {
		s.Unknown++
	}
	if step.Healed {
		s.Healed++
	}
	if step.ExpectHeld != nil && step.Outcome == receipts.Completed {
		if s.ExpectChecked++; !*step.ExpectHeld {
			s.ExpectMissed++
			*t.misses.of(step.Kind).of(step.Host)++
		}
	}
}

// listed makes a row of each of the sums, with the highest count first.
func listed[Sums, Row any](sums rows[Sums], row func(string, *Sums) Row, key func(Row) (int, string)) []Row {
	list := []Row{}
	for name, sum := range sums {
		list = append(list, row(name, sum))
	}
	return ranked(list, key)
}

func ranked[Row any](list []Row, key func(Row) (count int, name string)) []Row {
	slices.SortFunc(list, func(a, b Row) int {
		countA, nameA := key(a)
		countB, nameB := key(b)
		return cmp.Or(countB-countA, cmp.Compare(nameA, nameB))
	})
	return list
}

func (t *tally) finish() *Stats {
	s := t.stats
	s.BySite = listed(t.sites, func(host string, g *group) SiteTotals { return SiteTotals{host, g.totals()} }, func(r SiteTotals) (int, string) { return r.Calls, r.Host })
	s.ByTool = listed(t.tools, func(tool string, g *group) ToolTotals { return ToolTotals{tool, g.totals()} }, func(r ToolTotals) (int, string) { return r.Calls, r.Tool })
	s.FailureModes = listed(t.failures, func(mode string, f *failures) FailureMode {
		return FailureMode{mode, f.calls, f.topHost(), remedy(mode)}
	},
		func(r FailureMode) (int, string) { return r.Calls, r.Mode })
	var all group
	for _, g := range t.tools {
		all = group{all.calls + g.calls, all.failed + g.failed, append(all.times, g.times...), append(all.sizes, g.sizes...)}
	}
	if s.Totals = all.totals(); s.Calls > 0 {
		s.From, s.To = new(t.from), new(t.to)
	}
	s.MissedExpect = []Miss{}
	for kind, hosts := range t.misses {
		for host, steps := range *hosts {
			s.MissedExpect = append(s.MissedExpect, Miss{host, kind, *steps})
		}
	}
	ranked(s.MissedExpect, func(m Miss) (int, string) { return m.Steps, m.Host + " " + m.Kind })
	s.OverTime = t.timeline.Series(time.Local, func(p *Period, start time.Time, more Period) {
		*p = Period{start, p.Calls + more.Calls, p.Failed + more.Failed, p.BytesOut + more.BytesOut}
	})
	s.Advice = advise(t.habits, t.failures)
	return &s
}
