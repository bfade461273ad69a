package person

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/order"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools"
)

// A person may take minutes, and a host gives a request one. So a call that has asked outlives its request:
// it keeps its tab and its place in a batch, and a request with the same tool and arguments takes it up again.

// requestTime is how long a request stays with a call that has asked. Hosts allow 50 s.
const requestTime = 48 * time.Second

// Host is what a door knows of the sender of one request.
type Host struct {
	// Show is nil if the host cannot ask its user.
	Show Show
	// Returns means that a question goes to the host as the request's reply, and that the host then sends the request again.
	Returns bool
	// Returned marks a request that is sent again so. It never starts a call.
	Returned bool
}

type (
	hostKey struct{}
	callKey struct{}
)

// WithHost returns the context for a host's request.
func WithHost(ctx context.Context, host Host) context.Context {
	return context.WithValue(ctx, hostKey{}, host)
}

// call is one run of a tool. The desk's lock guards what changes.
type call struct {
	desk      *Desk
	tool      tools.Tool
	arguments json.RawMessage
	cancel    context.CancelCauseFunc
	// done is closed once there is an outcome.
	done    chan struct{}
	outcome tools.Outcome

	// request is the context of the latest request for it, which came from host.
	request context.Context
	host    Host
	// expected is the time until which a host that has the question is taken to be coming back.
	expected time.Time
	// asked is its latest question, if it has had one.
	asked *question
}

func (c *call) attended() bool { return c.request.Err() == nil }

func (c *call) noteQuestion(q *question) {
	if c.asked == nil {
		c.desk.calls = append(c.desk.calls, c)
	}
	c.asked = q
}

func (c *call) ended() bool {
	select {
	case <-c.done:
		return true
	default:
		return false
	}
}

var waitsFor = map[browser.Topic]string{
	browser.TopicAddress:  "the address needs a person's consent",
	browser.TopicWrite:    "a write is held until a person agrees",
	browser.TopicHandover: "the tab is a person's until they are done",
}

var (
	errGone      = code.Fail(code.NotPermitted, "the question was withdrawn before this answer came, so the call did not go on; look at the page before sending it again")
	errWithdrawn = code.Fail(code.WaitingForPerson, "an earlier call was waiting for a person; this one has withdrawn its question, which counts as no")
	errAtWork    = code.Fail(code.WaitingForPerson, "the person has answered, and the call is still at work. Repeat it exactly for its result; no step is done twice")
)

const howToGoOn = "repeat this call exactly: it goes on from where it waits. Any other action on its tab counts as no"

// Resumable returns the tool with calls that can be taken up again.
func (d *Desk) Resumable(tool tools.Tool) tools.Tool {
	tool.Around = func(ctx context.Context, env tools.Env, arguments json.RawMessage, run func(context.Context) tools.Outcome) tools.Outcome {
		host, _ := ctx.Value(hostKey{}).(Host)
		request, leave := context.WithCancel(ctx)
		d.mu.Lock()
		defer d.mu.Unlock()
		defer leave()
		if tool.Name == "browser_close" {
			d.calls = slices.DeleteFunc(d.calls, func(c *call) bool { return !c.attended() })
		}
		c := d.resumedBy(tool.Name, arguments, host.Returned)
		switch {
		case c != nil:
			order.Signal(ctx)
		case host.Returned:
			return tools.Outcome{Failure: errGone}
		default:
			c = &call{desk: d, tool: tool, arguments: arguments, done: make(chan struct{})}
			c.start(ctx, env, run)
		}
		c.request, c.host, c.expected = request, host, time.Time{}
		if c.asked != nil {
			d.change()
		}
		return c.attend()
	}
	return tool
}

// resumedBy finds the call that a request takes up, if any. Among equal calls, a Returned request takes one whose question is answered.
func (d *Desk) resumedBy(tool string, arguments json.RawMessage, returned bool) *call {
	var found *call
	for _, c := range d.calls {
		if !c.attended() && c.tool.Name == tool && sameJSON(c.arguments, arguments) && (found == nil || (returned && !c.asked.isOpen())) {
			found = c
		}
	}
	return found
}

func sameJSON(a, b json.RawMessage) bool {
	var first, second any
	return json.Unmarshal(a, &first) == nil && json.Unmarshal(b, &second) == nil && reflect.DeepEqual(first, second)
}

