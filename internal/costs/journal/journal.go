package journal

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"reflect"
	"sync"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/underway"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

// maxTabs bounds the hosts that are remembered.
const maxTabs = 500

// Journal records the calls of one browser. It is safe for concurrent use, and none of its failures reaches a call.
type Journal struct {
	folder  *folder
	command string
	traceID func() string

	mu sync.Mutex
	// standalone holds the steps that are under way outside any call, by their start.
	standalone map[time.Time]*call
	// hosts holds each tab's last known host, and the current tab's under "".
	hosts map[string]string
}

// New returns a journal in a folder, which is not touched until there is a line to write.
// Steps that no call surrounds are put down to command. warn is told of the first write that fails.
func New(dir, command string, warn func(error)) *Journal {
	return &Journal{
		folder: &folder{dir: dir, limits: defaultLimits, warn: warn}, command: command,
		traceID: sync.OnceValue(func() string { return randomID(16) }), standalone: map[time.Time]*call{}, hosts: map[string]string{},
	}
}

func randomID(bytes int) string {
	id := make([]byte, bytes)
	rand.Read(id)
	return hex.EncodeToString(id)
}

// call is a call that is under way, with its line so far.
type call struct {
	mu    sync.Mutex
	line  line
	began time.Time
	// dispatched means that the last step has no receipt yet.
	dispatched bool
	// draft is the file that holds the line until the call ends, if it has acted.
	draft string
	ended bool
}

type callKey struct{}

func (j *Journal) begin(operation, tool string, began time.Time) *call {
	return &call{began: began, line: line{Schema: format.String(), Time: began.UTC().Truncate(time.Millisecond),
		TraceID: j.traceID(), SpanID: randomID(8), Operation: operation, Tool: tool}}
}

// Watch returns the tool with each of its calls recorded.
func (j *Journal) Watch(tool tools.Tool) tools.Tool {
	tool.Meter = func(ctx context.Context, name string, arguments json.RawMessage) (context.Context, func(tools.Outcome)) {
		c := j.begin(toolCall, name, time.Now())
		c.line.BytesIn = int64(len(arguments))
		return context.WithValue(ctx, callKey{}, c), func(outcome tools.Outcome) {
			j.end(c, j.hostRead(name, outcome.Request, outcome.Result), failureMode(ctx, cmp.Or(outcome.Failure, &code.Error{}).Code), outcome.BytesOut)
		}
	}
	return tool
}

// Span records the steps that are made in the context that it returns as one line, since a run can fail though each of them passed.
func (j *Journal) Span(ctx context.Context) (_ context.Context, done func(error)) {
	c := j.begin(commandRun, j.command, time.Now())
	return context.WithValue(ctx, callKey{}, c), func(err error) {
		failure := code.Of(err)
		if err != nil {
			failure = cmp.Or(failure, code.Internal)
		}
		j.end(c, "", failureMode(ctx, failure), 0)
	}
}

// failureMode does not put down to the site what its caller stopped, to which the core gives the code timeout.
func failureMode(ctx context.Context, failure string) string {
	if failure == code.Interrupted || (failure != "" && underway.IsStopped(ctx)) {
		return underway.Stopped
	}
	return failure
}

// hostRead is the site of a call that only looked at a page.
func (j *Journal) hostRead(tool string, request, result any) string {
	// Features bring tools and requests of their own. Those that work on a page take a tab.
	field := reflect.ValueOf(request)
	if field.Kind() == reflect.Struct {
		field = field.FieldByName("TabID")
	}
	if tool == "browser_open" || field.Kind() != reflect.String {
		return ""
	}
	tabID := field.String()
	switch r := result.(type) {
	case *browser.Observation:
		j.setHost(r.TabID, r.URL)
	case *browser.Extraction:
		j.setHost(tabID, r.URL)
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.hosts[tabID]
}

func (j *Journal) setHost(tabID, address string) {
	host := hostOf(address)
	j.mu.Lock()
	defer j.mu.Unlock()
	if len(j.hosts) > maxTabs {
		clear(j.hosts)
	}
	j.hosts[tabID], j.hosts[""] = host, host
}

// OnAttempt is for browser.Options. Told of a step that is about to be sent, it returns only once the step is in a file.
func (j *Journal) OnAttempt(ctx context.Context, attempt browser.Attempt) {
	step, over := recordOf(attempt, time.Now()), attempt.Receipt != nil
	if over {
		step.Failure = failureMode(ctx, step.Failure)
		j.setHost(attempt.Receipt.TabID, attempt.EndURL)
	}
	// Work that a call began may outlive it.
	if c, ok := ctx.Value(callKey{}).(*call); ok && j.addStep(c, step, over) {
		return
	}
	j.mu.Lock()
	c := j.standalone[attempt.Began]
	if c == nil {
		c = j.begin(commandStep, j.command, attempt.Began)
	}
	if j.standalone[attempt.Began] = c; over {
		delete(j.standalone, attempt.Began)
	}
	j.mu.Unlock()
	if j.addStep(c, step, over); over {
		j.end(c, "", step.Failure, 0)
	}
}

// addStep adds a step to a call, or completes its last one, unless the call has ended.
func (j *Journal) addStep(c *call, step stepRecord, over bool) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ended {
		return false
	}
	if n := len(c.line.Steps); c.dispatched || n == maxSteps {
		c.line.Steps = c.line.Steps[:n-1]
	}
	c.line.Steps, c.dispatched = append(c.line.Steps, step), !over
	if !over {
		c.draft = cmp.Or(c.draft, draftName(c.line.Time, c.line.SpanID))
		draft := c.line.summed(unfinished)
		draft.Outcome, draft.DurationMS = receipts.Unknown, 0
		j.folder.draft(c.draft, draft)
	}
	return true
}

// end writes the line of a call. host counts only if the call made no step.
func (j *Journal) end(c *call, host, failure string, bytesOut int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.ended, c.line.Host = true, host
	// A flow's check is judged after its step has passed.
	if n := len(c.line.Steps); n > 0 && failure == code.ExpectationFailed {
		c.line.Steps[n-1].ExpectHeld = new(false)
	}
	l := c.line.summed(failure)
	l.DurationMS, l.BytesOut = time.Since(c.began).Milliseconds(), int64(bytesOut)
	j.folder.add(l, c.draft, time.Now())
}

// summed returns the line as it is written: the last step stands for the call, and a single step is not listed again.
func (l line) summed(failure string) line {
	if n := len(l.Steps); n > 0 {
		l.stepRecord = l.Steps[n-1]
		for _, step := range l.Steps {
			l.Healed = l.Healed || step.Healed
		}
		if n == 1 {
			l.Steps = nil
		}
	}
	l.Failure = failure
	return l
}
