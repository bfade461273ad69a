package chrome

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// Reading is a tab's content, with its frames in place.
type Reading struct {
	URL, Title, MediaType string
	Lines                 []snapshot.Line
	// Elsewhere are new alerts, and changes that actions made, off the screen.
	Elsewhere    []snapshot.Line
	Above, Below Extent
	// Selection is the text that is selected.
	Selection string
	// Cut means that a limit ended the reading, and Covered that a modal hides some of the page.
	Cut, Covered bool
	// Failed means that the document could not be loaded.
	Failed bool
	// Unread counts the rows that match Scope.Query less well than those that were read.
	Unread int
	// Gaps say what a search could not look through.
	Gaps []snapshot.Line
	// Veiled means that the page is shown although a layer covers it, as that layer shows nothing.
	Veiled bool
	// Ended are the keys of elements that have gone, or changed their meaning.
	Ended []int64
	// Boxes are the controls' places on the screen, when they were asked for.
	Boxes map[int64]Rect
}

// Extent is how much lies to one side of the screen.
type Extent struct {
	Screens  int      `json:"screens"`
	Headings []string `json:"headings"`
}

// Rect is left, top, right and bottom, in CSS pixels.
type Rect [4]float64

// Scope says what to read. The zero value is the whole page.
type Scope struct {
	View   bool
	Within Node
	Boxes  bool
	// Query is what the lines will be searched for. A very long list then gives only its likeliest rows, and a PDF's lines each name their page.
	Query string
}

type wireLine struct {
	Prefix string `json:"p"`
	Group  int64  `json:"g"`
	Area   int64  `json:"a"`
	Frame  int64  `json:"f"`
	Wants  bool   `json:"w"`
	Clip   *Rect  `json:"c"`
	Spans  []struct {
		Text    string   `json:"t"`
		ID      int64    `json:"i"`
		Role    string   `json:"r"`
		Name    string   `json:"n"`
		Value   string   `json:"v"`
		States  []string `json:"s"`
		Options []string `json:"o"`
		More    int      `json:"m"`
		Box     *Rect    `json:"b"`
	} `json:"s"`
}

type wireReading struct {
	probing   `json:",inline"`
	URL       string     `json:"url"`
	Title     string     `json:"title"`
	Type      string     `json:"type"`
	Lines     []wireLine `json:"lines"`
	Elsewhere []wireLine `json:"elsewhere"`
	Above     Extent     `json:"above"`
	Below     Extent     `json:"below"`
	Cut       bool       `json:"cut"`
	Covered   bool       `json:"covered"`
	Veiled    bool       `json:"veiled"`
	Ended     []int64    `json:"ended"`
	Missed    []string   `json:"missed"`
	Selection string     `json:"selection"`
	Unread    int        `json:"unread"`
}

// Read reads the tab, with one call for each frame.
func (t *Tab) Read(ctx context.Context, scope Scope) (*Reading, error) {
	read := func(w *world) (*Reading, error) {
		r, err := w.read(ctx, scope, nil)
		if err == nil && !scope.Boxes {
			err = t.fillPDFs(ctx, r, scope)
		}
		return r, err
	}
	if w := scope.Within.world; w != nil {
		return read(w)
	}
	return onMain(ctx, t, read)
}

