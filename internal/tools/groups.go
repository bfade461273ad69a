package tools

import (
	"slices"
)

// The groups of tools that --tools adds to an MCP server.
const (
	Flows  = "flows"
	Debug  = "debug"
	Search = "search"
	Goal   = "goal"
)

// Groups lists them all.
func Groups() []string { return []string{Flows, Debug, Search, Goal} }

// Select returns the tools of the core and of some groups, with the other groups' arguments unlisted.
func Select(table []Tool, groups []string) (selected []Tool) {
	for _, tool := range table {
		if tool.Group == "" || slices.Contains(groups, tool.Group) {
			tool.Params = selectParams(tool.Params, groups)
			selected = append(selected, tool)
		}
	}
	return selected
}

func selectParams(params []Param, groups []string) []Param {
	params = slices.Clone(params)
	for i, p := range params {
		params[i].Unlisted = p.Unlisted || (p.Group != "" && !slices.Contains(groups, p.Group))
		if more := p.More; more != nil && slices.Contains(groups, more.Group) {
			params[i].Enum, params[i].About = slices.Concat(p.Enum, more.Enum), more.About
		}
		params[i].Items = selectParams(p.Items, groups)
	}
	return params
}
