package app

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/debug"
	"github.com/leanbrowser/leanbrowser-mcp/internal/goal"
	"github.com/leanbrowser/leanbrowser-mcp/internal/person"
	"github.com/leanbrowser/leanbrowser-mcp/internal/reader"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/heal"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools"
)

// wiring is what a browser is launched and served with.
type wiring struct {
	options browser.Options
	table   []tools.Tool
	// listeners are told of each step.
	listeners []func(context.Context, browser.Attempt)
	// span makes one line of the journal of a run that a command makes.
	span   func(context.Context) (context.Context, func(error))
	finder heal.Finder
	// login is that of --site, if the site has a flow to renew it.
	login *flow.Login
	// desk holds the questions that wait for a person.
	desk *person.Desk
}

// wired gives use the core with each feature added. groups are those whose tools will be served.
// No feature touches a file or the network until it is used, since hosts wait for a server's start.
func (a *App) wired(groups []string, use func(*wiring) error) error {
	options, optionsErr := a.options()
	login, sitesErr := a.addSites(&options)
	attachErr := a.addAttachment(&options)
	finder, finderErr := a.finder()
	searcher, searcherErr := a.searcher()
	if err := cmp.Or(optionsErr, sitesErr, attachErr, finderErr, searcherErr); err != nil {
		return err
	}
	options.Secrets, options.Diagnostics = a.Vault(), slices.Contains(groups, tools.Debug)
	w := &wiring{options: options, table: tools.Core(), finder: finder, login: login, desk: &person.Desk{}}
	w.options.OnAttempt = func(ctx context.Context, attempt browser.Attempt) {
		for _, listener := range w.listeners {
			listener(ctx, attempt)
		}
	}
	endWatching, err := a.addWatching(w)
	if err != nil {
		return err
	}
	defer endWatching()
	a.addIntents(w)
	flows, servesFlows := &flow.Server{Library: a.Flows(), Finder: finder, Login: login}, slices.Contains(groups, tools.Flows)
	if servesFlows {
		w.options.Describe, w.options.OnSave, w.options.WatchWrites = true, flows.RecordSave, login != nil
		w.listen(flows.Record)
	}
	extract := slices.IndexFunc(w.table, func(tool tools.Tool) bool { return tool.Name == "browser_extract" })
	w.table[extract] = reader.New(a.Readers()).Extend(w.table[extract], servesFlows)
	goals := goal.NewService(a.Judge, a.Goals())
	defer goals.Close()
	// A feature's tool is a file in its own package, and an entry here.
	w.table = append(w.table, flows.Tool(), debug.Tool(), searcher.Tool(), goals.Tool())
	a.addPerson(w)
	// The journal is last, as it meters the others' tools.
	a.addJournal(w)
	return use(w)
}

func (w *wiring) listen(listener func(context.Context, browser.Attempt)) {
	w.listeners = append(w.listeners, listener)
}

func (a *App) addAttachment(options *browser.Options) error {
	if a.CDPURL != "" && a.GridURL != "" {
		return Usagef("--cdp-url and --grid-url both say where the browser is; leave one out")
	} else if a.CDPURL+a.GridURL == "" {
		if a.ShareTabs || len(a.CDPHeader) > 0 {
			return Usagef("--cdp-header and --share-tabs need --cdp-url, which names the running browser")
		}
		return nil
	}
	if a.CDPURL == "auto" {
		a.Tell("When your browser asks whether to allow remote debugging, press Allow.")
	}
	options.Attach = &browser.Attachment{URL: a.CDPURL + a.GridURL, Grid: a.GridURL != "", ShareTabs: a.ShareTabs}
	for line := range strings.Lines(strings.Join(a.CDPHeader, "\n")) {
		if line = strings.TrimSpace(line); line != "" {
			options.Attach.Headers = append(options.Attach.Headers, line)
		}
	}
	return nil
}
