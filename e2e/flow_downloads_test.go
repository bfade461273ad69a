package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"
)

func TestAFlowPassesOnlyWithItsDownloads(t *testing.T) {
	t.Parallel()
	// A step stops waiting for its download after 5 s.
	const outlasts = 7 * time.Second
	// Chrome asks again for what has broken off.
	var faded atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		how := r.URL.Path[1:]
		if how == "" || how == "favicon.ico" {
			io.WriteString(w, `<!doctype html><a href=/slow>slow</a> <a href=/broken>broken</a> <a href=/fading>fading</a> <a href=/error download>error</a> <a href=/late download>late</a>
				<button onclick="fetch('/late').then(r => r.blob()).then(b => Object.assign(document.createElement('a'), {href: window.URL.createObjectURL(b), download: 'report.csv'}).click())">made</button>`)
			return
		}
		if how == "error" {
			http.Error(w, "no", http.StatusInternalServerError)
			return
		}
		if how == "late" {
			time.Sleep(outlasts)
		}
		w.Header().Set("Content-Disposition", "attachment; filename=report.csv")
		w.Header().Set("Content-Type", "text/csv")
		w.Header().Set("Content-Length", "4")
		io.WriteString(w, "ab")
		if w.(http.Flusher).Flush(); how == "slow" || (how == "fading" && !faded.Swap(true)) {
			time.Sleep(outlasts)
		}
		if how == "slow" || how == "late" {
			io.WriteString(w, "cd")
		}
	}))
	t.Cleanup(server.Close)
	for how, saved := range map[string]bool{"slow": true, "late": true, "made": true, "broken": false, "fading": false, "error": false} {
		t.Run(how, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t, "LEANBROWSER_AUTHORITY=local", "LEANBROWSER_DOWNLOAD_DIR=out")
			s.flowFile("get.yml", `[{kind: navigate, url: "`+server.URL+`"}, {kind: click, name: `+how+`}]`)
			if !saved {
				wantText(t, s.flow(1, "run", "get.yml").stdout, "failed: 1 of 2 steps", "was not saved")
				wantEmpty(t, filepath.Join(s.work, "out"))
				return
			}
			wantText(t, s.flow(0, "run", "get.yml").stdout, "report.csv (4 bytes)")
			wantText(t, string(must(os.ReadFile(filepath.Join(s.work, "out", "report.csv"))).in(t)), "abcd")
		})
	}
}
