package app

import (
	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/setup/config"
)

// addApprovals opens the addresses that a person has allowed for always. An --authority that was set is the last word,
// and the browser tells it from the default by its being empty.
func (a *App) addApprovals(options *browser.Options) {
	if a.Source("authority") != config.FromDefault {
		return
	}
	file := config.ApprovedIn(a.Home)
	approved, err := file.Load()
	if err != nil {
		a.Tell("no address counts as approved: %v", err)
	}
	options.Authority, options.NoAsk, options.Approved, options.KeepApproval = "", a.NoAsk, approved, file.Add
}

// addPerson lets steps ask a person, and every tool's calls wait for one.
func (a *App) addPerson(w *wiring) {
	w.desk.Terminal, w.desk.Tell, w.options.Ask = a.Terminal, a.Tell, w.desk.Ask
	for i, tool := range w.table {
		w.table[i] = w.desk.Resumable(tool)
	}
}
