package cli

import (
	"fmt"

	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

type flowImport struct {
	File  string `arg:"" predictor:"file" help:"JSON from Chrome's Recorder, or JavaScript or TypeScript from Playwright's codegen."`
	Name  string `placeholder:"NAME" help:"The flow's name. The default is the file's, without its extension."`
	Force bool   `help:"Replace a flow of that name, which is kept as NAME.yaml.bak."`
	output
}

func (c flowImport) Run(a *app.App) error {
	source, notes, err := a.ImportFlow(app.ExpandHome(c.File), c.Name, c.Force)
	if err != nil {
		return withoutCode(err)
	}
	text := fmt.Sprintf("Stored %s, with %s, in %s\n", source.Name, figures.Counted(len(source.Steps), "step"), source.Path)
	for _, note := range notes {
		text += "note: " + note + "\n"
	}
	return c.print(struct {
		Flow  flow.Summary `json:"flow"`
		Notes []string     `json:"notes"`
	}{source.Summary(), append([]string{}, notes...)}, snapshot.Clean(text))
}
