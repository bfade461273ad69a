package countdown

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestAPauseMovesEveryDeadlineBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		call, cancel := WithTimeout(t.Context(), 49*time.Second)
		defer cancel()
		step, cancel := WithTimeout(call, 5*time.Second)
		defer cancel()
		child, cancel := context.WithCancel(step)
		defer cancel()
		resume, again := Pause(child), Pause(step)
		time.Sleep(time.Minute)
		again()
		time.Sleep(time.Minute)
		resume()
		if deadline, _ := call.Deadline(); deadline.Sub(began) != 169*time.Second {
			t.Errorf("the call ends after %s", deadline.Sub(began))
		}
		<-child.Done()
		if took := time.Since(began); took != 125*time.Second || call.Err() != nil {
			t.Errorf("the step ended after %s, and the call with %v", took, call.Err())
		}
		for _, err := range []error{step.Err(), child.Err(), context.Cause(step), context.Cause(child)} {
			if !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("it ended with %v", err)
			}
		}
	})
}

func TestItEndsWithItsParentAlsoWhenPaused(t *testing.T) {
	closed := errors.New("closed")
	parent, end := context.WithCancelCause(t.Context())
	ctx, cancel := WithTimeout(parent, time.Hour)
	defer cancel()
	defer Pause(ctx)()
	done := ctx.Done()
	end(closed)
	<-done
	if !errors.Is(ctx.Err(), context.Canceled) || !errors.Is(context.Cause(ctx), closed) {
		t.Errorf("it ended with %v, because of %v", ctx.Err(), context.Cause(ctx))
	}
}
