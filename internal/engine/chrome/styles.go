package chrome

import (
	"cmp"
	"context"
	"slices"

	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/sources"
)

// Styles are an element's box and some of its properties.
type Styles struct {
	Element string `json:"element"`
	Text    string `json:"text"`
	// Node is the element, also when text in it was asked about.
	Node Node `json:"node"`
	// Box is its x, y, width and height on its frame's screen.
	Box    [4]float64 `json:"box"`
	Hidden bool       `json:"hidden"`
	// Hider is the element whose styles hide it: itself, an ancestor, or none.
	Hider       Node       `json:"hider"`
	RightToLeft bool       `json:"backwards"`
	Properties  []Property `json:"properties"`
}

// Property is a computed value, and the declarations that gave it: one, or for a shorthand maybe several.
type Property struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	// Longhands is empty if CSS has no such property.
	Longhands []string      `json:"longhands"`
	Winners   []Declaration `json:"-"`
}

// styleSheet is where a sheet's text came from.
type styleSheet struct {
	ID        string            `json:"styleSheetId"`
	URL       string            `json:"sourceURL"`
	SourceMap string            `json:"sourceMapURL"`
	Owner     cdp.BackendNodeID `json:"ownerNode"`
	StartLine int               `json:"startLine"`
	EndLine   int               `json:"endLine"`
}

func (t *Tab) styleSheetAdded(e struct {
	Header styleSheet `json:"header"`
}) {
	if t.sheets != nil {
		t.sheets[e.Header.ID] = e.Header
	}
}

// Styles tells of the properties that are named.
func (n Node) Styles(ctx context.Context, names []string) (*Styles, error) {
	w, b := n.world, n.world.tab.browser
	ctx, done := w.bound(ctx)
	defer done()
	var styles *Styles
	if err := w.inspect(ctx, "computedStyles", args{"id": n.id, "names": names}, &styles); err != nil || styles == nil {
		return nil, cmp.Or[error](err, Replaced())
	}
	// With these two domains on, each change of the page would be reported.
	b.update(func() { w.tab.sheets = map[string]styleSheet{} })
	defer b.update(func() { w.tab.sheets = nil })
	defer cdp.Post(w.session, dom.Disable, cdp.Empty{})
	defer cdp.Post(w.session, css.Disable, cdp.Empty{})
	matched, err := styles.Node.matchedStyles(ctx)
	if err != nil {
		return nil, w.explain(err)
	}
	for i, property := range styles.Properties {
		winners := matched.winners(property.Longhands, styles.RightToLeft)
		for j := range winners {
			w.placeDeclaration(ctx, &winners[j])
		}
		styles.Properties[i].Winners = winners
	}
	return styles, nil
}

func (n Node) matchedStyles(ctx context.Context) (matched matchedStyles, err error) {
	w := n.world
	element, err := w.object(ctx, "node", args{"id": n.id})
	if err != nil {
		return matched, err
	}
	defer w.release(element)
	ready := cdp.Send(ctx, w.session, dom.GetDocument, dom.GetDocumentParams{Depth: new(int64(0))})
	ready.Add(cdp.Send(ctx, w.session, css.Enable, cdp.Empty{}))
	if err := ready.Wait(); err != nil {
		return matched, err
	}
	node, err := cdp.Call(ctx, w.session, dom.RequestNode, dom.RequestNodeParams{ObjectID: element})
	if err != nil {
		return matched, err
	}
	return cdp.Call(ctx, w.session, cdp.Lean[matchedStyles](css.GetMatchedStylesForNode), css.GetMatchedStylesForNodeParams{NodeID: node.NodeID})
}

// placeDeclaration turns a declaration's line in its sheet into one in a file.
func (w *world) placeDeclaration(ctx context.Context, d *Declaration) {
	sheet := locked(w.tab.browser, func() styleSheet { return w.tab.sheets[d.sheetID] })
	d.Sheet = sources.Script{URL: sheet.URL, MapURL: sheet.SourceMap, Hash: sheet.ID, StartLine: sheet.StartLine, EndLine: sheet.EndLine}
	if d.Line > 0 {
		d.Line += sheet.StartLine
	}
	if sheet.URL != "" || sheet.Owner == 0 {
		return
	}
	// A development server that makes style elements notes each one's file in an attribute.
	if owner, err := cdp.Call(ctx, w.session, dom.DescribeNode, dom.DescribeNodeParams{BackendNodeID: sheet.Owner}); err == nil {
		if i := slices.IndexFunc(owner.Node.Attributes, namesStyleFile.MatchString); i >= 0 {
			d.Sheet.URL = owner.Node.Attributes[i]
		}
	}
}
