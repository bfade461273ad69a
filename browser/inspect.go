package browser

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/tablog"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

const (
	defaultInspected, maxInspected = 30, 200
	// inspectionChars bounds the text of each list, and messageChars and urlChars that of an entry.
	inspectionChars, messageChars, urlChars = 25_000, 600, 300
)

// InspectRequest says what to tell of a tab. The zero value is all that is new in the current one.
type InspectRequest struct {
	TabID string `json:"tab_id,omitempty"`
	// Kind is "console", "requests", or "errors" for the errors and the failed requests. Empty is all.
	Kind string `json:"kind,omitempty"`
	// Query keeps the entries that hold each of its words, in any case.
	Query string `json:"query,omitempty"`
	// Limit bounds each list: 30 by default, 200 at most.
	Limit int `json:"limit,omitempty"`
	// All includes what earlier looks have covered.
	All bool `json:"all,omitempty"`
	// HAR also writes every request that the tab has kept to a file in the state folder.
	HAR bool `json:"har,omitempty"`
	// Body lists the requests that carry data, also those seen before, with their payloads and replies. Limit is then 10 by default.
	Body bool `json:"body,omitempty"`
}

// Inspection is what a tab has logged and asked for, redacted, oldest first.
type Inspection struct {
	TabID    string           `json:"tab_id"`
	Messages []ConsoleMessage `json:"messages"`
	Requests []NetworkRequest `json:"requests"`
	// Omitted matched, but did not fit; errors and then the newest are the ones that did.
	Omitted EntryCounts `json:"omitted"`
	// Dropped were pushed out of the tab's memory before any look had covered them.
	Dropped EntryCounts `json:"dropped"`
	// HARPath is the file that HAR asked for. The state folder keeps the latest 20.
	HARPath   string `json:"har_path,omitempty"`
	Untrusted bool   `json:"untrusted"`
}

// EntryCounts counts entries of an Inspection.
type EntryCounts struct {
	Messages int `json:"messages"`
	Requests int `json:"requests"`
}

// ConsoleMessage is a line of a tab's console.
type ConsoleMessage struct {
	// Level is "error", "warning", "info" or "debug".
	Level string `json:"level"`
	// Source is "console", "exception" for an uncaught one, or "browser" for what Chrome says of the page.
	Source string `json:"source"`
	Text   string `json:"text"`
	// URL and Line say where it arose, if that is known.
	URL  string `json:"url,omitempty"`
	Line int    `json:"line,omitempty"`
	// Original is that place in the script's source, as in src/cart.ts:14:5, if a source map tells it.
	Original string `json:"original,omitempty"`
	// Count is how often it came in a row.
	Count int       `json:"count"`
	Time  time.Time `json:"time"`
	// EarlierPage means that the tab has loaded another page since, or the same one again.
	EarlierPage bool `json:"earlier_page,omitempty"`
}

// NetworkRequest is one request, or one hop of a redirect.
type NetworkRequest struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	// Type is "document", "script", "fetch", "websocket" and so on.
	Type string `json:"type"`
	// Status is zero when there is no response.
	Status int `json:"status"`
	// Error says why it failed, if it did. A status such as 404 is no Error.
	Error string `json:"error,omitempty"`
	// Pending means that it has no response yet. It is told again when it has.
	Pending bool `json:"pending,omitempty"`
	Cached  bool `json:"cached,omitempty"`
	// Bytes crossed the network, headers included.
	Bytes      int64     `json:"bytes"`
	DurationMS int64     `json:"duration_ms"`
	Time       time.Time `json:"time"`
	// EarlierPage is as a ConsoleMessage's.
	EarlierPage bool `json:"earlier_page,omitempty"`
	// Payload and Reply are the starts of its bodies, if InspectRequest.Body asked for them.
	Payload string `json:"payload,omitempty"`
	Reply   string `json:"reply,omitempty"`
}

const cancelledRequest = "cancelled"

func (r NetworkRequest) failed() bool {
	return r.Status >= 400 || (r.Error != "" && r.Error != cancelledRequest)
}

var errNoDiagnostics = fail(code.NotPermitted, "nothing is being collected; start the server with --tools debug, or set Options.Diagnostics")

// Inspect tells of a tab's console messages, uncaught errors and requests since
// the last look, those of its frames included. A look covers only what its
// filters match. A hung or crashed page can be inspected, but for its source maps and replies.
func (b *Browser) Inspect(ctx context.Context, request InspectRequest) (*Inspection, error) {
	switch {
	case !b.options.Diagnostics:
		return nil, errNoDiagnostics
	case !slices.Contains([]string{"", "console", "errors", "requests"}, request.Kind):
		return nil, fail(code.InvalidParams, "kind must be console, errors or requests, or be left out for all")
	case request.Limit < 0 || request.Limit > maxInspected:
		return nil, fail(code.InvalidParams, "limit must be from 1 to %d; har writes every request to a file", maxInspected)
	case len(request.Query) > maxNameBytes:
		return nil, fail(code.InvalidParams, "query may have %d bytes at most", maxNameBytes)
	}
	return inTab(ctx, b, request.TabID, func(ctx context.Context, c *call) (*Inspection, error) {
		logged := c.explainedLog(request)
		hide, err := c.newCensor(ctx, logged)
		if err != nil {
			return nil, err
		}
		found, covered := hide.inspect(logged, request)
		found.TabID = c.tab.id
		if request.HAR {
			if found.HARPath, err = b.saveHAR(hide.har(logged)); err != nil {
				return nil, fail(code.Internal, "the HAR file could not be written: %v", err)
			}
		}
		c.tab.MarkSeen(covered)
		return found, nil
	})
}

