package browser

import (
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/tablog"
)

func TestWhichQueryValuesAreShown(t *testing.T) {
	t.Parallel()
	const query = "/a?p=48&q=tea&pin=1234"
	for strict, want := range map[bool]struct{ anywhere, onLoopback string }{
		false: {"/a?p=48&q=…&pin=…", "/a?p=48&q=tea&pin=…"},
		true:  {"/a?p=…&q=…&pin=…", "/a?p=…&q=…&pin=…"},
	} {
		b := mustLaunch(Options{RedactStrict: strict})
		defer b.Close()
		for origin, inspected := range map[string]string{"http://127.0.0.1:81": want.onLoopback, "http://[::1]": want.onLoopback, "http://app.localhost": want.onLoopback,
			"https://shop.test": want.anywhere, "https://localhost.shop.test": want.anywhere} {
			if got := b.Redact("at " + origin + query); got != "at "+origin+want.anywhere {
				t.Errorf("strict %t: a reply has %q", strict, got)
			}
			z := &censor{Browser: b, page: origin}
			if got := z.request(tablog.Request{URL: origin + query}).URL; got != origin+inspected {
				t.Errorf("strict %t: a request has %q", strict, got)
			}
			if got := z.text(origin + query + " " + query + " https://other.test" + query); got != origin+inspected+" "+inspected+" https://other.test"+want.anywhere {
				t.Errorf("strict %t: a message has %q", strict, got)
			}
		}
	}
}