func (w *world) read(ctx context.Context, scope Scope, clip *Rect) (*Reading, error) {
	if w.pdf != nil {
		return w.pdfMark(), nil
	}
	wire, err := callProbing[wireReading](ctx, w, "read", args{"view": scope.View, "clip": clip, "within": scope.Within.id, "boxes": scope.Boxes, "query": scope.Query})
	if err != nil {
		return nil, err
	}
	if scope.View && !scope.Boxes {
		w.notify("reported")
		w.messagesRead(wire.Missed)
	}
	r := &Reading{URL: wire.URL, Title: wire.Title, MediaType: wire.Type, Above: wire.Above, Below: wire.Below, Cut: wire.Cut, Covered: wire.Covered, Veiled: wire.Veiled, Selection: wire.Selection, Unread: wire.Unread, Boxes: map[int64]Rect{}}
	for _, id := range wire.Ended {
		r.Ended = append(r.Ended, Node{w, id}.Key())
	}
	for _, line := range wire.Elsewhere {
		r.Elsewhere = append(r.Elsewhere, w.line(line, r.Boxes))
	}

	frameLines := slices.DeleteFunc(slices.Clone(wire.Lines), func(line wireLine) bool { return line.Frame == 0 })
	ids, frames := make([]int64, len(frameLines)), make([]*Reading, len(frameLines))
	for i, line := range frameLines {
		ids[i] = line.Frame
	}
	errs := w.eachChild(ctx, ids, func(ctx context.Context, i int, child *world) (err error) {
		frames[i], err = child.read(ctx, Scope{View: scope.View, Boxes: scope.Boxes, Query: scope.Query}, frameLines[i].Clip)
		if err == nil && frameLines[i].Wants && frames[i].URL == "about:blank" && len(frames[i].Lines) == 0 {
			return ErrDocumentGone // it has yet to come
		}
		return err
	})
	next := 0
	for _, line := range wire.Lines {
		if line.Frame == 0 {
			r.Lines = append(r.Lines, w.line(line, r.Boxes))
			continue
		}
		r.addFrame(frames[next], errs[next])
		next++
	}
	if scope.Boxes {
		w.placeBoxes(ctx, r.Boxes)
	}
	return r, context.Cause(ctx)
}

func (r *Reading) addFrame(frame *Reading, err error) {
	switch {
	case errors.Is(err, errTooManyFrames):
		r.Cut = true
	case errors.Is(err, errNoFrame):
		r.Lines = append(r.Lines, snapshot.Note("an embedded file here is not shown"))
	case errors.Is(err, ErrDocumentGone):
		r.Lines = append(r.Lines, snapshot.Note("a frame here is loading"))
	case err != nil:
		r.Lines = append(r.Lines, snapshot.Note("a frame here does not answer"))
	case frame.URL == errorPage:
		r.Lines = append(r.Lines, snapshot.Note("a frame here could not be loaded"))
	default:
		r.Lines, r.Elsewhere = append(r.Lines, frame.Lines...), append(r.Elsewhere, frame.Elsewhere...)
		r.Ended, r.Cut = append(r.Ended, frame.Ended...), r.Cut || frame.Cut
		r.Selection, r.Unread = cmp.Or(r.Selection, frame.Selection), r.Unread+frame.Unread
		if frame.Below.Screens > 0 {
			r.Lines = append(r.Lines, snapshot.Note("this frame scrolls on"))
		}
		maps.Copy(r.Boxes, frame.Boxes)
	}
}

const errorPage = "chrome-error://chromewebdata/"

func (w *world) line(wire wireLine, boxes map[int64]Rect) snapshot.Line {
	line := snapshot.Line{Prefix: wire.Prefix, Spans: make([]snapshot.Span, len(wire.Spans))}
	if wire.Group != 0 {
		line.Group = Node{w, wire.Group}.Key()
	}
	if wire.Area != 0 {
		line.Area = Node{w, wire.Area}.Key()
	}
	for i, span := range wire.Spans {
		if span.ID == 0 {
			line.Spans[i].Text = span.Text
			continue
		}
		key := Node{w, span.ID}.Key()
		line.Spans[i].Control = &snapshot.Control{Key: key, Role: span.Role, Name: span.Name, Value: span.Value, States: span.States, Options: span.Options, MoreOptions: span.More}
		if span.Box != nil {
			boxes[key] = *span.Box
		}
	}
	return line
}

// placeBoxes moves boxes from w's own coordinates to its parent's.
func (w *world) placeBoxes(ctx context.Context, boxes map[int64]Rect) {
	if w.owner.IsZero() {
		return
	}
	toParent, err := w.toParent(ctx)
	if err != nil {
		clear(boxes)
		return
	}
	for key, box := range boxes {
		boxes[key] = toParent.rect(box)
	}
}

// ScreenDigest sums up what the main frame shows, to tell a change that CSS alone has made.
func (t *Tab) ScreenDigest(ctx context.Context) (digest string, err error) {
	err = t.callMain(ctx, "screenDigest", nil, &digest)
	return digest, err
}
