package gate

import (
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"
)

// Most connections idle, so a buffer starts small and grows when reads fill it.
// io.Copy would hold 32 KiB for each direction, or on Linux a pipe.
const (
	minBuffer = 2 << 10
	maxBuffer = 64 << 10
)

// relay copies both ways until both have ended. When one side has finished
// sending, the other may go on for as long as it is never silent for linger:
// without that bound a server that ignores the end would hold a slot for ever.
func relay(client, server net.Conn, linger time.Duration) {
	var halfClosed atomic.Bool
	extend := func() {
		deadline := time.Now().Add(linger)
		_ = client.SetDeadline(deadline)
		_ = server.SetDeadline(deadline)
	}
	forward := func(dst, src net.Conn) {
		err := pump(dst, src, func() {
			if halfClosed.Load() {
				extend()
			}
		})
		halfClosed.Store(true)
		extend()
		if half, ok := dst.(interface{ CloseWrite() error }); ok && err == nil {
			_ = half.CloseWrite()
		} else {
			dst.Close()
		}
	}
	var upload sync.WaitGroup
	upload.Go(func() { forward(server, client) })
	forward(client, server)
	upload.Wait()
}

// pump copies src to dst, calling progress after each write, and returns the
// error of a broken src. A failed write is not an error: a server that turns
// down an upload may have sent its answer, which must still be read.
func pump(dst io.Writer, src io.Reader, progress func()) error {
	buf := make([]byte, minBuffer)
	for {
		n, err := src.Read(buf)
		if n > 0 {
			if _, err := dst.Write(buf[:n]); err != nil {
				return nil
			}
			progress()
		}
		if err == io.EOF {
			return nil
		}
		if err != nil {
			return err
		}
		if n == len(buf) && n < maxBuffer {
			buf = make([]byte, 2*n)
		}
	}
}
