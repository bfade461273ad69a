package main

import (
	"fmt"
	"os"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/lines"
)

// output is the choice between text and JSON on standard output.
type output struct {
	JSON bool `name:"json" env:"LEANBROWSER_JSON" help:"Print JSON."`
}

func (o output) print(value any, text string) error {
	if o.JSON {
		return lines.NewWriter(os.Stdout).Write(value)
	}
	_, err := fmt.Print(text)
	return err
}

// warn puts notices on standard error, which leaves standard output to the data.
func warn(notices ...browser.Notice) {
	for _, notice := range notices {
		fmt.Fprintf(os.Stderr, "%s: %s\n", notice.Kind, notice.Text)
	}
}
