package gate

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/policy"
)

var local = policy.Config{Authority: policy.Local}

func TestDialsTheAddressThatItChecked(t *testing.T) {
	w := &world{names: map[string]string{"site.test": "::ffff:8.8.8.8"}, routes: map[string]string{"8.8.8.8:443": listen(t, echo)}}
	g := run(t, w.options(t, policy.Config{}), patient)
	expectEcho(t, ask(t, g, "Site.Test.", 443, replySucceeded))
	w.expect(t, &w.lookups, "site.test")
	w.expect(t, &w.dials, "8.8.8.8:443")
}

func TestSystemDialer(t *testing.T) {
	server := netip.MustParseAddrPort(listen(t, echo))
	p, _ := policy.New(policy.Config{Allow: []string{server.String()}})
	g, err := Start(Options{Policy: p})
	if err != nil {
		t.Fatal(err)
	}
	defer g.Close()
	expectEcho(t, ask(t, g, "127.0.0.1", int(server.Port()), replySucceeded))
}

func TestRefusals(t *testing.T) {
	w := &world{names: map[string]string{"inner.test": "10.0.0.1", "mixed.test": "8.8.8.8 ::ffff:127.0.0.1", "alias.test": "9.9.9.9"}}
	g := run(t, w.options(t, policy.Config{Deny: []string{"denied.test", "9.9.9.9"}}), patient)
	var want []string
	for _, host := range []string{
		"127.0.0.1", "0x7f.1", "::1", "localhost", "a.localhost.", "169.254.169.254", "denied.test", "", "a\r\nb", "inner.test", "mixed.test", "alias.test",
	} {
		expectRest(t, ask(t, g, host, 80, replyNotAllowed), "")
		if _, ok := errors.AsType[*policy.Error](g.Failure(host, 80)); !ok {
			t.Errorf("%q: Failure is %v", host, g.Failure(host, 80))
		}
		want = append(want, newTarget(host, 80).String())
		w.expect(t, &w.refusals, want...)
	}
	w.expect(t, &w.lookups, "inner.test", "mixed.test", "alias.test")
	w.expect(t, &w.dials)
	expectFailure(t, g, "[0::1]", 80, "--allow [::1]:80")
}

func TestRebinding(t *testing.T) {
	w := &world{routes: map[string]string{"8.8.8.8:80": listen(t, echo)}}
	opts := w.options(t, policy.Config{})
	var lookups atomic.Int32
	opts.Resolve = func(context.Context, string) ([]netip.Addr, error) {
		return []netip.Addr{netip.MustParseAddr([]string{"127.0.0.1", "8.8.8.8"}[lookups.Add(1)%2])}, nil
	}
	g := run(t, opts, patient)
	ask(t, g, "flip.test", 80, replySucceeded)
	ask(t, g, "flip.test", 80, replyNotAllowed)
	expectFailure(t, g, "flip.test", 80, "loopback")
	ask(t, g, "flip.test", 80, replySucceeded)
	if err := g.Failure("flip.test", 80); err != nil {
		t.Errorf("after a success, Failure is %v", err)
	}
	w.expect(t, &w.dials, "8.8.8.8:80", "8.8.8.8:80")
}

func TestLocalhostNeedsNoDNS(t *testing.T) {
	w := &world{routes: map[string]string{"[::1]:3000": listen(t, echo)}}
	g := run(t, w.options(t, local), patient)
	expectEcho(t, ask(t, g, "app.localhost", 3000, replySucceeded))
	w.expect(t, &w.lookups)
	w.expect(t, &w.dials, "127.0.0.1:3000", "[::1]:3000")
}

func TestNeverConnectsToItself(t *testing.T) {
	w := &world{names: map[string]string{"self.test": "127.0.0.1"}}
	g := run(t, w.options(t, policy.Config{Authority: policy.Sovereign}), patient)
	for _, host := range []string{"127.0.0.1", "localhost", "0.0.0.0", "::", "::ffff:127.0.0.1", "self.test"} {
		ask(t, g, host, g.port, replyNotAllowed)
	}
	w.expect(t, &w.dials)
}

func TestFallsBackAcrossAddresses(t *testing.T) {
	w := &world{
		names:  map[string]string{"site.test": "2606:4700::1 2606:4700::2 8.8.8.8"},
		routes: map[string]string{"[2606:4700::1]:80": blackHole, "8.8.8.8:80": listen(t, echo)},
	}
	hasty := patient
	hasty.stagger = time.Millisecond
	expectEcho(t, ask(t, run(t, w.options(t, local), hasty), "site.test", 80, replySucceeded))

	ask(t, run(t, w.options(t, local), patient), "site.test", 81, replyUnreachable)
	w.dials = w.dials[len(w.dials)-3:]
	w.expect(t, &w.dials, "[2606:4700::1]:81", "8.8.8.8:81", "[2606:4700::2]:81")
}

func TestFailuresInPlainWords(t *testing.T) {
	w := &world{names: map[string]string{"empty.test": "", "slow.test": blackHole}, routes: map[string]string{"8.8.4.4:80": blackHole}}
	hasty := patient
	hasty.connect = time.Millisecond
	g := run(t, w.options(t, local), hasty)
	for host, want := range map[string]error{
		"8.8.8.8": errRefused, "8.8.4.4": errTimeout, "missing.test": errNoHost, "empty.test": errNoHost, "slow.test": errLookup,
	} {
		ask(t, g, host, 80, replyUnreachable)
		if got := g.Failure(host, 80); got != want { //nolint:errorlint // a wrapper could name the resolved address
			t.Errorf("%s: got %v, want %v", host, got, want)
		}
	}
	w.expect(t, &w.refusals)
}

