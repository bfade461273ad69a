package browser

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/sources"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

const maxProperties = 40

var (
	// hidingProperties are those by which an ancestor can hide an element.
	hidingProperties = strings.Fields("display visibility opacity overflow width height max-width max-height clip clip-path transform scale")
	usualProperties  = slices.Concat(hidingProperties, strings.Fields("min-width position inset z-index margin padding flex color background-color font-size pointer-events"))
)

// StylesRequest names an element as a Step's target does. The element may be hidden.
type StylesRequest struct {
	TabID string `json:"tab_id,omitempty"`
	Ref   string `json:"ref,omitempty"`
	Name  string `json:"name,omitempty"`
	Role  string `json:"role,omitempty"`
	Near  string `json:"near,omitempty"`
	CSS   string `json:"css,omitempty"`
	Nth   int    `json:"nth,omitempty"`
	// Query lists CSS properties. The default is display, and those of size, place and colour that the page sets.
	Query string `json:"query,omitempty"`
}

// Styles is an element's box and properties, redacted.
type Styles struct {
	TabID string `json:"tab_id"`
	// Element is a CSS selector for it, and Text the start of its words.
	Element string `json:"element"`
	Text    string `json:"text,omitempty"`
	// Box is its x, y, width and height on the screen of its frame.
	Box        [4]float64      `json:"box"`
	Hidden     bool            `json:"hidden"`
	Properties []StyleProperty `json:"properties"`
	// HiddenBy is the ancestor that hides it, if one does.
	HiddenBy  *Styles `json:"hidden_by,omitempty"`
	Untrusted bool    `json:"untrusted"`
}

// StyleProperty is a computed value, with the rules that won: none for an initial value, and maybe several for a shorthand.
type StyleProperty struct {
	Name  string      `json:"name"`
	Value string      `json:"value"`
	Rules []StyleRule `json:"rules"`
}

// StyleRule is where a property was set.
type StyleRule struct {
	// Selector includes the conditions and the rules around it.
	Selector string `json:"selector"`
	// Declaration is the property and the value as they were written.
	Declaration string `json:"declaration"`
	// URL is the style sheet's address, or the file that it was made from, and Line the declaration's, where they are known.
	URL  string `json:"url,omitempty"`
	Line int    `json:"line,omitempty"`
	// Default means that the rule is the browser's own, and Inherited that it is an ancestor's.
	Default   bool `json:"default,omitempty"`
	Inherited bool `json:"inherited,omitempty"`
}

// Styles tells why an element looks as it does. It needs Options.Diagnostics.
func (b *Browser) Styles(ctx context.Context, request StylesRequest) (*Styles, error) {
	target := Step{Ref: request.Ref, Name: request.Name, Role: request.Role, Near: request.Near, CSS: request.CSS, Nth: request.Nth}
	names := strings.Fields(strings.ReplaceAll(request.Query, ",", " "))
	switch {
	case !target.hasTarget():
		return nil, fail(code.InvalidParams, "styles needs a target: name, css or ref")
	case max(len(target.Name), len(target.Role), len(target.Near), len(target.CSS)) > maxNameBytes:
		return nil, fail(code.InvalidParams, "a name or selector may have %d bytes at most", maxNameBytes)
	case len(names) > maxProperties:
		return nil, fail(code.InvalidParams, "query may list %d properties at most", maxProperties)
	}
	if err := target.checkTarget(target.kind()); err != nil {
		return nil, err
	}
	return inspectPage(ctx, b, ListRequest{TabID: request.TabID, Query: request.Query}, func(ctx context.Context, c *call, hide *censor) (*Styles, error) {
		node, err := c.shownOrHidden(ctx, target)
		if err != nil {
			return nil, err
		}
		found, hider, err := c.styles(ctx, hide, node, names, usualProperties)
		if err == nil && !hider.IsZero() {
			found.HiddenBy, _, err = c.styles(ctx, hide, hider, nil, hidingProperties)
		}
		return found, err
	})
}

// shownOrHidden returns the one element that a target means, at once.
func (c *call) shownOrHidden(ctx context.Context, target Step) (chrome.Node, error) {
	if target.Ref != "" {
		return c.part(ctx, target.Ref)
	}
	a := &attempt{call: c, step: target}
	c.tab.ProbeDeeply(ctx)
	all, err := a.candidates(ctx, target, true)
	// A hidden element of that very name is meant before one whose name only holds it.
	exact := slices.DeleteFunc(slices.Clone(all), func(c chrome.Candidate) bool { return c.Match == chrome.Loose })
	found := best(exact, target, preferring(""))
	if len(found) == 0 {
		found = best(all, target, preferring(""))
	}
	switch {
	case err != nil:
		return chrome.Node{}, err
	case len(found) == 0:
		return chrome.Node{}, fail(code.NotFound, "nothing matches %s, shown or hidden; browser_extract with format html shows the page's structure", a.label(target))
	case len(found) > 1:
		return chrome.Node{}, fail(code.Ambiguous, "%s has %d matches; use a ref, or add role, near or nth: %s", a.label(target), len(found), a.list(found))
	}
	return found[0].Node, nil
}

// styles tells of the properties that were asked for, or else of those among usual that the page sets. hider is an ancestor that hides the node.
func (c *call) styles(ctx context.Context, hide *censor, node chrome.Node, asked, usual []string) (_ *Styles, hider chrome.Node, _ error) {
	if len(asked) > 0 {
		usual = nil
	}
	raw, err := node.Styles(ctx, slices.Concat(asked, usual))
	if err != nil {
		return nil, hider, err
	}
	found := &Styles{TabID: c.tab.id, Element: hide.brief(raw.Element, selectorChars), Text: hide.brief(raw.Text, wordsChars), Box: raw.Box, Hidden: raw.Hidden, Untrusted: true}
	for _, p := range raw.Properties {
		if len(p.Longhands) == 0 {
			return nil, hider, fail(code.InvalidParams, "%s is no CSS property; query lists them as a style sheet does: background-color margin --brand", c.quote(p.Name))
		}
		if usual != nil && p.Name != "display" && !slices.ContainsFunc(p.Winners, func(d chrome.Declaration) bool { return !d.Default }) {
			continue
		}
		property := StyleProperty{Name: p.Name, Value: hide.brief(p.Value, urlChars), Rules: []StyleRule{}}
		for _, d := range p.Winners {
			at := sources.Position{File: d.Sheet.URL, Line: d.Line, Column: d.Column}
			if d.Sheet.MapURL != "" {
				at, _ = sources.Finder{Scripts: []sources.Script{d.Sheet}, Client: &http.Client{Transport: gateTransport{c.Browser}}, Cache: &c.tab.sourceMaps}.Original(ctx, at)
			}
			property.Rules = append(property.Rules, StyleRule{Selector: hide.brief(d.Selector, urlChars), Declaration: hide.brief(d.Text, urlChars),
				URL: snapshot.Shorten(hide.url(at.File), urlChars), Line: at.Line, Default: d.Default, Inherited: d.Inherited})
		}
		found.Properties = append(found.Properties, property)
	}
	if raw.Hider != raw.Node {
		hider = raw.Hider
	}
	return found, hider, nil
}
