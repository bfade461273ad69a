package gate

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/policy"
)

func TestACheckerJudgesAsTheGateDoes(t *testing.T) {
	w := &world{names: map[string]string{"public.test": "93.184.215.14", "mixed.test": "93.184.215.14 10.0.0.1", "metadata.test": "169.254.169.254"}}
	opts := w.options(t, policy.Config{Deny: []string{"denied.test"}, Allow: []string{"theirs.test", "metadata.test"}})
	opts.Debugging = func(_ string, addr netip.AddrPort) bool { return addr.Port() == 9222 }
	c := NewChecker(opts, func(host string, _ int) bool { return host == "theirs.test" || host == "metadata.test" })
	for _, want := range []struct {
		host  string
		port  int
		words string
	}{
		{"public.test", 443, "<nil>"}, {"PUBLIC.test.", 443, "<nil>"}, {"public.test", 9222, "debugging port"}, {"mixed.test", 443, "resolves to"},
		{"metadata.test", 80, "is blocked"}, {"denied.test", 443, "--deny"}, {"10.0.0.1", 80, "is blocked"}, {"unknown.test", 80, "no such host"}, {"theirs.test", 80, "<nil>"},
	} {
		err := c.Admit(t.Context(), want.host, want.port)
		if !strings.Contains(fmt.Sprint(err), want.words) || fmt.Sprint(c.Failure(want.host, want.port)) != fmt.Sprint(err) {
			t.Errorf("%v: %v, and then %v", want, err, c.Failure(want.host, want.port))
		}
	}
	for _, name := range w.lookups {
		if name == "denied.test" {
			t.Error("a denied name was looked up")
		}
	}
	if w.expect(t, &w.dials); len(w.refusals) != 5 {
		t.Errorf("told of %q", w.refusals)
	}
}

func TestADashboardIsShutByAnyNameAndAuthority(t *testing.T) {
	w := &world{names: map[string]string{"near.test": "127.0.0.1", "public.test": "93.184.215.14"}}
	opts := w.options(t, policy.Config{Authority: policy.Sovereign})
	opts.Dashboard = func(port int) bool { return port == 7420 }
	c := NewChecker(opts, func(string, int) bool { return true })
	for host, shut := range map[string]bool{"127.0.0.1": true, "localhost": true, "a.localhost": true, "0.0.0.0": true, "near.test": true, "public.test": false} {
		if err := c.Check(t.Context(), host, 7420); strings.Contains(fmt.Sprint(err), "it is the dashboard") != shut || c.Check(t.Context(), host, 7421) != nil {
			t.Errorf("%s: %v", host, err)
		}
	}
}
