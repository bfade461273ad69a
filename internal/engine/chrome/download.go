package chrome

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/chromedp/cdproto/browser"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
)

const (
	// MaxDownloadBytes is the size past which a download is cancelled.
	MaxDownloadBytes = 2 << 30
	// MaxDownloads is how many may be under way or unreported at once.
	MaxDownloads = 50
)

// Why a download was not saved.
var (
	ErrDownloadsOff     = errors.New("downloads are off; start the server with --download-dir DIR")
	errDownloadTooLarge = fmt.Errorf("it is larger than the limit of %d GiB", MaxDownloadBytes>>30)
	ErrDownloadStalled  = errors.New("no more data came")
	errDownloadBroken   = errors.New("the transfer broke off")
)

// Download is a file that a page has sent.
type Download struct {
	// Name is the safe form of the name that the page suggested.
	Name string
	// Path and Size are set once it is saved, and Err if it will not be.
	Path string
	Size int64
	Err  error
	// Unmeasured means that a transfer which broke off could not have been told from a whole one.
	Unmeasured bool

	guid      string
	ended     bool
	announced bool
	// tab is the one that began it, if that is known.
	tab *Tab
	// progressed is when it began, or last got data. It is zero where that cannot be seen.
	began, progressed time.Time
	received          float64
}

func (b *Browser) downloadBegan(_ *Tab, _ cdp.Session, e browser.EventDownloadWillBegin) {
	if d := b.addDownload(e.SuggestedFilename, func(t *Tab) bool { return t.isMain(e.FrameID) || t.worlds[e.FrameID] != nil }); d != nil {
		d.guid, d.progressed = e.GUID, d.began
	} else {
		b.cancelDownload(e.GUID)
	}
}

// addDownload lists a download of the tabs that began it, or returns nil if there are too many. The lock is held.
func (b *Browser) addDownload(name string, began func(*Tab) bool) *Download {
	if len(b.downloads) >= MaxDownloads {
		return nil
	}
	if b.config.Scrub != nil {
		name = b.config.Scrub(name)
	}
	d := &Download{Name: store.SafeName(name), began: time.Now()}
	if b.config.DownloadDir == "" {
		d.Err, d.ended = ErrDownloadsOff, true
	}
	b.downloads = append(b.downloads, d)
	for _, t := range b.tabs {
		if !began(t) {
			continue
		}
		d.tab = t
		t.doc.links.began()
		// A tab that was opened only for the download closes itself, so its opener's action owns it too.
		for _, owner := range []*Tab{t, t.Opener} {
			if owner == t || (owner != nil && t.doc.number == 0) {
				owner.act.Downloads, owner.act.downloadUntil, owner.nav.expectedUntil = append(owner.act.Downloads, d), time.Time{}, time.Time{}
			}
		}
	}
	return d
}

func (b *Browser) downloadProgressed(_ *Tab, _ cdp.Session, e browser.EventDownloadProgress) {
	i := slices.IndexFunc(b.downloads, func(d *Download) bool { return d.guid == e.GUID && !d.ended })
	if i < 0 {
		return
	}
	switch d := b.downloads[i]; {
	case max(e.TotalBytes, e.ReceivedBytes) > MaxDownloadBytes:
		d.Err, d.ended = errDownloadTooLarge, true
		b.cancelDownload(e.GUID)
	case e.State == "canceled":
		d.Err, d.ended = errDownloadBroken, true
	case e.State == "completed":
		d.guid, d.progressed = "", time.Time{}
		b.wg.Go(func() {
			path, size, err := keep(filepath.Join(b.workspace.Dir, "downloads", e.GUID), b.config.DownloadDir, d.Name)
			b.update(func() { d.Path, d.Size, d.Err, d.ended = path, size, err, true })
		})
	case e.ReceivedBytes != d.received:
		d.received, d.progressed = e.ReceivedBytes, time.Now()
	}
}

// TakeDownloads returns the downloads that have ended since the last call, and once each those that are still under way.
// If jars are given, it leaves those of any other.
func (b *Browser) TakeDownloads(jars ...Jar) []Download {
	b.mu.Lock()
	defer b.mu.Unlock()
	var taken []Download
	b.downloads = slices.DeleteFunc(b.downloads, func(d *Download) bool {
		if len(jars) > 0 && d.tab != nil && !slices.Contains(jars, b.jarOf(d.tab.context)) {
			return false
		}
		if d.ended || !d.announced {
			taken = append(taken, *d)
		}
		if d.announced = true; d.Err != nil {
			b.unsaved = append(b.unsaved[max(0, len(b.unsaved)+1-MaxDownloads):], d)
		}
		return d.ended
	})
	return taken
}

// AwaitDownloads waits for the downloads that began after since, and for what may become one. It returns one that has failed, or one that
// is under way and why it was given up, or nil once all are saved.
func (b *Browser) AwaitDownloads(ctx context.Context, since time.Time, patience time.Duration) (unsaved *Download, _ error) {
	err := b.awaitTime(ctx, func() (due time.Time) {
		unsaved = nil
		all := slices.Concat(b.unsaved, b.downloads)
		for _, t := range b.tabs {
			all = append(all, t.doc.links.expected()...)
		}
		for _, d := range all {
			switch {
			case d.began.Before(since):
			case d.Err != nil:
				unsaved = new(*d)
				return time.Time{}
			case !d.ended:
				stalls := cmp.Or(d.progressed, time.Now()).Add(patience)
				if unsaved == nil || stalls.Before(due) {
					unsaved, due = new(*d), stalls
				}
			}
		}
		if unsaved == nil && b.config.DownloadDir != "" {
			for _, t := range b.tabs {
				due = later(due, t.traffic.exportUntil(since, patience))
			}
		}
		return due
	})
	if err == nil && unsaved != nil {
		err = cmp.Or(unsaved.Err, ErrDownloadStalled)
	}
	return unsaved, err
}

// keep moves a finished download into dir, under a name that nothing there has.
func keep(staged, dir, name string) (path string, size int64, err error) {
	defer func() { _ = os.Remove(staged) }()
	source, err := os.Open(staged)
	if err != nil {
		return "", 0, err
	}
	defer func() { _ = source.Close() }()
	return store.SaveAs(source, dir, name)
}