// explainedLog is the tab's log, with the source positions and the replies that a request needs.
func (c *call) explainedLog(request InspectRequest) tablog.Log {
	logged := c.tab.Log()
	ctx, cancel := c.extraTime()
	defer cancel()
	if request.Body && request.Kind != "console" {
		c.tab.WithReplies(ctx, logged.Requests)
	}
	if request.Kind != "requests" {
		c.mapPositions(ctx, logged.Messages, request.All)
	}
	return logged
}

// matches is given only redacted text, so that a query cannot guess at a secret.
func (r InspectRequest) matches(parts ...string) bool {
	text := strings.ToLower(strings.Join(parts, " "))
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(r.Query)), func(word string) bool { return !strings.Contains(text, word) })
}

func (z *censor) matchingMessages(logged []tablog.Message, request InspectRequest) (found []ConsoleMessage, covered []tablog.Message) {
	for _, kept := range logged {
		if (kept.Seen && !request.All) || (request.Kind == "errors" && kept.Level != "error") {
			continue
		}
		m := ConsoleMessage{kept.Level, kept.Source, z.text(kept.Text), z.url(kept.URL), kept.Line, z.text(kept.Original), kept.Count, kept.At.UTC(), kept.Earlier}
		if request.matches(m.Level, m.Source, m.Text, m.URL, m.Original) {
			m.Text, m.URL, m.Original = snapshot.Shorten(m.Text, messageChars), snapshot.Shorten(m.URL, urlChars), snapshot.Shorten(m.Original, urlChars)
			found, covered = append(found, m), append(covered, kept)
		}
	}
	return found, covered
}

func (z *censor) matchingRequests(logged []tablog.Request, request InspectRequest) (found []NetworkRequest, covered []tablog.Request) {
	for _, kept := range logged {
		if (request.Body && !kept.CarriesData()) || (kept.Seen && !request.All && !request.Body) {
			continue
		}
		r := z.request(kept)
		if request.Body {
			r.Payload, r.Reply = z.bodies(kept)
		}
		if (request.Kind != "errors" || r.failed()) && request.matches(r.Method, r.URL, r.Type, strconv.Itoa(r.Status), r.Error, r.Payload, r.Reply) {
			r.URL, r.EarlierPage = snapshot.Shorten(r.URL, urlChars), kept.Earlier
			found, covered = append(found, r), append(covered, kept)
		}
	}
	return found, covered
}

func (z *censor) inspect(logged tablog.Log, request InspectRequest) (_ *Inspection, covered tablog.Log) {
	found := &Inspection{Untrusted: true}
	if request.Kind != "requests" {
		covered.DroppedMessages = logged.DroppedMessages
		found.Messages, covered.Messages = z.matchingMessages(logged.Messages, request)
	}
	if request.Kind != "console" {
		covered.DroppedRequests = logged.DroppedRequests
		found.Requests, covered.Requests = z.matchingRequests(logged.Requests, request)
	}
	limit := cmp.Or(request.Limit, defaultInspected)
	found.Dropped = EntryCounts{covered.DroppedMessages, covered.DroppedRequests}
	found.Messages, found.Omitted.Messages = fitting(found.Messages, limit, func(m ConsoleMessage) (bool, int) { return m.Level == "error", len(m.Text) + len(m.URL) })
	if request.Body {
		limit = cmp.Or(request.Limit, defaultBodies)
	}
	found.Requests, found.Omitted.Requests = fitting(found.Requests, limit, func(r NetworkRequest) (bool, int) {
		return r.failed(), len(r.URL) + len(r.Error) + len(r.Payload) + len(r.Reply)
	})
	return found, covered
}

// fitting keeps, in their order, as many entries as fit: the urgent ones first, and the newest of each sort.
func fitting[E any](entries []E, limit int, weigh func(E) (urgent bool, chars int)) (kept []E, omitted int) {
	chosen, room := make([]bool, len(entries)), inspectionChars
	for _, wanted := range []bool{true, false} {
		for i, entry := range slices.Backward(entries) {
			if urgent, chars := weigh(entry); urgent == wanted && limit > 0 && chars <= room {
				chosen[i], limit, room = true, limit-1, room-chars
			}
		}
	}
	kept = []E{}
	for i, entry := range entries {
		if chosen[i] {
			kept = append(kept, entry)
		}
	}
	return kept, len(entries) - len(kept)
}
