// Package intent remembers which element a step's intent stood for, by site and
// URL pattern, so that the intent alone finds it again.
package intent

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/kind"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/heal"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

const (
	// maxFailures is how many failures in a row turn an entry off.
	maxFailures = 3
	// Past maxEntries of a site, or maxSites, the one that was used longest ago is forgotten.
	maxEntries, maxSites = 200, 200
	// useGrain is how old an entry's time of use may grow, so that not every use is a write.
	useGrain  = 24 * time.Hour
	maxListed = 8
)

var format = store.Format{Name: "intents", Version: 1}

// site is one stored file.
type site struct {
	Origin  string  `json:"origin"`
	Entries []entry `json:"entries"`
}

type entry struct {
	Intent  string           `json:"intent"`
	Pattern string           `json:"pattern"`
	Target  heal.Fingerprint `json:"target"`
	// Failures counts those since the last success.
	Failures int       `json:"failures,omitempty"`
	Used     time.Time `json:"used"`
}

// find takes an intent that is folded. A stored one may have been folded less.
func (s *site) find(intent, pattern string) int {
	return slices.IndexFunc(s.Entries, func(e entry) bool { return e.Pattern == pattern && fold.Name(e.Intent) == intent })
}

// Memory keeps intents in a folder.
type Memory struct {
	Dir    string
	Finder heal.Finder
}

const teach = "send the step with the intent and a ref or a name"

// Recall is browser.Options.Recall. The page of the first look decides which entry is meant.
func (m Memory) Recall(intent string) browser.Picker {
	intent = fold.Name(intent)
	var picker browser.Picker
	var began place
	return func(ctx context.Context, look browser.Look) (browser.Choice, error) {
		at, _ := placeOf(look.URL)
		if picker == nil {
			target, err := m.target(intent, at)
			if err != nil {
				return browser.Choice{}, err
			}
			picker, began = m.Finder.Picker(target), at
		}
		if at.origin != began.origin {
			return browser.Choice{}, code.Fail(code.NotFound, "the page went to another site while the target of %s was looked for", snapshot.Quote(intent))
		}
		choice, err := picker(ctx, look)
		if len(choice.Matches) != 1 {
			choice.Reason = strings.TrimPrefix(choice.Reason+"; to teach it anew, "+teach, "; ")
		}
		return choice, err
	}
}

func (m Memory) target(intent string, at place) (heal.Fingerprint, error) {
	var s site
	if err := format.Load(filepath.Join(m.Dir, at.fileName()), &s); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return heal.Fingerprint{}, code.Fail(code.NotFound, "this site's intents cannot be read: %v", err)
	}
	switch i := s.find(intent, at.pattern); {
	case i < 0 || s.Entries[i].Target.IsZero():
		return heal.Fingerprint{}, code.Fail(code.NotFound, "no target is remembered for the intent %s on %s; to teach it, %s%s", snapshot.Quote(intent), snapshot.Quote(at.pattern), teach, s.known(at.pattern))
	case s.Entries[i].Failures >= maxFailures:
		return heal.Fingerprint{}, code.Fail(code.NotFound, "the intent %s failed %d times in a row here and is turned off; to teach it anew, %s", snapshot.Quote(intent), maxFailures, teach)
	default:
		return s.Entries[i].Target, nil
	}
}

// known lists the latest intents that work on a pattern's pages.
func (s *site) known(pattern string) string {
	var intents []string
	for _, e := range slices.Backward(s.Entries) {
		if e.Pattern == pattern && e.Failures < maxFailures && len(intents) < maxListed {
			intents = append(intents, snapshot.Quote(e.Intent))
		}
	}
	if len(intents) == 0 {
		return ""
	}
	return ". Known here: " + strings.Join(intents, ", ")
}

// Learn takes note of how a step with an intent has ended.
func (m Memory) Learn(attempt browser.Attempt) error {
	step := attempt.Step
	at, web := placeOf(attempt.URL)
	if step.Intent == "" || step.Pick != nil || attempt.Receipt == nil || !web {
		return nil
	}
	path, now := filepath.Join(m.Dir, at.fileName()), time.Now().UTC().Truncate(time.Second)
	// Most steps change nothing, and those take no lock and make no folder.
	var s site
	err := format.Load(path, &s)
	fresh := errors.Is(err, fs.ErrNotExist)
	if (err != nil && !fresh) || !s.learn(attempt, at, now) {
		if fresh {
			return nil
		}
		return err
	}
	err = store.Update(format, path, func(s *site) error {
		if !s.learn(attempt, at, now) {
			return store.ErrUnchanged
		}
		return nil
	})
	if err != nil || !fresh {
		return err
	}
	return store.Locked(path, m.prune)
}

// learn applies an attempt to the site, and tells whether that changed it. Entries stay in the order of their use.
func (s *site) learn(attempt browser.Attempt, at place, now time.Time) bool {
	step, code := attempt.Step, attempt.Receipt.ErrorCode
	e := entry{Intent: fold.Name(step.Intent), Pattern: at.pattern, Used: now}
	i := s.find(e.Intent, e.Pattern)
	named := step.Ref+step.Name+step.Role+step.CSS != ""
	taught := named || step.X != nil
	switch {
	case taught:
		// A point on a canvas or a map is more than the element under it, and so is one that was chosen inside an element.
		if code != "" || attempt.Target == nil || (step.X != nil && (named || attempt.Target.Role == "text")) {
			return false
		}
		e.Target = heal.Of(*attempt.Target)
	case i < 0 || s.Entries[i].Failures >= maxFailures:
		return false
	case code != "":
		if !blames(attempt) {
			return false
		}
		s.Entries[i].Failures++
		return true
	case attempt.Healed && attempt.Target != nil && (!kind.Of(step.Kind).Clicks || attempt.Receipt.Effect != receipts.None):
		e.Target = heal.Of(*attempt.Target)
	case s.Entries[i].Failures == 0 && now.Sub(s.Entries[i].Used) < useGrain:
		return false
	default:
		e.Target = s.Entries[i].Target
	}
	if i >= 0 {
		s.Entries = slices.Delete(s.Entries, i, i+1)
	}
	s.Origin, s.Entries = at.origin, append(s.Entries[max(0, len(s.Entries)+1-maxEntries):], e)
	return true
}

// blames tells whether a failure speaks against the entry, and not against the step's value or the network.
func blames(attempt browser.Attempt) bool {
	switch attempt.Receipt.ErrorCode {
	case code.NotFound, code.Ambiguous:
		// A wait is also a way to ask whether something is there.
		return !kind.Of(attempt.Step.Kind).Waits && (attempt.Target == nil || attempt.Healed) && (attempt.Step.To == "" || attempt.To != nil)
	case code.NotActionable, code.ExpectationFailed:
		return true
	case code.ValueRejected:
		return attempt.Healed
	}
	return false
}

// prune forgets the sites past the limit. A file that cannot be read is left alone.
func (m Memory) prune() error {
	names, err := store.Names(m.Dir, ".json")
	if err != nil || len(names) <= maxSites {
		return err
	}
	used := map[string]time.Time{}
	var paths []string
	for _, name := range names {
		path := filepath.Join(m.Dir, name+".json")
		var s site
		if format.Load(path, &s) == nil {
			if paths = append(paths, path); len(s.Entries) > 0 {
				used[path] = s.Entries[len(s.Entries)-1].Used
			}
		}
	}
	slices.SortStableFunc(paths, func(a, b string) int { return used[a].Compare(used[b]) })
	for _, path := range paths[:max(0, len(paths)-maxSites)] {
		err = errors.Join(err, os.Remove(path))
	}
	return err
}
