package browser

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/extract/pdf"
)

const (
	// keptScreenshots is how many files stay in the state folder.
	keptScreenshots = 200
	pdfType         = "application/pdf"
)

// savedTypes are the endings that a saved file may have.
var savedTypes = map[string]string{".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".pdf": pdfType}

// savedType is the media type that Save asks for, or empty.
func (r ScreenshotRequest) savedType() string {
	return savedTypes[strings.ToLower(filepath.Ext(r.Save))]
}

func (r ScreenshotRequest) checkSave() error {
	switch {
	case r.Save == "":
	case r.Save != store.SafeName(r.Save):
		return fail(code.InvalidParams, "save must be a plain file name, such as page.png, with no folder; the file goes under --download-dir")
	case r.savedType() == "":
		return fail(code.InvalidParams, "save must end in .png, .jpg or .pdf")
	case r.savedType() == pdfType && (r.Within != "" || r.Annotate):
		return fail(code.InvalidParams, "a .pdf is the whole page as it prints, so it takes no within or annotate; save a .png for those")
	}
	return nil
}

// maySave tells whether the operator lets a file of that name be written.
func (b *Browser) maySave(name string) error {
	if name != "" && b.options.DownloadDir == "" {
		return fail(code.NotPermitted, "save needs a folder; start the server with --download-dir DIR")
	}
	return nil
}

// print makes a PDF of the page, or returns the PDF that the tab shows.
func (c *call) print(ctx context.Context, scale float64) (*Screenshot, error) {
	if err := c.ready(ctx); err != nil {
		return nil, err
	}
	if state := c.tab.State(); state.Failure != "" {
		return nil, c.loadFailure(state.URL, state.Failure, state.Response)
	}
	uncover, err := c.coverSecrets(ctx, chrome.Scope{})
	defer uncover()
	if err != nil {
		return nil, err
	}
	data, err := c.tab.Print(ctx, scale)
	if why, ok := errors.AsType[chrome.UnreadablePDF](err); ok {
		return nil, fail(code.NotActionable, "nothing was saved: %s", why)
	} else if err != nil {
		return nil, err
	}
	return &Screenshot{Data: data, MIMEType: pdfType, Scale: scale}, c.checkPrinted(ctx, data)
}

// checkPrinted looks for secrets in a PDF. It holds more than a cover hides: the title, the addresses of links, and what the page adds for printing.
func (b *Browser) checkPrinted(ctx context.Context, data []byte) error {
	if b.secrets.Empty() {
		return nil
	}
	shows := false
	err := pdf.Read(ctx, data, b.pdfCache(), func(page pdf.Page) {
		shows = shows || b.holdsSecret(page.Title) || b.holdsSecret(page.Words()) || slices.ContainsFunc(page.Links, func(l pdf.Link) bool { return b.holdsSecret(l.URL) })
	})
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil:
		return fail(code.NotPermitted, "nothing was saved: the PDF %v, so it cannot be checked for secrets; save a .png", err)
	case shows:
		return fail(code.NotPermitted, "nothing was saved: the PDF would hold a secret where it cannot be covered, such as its title or a link; save a .png")
	}
	return nil
}

// store writes a screenshot where the request wants it, if anywhere.
func (b *Browser) store(shot *Screenshot, request ScreenshotRequest) (err error) {
	sum := sha256.Sum256(shot.Data)
	shot.SHA256, shot.Bytes = hex.EncodeToString(sum[:]), len(shot.Data)
	switch {
	case request.Save != "":
		if shot.Path, _, err = store.SaveAs(bytes.NewReader(shot.Data), b.options.DownloadDir, request.Save); err != nil {
			return fail(code.NotPermitted, "the file could not be written under --download-dir: %v", err)
		}
		shot.Saved = true
	case !request.InMemory:
		return b.storeInState(shot)
	}
	return nil
}

func (b *Browser) storeInState(shot *Screenshot) error {
	dir := filepath.Join(b.options.Home, "screenshots")
	name := fmt.Sprintf("%s-%s.%s", time.Now().UTC().Format("20060102-150405.000"), shot.SHA256[:8], strings.TrimPrefix(shot.MIMEType, "image/"))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, name), shot.Data, 0o600); err != nil {
		return err
	}
	shot.Path = filepath.Join(dir, name)
	// The names sort by age.
	entries, _ := os.ReadDir(dir)
	for _, old := range entries[:max(0, len(entries)-keptScreenshots)] {
		_ = os.Remove(filepath.Join(dir, old.Name()))
	}
	return nil
}
