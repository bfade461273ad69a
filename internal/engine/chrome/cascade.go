package chrome

import (
	"regexp"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/sources"
)

// Declaration is one property and value of a rule, as they were written.
type Declaration struct {
	Text string
	// Selector is the rule's, after the at-rules and the rules that it is inside.
	Selector string
	// Default means that the rule is the browser's, and Inherited that it is an ancestor's.
	Default, Inherited bool
	// Sheet has the sheet's address or file, and its map's, where it has them. Line and Column count from 1.
	Sheet        sources.Script
	Line, Column int

	sheetID string
}

var (
	namesStyleFile = regexp.MustCompile(`/[^/]+\.(css|scss|sass|less|styl)($|\?)`)
	// inheritedProperty matches the longhands that an element takes from its parent unless it sets them.
	inheritedProperty = regexp.MustCompile(`^(--|color|font-|line-(height|break)|letter-spacing|word-|text-(align|indent|transform|shadow|wrap|rendering)|white-space|` +
		`overflow-wrap|hyphens|tab-size|direction|writing-mode|visibility|cursor|pointer-events|list-style|border-collapse|caret-color|accent-color|fill|stroke)`)
)

// matchedStyles is the part of CSS.getMatchedStylesForNode's result that is in use. Rules come weakest first.
type matchedStyles struct {
	Attributes *cssStyle `json:"attributesStyle"`
	Inline     *cssStyle `json:"inlineStyle"`
	Rules      []struct {
		Rule     cssRule `json:"rule"`
		Matching []int   `json:"matchingSelectors"`
	} `json:"matchedCSSRules"`
	// Inherited are the ancestors', the nearest first.
	Inherited []matchedStyles `json:"inherited"`
}

type cssText struct {
	Text string `json:"text"`
}

type cssRule struct {
	Origin       string `json:"origin"`
	SelectorList struct {
		Text      string    `json:"text"`
		Selectors []cssText `json:"selectors"`
	} `json:"selectorList"`
	Style cssStyle `json:"style"`
	// These come innermost first.
	Nesting    []string  `json:"nestingSelectors"`
	Media      []cssText `json:"media"`
	Containers []cssText `json:"containerQueries"`
	Layers     []cssText `json:"layers"`
}

type cssStyle struct {
	Sheet string `json:"styleSheetId"`
	// Properties are those written, which have a Range, and then the longhands that they came to.
	Properties []cssProperty `json:"cssProperties"`
}

type cssProperty struct {
	Name      string        `json:"name"`
	Value     string        `json:"value"`
	Important bool          `json:"important"`
	Disabled  bool          `json:"disabled"`
	Parsed    *bool         `json:"parsedOk"`
	Longhands []cssProperty `json:"longhandProperties"`
	Range     *struct {
		Line   int `json:"startLine"`
		Column int `json:"startColumn"`
	} `json:"range"`
}

// physical gives the side or the size that a logical property means in horizontal writing.
func physical(name string, rightToLeft bool) string {
	start, end := "left", "right"
	if rightToLeft {
		start, end = end, start
	}
	for _, pair := range [][2]string{{"inline-start", start}, {"inline-end", end}, {"block-start", "top"}, {"block-end", "bottom"}, {"inline-size", "width"}, {"block-size", "height"}} {
		name = strings.Replace(name, pair[0], pair[1], 1)
	}
	return strings.TrimPrefix(name, "inset-")
}

// setter returns the declaration of a style that decides a longhand.
func (s *cssStyle) setter(means func(name string) bool) (best *cssProperty) {
	if s == nil {
		return nil
	}
	for i, p := range s.Properties {
		sets := means(p.Name) || slices.ContainsFunc(p.Longhands, func(longhand cssProperty) bool { return means(longhand.Name) })
		if !sets || p.Disabled || (p.Parsed != nil && !*p.Parsed) {
			continue
		}
		if best == nil || ((p.Important || !best.Important) && (p.Range != nil || best.Range == nil)) {
			best = &s.Properties[i]
		}
	}
	return best
}

func (r cssRule) selector(matching []int) string {
	var parts []string
	for _, media := range slices.Backward(r.Media) {
		parts = append(parts, "@media "+media.Text)
	}
	for _, container := range slices.Backward(r.Containers) {
		parts = append(parts, "@container "+container.Text)
	}
	for _, outer := range slices.Backward(r.Nesting) {
		parts = append(parts, outer)
	}
	if list := r.SelectorList; len(matching) > 0 && matching[0] < len(list.Selectors) {
		parts = append(parts, list.Selectors[matching[0]].Text)
	} else if len(r.Nesting) == 0 {
		parts = append(parts, list.Text)
	}
	return strings.Join(parts, " { ") + strings.Repeat(" }", max(0, len(parts)-1))
}

// own returns the declaration that wins among the element's own, or nil.
func (m matchedStyles) own(means func(name string) bool) (winner *Declaration) {
	var important bool
	var layers []cssText
	offer := func(style *cssStyle, rule cssRule, selector string) {
		p := style.setter(means)
		// Among important declarations the browser's wins, then the style attribute's, then that of the earliest layer.
		if p == nil || (important && (!p.Important || winner.Default || (style != m.Inline && !slices.Equal(layers, rule.Layers)))) {
			return
		}
		important, layers = p.Important, rule.Layers
		winner = &Declaration{Text: p.Name + ": " + p.Value, Selector: selector, Default: rule.Origin == "user-agent"}
		if p.Range != nil && style != m.Inline {
			winner.sheetID, winner.Line, winner.Column = style.Sheet, p.Range.Line+1, p.Range.Column+1
		}
	}
	for _, browsers := range []bool{true, false} {
		for _, match := range m.Rules {
			if (match.Rule.Origin == "user-agent") == browsers {
				offer(&match.Rule.Style, match.Rule, match.Rule.selector(match.Matching))
			}
		}
		if browsers {
			offer(m.Attributes, cssRule{}, "an HTML attribute")
		}
	}
	offer(m.Inline, cssRule{}, "the style attribute")
	return winner
}

// winners returns the declarations that decide some longhands.
func (m matchedStyles) winners(longhands []string, rightToLeft bool) (found []Declaration) {
	for _, longhand := range longhands {
		means := func(name string) bool {
			return name == longhand || (!strings.HasPrefix(name, "--") && physical(name, rightToLeft) == physical(longhand, rightToLeft))
		}
		winner := m.own(means)
		for i := 0; winner == nil && i < len(m.Inherited) && inheritedProperty.MatchString(longhand); i++ {
			if winner = m.Inherited[i].own(means); winner != nil {
				winner.Inherited = true
			}
		}
		if winner != nil && !slices.Contains(found, *winner) {
			found = append(found, *winner)
		}
	}
	return found
}
