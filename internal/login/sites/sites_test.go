package sites

import (
	"fmt"
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
)

func TestParseState(t *testing.T) {
	cookie := func(fields string) string { return `{"cookies":[{"name":"id","value":"hunter2",` + fields + `}]}` }
	for given, want := range map[string]string{
		cookie(`"domain":".a.test","path":"/x","expires":1900000000.5,"httpOnly":true,"secure":true,"sameSite":"None"`): "{id hunter2 .a.test /x 1.9000000005e+09 true true None  <nil>}",
		cookie(`"domain":"a.test","sameSite":"None"`):                                                                   "{id hunter2 a.test / -1 false false   <nil>}",
		cookie(`"url":"https://a.test/","sameSite":"lax","expires":1900000000000`):                                      "{id hunter2 a.test / 1.9e+09 false true Lax  <nil>}",
		`{"origins":[{"origin":"https://A.test:443/","localStorage":[{"name":"k","value":"v"}],"indexedDB":[{}]}]}`:     "[{https://a.test [{k v}]}]} [the IndexedDB of https://a.test]",

		cookie(`"path":"/"`): `cookie 1 ("id") has no valid domain`,
		cookie(`"domain":"a.test","sameSite":"sometimes"`): "sameSite of Strict",
		cookie(`"domain":"a.test","value":"a;b"`):          "no cookie can have",
		cookie("\n" + `"expires":"soon"`):                  "line 2",
		`[{"name":"id"}]`:                                  "Playwright's storage state is",
		`{"token":"hunter2"}`:                              "neither cookies nor origins",
		`{"origins":[{"origin":"file:///x"}]}`:             "origin 1",
	} {
		state, leftOut, err := ParseState(given)
		got := fmt.Sprint(state, leftOut)
		if err != nil {
			if got = err.Error(); strings.Contains(got, "hunter2") {
				t.Errorf("the error shows a value: %s", got)
			}
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s gives %s, want %s", given, got, want)
		}
	}
}

func TestExpiryIsThatOfTheSitesOwnSession(t *testing.T) {
	session := browser.Cookie{Domain: ".shop.test", Expires: 2000, HTTPOnly: true}
	theme := browser.Cookie{Domain: "www.shop.test", Expires: 9000}
	for i, c := range []struct {
		cookies []browser.Cookie
		want    int64
	}{
		{[]browser.Cookie{session, theme, {Domain: "hop.test", Expires: 9999, HTTPOnly: true}}, 2000},
		{[]browser.Cookie{theme}, 9000},
		{[]browser.Cookie{session, {Domain: "www.shop.test", Expires: -1, HTTPOnly: true}}, 0},
		{nil, 0},
	} {
		var got int64
		if at := expiry("https://www.shop.test:8443/login", c.cookies); at != nil {
			got = at.Unix()
		}
		if got != c.want {
			t.Errorf("case %d: %d, want %d", i, got, c.want)
		}
	}
}

func TestEachFormatOfASiteOpens(t *testing.T) {
	for file, loginFlow := range map[string]string{"site-1.json": "", "site-2.json": "sign-in"} {
		var site Site
		err := siteFormat.Load("../../../testdata/formats/"+file, &site)
		if want := (Site{"club", "https://club.example/login", "800x600", "Porter/1", loginFlow}); err != nil || site != want {
			t.Errorf("%s: %+v, %v", file, site, err)
		}
	}
}
