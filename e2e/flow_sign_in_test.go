package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// membersSite is a site whose one session ends when the test says so, or with a note of a certain text.
type membersSite struct {
	url string

	mu      sync.Mutex
	session int
	tries   int
	notes   []string
	closed  bool
}

func newMembersSite(t *testing.T) *membersSite {
	c := &membersSite{}
	server := httptest.NewServer(c)
	t.Cleanup(server.Close)
	c.url = server.URL
	return c
}

func (c *membersSite) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	w.Header().Set("Content-Type", "text/html")
	const password = `<form method=post action=/in><input type=password name=word aria-label=Word></form>`
	cookie, _ := r.Cookie("session")
	member := cookie != nil && cookie.Value == fmt.Sprint(c.session)
	switch path := r.URL.Path; {
	case path == "/favicon.ico":
	case path == "/in" && r.Method == http.MethodPost:
		if c.tries++; c.closed || r.FormValue("word") != flowPassword {
			io.WriteString(w, password)
			return
		}
		http.SetCookie(w, &http.Cookie{Name: "session", Value: fmt.Sprint(c.session), HttpOnly: true})
		io.WriteString(w, "Welcome")
	case path == "/in":
		io.WriteString(w, password)
	case path == "/in/":
		io.WriteString(w, "Who are you?")
	case member && r.Method == http.MethodPost:
		if c.notes = append(c.notes, r.FormValue("note")); r.FormValue("note") == "last" {
			c.session++
		}
		http.Redirect(w, r, "/notes", http.StatusSeeOther)
	case member:
		io.WriteString(w, `<form method=post><input name=note aria-label=Note></form>`)
	case path == "/status":
		w.WriteHeader(http.StatusUnauthorized)
		io.WriteString(w, "No")
	case path == "/address":
		http.Redirect(w, r, "/in/", http.StatusSeeOther)
	case path == "/password":
		io.WriteString(w, password)
	case path == "/offer":
		io.WriteString(w, `<a href=/in>Log in</a>`)
	default:
		http.Redirect(w, r, "/in?next="+path, http.StatusSeeOther)
	}
}

// want checks what has happened since the last time, and ends the session.
func (c *membersSite) want(t *testing.T, tries int, notes string) {
	t.Helper()
	c.mu.Lock()
	defer c.mu.Unlock()
	if slices.Sort(c.notes); c.tries != tries || strings.Join(c.notes, " ") != notes {
		t.Errorf("%d sign-ins and the notes %q; want %d and %q", c.tries, c.notes, tries, notes)
	}
	c.tries, c.notes = 0, nil
	c.session++
}

func TestAFlowSignsInAgainAndRepeatsNoWrite(t *testing.T) {
	t.Parallel()
	club, s := newMembersSite(t), newSandbox(t, "LEANBROWSER_AUTHORITY=local")
	for name, text := range map[string]string{
		"sign-in": `[{kind: navigate, url: URL/in}, {kind: type, name: Word, secret: 'club-${account}', submit: true}]`,
		"note":    `{vars: {page: notes}, steps: [{kind: navigate, url: 'URL/${page}', check: {no_error: true}}, {kind: type, name: Note, text: '${note}', submit: true}]}`,
	} {
		s.savedFlow(name, strings.ReplaceAll(text, "URL", club.url))
	}
	s.must(flowPassword, "secret", "set", "club-default", "--origin", club.url)
	wantText(t, s.run("", "site", "add", "club", "--url", club.url+"/in", "--login-flow", "note").String(), "exit 2", "needs a value for note")
	s.must("", "site", "add", "club", "--url", club.url+"/in", "--login-flow", "sign-in")
	s = s.with("LEANBROWSER_SITE=club")

	wantText(t, s.flow(0, "run", "note", "--var", "note=first").stdout, "there was none", "the login is saved")
	c := s.mcp(olderRevision, "--tools", "flows")
	wantNoText(t, c.ok("browser_flow", flowOp("run", "note", object{"note": "second"})), "run out")
	club.want(t, 1, "first second")

	for page, sign := range map[string]string{"status": "answered 401", "address": "went to its sign-in page", "password": "asks for a password", "offer": "offers to sign in"} {
		wantText(t, c.ok("browser_flow", flowOp("run", "note", object{"note": page, "page": page})), "passed", sign)
		club.want(t, 1, page)
	}

	// The server's login is stale by the end of this, and it takes the saved one.
	s.flow(0, "run", "note", "--each", s.flowFile("rows.csv", "note\na\nb\nc\nd\n"), "--parallel", "3")
	wantText(t, c.fails("expectation_failed", "browser_flow", flowOp("run", "note", object{"note": "last"})), "the login is renewed", "has sent a write")
	club.want(t, 2, "a b c d last")

	club.mu.Lock()
	club.closed = true
	club.mu.Unlock()
	report := s.flow(1, "run", "note", "--each", s.flowFile("more.csv", "note\ne\nf\ng\nh\n"), "--parallel", "2").String()
	wantText(t, report, "could not sign in to club", "still asks for a password", "2 not run")
	club.want(t, 1, "")
	wantNoText(t, s.flowState(), flowPassword)
}
