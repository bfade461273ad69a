//go:build unix

package e2e

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"
)

func TestDashboardSetsUpAndStopsALocalModel(t *testing.T) {
	t.Parallel()
	// The hub sends the start of a model, and then holds the download open.
	asked := make(chan struct{}, 9)
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked <- struct{}{}
		_, _ = w.Write(make([]byte, 2_000_000))
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}))
	t.Cleanup(hub.Close)
	box := withStandInLlama(t, "HF_ENDPOINT="+hub.URL)
	d := box.dashboard()
	for _, request := range []object{{"name": filepath.Join(box.state, "models", "good.gguf")}, {"name": ""}, {"name": "good", "program": "cat"}, {"name": "qwen3.5-4b"}} {
		if status, _, body := d.fetch("/api/models/setup?token=TOKEN", encode(request)); status == http.StatusOK {
			t.Errorf("%v was taken: %s", request, body)
		}
	}

	v := newViewer(t, d)
	v.do("No judge is set", v.click("Judge"), v.see("not downloaded"))
	if v.do("a download of 2.7 GB", v.click("Set up qwen3.5-4b")); len(asked) > 0 {
		t.Error("the hub was asked before the size was agreed to")
	}
	v.accessible()
	v.do("2.0 MB of 2.7 GB", v.click("Download 2.7 GB"))
	v.do("What was downloaded is kept", v.click("Cancel the setup"), v.find("main section:focus"))

	v.do("unknown architecture", v.click("Start broken"))
	v.do("Nothing has been asked", v.click("Start good"), v.see("good is the judge now"))
	v.do("60% yes", v.enter("Question", "Is it booked?"), v.enter("About this text", "# Booking confirmed"), v.click("Ask the judge"))
	wantText(t, box.exits(0, "config", "show"), modelStatus(box).URL)
	v.do("The local model is not running", v.click("Stop good"))
	if modelStatus(box).Running {
		t.Error("the server still runs")
	}
}
