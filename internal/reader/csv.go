package reader

import (
	"io"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/sheet"
)

// WriteCSV writes the rows under a header, for a spreadsheet.
func (r *Result) WriteCSV(w io.Writer) error {
	rows := [][]string{r.Fields}
	for _, record := range r.Records {
		rows = append(rows, cellsOf(record))
	}
	return sheet.Write(w, rows)
}
