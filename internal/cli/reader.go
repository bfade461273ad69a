package cli

import (
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
	"github.com/leanbrowser/leanbrowser-mcp/internal/reader"
)

type readerCommand struct {
	List readerList   `cmd:"" help:"List the saved readers." example:"reader list"`
	Show readerShow   `cmd:"" help:"Print a reader's address, parameters, fields and examples." example:"reader show issues"`
	Rm   readerRemove `cmd:"" help:"Remove a reader." example:"reader rm issues"`
}

type readerList struct{ output }

func (c readerList) Run(a *app.App) error {
	names, err := a.Readers().Names()
	if err != nil {
		return err
	}
	list, rows := []reader.Overview{}, [][]string{{"NAME", "URL", "FIELDS"}}
	for _, name := range names {
		overview, err := a.Readers().Overview(name)
		if err != nil {
			tell("%v", err)
			continue
		}
		list, rows = append(list, overview), append(rows, []string{name, overview.URL, strings.Join(overview.Fields, ", ")})
	}
	if len(names) == 0 && !c.JSON {
		tell("There are no readers; make one with 'extract URL --example JSON --save-as NAME'.")
		return nil
	}
	return c.print(map[string]any{"readers": list}, figures.Table(rows))
}

type readerShow struct {
	Name string `arg:"" predictor:"reader" help:"The reader's name."`
	output
}

func (c readerShow) Run(a *app.App) error {
	overview, err := a.Readers().Overview(c.Name)
	if err != nil {
		return readerError(err)
	}
	return c.print(overview, overview.Text())
}

type readerRemove struct {
	Name string `arg:"" predictor:"reader" help:"The reader's name."`
}

func (c readerRemove) Run(a *app.App) error { return readerError(a.Readers().Remove(c.Name)) }
