package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestAFlowKeepsAnHTTPLoginAndNotItsPassword(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != flowPassword {
			w.Header().Set("WWW-Authenticate", `Basic realm="staff"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		io.WriteString(w, `<!doctype html><h1>Staff room</h1>`)
	}))
	t.Cleanup(server.Close)
	s := newSandbox(t, "LEANBROWSER_AUTHORITY=local", "password=ada:"+flowPassword)
	record := func(name string, login object) {
		t.Helper()
		login["kind"] = "dialog"
		replies := s.must(strings.Join([]string{request(1, "browser_open", object{"url": server.URL}), request(2, "browser_act", login),
			request(3, "browser_flow", object{"op": "save", "name": name})}, "\n"), "jsonl")
		wantNoText(t, replies.stdout, `"ok":false`)
	}
	record("typed", object{"text": "ada:" + flowPassword})
	s.flow(0, "run", "typed", "--var", "password")
	s.must("ada:"+flowPassword, "secret", "set", "staff", "--origin", server.URL)
	record("stored", object{"secret": "staff"})
	s.flow(0, "run", "stored")
	wantText(t, s.flowState(), "secret: staff", "Staff room")
	wantNoText(t, s.flowState(), flowPassword)
}
