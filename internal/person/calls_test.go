package person

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/idle"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/order"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools"
)

// rig has tools that take their turn as the browser's do, under a clock of the test's own.
type rig struct {
	*testing.T
	desk  Desk
	queue order.Queue
	env   tools.Env
	// begun counts the payments that were started, and paid those that were sent.
	begun, paid atomic.Int32
	// work is how long a payment takes once it is sent.
	work time.Duration
}

func inRig(t *testing.T, test func(*rig)) {
	synctest.Test(t, func(t *testing.T) {
		test(&rig{T: t})
		time.Sleep(2 * patience)
	})
}

// call serves "pay", which asks, "look", which only reads, or any other tool, which acts.
func (r *rig) call(ctx context.Context, name, arguments string) (said string) {
	type request struct {
		Tab string `json:"tab"`
	}
	tool := tools.Define(tools.Tool{Name: name, ReadOnly: name == "look", Params: []tools.Param{{Name: "tab"}}}, func(ctx context.Context, _ tools.Env, in request) (*string, error) {
		ticket, err := r.queue.Enter(ctx, in.Tab)
		defer ticket.Leave()
		if err != nil || name != "pay" {
			return new("done"), err
		}
		r.begun.Add(1)
		if answer, err := r.desk.Ask(ctx, browser.Question{Topic: browser.TopicWrite, TabID: in.Tab}); !answer.Yes {
			return new("unpaid"), err
		}
		r.paid.Add(1)
		select {
		case <-time.After(r.work):
		case <-ctx.Done():
		}
		return new("paid"), nil
	})
	r.desk.Resumable(tool).Serve(ctx, r.env, json.RawMessage(arguments), func(result any, failure *code.Error) int {
		if failure != nil {
			said = failure.Error()
		} else {
			said = *result.(*string)
		}
		return 0
	})
	return said
}

const first, second = `{"tab":"t1"}`, `{"tab":"t2"}`

func (r *rig) want(ctx context.Context, name, arguments, part string, begun, paid int32) {
	r.Helper()
	said := r.call(ctx, name, arguments)
	if synctest.Wait(); !strings.Contains(said, part) || r.begun.Load() != begun || r.paid.Load() != paid {
		r.Fatalf("%s said %q with %d begun and %d paid; want %q, %d and %d", name, said, r.begun.Load(), r.paid.Load(), part, begun, paid)
	}
}

func (r *rig) agree() {
	if err := r.desk.Answer(r.desk.Questions()[0].ID, browser.Answer{Yes: true}); err != nil {
		r.Error(err)
	}
}

// slowHost has a person who agrees after a time.
func (r *rig) slowHost(after time.Duration) context.Context {
	return WithHost(r.Context(), Host{Show: func(_ context.Context, _ Open, reply func(browser.Answer, error)) {
		time.AfterFunc(after, func() { reply(browser.Answer{Yes: true}, nil) })
	}})
}

func TestACallWaitsForAWatcherAndIsTakenUp(t *testing.T) {
	inRig(t, func(r *rig) {
		var idled atomic.Bool
		r.env.Idle = idle.After(time.Minute, func() { idled.Store(true) })
		began := time.Now()
		r.want(r.Context(), "pay", first, "leanbrowser-mcp watch", 1, 0)
		if time.Since(began) > 0 {
			r.Error("the agent was not told at once")
		}
		r.want(r.Context(), "pay", `{ "tab": "t1" }`, code.WaitingForPerson, 1, 0)
		if time.Since(began) != requestTime {
			r.Errorf("the second request waited %s", time.Since(began))
		}
		r.want(r.Context(), "look", first, "an earlier pay has the tab", 1, 0)
		r.want(r.Context(), "click", second, "done", 1, 0)
		id := r.desk.Questions()[0].ID
		r.agree()
		if err := r.desk.Answer(id, browser.Answer{}); !errors.Is(err, errNotOpen) {
			r.Errorf("a second answer gave %v", err)
		}
		if time.Sleep(10 * time.Minute); r.paid.Load() != 0 || idled.Load() {
			r.Error("it was sent behind the agent's back, or the door idled out")
		}
		r.want(r.Context(), "pay", first, "paid", 1, 1)
		r.want(r.Context(), "pay", first, code.WaitingForPerson, 2, 1)
	})
}

func TestACallWaitsForAWatcherWhoIsThere(t *testing.T) {
	inRig(t, func(r *rig) {
		changed := r.desk.Watch(r.Context())
		go func() { <-changed; r.agree() }()
		r.want(r.Context(), "pay", first, "paid", 1, 1)
	})
}

