package lines

import (
	"bytes"
	"context"
	"io"
	"sync/atomic"
	"time"
)

// lastWrite is how long a write may still take once the context has ended.
const lastWrite = time.Second

// Until returns a writer that cannot block for long once ctx has ended. If a write is still blocked
// lastWrite after that, it is abandoned, and it and all later ones are dropped without an error.
func Until(ctx context.Context, w io.Writer) io.Writer { return &untilWriter{ended: ctx.Done(), w: w} }

type untilWriter struct {
	ended   <-chan struct{}
	w       io.Writer
	blocked atomic.Bool
}

func (u *untilWriter) Write(p []byte) (int, error) {
	if u.blocked.Load() {
		return len(p), nil
	}
	var n int
	// The caller may use p again while the write goes on.
	done, own := make(chan error, 1), bytes.Clone(p)
	go func() {
		var err error
		n, err = u.w.Write(own)
		done <- err
	}()
	select {
	case err := <-done:
		return n, err
	case <-u.ended:
	}
	select {
	case err := <-done:
		return n, err
	case <-time.After(lastWrite):
		u.blocked.Store(true)
		return len(p), nil
	}
}
