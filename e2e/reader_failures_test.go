package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"testing"
)

func TestANextPageThatFailedIsNotTheLast(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch status, _ := strconv.Atoi(r.FormValue("status")); {
		case r.URL.Path == "/":
			io.WriteString(w, `<!doctype html><ul id=list>`)
			for n := range 5 {
				fmt.Fprintf(w, `<li><h3>Thing %d</h3><span class=price>$%[1]d.50</span>`, n)
			}
			fmt.Fprintf(w, `</ul><button onclick="%s; fetch('/more' + location.search).catch(() => {})">Next</button>`, r.FormValue("script"))
		case status == 0:
			panic(http.ErrAbortHandler)
		default:
			w.WriteHeader(status)
		}
	}))
	t.Cleanup(server.Close)
	for query, says := range map[string]string{
		"status=429":                           "got HTTP 429",
		"status=500&script=list.innerHTML=''":  "got HTTP 500",
		"status=0&script=this.disabled%3Dtrue": "failed (ERR_",
		"status=404":                           "",
	} {
		t.Run(query, func(t *testing.T) {
			t.Parallel()
			end := newSandbox(t, "LEANBROWSER_AUTHORITY=local").run("", "extract", server.URL+"/?"+query, "--example", `{"title": "Thing 2", "price": 2.5}`, "--next", "Next", "--json")
			if wantText(t, end.stderr, says); says == "" {
				parseMessage(t, end.stdout).want(t, "total", "5", "more_pages", "false")
			} else {
				parseMessage(t, end.stdout).want(t, "error.code", "navigation_failed")
			}
		})
	}
}
