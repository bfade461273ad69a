package gate

import (
	"context"
	"io"
	"net"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/leanbrowser/leanbrowser-mcp/policy"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A world is a made-up network. Its addresses lead to the test's own loopback
// servers or nowhere, so no packet leaves the machine whatever the gate does.
type world struct {
	names  map[string]string // name to answers, separated by spaces
	routes map[string]string // address to a server of the test, or to blackHole

	mu                       sync.Mutex
	lookups, dials, refusals []string
}

const blackHole = "never answers"

func (w *world) note(log *[]string, entry string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	*log = append(*log, entry)
}

func (w *world) expect(t *testing.T, log *[]string, want ...string) {
	t.Helper()
	w.mu.Lock()
	defer w.mu.Unlock()
	if !slices.Equal(*log, want) {
		t.Errorf("got %q, want %q", *log, want)
	}
}

func (w *world) options(t testing.TB, c policy.Config) Options {
	p, err := policy.New(c)
	if err != nil {
		t.Fatal(err)
	}
	return Options{
		Policy: p,
		Resolve: func(ctx context.Context, host string) (addrs []netip.Addr, _ error) {
			w.note(&w.lookups, host)
			answers, ok := w.names[host]
			if !ok {
				return nil, &net.DNSError{Name: host, IsNotFound: true}
			}
			if answers == blackHole {
				<-ctx.Done()
				return nil, &net.DNSError{Name: host, IsTimeout: true}
			}
			for answer := range strings.FieldsSeq(answers) {
				addrs = append(addrs, netip.MustParseAddr(answer))
			}
			return addrs, nil
		},
		Dial: func(ctx context.Context, network, addr string) (net.Conn, error) {
			w.note(&w.dials, addr)
			switch server := w.routes[addr]; server {
			case "":
				return nil, &net.OpError{Op: "dial", Err: syscall.ECONNREFUSED}
			case blackHole:
				<-ctx.Done()
				return nil, ctx.Err()
			default:
				return net.Dial(network, server)
			}
		},
		OnBlocked: func(host string, port int, _ error) { w.note(&w.refusals, target{host, port}.String()) },
	}
}

// patient has limits that no test reaches unless it shrinks one.
var patient = limits{MaxConnections, time.Hour, time.Hour, time.Hour, time.Hour, time.Hour}

func run(t testing.TB, opts Options, l limits) *Gate {
	t.Helper()
	g, err := start(opts, l)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := g.Close(); err != nil {
			t.Error(err)
		}
	})
	return g
}

// listen starts a loopback server that lasts as long as the test.
func listen(t *testing.T, handle func(net.Conn)) string {
	t.Helper()
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	var wg sync.WaitGroup
	wg.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			wg.Go(func() {
				defer closeWith(t.Context(), conn)()
				handle(conn)
			})
		}
	})
	t.Cleanup(func() {
		listener.Close()
		wg.Wait()
	})
	return listener.Addr().String()
}

func echo(conn net.Conn) { io.Copy(conn, conn) }

// send connects to the gate and writes data.
func send(t *testing.T, g *Gate, data string) *net.TCPConn {
	t.Helper()
	conn, err := net.Dial("tcp", g.Addr())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(time.Minute)) // turns a hang into a failure
	if _, err := io.WriteString(conn, data); err != nil {
		t.Fatal(err)
	}
	return conn.(*net.TCPConn)
}

// request is what Chrome sends to reach a destination.
func request(host string, port int) string {
	return "\x05\x01\x00\x05\x01\x00\x03" + string([]byte{byte(len(host))}) + host + string([]byte{byte(port >> 8), byte(port)})
}

func read(t *testing.T, conn net.Conn, n int) string {
	t.Helper()
	b := make([]byte, n)
	if _, err := io.ReadFull(conn, b); err != nil {
		t.Fatal(err)
	}
	return string(b)
}

// ask requests a destination and insists on the gate's reply.
func ask(t *testing.T, g *Gate, host string, port int, want byte) *net.TCPConn {
	t.Helper()
	conn := send(t, g, request(host, port))
	if got := read(t, conn, 12)[3]; got != want {
		t.Fatalf("%q port %d: reply %d, want %d (%v)", host, port, got, want, g.Failure(host, port))
	}
	return conn
}

func expectEcho(t *testing.T, conn net.Conn) {
	t.Helper()
	io.WriteString(conn, "ping")
	if got := read(t, conn, 4); got != "ping" {
		t.Errorf("got %q", got)
	}
}

func expectRest(t *testing.T, conn net.Conn, want string) {
	t.Helper()
	if got, err := io.ReadAll(conn); string(got) != want || err != nil {
		t.Errorf("got %.40q, %v; want %.40q and the end", got, err, want)
	}
}

func expectFailure(t *testing.T, g *Gate, host string, port int, want string) {
	t.Helper()
	if err := g.Failure(host, port); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("Failure(%q, %d) = %v, want %q", host, port, err, want)
	}
}
