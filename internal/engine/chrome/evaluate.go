package chrome

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto/debugger"
	"github.com/chromedp/cdproto/runtime"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
)

const (
	// EvaluationLimit is how long an expression may run.
	EvaluationLimit = 2 * time.Second
	// pausedAnswer bounds an answer of a paused page, which has nothing else to do.
	pausedAnswer = 5 * EvaluationLimit
	// valueLevels is how deep a value's objects are opened, if there is room.
	valueLevels = 6
	pauseName   = "leanbrowserPause"
)

// The ways in which Evaluate refuses.
var (
	ErrSideEffect     = errors.New("the expression may have a side effect")
	ErrEvaluationTime = errors.New("the expression ran too long")
	ErrOwnPause       = errors.New("the page stopped at a debugger statement of its own")
)

// NotExpression is the syntax error of text that is not one expression.
type NotExpression string

func (e NotExpression) Error() string { return string(e) }

// Value is what an expression gave or threw.
type Value struct {
	JSON string `json:"json"`
	// Cut means that parts of it are only counted.
	Cut    bool    `json:"cut"`
	Thrown *string `json:"thrown"`
}

type callFrame struct {
	ID       debugger.CallFrameID `json:"callFrameId"`
	Function string               `json:"functionName"`
}

func (t *Tab) debuggerPaused(e struct {
	Frames []callFrame `json:"callFrames"`
}) {
	if t.pause == nil && len(e.Frames) > 0 {
		t.pause = &e.Frames[0]
	}
}

// Evaluate reads an expression's value in the main document's own world, and lets it change nothing.
// allowed is asked once the page has stopped, so its answer is about the document that is read. It needs Config.Diagnostics.
func (t *Tab) Evaluate(ctx context.Context, expression string, allowed func() error) (value Value, err error) {
	ctx, done := t.unblocked(ctx)
	defer done()
	if err := t.checkExpression(ctx, expression); err != nil {
		return value, err
	}
	err = t.whilePaused(ctx, func(ctx context.Context, frame debugger.CallFrameID) error {
		if err := allowed(); err != nil {
			return err
		}
		if value, err = t.evaluateOn(ctx, frame, expression, valueLevels); errors.Is(err, ErrSideEffect) {
			// It may be only a getter inside the value that has one.
			value, err = t.evaluateOn(ctx, frame, expression, 0)
		}
		return err
	})
	return value, err
}

// checkExpression makes sure that text stays inside the brackets that it is put in: no stray one can close both kinds.
func (t *Tab) checkExpression(ctx context.Context, text string) error {
	for _, source := range []string{"(" + text + "\n)", "[" + text + "\n]"} {
		compiled, err := cdp.Call(ctx, t.session, cdp.Lean[evaluated](runtime.CompileScript), runtime.CompileScriptParams{Expression: source})
		if err != nil {
			return err
		}
		if details := compiled.ExceptionDetails; details != nil {
			return NotExpression(cmp.Or(details.Exception, &runtime.RemoteObject{}).Description)
		}
	}
	return nil
}

// whilePaused runs work with the page stopped in a microtask of ours, and then terminates that, which empties the queue.
//
// V8's check of side effects alone is not enough: it lets an async function return an object with a then method,
// and that method runs unchecked in a later microtask.
func (t *Tab) whilePaused(ctx context.Context, work func(context.Context, debugger.CallFrameID) error) error {
	b, s := t.browser, t.session
	b.update(func() { t.pause = nil })
	cdp.Post(s, debugger.Enable, debugger.EnableParams{})
	cdp.Post(s, runtime.Evaluate, runtime.EvaluateParams{Expression: "void async function " + pauseName + "(){await 0;debugger}()"})
	err := b.await(ctx, func() bool { return t.pause != nil })
	frame := locked(b, func() *callFrame { return t.pause })
	if err != nil || frame.Function != pauseName {
		cdp.Post(s, debugger.Disable, cdp.Empty{})
		return cmp.Or(err, ErrOwnPause)
	}
	// From here on, giving up would leave the page stopped.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), pausedAnswer)
	defer cancel()
	err = work(ctx, frame.ID)
	ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), pausedAnswer)
	defer cancel()
	// Disabling resumes too, but runs the queue, and may overtake a resume that has not been answered. It is not sent once ctx has ended.
	resumed := cdp.Do(ctx, s, debugger.Resume, debugger.ResumeParams{TerminateOnResume: new(true)})
	return cmp.Or(resumed, err, cdp.Do(ctx, s, debugger.Disable, cdp.Empty{}))
}

func (t *Tab) evaluateOn(ctx context.Context, frame debugger.CallFrameID, expression string, levels int) (value Value, err error) {
	reply, err := cdp.Call(ctx, t.session, cdp.Lean[evaluated](debugger.EvaluateOnCallFrame), debugger.EvaluateOnCallFrameParams{
		CallFrameID: frame, ThrowOnSideEffect: new(true), Silent: new(true), Timeout: runtime.TimeDelta(EvaluationLimit.Milliseconds()),
		Expression: fmt.Sprintf("(() => {'use strict';\n%sreturn wordValue})()(() => (%s\n), %d)", bundle("valuescript"), expression, levels),
	})
	switch {
	case err != nil && strings.Contains(err.Error(), "Execution was terminated"):
		return value, ErrEvaluationTime
	case err != nil:
		return value, err
	case reply.ExceptionDetails != nil:
		// The script catches all else.
		return value, ErrSideEffect
	}
	var text string
	if err = cdp.Decode(reply.Result.Value, &text); err == nil {
		err = cdp.Decode([]byte(text), &value)
	}
	return value, err
}
