package app

import (
	"cmp"

	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow"
)

// ReadFlows reads flows by name or path, and returns the paths of all their files, those of inner flows too.
// It goes on past a failure, so that the paths are known, and returns the first.
func (a *App) ReadFlows(names []string) (sources []*flow.Source, paths []string, failure error) {
	for _, name := range names {
		source, err := a.Flows().Locate(ExpandHome(name))
		if err == nil {
			err = source.Read()
			sources, paths = append(sources, source), append(paths, source.Paths()...)
		}
		failure = cmp.Or(failure, err)
	}
	return sources, paths, failure
}
