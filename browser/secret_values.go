package browser

import (
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/leanbrowser/leanbrowser-mcp/policy"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// secretValues is a policy.Secrets that also knows its latest values' beginnings, which a page that logs each keystroke gives away.
type secretValues struct {
	policy.Secrets
	mu     sync.Mutex
	latest []string
}

// Add makes a value known.
func (s *secretValues) Add(value string) {
	s.Secrets.Add(value)
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(value) <= maxKeyedSecret {
		s.latest = append(s.latest[max(0, len(s.latest)+1-keptKeyedSecrets):], value)
	}
}

// minStoredSecret is the length under which a stored value is hidden only once it has been typed: it may be a word of any page.
const minStoredSecret = 6

// addStored makes a value of the SecretStore known.
func (s *secretValues) addStored(value string) {
	if s.Add(value); utf8.RuneCountInString(strings.TrimSpace(value)) >= minStoredSecret {
		s.Keep(value)
	}
}

// scrubLines hides the values that run over several lines or spans.
func (s *secretValues) scrubLines(lines []snapshot.Line) {
	if s.Empty() {
		return
	}
	var parts []*string
	for _, line := range lines {
		for i, span := range line.Spans {
			if span.Control == nil {
				parts = append(parts, &line.Spans[i].Text)
			} else {
				parts = append(parts, &span.Control.Name)
			}
		}
		parts = append(parts, new("\n"))
	}
	s.ScrubParts(parts)
}

func (s *secretValues) beginnings() (parts []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, value := range s.latest {
		for end := range value {
			parts = append(parts, value[:end])
		}
		parts = append(parts, value)
	}
	return parts
}
