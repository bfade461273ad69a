package main

import (
	"slices"
	"testing"
)

func TestControlsInReplies(t *testing.T) {
	for _, tt := range []struct {
		server *server
		reply  string
		want   []control
	}{
		{&leanbrowser, "# Head\nSee [e1 pricing] or [e2 say [x]] now\n| a | [e3 textbox Email]",
			[]control{{"e1", "pricing"}, {"e2", "say [x]"}, {"e3", "textbox Email"}}},
		{&playwright, `- generic [active] [ref=e1]:
  - heading "Head" [level=1] [ref=e2]
  - link "pricing" [ref=f1e4] [cursor=pointer]:
    - /url: /x
  - link [ref=e5] [cursor=pointer]:
    - /url: /y
    - code [ref=e6]: dumps()
  - text: after
  - link "no ref"
  - link "Logo":
    - img "Logo" [ref=e7]
  - 'button "Add: one" [ref=e9]'`,
			[]control{{"f1e4", "pricing"}, {"e5", "dumps()"}, {"e7", "Logo"}, {"e9", "Add: one"}}},
		{&devtools, `uid=1_0 RootWebArea "T" url="http://127.0.0.1/"
  uid=1_2 "link "
  uid=1_8 link "say "hi" twice" focused url="http://127.0.0.1/y"
  uid=1_12 combobox expandable
  uid=1_15 button "Add one"`,
			[]control{{"1_8", `say "hi" twice`}, {"1_12", ""}, {"1_15", "Add one"}}},
		{&agentBrowser, `- heading "Head" [level=1, ref=e1]
- cell "beta" [ref=e12]
  - link "beta" [ref=e13]
- checkbox "Agree" [checked=false, ref=e3]`,
			[]control{{"e13", "beta"}, {"e3", "Agree"}}},
	} {
		if got := tt.server.controls(tt.reply); !slices.Equal(got, tt.want) {
			t.Errorf("%s: got %q, want %q", tt.server.name, got, tt.want)
		}
	}
}