func TestASlowPersonOutlastsRequests(t *testing.T) {
	inRig(t, func(r *rig) {
		r.work = 30 * time.Second
		host := r.slowHost(90 * time.Second)
		r.want(host, "pay", first, "The user has been asked", 1, 0)
		r.want(host, "pay", first, "still at work", 1, 1)
		time.Sleep(time.Minute)
		r.want(host, "click", second, "done", 1, 1)
		r.want(host, "pay", first, "paid", 1, 1)
	})
}

func TestACancelledRequestSendsNothingAndRepeatsNothing(t *testing.T) {
	inRig(t, func(r *rig) {
		r.work = 30 * time.Second
		brief := func() context.Context {
			ctx, cancel := context.WithTimeout(r.slowHost(20*time.Second), 10*time.Second)
			r.Cleanup(cancel)
			return ctx
		}
		r.want(brief(), "pay", first, code.WaitingForPerson, 1, 0)
		if time.Sleep(time.Minute); r.paid.Load() != 0 {
			r.Error("it was sent with no request there")
		}
		r.want(brief(), "pay", first, "paid", 1, 1)
		r.want(r.Context(), "pay", first, "paid", 1, 1)
	})
}

func TestAnActionOrSilenceIsNo(t *testing.T) {
	inRig(t, func(r *rig) {
		r.want(r.Context(), "pay", first, code.WaitingForPerson, 1, 0)
		r.agree()
		r.want(r.Context(), "click", first, "done", 1, 0)
		r.want(WithHost(r.Context(), Host{Returned: true}), "pay", first, "was withdrawn", 1, 0)

		r.want(r.Context(), "pay", first, code.WaitingForPerson, 2, 0)
		time.Sleep(patience + time.Second)
		r.want(r.Context(), "pay", first, "counts as no", 2, 0)

		for i, moveOn := range [][2]string{{"click", first}, {"browser_close", second}} {
			r.want(r.Context(), "pay", first, code.WaitingForPerson, int32(3+i), 0)
			time.Sleep(patience + time.Second)
			r.want(r.Context(), moveOn[0], moveOn[1], "done", int32(3+i), 0)
		}
		r.want(r.Context(), "pay", first, code.WaitingForPerson, 5, 0)
	})
}

func TestACallBesideOneWhoseHostIsComingBackWaitsItsTurn(t *testing.T) {
	inRig(t, func(r *rig) {
		host := Host{Returns: true, Show: func(context.Context, Open, func(browser.Answer, error)) {}}
		r.want(WithHost(r.Context(), host), "pay", first, code.WaitingForPerson, 1, 0)
		beside := make(chan string, 1)
		go func() { beside <- r.call(r.Context(), "click", first) }()
		time.Sleep(time.Second)
		r.agree()
		host.Returned = true
		if r.want(WithHost(r.Context(), host), "pay", first, "paid", 1, 1); <-beside != "done" {
			r.Error("the other call was lost")
		}
	})
}

func TestACommandThatNobodyWatchesGetsNo(t *testing.T) {
	inRig(t, func(r *rig) {
		for topic, want := range map[browser.Topic]error{browser.TopicAddress: errNoHost, browser.TopicWrite: errUnwatched} {
			if answer, err := r.desk.Ask(r.Context(), browser.Question{Topic: topic}); answer.Yes || !errors.Is(err, want) {
				r.Errorf("%s: %v, %v", topic, answer, err)
			}
		}
	})
}

func TestATerminalTakesNothingThatWasTypedAhead(t *testing.T) {
	inRig(t, func(r *rig) {
		in, keys := io.Pipe()
		r.desk.Terminal = OnTerminal(r.Context(), in, io.Discard)
		go func() {
			for _, typed := range []string{"once\n", "yes\n", "A\r\n", "y\n", "No\n"} {
				_, _ = io.WriteString(keys, typed)
				time.Sleep(time.Second)
			}
			keys.Close()
		}()
		address := browser.Question{Topic: browser.TopicAddress, Choices: []string{"once", "always"}}
		questions := []browser.Question{address, {}, {}, {}}
		for i, want := range []browser.Answer{{Yes: true, Choice: "always"}, {Yes: true}, {}, {}} {
			if got, err := r.desk.Ask(r.Context(), questions[i]); got != want || err != nil {
				r.Errorf("question %d got %v, %v", i, got, err)
			}
		}
	})
}
