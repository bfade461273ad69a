package gate

import (
	"bytes"
	"io"
	"net/netip"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/leanbrowser/leanbrowser-mcp/policy"
)

const hello = "\x05\x01\x00"

var exchanges = []struct{ name, in, host, out string }{
	{"name", request("a.test", 443), "a.test", "\x05\x00"},
	{"IPv4", "\x05\x02\x02\x00\x05\x01\x00\x01\x08\x08\x08\x08\x01\xbb", "8.8.8.8", "\x05\x00"},
	{"IPv6", hello + "\x05\x01\x00\x04" + strings.Repeat("\x00", 15) + "\x01\x01\xbb", "::1", "\x05\x00"},
	{"HTTP", "GET / HTTP/1.1\r\n\r\n", "", ""},
	{"SOCKS4", "\x04\x01\x00\x50\x08\x08\x08\x08\x00", "", ""},
	{"password only", "\x05\x01\x02", "", "\x05\xff"},
	{"UDP", hello + "\x05\x03\x00\x01\x08\x08\x08\x08\x00\x35", "", "\x05\x00\x05\x07\x00\x01\x00\x00\x00\x00\x00\x00"},
	{"unknown address type", hello + "\x05\x01\x00\x09", "", "\x05\x00\x05\x08\x00\x01\x00\x00\x00\x00\x00\x00"},
	{"cut short", hello + "\x05\x01\x00\x03\x09a.t", "", "\x05\x00"},
}

type duplex struct {
	io.Reader
	io.Writer
}

func TestReadRequest(t *testing.T) {
	for _, c := range exchanges {
		var out bytes.Buffer
		host, port, err := readRequest(duplex{iotest.OneByteReader(strings.NewReader(c.in)), &out})
		if host != c.host || (err == nil) != (c.host != "") || err == nil && port != 443 || out.String() != c.out {
			t.Errorf("%s: got %q, %d, %v and wrote %q", c.name, host, port, err, &out)
		}
	}
}

// FuzzProtocol checks that no bytes get an address dialled that the policy refuses.
func FuzzProtocol(f *testing.F) {
	for _, c := range exchanges {
		f.Add([]byte(c.in))
	}
	for _, host := range []string{"0x7f.1", "b.test", "::ffff:10.0.0.1", "x.localhost", "%38.8.8.8"} {
		f.Add([]byte(request(host, 80)))
	}
	f.Fuzz(func(t *testing.T, in []byte) {
		host, port, err := readRequest(duplex{bytes.NewReader(in), io.Discard})
		if err != nil {
			return
		}
		w := &world{names: map[string]string{"a.test": "8.8.8.8", "b.test": "8.8.8.8 10.0.0.1"}}
		g := &Gate{resolver: newResolver(w.options(t, policy.Config{}), patient)}
		if _, err := g.connect(t.Context(), newTarget(host, port)); err == nil {
			t.Fatal("connected in a world with no routes")
		}
		for _, dialled := range w.dials {
			to := netip.MustParseAddrPort(dialled)
			if err := g.opts.Policy.CheckHost(to.Addr().String(), port); err != nil || int(to.Port()) != port {
				t.Fatalf("%q port %d dialled %s: %v", host, port, dialled, err)
			}
		}
	})
}
