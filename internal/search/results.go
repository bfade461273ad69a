package search

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// Bounds, in characters or items.
const (
	maxTitle   = 150
	maxSnippet = 300
	maxWord    = 60
	maxURL     = 2000
	// maxText bounds the titles, addresses and snippets together.
	maxText    = 12000
	maxEngines = 10
	maxExtras  = 3
)

// Results is the result of browser_search. All its text is the web's.
type Results struct {
	Results []Result `json:"results"`
	// Omitted counts the results of this page that were left out for room.
	Omitted int `json:"omitted"`
	// Answers are direct ones, such as a sum's. Suggestions are other queries.
	Answers       []string        `json:"answers"`
	Suggestions   []string        `json:"suggestions"`
	FailedEngines []EngineFailure `json:"failed_engines"`
	Untrusted     bool            `json:"untrusted"`
}

// Result is one page that was found.
type Result struct {
	URL       string   `json:"url"`
	Title     string   `json:"title"`
	Snippet   string   `json:"snippet"`
	Published string   `json:"published"`
	Engines   []string `json:"engines"`
}

// EngineFailure is an engine that gave SearXNG no answer.
type EngineFailure struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// decoder makes results of an answer. Engines fill the fields loosely, so one of another type counts as absent.
type decoder struct {
	redact, link func(string) string
}

func (r decoder) read(a *answer, limit int) (*Results, error) {
	var body map[string]any
	_ = json.Unmarshal(bytes.TrimPrefix(a.body, []byte("\uFEFF")), &body) // the status says more than this error would
	found, isList := body["results"].([]any)
	if a.status != http.StatusOK || !isList {
		return nil, r.refusal(a, body)
	}
	results := &Results{Results: []Result{}, FailedEngines: []EngineFailure{}, Untrusted: true,
		Answers:     r.lines(list(body["answers"]), maxExtras, maxSnippet),
		Suggestions: r.lines(slices.Concat(list(body["corrections"]), list(body["suggestions"])), maxExtras, maxWord)}
	seen, room := map[string]bool{}, maxText
	for _, item := range found {
		fields, _ := item.(map[string]any)
		address := webAddress(fields["url"])
		if address == "" || seen[address] {
			continue
		}
		if seen[address] = true; len(results.Results) < limit && room > 0 {
			result := r.result(address, fields)
			if room -= utf8.RuneCountInString(result.URL + result.Title + result.Snippet); room >= 0 {
				results.Results = append(results.Results, result)
			}
		}
	}
	results.Omitted = len(seen) - len(results.Results)
	for _, failure := range list(body["unresponsive_engines"]) {
		if pair := append(r.lines(list(failure), 2, maxWord), "", ""); len(results.FailedEngines) < maxEngines {
			results.FailedEngines = append(results.FailedEngines, EngineFailure{cmp.Or(pair[0], r.line(failure, maxWord)), pair[1]})
		}
	}
	if results.enginesFailed() {
		return results, code.Fail(code.SearchEnginesFailed, "nothing came back, and engines failed, so there may well be results: %s; try again later, or other categories", results.failures())
	}
	return results, nil
}

// refusal says why an answer holds no results.
func (r decoder) refusal(a *answer, body map[string]any) error {
	switch reason := r.line(body["error"], maxTitle); {
	case a.status == http.StatusForbidden:
		return code.Fail(code.SearchJSONDisabled, "SearXNG answered 403, as it does while JSON is off; add json to search.formats in its settings.yml, and restart it")
	case a.status == http.StatusTooManyRequests:
		return code.Fail(code.SearchFailed, "SearXNG answered 429: its limiter takes this for a bot; wait, or let this machine pass in its limiter.toml")
	case a.status == http.StatusUnauthorized:
		return code.Fail(code.SearchFailed, "SearXNG answered 401; give the right USER:PASSWORD@ before the host in --searxng-url")
	case a.status/100 == 3:
		return code.Fail(code.SearchFailed, "SearXNG redirects to %s, which was not followed; drop any !! from the query, or if it has moved, change --searxng-url", snapshot.Quote(r.line(a.location, maxTitle)))
	case a.status == http.StatusBadRequest && reason != "":
		return code.Invalid("SearXNG refused the search: %s", snapshot.Quote(reason))
	case a.status >= 500:
		return code.Fail(code.SearchFailed, "SearXNG failed with status %d; try again, or see its log", a.status)
	}
	return code.Fail(code.SearchFailed, "the answer (status %d) is not SearXNG's JSON; check that --searxng-url is the address of its front page", a.status)
}

func list(value any) []any {
	items, _ := value.([]any)
	return items
}

// webAddress returns a value that a browser may open, or "".
func webAddress(value any) string {
	address, _ := value.(string)
	address = strings.Join(strings.Fields(snapshot.Clean(address)), "%20")
	origin, _, _ := strings.Cut(address, "%") // Go is stricter than browsers about a stray %
	if u, err := url.Parse(origin); err != nil || u.Host == "" || (u.Scheme != "http" && u.Scheme != "https") || len(address) > maxURL {
		return ""
	}
	return address
}

func (r decoder) result(address string, fields map[string]any) Result {
	// Without its scheme the address loses only stored secrets to redact, and keeps its query.
	scheme, rest, _ := strings.Cut(r.link(address), "://")
	published := r.line(fields["publishedDate"], maxWord)
	if day, err := time.Parse(time.DateOnly, published[:min(len(published), len(time.DateOnly))]); err == nil {
		published = day.Format(time.DateOnly)
	}
	return Result{URL: scheme + "://" + r.redact(rest), Title: r.line(fields["title"], maxTitle), Snippet: r.line(fields["content"], maxSnippet),
		Published: published, Engines: r.lines(list(fields["engines"]), maxEngines, maxWord)}
}

// line is a string as one clean line. Newer versions of SearXNG give an answer as an object.
func (r decoder) line(value any, limit int) string {
	if object, ok := value.(map[string]any); ok {
		value = object["answer"]
	}
	text, _ := value.(string)
	return snapshot.Shorten(fold.Spaces(r.redact(snapshot.Clean(text))), limit)
}

func (r decoder) lines(values []any, count, limit int) []string {
	lines := []string{}
	for _, value := range values {
		if len(lines) == count {
			break
		}
		if line := r.line(value, limit); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// enginesFailed tells that the lack of results proves nothing. SearXNG does not say whether any engine did answer.
func (r *Results) enginesFailed() bool {
	return len(r.Results)+len(r.Answers) == 0 && len(r.FailedEngines) > 0
}

// failures names the failed engines on one line.
func (r *Results) failures() string {
	var quoted []string
	for _, failure := range r.FailedEngines {
		quoted = append(quoted, snapshot.Quote(strings.TrimSuffix(failure.Name+": "+failure.Reason, ": ")))
	}
	return strings.Join(quoted, ", ")
}

// String is the answers, results and suggestions as text.
func (r *Results) String() string {
	var text strings.Builder
	for _, answer := range r.Answers {
		fmt.Fprintf(&text, "Answer: %s\n", answer)
	}
	for i, result := range r.Results {
		fmt.Fprintln(&text, strings.TrimSuffix(fmt.Sprintf("%d. %s (%s)", i+1, result.Title, result.Published), " ()"))
		fmt.Fprintln(&text, strings.TrimRight("   "+result.URL+"\n   "+result.Snippet, " \n"))
	}
	if len(r.Suggestions) > 0 {
		fmt.Fprintf(&text, "Related: %s\n", strings.Join(r.Suggestions, " | "))
	}
	return text.String()
}
