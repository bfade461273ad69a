package gate

import (
	"context"
	"errors"
	"io"
	"net"
	"sync"
	"syscall"
)

// generation is how many failures are sure to be remembered; at most twice as many are.
const generation = 512

// failures remembers the latest failure of recent targets. The zero value is ready.
type failures struct {
	mu         sync.Mutex
	young, old map[target]error
}

// set records the outcome of an attempt, which is nil for a success.
func (f *failures) set(t target, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.young, t)
	delete(f.old, t)
	if err == nil {
		return
	}
	if f.young == nil || len(f.young) == generation {
		f.young, f.old = map[target]error{}, f.young
	}
	f.young[t] = err
}

func (f *failures) get(t target) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if err, ok := f.young[t]; ok {
		return err
	}
	return f.old[t]
}

var (
	errNoHost      = errors.New("no such host")
	errLookup      = errors.New("the DNS lookup failed")
	errRefused     = errors.New("connection refused")
	errTimeout     = errors.New("connection timed out")
	errUnreachable = errors.New("no route to host")
	errClosed      = errors.New("connection closed")
)

// Winsock's numbers, which syscall's portable names do not match on Windows.
const (
	wsaNetUnreachable  = syscall.Errno(10051)
	wsaTimedOut        = syscall.Errno(10060)
	wsaRefused         = syscall.Errno(10061)
	wsaHostUnreachable = syscall.Errno(10065)
)

// plain puts a network error into a few words, the same on every system, and
// without the addresses of this machine and its resolver.
func plain(err error) error {
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		if dns.IsNotFound {
			return errNoHost
		}
		return errLookup
	}
	errno, _ := errors.AsType[syscall.Errno](err)
	switch errno {
	case syscall.ECONNREFUSED, wsaRefused:
		return errRefused
	case syscall.ETIMEDOUT, wsaTimedOut:
		return errTimeout
	case syscall.ENETUNREACH, syscall.EHOSTUNREACH, syscall.EADDRNOTAVAIL, syscall.EAFNOSUPPORT, wsaNetUnreachable, wsaHostUnreachable:
		return errUnreachable
	}
	if e, ok := errors.AsType[net.Error](err); ok && e.Timeout() || errors.Is(err, context.DeadlineExceeded) {
		return errTimeout
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errClosed
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}