// start runs the call in a context that its request's end does not reach.
func (c *call) start(request context.Context, env tools.Env, run func(context.Context) tools.Outcome) {
	ctx, cancel := context.WithCancelCause(context.WithoutCancel(request))
	if c.cancel = cancel; request.Err() != nil {
		cancel(context.Cause(request))
	}
	endUse := env.Idle.Use()
	go func() {
		defer endUse()
		defer close(c.done)
		defer cancel(nil)
		c.outcome = run(order.WithCaller(context.WithValue(ctx, callKey{}, c), c))
	}()
}

// attend stays with the call for its latest request, and returns the reply. The lock is held.
func (c *call) attend() tools.Outcome {
	d, request := c.desk, c.request
	inTime, cancel := context.WithTimeout(request, requestTime)
	defer cancel()
	var shown *question
	for !c.ended() {
		switch q := c.question(); {
		case request.Err() != nil && q == nil:
			// The outcome is kept if a person has had a say in it, so that a write that they agreed to is not sent again.
			c.cancel(context.Cause(request))
			return c.awaitOutcome()
		case q != nil && q.isOpen() && q != shown && c.host.Show != nil && !q.unshown:
			shown = q
			if c.show(q); c.host.Returns {
				c.expected, _ = inTime.Deadline()
				return c.waiting(q)
			}
		case q != nil && q.isOpen() && c.unshown(q) && !q.announced && len(d.watchers) == 0, q != nil && request.Err() != nil:
			return c.waiting(q)
		case c.asked == nil:
			d.await(request, c.done)
		case inTime.Err() == nil:
			d.await(inTime, c.done)
		case q != nil:
			return c.waiting(q)
		default:
			return tools.Outcome{Failure: errAtWork}
		}
	}
	if request.Err() == nil {
		d.calls = slices.DeleteFunc(d.calls, is(c))
	}
	return c.outcome
}

// question is the one that the call waits with: the first that is open, or else one whose answer it has yet to get.
func (c *call) question() (found *question) {
	for _, q := range c.desk.questions {
		if q.call == c && (found == nil || (!found.isOpen() && q.isOpen())) {
			found = q
		}
	}
	return found
}

func (c *call) unshown(q *question) bool { return c.host.Show == nil || q.unshown }

func (c *call) show(q *question) {
	show := c.host.Show
	c.desk.mu.Unlock()
	defer c.desk.mu.Lock()
	show(q.open, q.Open, c.desk.replyTo(q))
}

func (c *call) awaitOutcome() tools.Outcome {
	c.desk.mu.Unlock()
	defer c.desk.mu.Lock()
	<-c.done
	return c.outcome
}

// waiting is the reply of a request that leaves its call with a question.
func (c *call) waiting(q *question) tools.Outcome {
	advice := "The user has been asked; to wait on,"
	if c.unshown(q) {
		q.announced = q.announced || c.attended()
		advice = "Tell your user to run `leanbrowser-mcp watch` in a terminal and to answer on its page. Then"
	}
	return tools.Outcome{Failure: code.Fail(code.WaitingForPerson, "%s. %s %s", waitsFor[q.Topic], advice, howToGoOn)}
}

// Arrived is told of the call's place in the browser's queue. A call that was left waiting must not hold its tab for good:
// one that acts withdraws the question, and one that only looks is told why it cannot.
func (c *call) Arrived(tab string, behind []order.Caller) {
	d := c.desk
	d.mu.Lock()
	defer d.mu.Unlock()
	d.calls = slices.DeleteFunc(d.calls, func(left *call) bool {
		switch {
		case left == c || left.attended() || time.Now().Before(left.expected):
			return false
		case left.ended():
			// Its outcome no longer tells of the page.
			return !c.tool.ReadOnly && (tab == order.Current || tab == order.All || left.asked.TabID == "" || left.asked.TabID == tab)
		case left.question() == nil || !slices.Contains(behind, order.Caller(left)):
			return false
		case c.tool.ReadOnly:
			c.cancel(code.Fail(code.WaitingForPerson, "an earlier %s has the tab: %s. Repeat that call exactly to go on with it; any other action counts as no", left.tool.Name, waitsFor[left.asked.Topic]))
			return false
		}
		left.cancel(errWithdrawn)
		return true
	})
}
