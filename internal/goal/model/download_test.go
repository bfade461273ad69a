package model

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

var weights = bytes.Repeat([]byte("GGUF0123456789"), 5000)

// hubWith answers each request with the next handler, after the redirect with which Hugging Face sends a client to its storage.
func hubWith(t *testing.T, handlers ...http.HandlerFunc) (_ Hub, _ Model, ranges chan string) {
	ranges, next := make(chan string, len(handlers)), make(chan http.HandlerFunc, len(handlers))
	for _, handler := range handlers {
		next <- handler
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/owner/repo/resolve/commit/m.gguf" {
			http.Redirect(w, r, "/storage?signature=s3cr3t", http.StatusFound)
			return
		}
		select {
		case handler := <-next:
			ranges <- r.Header.Get("Range")
			handler(w, r)
		default:
			t.Errorf("one request too many, for %s", r.Header.Get("Range"))
		}
	}))
	t.Cleanup(server.Close)
	server.Config.SetKeepAlivesEnabled(false)
	return Hub{server.URL + "/", server.Client()}, Model{Name: "m", File: filepath.Join(t.TempDir(), "m.gguf"), Bytes: int64(len(weights)),
		source: "owner/repo/resolve/commit/m.gguf", sha256: fmt.Sprintf("%x", sha256.Sum256(weights))}, ranges
}

func serving(data []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
	}
}

func breakingOff(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Length", fmt.Sprint(len(weights)))
	w.Write(weights[:30_000])
	w.(http.Flusher).Flush()
	panic(http.ErrAbortHandler)
}

func hangingUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func wantWhole(t *testing.T, m Model, err error) {
	t.Helper()
	if got, _ := os.ReadFile(m.File); err != nil || !bytes.Equal(got, weights) {
		t.Fatalf("%d bytes of %d: %v", len(got), len(weights), err)
	}
	if _, left := sizeOf(m.partFile()); left {
		t.Error("the part is left")
	}
}

func wantRefusal(t *testing.T, m Model, err error, words ...string) {
	t.Helper()
	if _, named := sizeOf(m.File); named || err == nil || strings.Contains(err.Error(), "s3cr3t") ||
		slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(err.Error(), word) }) {
		t.Fatalf("the file is there: %t; the error is %v", named, err)
	}
}

func TestABrokenDownloadResumes(t *testing.T) {
	hub, m, ranges := hubWith(t, breakingOff, hangingUp, serving(weights))
	var told []int64
	progress := func(got int64) { told = append(told, got) }
	wantRefusal(t, m, hub.Download(t.Context(), m, progress), "stopped at 30.0 kB of 70.0 kB", "'model setup m' again")
	wantWhole(t, m, hub.Download(t.Context(), m, progress))
	if asked := []string{<-ranges, <-ranges, <-ranges}; !slices.Equal(asked, []string{"bytes=0-", "bytes=30000-", "bytes=30000-"}) {
		t.Errorf("asked for %q", asked)
	}
	if !slices.IsSorted(told) || told[len(told)-1] != m.Bytes {
		t.Errorf("the progress was %v", told)
	}
}

func TestAMirrorThatKnowsNoRangesStartsOver(t *testing.T) {
	hub, m, _ := hubWith(t, breakingOff, func(w http.ResponseWriter, _ *http.Request) { w.Write(weights) })
	wantWhole(t, m, hub.Download(t.Context(), m, func(int64) {}))
}

func TestACancelledDownloadKeepsItsPart(t *testing.T) {
	hub, m, _ := hubWith(t, func(w http.ResponseWriter, r *http.Request) {
		w.Write(weights[:30_000])
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	ctx, cancel := context.WithCancel(t.Context())
	wantRefusal(t, m, hub.Download(ctx, m, func(int64) { cancel() }), "canceled")
	if kept, _ := sizeOf(m.partFile()); kept == 0 {
		t.Error("nothing was kept")
	}
}

func TestAWrongFileIsRefused(t *testing.T) {
	hub, m, _ := hubWith(t, http.NotFound, serving([]byte("<h1>Sign in to the network</h1>")), serving(bytes.ToLower(weights)), serving(weights))
	for _, words := range []string{"HTTP 404", "a file of 31 bytes", "SHA-256"} {
		wantRefusal(t, m, hub.Download(t.Context(), m, func(int64) {}), words)
	}
	wantWhole(t, m, hub.Download(t.Context(), m, func(int64) {}))
}

func TestTheServersRecordOpensWhole(t *testing.T) {
	f := Folder(t.TempDir())
	sample, err := os.ReadFile("../../../testdata/formats/model-server-1.json")
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(f.path(recordFile), sample, 0o600); err != nil {
		t.Fatal(err)
	}
	want := Server{Model: "qwen3.5-4b", File: "/home/me/.leanbrowser/models/qwen3.5-4b.gguf", URL: "http://127.0.0.1:40123", Bar: 0.412, Key: "SAMPLEKEY"}
	if got, err := f.Server(); err != nil || got != want {
		t.Errorf("%+v, %v", got, err)
	}
}
