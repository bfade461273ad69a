package browser

import (
	"cmp"
	"context"
	"image"
	"maps"
	"math"
	"slices"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/extract/picture"
)

// maxShotHeight is how much of a long page a full-page picture shows; more could not be read once scaled.
const maxShotHeight = 8000

// ScreenshotRequest says what to picture. The zero value is the screen of the current tab.
type ScreenshotRequest struct {
	TabID string `json:"tab_id,omitempty"`
	// Within is the ref of one element to picture.
	Within   string `json:"within,omitempty"`
	FullPage bool   `json:"full_page,omitempty"`
	// Scale is from 0.1 to 2. The long edge never passes 1,568 pixels.
	Scale float64 `json:"scale,omitempty"`
	// Annotate draws the refs of the controls.
	Annotate bool `json:"annotate,omitempty"`
	// Save is the name of a file to write under Options.DownloadDir. One that ends in .pdf prints the page.
	Save string `json:"save,omitempty"`
	// InMemory leaves the picture out of the state folder.
	InMemory bool `json:"-"`
}

// Screenshot is a picture of a page. Secrets that are known are greyed out; nothing else is redacted.
type Screenshot struct {
	// Path is the file in the state folder, which keeps the latest 200, or if Saved is set the one under Options.DownloadDir.
	Path     string `json:"path"`
	Saved    bool   `json:"saved,omitempty"`
	SHA256   string `json:"sha256"`
	Bytes    int    `json:"bytes"`
	MIMEType string `json:"mime_type"`
	// Scale is how many pixels of the picture stand for one of the page.
	Scale float64 `json:"scale"`
	// Truncated means that the page goes on below the picture.
	Truncated bool `json:"truncated"`
	// SnapshotID covers the refs that Annotate drew.
	SnapshotID string `json:"snapshot_id,omitempty"`
	Data       []byte `json:"-"`
}

// Screenshot pictures a tab.
func (b *Browser) Screenshot(ctx context.Context, request ScreenshotRequest) (*Screenshot, error) {
	if err := request.check(); err != nil {
		return nil, err
	}
	return inTab(ctx, b, request.TabID, func(ctx context.Context, c *call) (*Screenshot, error) { return c.screenshot(ctx, request) })
}

func (r ScreenshotRequest) check() error {
	switch {
	case r.Scale != 0 && (r.Scale < 0.1 || r.Scale > 2):
		return fail(code.InvalidParams, "scale must be from 0.1 to 2")
	case r.Within != "" && r.FullPage:
		return fail(code.InvalidParams, "give within or full_page, not both")
	}
	return cmp.Or(r.checkSave(), checkPart(r.Within, 0))
}

func (c *call) screenshot(ctx context.Context, request ScreenshotRequest) (shot *Screenshot, err error) {
	if err := c.maySave(request.Save); err != nil {
		return nil, err
	}
	if request.savedType() == pdfType {
		shot, err = c.print(ctx, cmp.Or(request.Scale, 1))
	} else {
		shot, err = c.picture(ctx, request)
	}
	if err == nil {
		err = c.store(shot, request)
	}
	if err != nil {
		return nil, err
	}
	c.tellSaved(ctx, request)
	return shot, nil
}

func (c *call) picture(ctx context.Context, request ScreenshotRequest) (*Screenshot, error) {
	part, err := c.part(ctx, request.Within)
	if err == nil {
		err = c.ready(ctx)
	}
	var box chrome.Rect
	if err == nil && !part.IsZero() {
		box, err = part.Show(ctx, "nearest")
	}
	if err != nil {
		return nil, err
	}
	layout, err := c.tab.Layout(ctx)
	if err != nil {
		return nil, err
	}
	// All boxes are on the screen until they are moved onto the page.
	screen := layout.Screen
	switch {
	case request.FullPage:
		box = chrome.Rect{-screen.X, -screen.Y, layout.Page.Width - screen.X, layout.Page.Height - screen.Y}
	case part.IsZero():
		box = chrome.Rect{0, 0, screen.Width, screen.Height}
	case box[2]-box[0] < 1 || box[3]-box[1] < 1:
		return nil, fail(code.NotActionable, "%s is hidden, so there is nothing to picture", request.Within)
	}
	shot := &Screenshot{Truncated: box[3]-box[1] > maxShotHeight}
	box[3] = min(box[3], box[1]+maxShotHeight)
	shot.Scale = min(cmp.Or(request.Scale, 1), math.Floor(1000*picture.MaxEdge/max(box[2]-box[0], box[3]-box[1]))/1000)

	var labels []picture.Label
	if request.Annotate {
		if labels, err = c.labelsFor(ctx, shot, box, !request.FullPage); err != nil {
			return nil, err
		}
	}
	uncover, err := c.coverSecrets(ctx, chrome.Scope{View: !request.FullPage && part.IsZero()})
	defer uncover()
	if err == nil {
		err = c.checkShownPDFs(ctx)
	}
	if err != nil {
		return nil, err
	}
	beyond := box[0] < 0 || box[1] < 0 || box[2] > screen.Width || box[3] > screen.Height
	png, err := c.tab.Capture(ctx, chrome.Rect{box[0] + screen.X, box[1] + screen.Y, box[2] + screen.X, box[3] + screen.Y}, shot.Scale, beyond)
	if err != nil {
		return nil, err
	}
	if shot.MIMEType = request.savedType(); shot.MIMEType != "" {
		shot.Data, err = picture.File(png, labels, shot.MIMEType)
	} else {
		shot.Data, shot.MIMEType, err = picture.Finish(png, labels)
	}
	return shot, err
}

// labelsFor places the refs of the controls in box on its picture, and gives that their snapshot.
func (c *call) labelsFor(ctx context.Context, shot *Screenshot, box chrome.Rect, onScreen bool) (labels []picture.Label, _ error) {
	page, state, err := c.read(ctx, chrome.Scope{View: onScreen, Boxes: true})
	if err != nil {
		return nil, err
	}
	place := func(v, origin float64) int { return int((v - origin) * shot.Scale) }
	for _, key := range slices.Sorted(maps.Keys(page.Boxes)) {
		if r := page.Boxes[key]; r[1] < box[3] && r[3] > box[1] {
			labels = append(labels, picture.Label{Text: c.refOf(key), Box: image.Rect(place(r[0], box[0]), place(r[1], box[1]), place(r[2], box[0]), place(r[3], box[1]))})
		}
	}
	shot.SnapshotID = c.keep(state.Document, nil)
	return labels, nil
}

// checkShownPDFs refuses to picture a PDF that holds a secret, since nothing can be covered in Chrome's viewer.
func (c *call) checkShownPDFs(ctx context.Context) error {
	if c.secrets.Empty() {
		return nil
	}
	texts, err := c.tab.PDFTexts(ctx)
	if slices.ContainsFunc(texts, c.holdsSecret) {
		return fail(code.NotPermitted, "a PDF here holds a secret, which a picture cannot cover; browser_observe reads it with the secret hidden")
	}
	return err
}
