package chrome

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
)

// Markup is what a tab shows, as plain HTML with its frames in place.
type Markup struct {
	probing `json:",inline"`
	URL     string `json:"url"`
	HTML    string `json:"html"`
	Cut     bool   `json:"cut"`
	// PDF means that the tab shows a PDF, whose markup is only its pages, lines and links.
	PDF bool `json:"-"`
	// Matches counts the elements that were asked for and found.
	Matches     int  `json:"matches"`
	BadSelector bool `json:"badSelector"`
	// Title and Data, the text of the scripts that seem to hold JSON, come only from WholeMarkup.
	Title string   `json:"title"`
	Data  []string `json:"data"`
	// Types, what the page declares itself to be, come only from DrawnMarkup.
	Types []string `json:"types"`
}

// Markup returns the page, one node of it, or what a selector matches in the main frame.
func (t *Tab) Markup(ctx context.Context, part Node, css string) (Markup, error) {
	return t.plainMarkup(ctx, part, css, "plain")
}

// DrawnMarkup is Markup with attributes that tell where the blocks are drawn, but for those in frames.
func (t *Tab) DrawnMarkup(ctx context.Context, part Node, css string) (Markup, error) {
	return t.plainMarkup(ctx, part, css, "drawn")
}

// SourceMarkup is Markup with drawings, and with the parts of a head that the selector matches.
func (t *Tab) SourceMarkup(ctx context.Context, part Node, css string) (Markup, error) {
	return t.plainMarkup(ctx, part, css, "source")
}

// plainMarkup takes the name of the option of script/markup.js to set.
func (t *Tab) plainMarkup(ctx context.Context, part Node, css, form string) (Markup, error) {
	ofFrame := func(*world) args { return args{"source": form == "source"} }
	if part.world != nil {
		return part.world.filledMarkup(ctx, args{"within": part.id, form: true}, ofFrame)
	}
	return onMain(ctx, t, func(w *world) (Markup, error) {
		return w.filledMarkup(ctx, args{"css": css, form: true}, ofFrame)
	})
}

// WholeMarkup returns the page in the fuller form that readers need, and marks a node or what a selector matches in any frame.
func (t *Tab) WholeMarkup(ctx context.Context, part Node, css string) (Markup, error) {
	ask := func(w *world) args {
		if w == part.world {
			return args{"whole": true, "within": part.id}
		}
		return args{"whole": true, "css": css}
	}
	return onMain(ctx, t, func(w *world) (Markup, error) { return w.filledMarkup(ctx, ask(w), ask) })
}

// filledMarkup is markup with the text of its PDFs.
func (w *world) filledMarkup(ctx context.Context, part args, ofFrame func(*world) args) (Markup, error) {
	m, err := w.markup(ctx, part, ofFrame)
	if err == nil {
		err = w.tab.fillPDFMarkup(ctx, &m)
	}
	return m, err
}

// The page's own text cannot make this mark: its angle brackets are escaped.
var frameMark = regexp.MustCompile(`<!--frame (\d+)-->`)

func (w *world) markup(ctx context.Context, part args, ofFrame func(*world) args) (Markup, error) {
	if w.pdf != nil {
		m := Markup{URL: w.pdf.address, Title: w.pdf.name(), HTML: w.pdfMarkupMark()}
		if css, _ := part["css"].(string); css == "" {
			m.Matches = 1
		}
		return m, nil
	}
	m, err := callProbing[Markup](ctx, w, "markup", part)
	if err != nil {
		return m, err
	} else if m.BadSelector {
		return m, ErrBadSelector
	}
	var ids []int64
	for _, mark := range frameMark.FindAllStringSubmatch(m.HTML, -1) {
		id, _ := strconv.ParseInt(mark[1], 10, 64)
		ids = append(ids, id)
	}
	frames := make([]Markup, len(ids))
	errs := w.eachChild(ctx, ids, func(ctx context.Context, i int, child *world) (err error) {
		frames[i], err = child.markup(ctx, ofFrame(child), ofFrame)
		return err
	})
	i := -1
	m.HTML = frameMark.ReplaceAllStringFunc(m.HTML, func(string) string {
		i++
		if m.Cut = m.Cut || frames[i].Cut || (errs[i] != nil && !errors.Is(errs[i], errNoFrame)); frames[i].URL == errorPage {
			return ""
		}
		m.Matches, m.Data = m.Matches+frames[i].Matches, append(m.Data, frames[i].Data...)
		return fmt.Sprintf("<div>%s</div>", frames[i].HTML)
	})
	return m, context.Cause(ctx)
}
