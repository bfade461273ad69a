package policy

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"
)

func TestWhatAPersonCanApprove(t *testing.T) {
	p, err := New(Config{Allow: []string{"open.test"}, Deny: []string{"denied.test", "10.9.9.9"}})
	if err != nil {
		t.Fatal(err)
	}
	// Each case is a host and its answers.
	for lookup, want := range map[string]string{
		"LocalHost.":                        "localhost:80 [127.0.0.1 ::1]",
		"0x7f.1":                            "127.0.0.1:80 [127.0.0.1]",
		"fd00::1":                           "[fd00::1]:80 [fd00::1]",
		"wiki.test ::ffff:10.0.0.7 8.8.8.8": "wiki.test:80 [10.0.0.7]",
		"wiki.test 10.0.0.7 169.254.0.1":    "",
		"wiki.test 10.0.0.7 10.9.9.9":       "",
		"wiki.test 8.8.8.8":                 "",
		"open.test 10.0.0.7":                "",
		"denied.test 10.0.0.7":              "",
		"169.254.169.254":                   "",
		"100.100.100.200":                   "",
		"fe80::1":                           "",
		"0.0.0.0":                           "",
	} {
		words, got := strings.Fields(lookup), ""
		var answers []netip.Addr
		for _, word := range words[1:] {
			answers = append(answers, netip.MustParseAddr(word))
		}
		if needed, ok := p.ApprovalFor(words[0], 80, answers); ok {
			got = fmt.Sprint(needed.Destination(), " ", needed.Addresses)
		}
		if got != want {
			t.Errorf("%s needs %q, want %q", lookup, got, want)
		}
	}
}

func TestAnApprovalOpensOnlyWhatWasShown(t *testing.T) {
	shown, linkLocal := netip.MustParseAddr("10.0.0.7"), netip.MustParseAddr("169.254.0.1")
	p, _ := New(Config{Approved: []Approval{{"wiki.test", 80, []netip.Addr{shown, linkLocal}}}})
	if err := p.CheckAddr("wiki.test", 80, shown); err != nil {
		t.Error(err)
	}
	for what, err := range map[string]error{
		"another address":      p.CheckAddr("wiki.test", 80, shown.Next()),
		"another port":         p.CheckAddr("wiki.test", 81, shown),
		"another name":         p.CheckAddr("other.test", 80, shown),
		"the bare address":     p.CheckHost("10.0.0.7", 80),
		"a link-local address": p.CheckAddr("wiki.test", 80, linkLocal),
	} {
		if err == nil {
			t.Errorf("%s is open", what)
		}
	}
}