func TestAMissingRouteIsNotTheReason(t *testing.T) {
	w := &world{names: map[string]string{"site.test": "2606:4700::1 8.8.8.8 2606:4700::2"}}
	opts := w.options(t, local)
	opts.Dial = func(_ context.Context, _, addr string) (net.Conn, error) {
		if addr[0] == '[' {
			return nil, syscall.ENETUNREACH
		}
		return nil, wsaRefused
	}
	g := run(t, opts, patient)
	ask(t, g, "site.test", 80, replyUnreachable)
	expectFailure(t, g, "site.test", 80, "connection refused")
}

func TestFailuresAreBounded(t *testing.T) {
	var f failures
	const n = 5*generation + 1
	for port := range n {
		f.set(target{"a.test", port}, errRefused)
	}
	if kept := len(f.young) + len(f.old); kept > 2*generation || f.get(target{"a.test", n - generation}) == nil {
		t.Errorf("%d are kept, or not the latest", kept)
	}
}

func TestConnectionLimit(t *testing.T) {
	w := &world{routes: map[string]string{"8.8.8.8:80": listen(t, echo)}}
	small := patient
	small.connections = 2
	g := run(t, w.options(t, local), small)
	for range 3 {
		ask(t, g, "8.8.8.8", 81, replyUnreachable) // a failure holds no slot
	}
	first := ask(t, g, "8.8.8.8", 80, replySucceeded)
	ask(t, g, "8.8.8.8", 80, replySucceeded)
	ask(t, g, "8.8.8.8", 80, replyNotAllowed)
	w.expect(t, &w.refusals, "8.8.8.8:80")
	expectFailure(t, g, "8.8.8.8", 80, "2 connections")

	first.Close()
	awaitSlot(g)
	expectEcho(t, ask(t, g, "8.8.8.8", 80, replySucceeded))
}

// awaitSlot returns once the gate has room for a connection.
func awaitSlot(g *Gate) {
	g.carrying <- struct{}{}
	<-g.carrying
}

func TestManyAtOnce(t *testing.T) {
	w := &world{routes: map[string]string{"8.8.8.8:80": listen(t, echo)}}
	g := run(t, w.options(t, local), patient)
	var wg sync.WaitGroup
	for i := range 32 {
		conn := ask(t, g, "8.8.8.8", 80, replySucceeded)
		data := strings.Repeat(fmt.Sprint(i, " "), 100_000)
		wg.Go(func() {
			io.WriteString(conn, data)
			_ = conn.CloseWrite()
		})
		wg.Go(func() { expectRest(t, conn, data) })
	}
	wg.Wait()
}

func TestHalfClose(t *testing.T) {
	heard := make(chan string, 1)
	w := &world{routes: map[string]string{
		"8.8.8.8:1": listen(t, func(conn net.Conn) {
			question, _ := io.ReadAll(conn)
			fmt.Fprintf(conn, "re: %s", question)
		}),
		"8.8.8.8:2": listen(t, func(conn net.Conn) {
			_ = conn.(*net.TCPConn).CloseWrite()
			late, _ := io.ReadAll(conn)
			heard <- string(late)
		}),
	}}
	g := run(t, w.options(t, local), patient)

	conn := send(t, g, request("8.8.8.8", 1)+"sent before the reply")
	_ = conn.CloseWrite()
	read(t, conn, 12)
	expectRest(t, conn, "re: sent before the reply")

	conn = ask(t, g, "8.8.8.8", 2, replySucceeded)
	expectRest(t, conn, "")
	io.WriteString(conn, "late")
	conn.Close()
	if got := <-heard; got != "late" {
		t.Errorf("the server heard %q", got)
	}
}

func TestSilentPeersAreDropped(t *testing.T) {
	w := &world{routes: map[string]string{"8.8.8.8:80": listen(t, func(net.Conn) { <-t.Context().Done() })}}
	hasty := patient
	hasty.handshake = time.Millisecond
	expectRest(t, send(t, run(t, w.options(t, local), hasty), ""), "")

	hasty = patient
	hasty.linger = time.Millisecond
	conn := ask(t, run(t, w.options(t, local), hasty), "8.8.8.8", 80, replySucceeded)
	_ = conn.CloseWrite()
	expectRest(t, conn, "")
}

func TestCloseEndsEverything(t *testing.T) {
	w := &world{routes: map[string]string{"8.8.8.8:80": listen(t, echo)}}
	opts := w.options(t, local)
	resolving := make(chan struct{})
	opts.Resolve = func(ctx context.Context, _ string) ([]netip.Addr, error) {
		close(resolving)
		<-ctx.Done()
		return nil, ctx.Err()
	}
	g := run(t, opts, patient)
	open := ask(t, g, "8.8.8.8", 80, replySucceeded)
	greeted := send(t, g, "\x05\x01\x00")
	read(t, greeted, 2)
	waiting := send(t, g, request("slow.test", 80))
	read(t, waiting, 2)
	<-resolving

	if err := g.Close(); err != nil {
		t.Fatal(err)
	}
	for _, conn := range []net.Conn{open, greeted, waiting} {
		expectRest(t, conn, "")
	}
}
