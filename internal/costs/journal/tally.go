package journal

import (
	"cmp"
	"maps"
	"slices"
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
		(*r)[name] = new(Sums)
	}
	return (*r)[name]
}

type group struct {
	calls, failed, stopped int
	times, sizes           figures.Sample
	spent                  Spent
}

func (g *group) add(l *line) {
	if g.calls++; l.failed() {
		g.failed++
	} else if l.stopped() {
		g.stopped++
	}
	g.spent.add(l)
	// A call that never ended has no time, and a command's step no reply.
	if l.Failure != unfinished {
		if g.times.Add(l.DurationMS); l.Operation == toolCall {
			g.sizes.Add(l.BytesOut)
		}
	}
}

func (g *group) totals() Totals {
	ended := g.calls - g.stopped
	return Totals{g.calls, g.failed, g.stopped, figures.Share(ended-g.failed, ended), g.times.Spread(), g.sizes.Spread(), g.spent}
}

type failures struct {
	cost
	spent Spent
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
	Stats
	all          group
	tools, sites rows[group]
	failedSites  rows[group]
	failures     rows[failures]
	// misses counts the steps of each kind and host.
	misses   map[Miss]int
	timeline figures.Timeline[Period]
	patterns patterns
}

func (t *tally) add(l *line) {
	if t.From == nil || l.Time.Before(*t.From) {
		t.From = &l.Time
	}
	if t.To == nil || l.Time.After(*t.To) {
		t.To = &l.Time
	}
	t.all.add(l)
	t.tools.of(l.Tool).add(l)
	if l.Host != "" {
		t.sites.of(l.Host).add(l)
	}
	period := t.timeline.At(l.Time)
	period.Start = l.Time
	period.Calls++
	period.BytesOut += max(l.BytesOut, 0)
	if l.stopped() {
		period.Stopped++
	} else if l.failed() {
		period.Failed++
		mode := t.failures.of(l.Failure)
		mode.spent.add(l)
		if mode.add(1, l.BytesOut, l.DurationMS); l.Host != "" {
			*mode.hosts.of(l.Host)++
			t.failedSites.of(l.Host).add(l)
		}
	}
	steps := l.Steps
	if len(steps) == 0 && l.Outcome != "" {
		steps = []stepRecord{l.stepRecord}
	}
	for _, step := range steps {
		t.addStep(step)
	}
	t.patterns.add(l, steps)
}

func (t *tally) addStep(step stepRecord) {
	if t.Steps++; step.Outcome == receipts.Unknown {
		t.Unknown++
	}
	if step.Healed {
		t.Healed++
	}
	if step.ExpectHeld != nil && step.Outcome == receipts.Completed {
		if t.ExpectChecked++; !*step.ExpectHeld {
			t.ExpectMissed++
			miss := Miss{Host: figures.Name(step.Host), Kind: figures.Name(step.Kind)}
			if t.misses[miss] == 0 && len(t.misses) >= maxRows {
				miss.Host = others
			}
			t.misses[miss]++
		}
	}
}

// ranked makes a row of each of the sums, with the highest count first and then by name.
func ranked[Sums, Row any](sums rows[Sums], count func(*Sums) int, row func(string, *Sums) Row) []Row {
	list := []Row{}
	for _, name := range slices.SortedFunc(maps.Keys(sums), func(a, b string) int { return cmp.Or(count(sums[b])-count(sums[a]), cmp.Compare(a, b)) }) {
		list = append(list, row(name, sums[name]))
	}
	return list
}

func (t *tally) finish() *Stats {
	calls := func(g *group) int { return g.calls }
	t.Totals = t.all.totals()
	t.BySite = ranked(t.sites, calls, func(host string, g *group) SiteTotals { return SiteTotals{host, g.totals()} })
	t.ByTool = ranked(t.tools, calls, func(tool string, g *group) ToolTotals { return ToolTotals{tool, g.totals()} })
	t.FailureModes = ranked(t.failures, func(f *failures) int { return f.calls }, func(mode string, f *failures) FailureMode {
		return FailureMode{mode, f.calls, f.topHost(), remedy(mode), f.spent}
	})
	t.FailedSites = ranked(t.failedSites, calls, func(host string, g *group) FailedSite { return FailedSite{host, g.calls, g.spent} })
	costliestFirst(t.BySite, func(s SiteTotals) Spent { return s.Spent })
	costliestFirst(t.FailureModes, func(m FailureMode) Spent { return m.Spent })
	costliestFirst(t.FailedSites, func(s FailedSite) Spent { return s.Spent })
	t.MissedExpect = []Miss{}
	for miss, steps := range t.misses {
		t.MissedExpect = append(t.MissedExpect, Miss{miss.Host, miss.Kind, steps})
	}
	slices.SortFunc(t.MissedExpect, func(a, b Miss) int {
		return cmp.Or(b.Steps-a.Steps, cmp.Compare(a.Host, b.Host), cmp.Compare(a.Kind, b.Kind))
	})
	t.OverTime = t.timeline.Series(time.Local, func(p *Period, start time.Time, more Period) {
		*p = Period{start, p.Calls + more.Calls, p.Failed + more.Failed, p.Stopped + more.Stopped, p.BytesOut + more.BytesOut}
	})
	t.Quarters = []Period{}
	for _, quarter := range t.timeline {
		t.Quarters = append(t.Quarters, *quarter)
	}
	t.Advice = advise(&t.patterns, t.failures)
	return new(t.Stats)
}
