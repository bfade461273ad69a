package flow

import (
	"os"
	"path/filepath"
	"testing"
)

func TestASavedScreenshotIsAStepOfTheFlow(t *testing.T) {
	r := newRig(t)
	r.serve(`<button>Open</button>`)
	r.call("open", `{"url":"URL"}`, "[e1 ")
	r.call("batch", `{"steps":[{"kind":"screenshot"},{"kind":"screenshot","save":"March.png","full_page":true}]}`, "")
	r.call("screenshot", `{"save":"March.pdf"}`, "")
	r.call("screenshot", `{"save":"part.png","within":"e1"}`, "")
	r.call("flow", `{"op":"save","name":"keep","vars":{"month":"March"}}`, "3 steps|left out a screenshot step")
	r.call("flow", `{"op":"show","name":"keep"}`, "full_page: true|save: ${month}.png")
	r.call("flow", `{"op":"run","name":"keep","vars":{"month":"April"}}`, "passed|April.png|April.pdf")
	if _, err := os.Stat(filepath.Join(r.server.Library.Home, "downloads", "April.pdf")); err != nil {
		t.Error(err)
	}
	r.call("flow", `{"op":"run","name":"keep","vars":{"month":"../May"}}`, "error invalid_params|No step was run")
}
