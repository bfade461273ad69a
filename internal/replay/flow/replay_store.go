package flow

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/flowfile"
)

// lookTimeout bounds a picture or a reading that only documents the run.
const lookTimeout = 10 * time.Second

const hiddenMark = "•••"

// conceal has hide take a value out from now on.
func (r *Replay) conceal(value string) {
	if !slices.Contains(r.concealed, value) {
		r.concealed = append(r.concealed, value)
		r.secrets.Keep(value)
	}
}

// hide takes the values of sensitive vars out of text that will be shown or kept.
func (r *Replay) hide(text string) string {
	text = r.secrets.Scrub(text)
	// Scrub passes over very short values. Those are hidden where they stand alone.
	short, marks := map[string]string{}, map[string]string{}
	for i, value := range r.concealed {
		name := fmt.Sprint("v", i)
		short[name], marks[name] = value, hiddenMark
	}
	return flowfile.Fill(flowfile.Templater{Values: short}.Text(text), marks)
}

// saveRun stores the run as it stands. A value that is typed is stored only once its field is known not to be secret.
func (r *Replay) saveRun() error {
	r.run.Vars, r.run.Results = map[string]string{}, r.results()
	for _, v := range r.source.Vars {
		plain := !v.Sensitive()
		for i, step := range r.source.Steps {
			plain = plain && (r.typedPlain[i] || !step.Kind().EntersText || !slices.Contains(r.source.varsOf(i, "text"), v.Name))
		}
		if plain {
			r.run.Vars[v.Name] = r.hide(r.b.Redact(r.inputs[v.Name]))
		}
	}
	return r.source.History.save(&r.run)
}

// screenshot returns the file of a screenshot, or "" if none can be had.
func (r *Replay) screenshot(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, lookTimeout)
	defer cancel()
	shot, err := r.b.Screenshot(ctx, browser.ScreenshotRequest{InMemory: true})
	if err != nil {
		return ""
	}
	path := filepath.Join(r.source.History.dir, r.run.ID, fmt.Sprintf("step-%03d.%s", r.next+1, strings.TrimPrefix(shot.MIMEType, "image/")))
	if os.WriteFile(path, shot.Data, 0o600) != nil {
		return ""
	}
	return path
}

// readScreen reads the screen that the run ends on.
func (r *Replay) readScreen(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, lookTimeout)
	defer cancel()
	if r.Screen, _ = r.b.Observe(ctx, browser.ObserveRequest{}); r.Screen != nil {
		r.Screen.URL, r.Screen.Title, r.Screen.Text = r.hide(r.Screen.URL), r.hide(r.Screen.Title), r.hide(r.Screen.Text)
		r.run.Page = &Page{r.Screen.URL, r.Screen.Title, r.hide(withoutRefs(r.Screen))}
	}
}
