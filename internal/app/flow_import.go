package app

import (
	"path/filepath"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/flowfile"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/importer"
)

// ImportFlow stores another tool's recording as a flow. With no name it gets the file's, with dashes for spaces.
func (a *App) ImportFlow(path, name string, replace bool) (_ *flow.Source, notes []string, _ error) {
	var imported *flowfile.Flow
	text, err := store.ReadText(path, flowfile.MaxBytes)
	if err == nil {
		imported, notes, err = importer.Read(path, text)
	}
	if err != nil {
		return nil, nil, code.Fail(code.InvalidParams, "%v", err)
	}
	if name == "" {
		name = strings.Join(strings.Fields(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))), "-")
	}
	if err := store.CheckName("flow", name); err != nil {
		return nil, nil, code.Fail(code.InvalidParams, "%v. Give one with --name", err)
	}
	if _, err := a.Flows().Named(name); err == nil && !replace {
		return nil, nil, code.Fail(code.InvalidParams, "there is a flow %s already; give another name with --name, or replace it with --force", name)
	}
	source, backup, err := a.Flows().Save(name, imported)
	if backup != "" {
		notes = append(notes, "the earlier flow is kept as "+backup)
	}
	return source, notes, err
}
