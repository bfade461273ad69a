package chrome

import "context"

// Pane is something that scrolls.
type Pane struct {
	// Node holds what is scrolled.
	Node Node `json:"id"`
	// Native means that the browser scrolls it. Any other gets the wheel, for its page to act on.
	Native bool `json:"native"`
	// Page means that it is the document itself.
	Page bool `json:"page"`
	// Height is that of the part of it that is in sight.
	Height float64 `json:"height"`
}

// Panes returns what scrolls for a node. For no node it returns all that the
// screen offers, first what a person would scroll. There is at least one.
func (t *Tab) Panes(ctx context.Context, n Node, sideways bool) (panes []Pane, err error) {
	pdfs, anywhere := t.pdfsIn(n), n.IsZero()
	if len(pdfs) > 0 && !anywhere {
		return []Pane{pdfs[0].pdfPane()}, nil
	}
	if anywhere {
		if n.world, err = t.mainWorld(ctx); err != nil {
			return nil, err
		}
	}
	if err = n.call(ctx, "findPanes", args{"sideways": sideways}, &panes); err == nil && len(panes) == 0 {
		err = &Obstacle{Stale: true, Why: "is no longer in the page"}
	}
	if err == nil && len(pdfs) > 0 && !panes[0].Native {
		panes[0] = pdfs[0].pdfPane()
	}
	return panes, err
}

func (w *world) pdfPane() Pane {
	_, height := w.tab.Size()
	return Pane{Node: Node{world: w}, Native: true, Height: float64(height)}
}

// ScrollBy scrolls a native pane at once, whatever the page's scroll-behavior.
func (p Pane) ScrollBy(ctx context.Context, dx, dy float64) error {
	if w := p.Node.world; w.pdf != nil {
		return w.scrollPDF(ctx, dy/p.Height)
	}
	return p.Node.call(ctx, "scrollPane", args{"dx": dx, "dy": dy}, nil)
}

// Position is where a pane stands.
type Position struct {
	// Key differs whenever the pane has been scrolled, by whatever means.
	Key string `json:"key"`
	// Above and Below are how many pixels of lines it has drawn out of sight.
	Above float64 `json:"above"`
	Below float64 `json:"below"`
}

// Position waits for the next frame, and tells where the pane stands then.
func (p Pane) Position(ctx context.Context) (position Position, err error) {
	err = p.Node.call(ctx, "panePosition", nil, &position)
	return position, err
}
