package app

import (
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/live"
	"github.com/leanbrowser/leanbrowser-mcp/internal/watch"
)

// addWatching offers each Chrome to watchers, and records it under --record. done is called once the browser is closed.
func (a *App) addWatching(w *wiring) (done func(), _ error) {
	w.options.Watch = func(screen live.Screen) func() {
		stop, err := watch.Offer(a.Home, a.Command, screen, w.desk)
		if err != nil {
			a.Tell("watch cannot show this browser: %v", err)
			return func() {}
		}
		return stop
	}
	if a.Record == "" {
		return func() {}, nil
	}
	recorder, err := watch.NewRecorder(ExpandHome(a.Record), a.Tell)
	if err != nil {
		return nil, Usage(err)
	}
	offer := w.options.Watch
	w.options.Watch = func(screen live.Screen) func() {
		withdraw, stop := offer(screen), recorder.Record(screen)
		return func() { stop(); withdraw() }
	}
	return recorder.Close, nil
}
