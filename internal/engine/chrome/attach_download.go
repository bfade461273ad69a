package chrome

import (
	"cmp"
	"encoding/base64"
	"errors"
	"io"
	"mime"
	"net/url"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/target"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/percent"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
)

// Where an attached Chrome saves files is one setting for all of its tabs, and
// the owner's. So our tabs' downloads are taken before Chrome sees them.

var (
	errMadeFileTooLarge = errors.New("the page made it itself, and it cannot be read from an attached browser if it is larger than 32 MiB or was made elsewhere")
	errDownloadEscaped  = errors.New("the attached browser began to save it by itself and was told to stop; it may lie in that browser's download folder")
)

// shownTypes are the application/ types that Chrome shows, and savedTypes the text/ ones that it does not.
var (
	shownTypes = []string{"json", "xml", "pdf", "javascript", "x-javascript", "ecmascript", "ogg", "unknown", "signed-exchange", "vnd.apple.mpegurl", "x-mpegurl"}
	savedTypes = []string{"csv", "x-csv", "comma-separated-values", "tab-separated-values", "tsv", "calendar", "x-calendar", "vcard", "x-vcard", "rtf"}
)

// fileName returns the name under which Chrome would save a document's response, if it would.
func (e pausedEvent) fileName() (name string, saved bool) {
	if e.Status < 200 || e.Status > 299 || e.Status == 204 || e.Status == 205 {
		return "", false
	}
	disposition := e.header("Content-Disposition")
	mediaType, _, _ := strings.Cut(strings.ToLower(e.header("Content-Type")), ";")
	kind, subtype, _ := strings.Cut(strings.TrimSpace(mediaType), "/")
	switch {
	case e.NetworkID == "": // a link with a download attribute
	case strings.HasPrefix(strings.ToLower(strings.TrimSpace(disposition)), "attachment"):
	case kind == "application" && !slices.Contains(shownTypes, subtype) && !strings.HasSuffix(subtype, "+json") && !strings.HasSuffix(subtype, "+xml"):
	case kind == "text" && slices.Contains(savedTypes, subtype):
	default:
		return "", false
	}
	if _, params, err := mime.ParseMediaType(disposition); err == nil {
		return params["filename"], true
	}
	// Servers often leave a name with spaces unquoted.
	_, name, _ = strings.Cut(disposition, "filename=")
	name, _, _ = strings.Cut(name, ";")
	return strings.Trim(name, `" `), true
}

// takeDownload takes a paused response that is a download, and tells whether it was one. The lock is held.
func (t *Tab) takeDownload(s cdp.Session, e pausedEvent) bool {
	b := t.browser
	name, saved := e.fileName()
	if !saved {
		return false
	}
	if name == "" && e.NetworkID == "" {
		name = t.linkName
	}
	if u, err := url.Parse(e.Request.URL); name == "" && err == nil {
		name = strings.Trim(path.Base(u.Path), "/")
	}
	t.linkName = ""
	length, _ := strconv.ParseInt(e.header("Content-Length"), 10, 64)
	measured := e.header("Content-Length") != "" && e.header("Content-Encoding") == ""
	t.receive(name, measured, func(file io.Writer) error {
		if length > MaxDownloadBytes {
			return errDownloadTooLarge
		}
		taken, err := cdp.Call(b.life, s, fetch.TakeResponseBodyAsStream, fetch.TakeResponseBodyAsStreamParams{RequestID: e.RequestID})
		if err != nil {
			return errDownloadBroken
		}
		size, readErr, writeErr := cdp.CopyStream(b.life, s, taken.Stream, file, MaxDownloadBytes)
		switch {
		case size > MaxDownloadBytes:
			return errDownloadTooLarge
		case readErr != nil, writeErr == nil && measured && size < length:
			return errDownloadBroken
		}
		return writeErr
	}, func() {
		cdp.Post(s, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: network.ErrorReasonAborted})
		if t.Opener != nil && t.doc.number == 0 && t.isMain(e.FrameID) {
			// As Chrome does with a tab that was opened only for a download.
			cdp.Post(b.root, target.CloseTarget, target.CloseTargetParams{TargetID: t.id})
		}
	})
	return true
}

// downloadLinkFollowed is told of a link with a download attribute. data is "link" if a
// request follows, and else a data: URL, or empty if the file could not be read. The lock is held.
func (t *Tab) downloadLinkFollowed(name, data string) {
	if data == "link" {
		t.linkName = name
		return
	}
	t.receive(name, true, func(file io.Writer) error {
		head, body, found := strings.Cut(data, ",")
		if !found {
			return errMadeFileTooLarge
		}
		body = percent.Decode(body)
		var content io.Reader = strings.NewReader(body)
		if strings.HasSuffix(strings.ToLower(head), ";base64") {
			content = base64.NewDecoder(base64.RawStdEncoding, strings.NewReader(strings.TrimRight(body, "=")))
		}
		_, err := io.Copy(file, content)
		return err
	}, func() {})
}

// receive saves what write gives as one of the tab's downloads, if those are on.
// The lock is held, also for ended, which runs in any case.
func (t *Tab) receive(name string, measured bool, write func(io.Writer) error, ended func()) {
	b := t.browser
	d := b.addDownload(name, func(other *Tab) bool { return other == t })
	if d == nil || d.ended {
		ended()
		return
	}
	d.Unmeasured = !measured
	b.wg.Go(func() {
		var path string
		var size int64
		file, err := os.CreateTemp(b.workspace.Dir, "download")
		if err == nil {
			defer func() { _ = os.Remove(file.Name()) }()
			if err = cmp.Or(write(file), file.Close()); err == nil {
				path, size, err = keep(file.Name(), b.config.DownloadDir, d.Name)
			}
		}
		b.update(func() { d.Path, d.Size, d.Err, d.ended = path, size, err, true; ended() })
	})
}

// downloadEscaped stops a download of our tab's that was not taken in time. It is told by Page's event, which is
// deprecated, since Browser's comes only to a client that has taken over the download settings.
func (b *Browser) downloadEscaped(t *Tab, _ cdp.Session, e browser.EventDownloadWillBegin) {
	if t == nil || b.attachment == nil {
		return
	}
	var own cdp.BrowserContextID
	if !t.borrowed {
		own = b.contextOf(b.jarOf(t.context))
	}
	cdp.Post(b.root, browser.CancelDownload, browser.CancelDownloadParams{GUID: e.GUID, BrowserContextID: own})
	if d := b.addDownload(e.SuggestedFilename, func(other *Tab) bool { return other == t }); d != nil {
		d.Err, d.ended = errDownloadEscaped, true
	}
}
