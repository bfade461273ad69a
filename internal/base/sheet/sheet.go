// Package sheet writes CSV whose text a spreadsheet takes for text.
package sheet

import (
	"encoding/csv"
	"io"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lazy"
)

var (
	// formula finds where a spreadsheet would begin one: at the start of a cell, and after
	// a semicolon or a tab, at which one in another locale starts the next cell.
	formula = lazy.Regexp(`(^|[;\t])("*[=+\-@＝＋－＠])`)
	// A spreadsheet reads this as the number that it is.
	negative = lazy.Regexp(`^-\d+([.,]\d+)*([eE][-+]?\d+)?%?$`)
)

// Write writes rows. Text that a spreadsheet would take for a formula gets an apostrophe before it.
func Write(w io.Writer, rows [][]string) error {
	out := csv.NewWriter(w)
	for _, cells := range rows {
		safe := make([]string, len(cells))
		for x, cell := range cells {
			if safe[x] = cell; !negative().MatchString(cell) {
				safe[x] = formula().ReplaceAllString(cell, "$1'$2")
			}
		}
		_ = out.Write(safe) // Error reports it
	}
	out.Flush()
	return out.Error()
}
