package browser

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// Notice tells of something that happened beside the page's content.
type Notice struct {
	// Kind is healed, new_tab, tab_closed, dialog, download, blocked, http_error,
	// restart, loading, matched, unverified, limit, media, message, prompt,
	// clipboard, page_error, mock, tool, person or hint; more may come.
	Kind string `json:"kind"`
	Text string `json:"text"`
}

const maxNotices = 16

var stillLoading = Notice{"loading", "the page is still loading"}

func notice(kind, format string, args ...any) Notice {
	return Notice{kind, fmt.Sprintf(format, args...)}
}

func addNotice(notices []Notice, n Notice) []Notice {
	switch {
	case slices.Contains(notices, n) || len(notices) > maxNotices:
		return notices
	case len(notices) == maxNotices:
		n = notice("limit", "further notices were left out")
	}
	return append(notices, n)
}

// blockedList gathers the destinations that the gate has refused, to report each once a page.
type blockedList struct {
	told   map[string]bool
	fresh  []string
	reason string
}

func (b *Browser) noteBlocked(host string, port int, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	list, destination := &b.blocked, net.JoinHostPort(host, strconv.Itoa(port))
	if list.told == nil {
		list.told = map[string]bool{}
	}
	if list.told[destination] || len(list.told) >= 1000 {
		return
	}
	if list.told[destination], list.fresh = true, append(list.fresh, destination); len(list.fresh) == 1 {
		list.reason = classify(err).Message
	}
}

// takeNotices returns all that the reply has to tell.
func (c *call) takeNotices() []Notice {
	c.noteHappenings()
	c.noteMocks()
	c.notePerson()
	c.mu.Lock()
	c.syncTabs()
	notices, blocked, s := append([]Notice{}, c.notices...), c.blocked, c.session
	c.notices, c.blocked.fresh = nil, nil
	if c.absence != nil {
		// The news of a restart waits for the restart.
		c.notices, notices = notices, []Notice{}
	}
	// What happens in another jar is for the agent that works there.
	tabs := slices.DeleteFunc(slices.Clone(c.tabs), func(t *tab) bool { return t.jar != c.jar })
	notices = withPopups(notices, tabs)
	var jar chrome.Jar
	if s != nil {
		jar = s.jars[c.jar]
	}
	c.mu.Unlock()

	for _, n := range c.notes {
		notices = addNotice(notices, n)
	}
	c.notes = nil
	if n := len(blocked.fresh); n == 1 {
		notices = append(notices, notice("blocked", "a request was blocked: %s", blocked.reason))
	} else if n > 1 {
		notices = append(notices, notice("blocked", "requests to %d destinations were blocked, among them %s. The first: %s", n, strings.Join(blocked.fresh[:min(n, 3)], ", "), blocked.reason))
	}
	if s != nil {
		if n := s.chrome.TakeRefusedTabs(); n > 0 {
			notices = append(notices, notice("limit", "%d popups were closed, since none may open once there are %d tabs; end some with close_tab steps", n, chrome.MaxTabs-chrome.ReservedTabs))
		}
		if s.chrome.TakeUnguardedTabs() > 0 {
			notices = append(notices, notice("blocked", "a new tab was closed, since an attached browser cannot check one that is opened so; use a plain click, or a new_tab step"))
		}
		notices = append(notices, c.stoppedNotices(s.chrome.TakeStoppedWrites(), nil)...)
		for _, refused := range s.chrome.TakeRefusedCertificates() {
			notices = addNotice(notices, certificateNotice(refused))
		}
		for _, d := range s.chrome.TakeDownloads(jar) {
			notices = addNotice(notices, c.downloadNotice(d))
		}
	}
	for _, t := range tabs {
		if dialog := t.State().Dialog; dialog != nil {
			notices = append(notices, c.dialogNotice(t, dialog))
		}
	}
	for i := range notices {
		notices[i].Text = c.safe(notices[i].Text)
	}
	return notices
}

// withPopups tells of each popup once. The Browser's lock is held.
func withPopups(notices []Notice, tabs []*tab) []Notice {
	for _, t := range tabs {
		if t.unreported {
			t.unreported, notices = false, addNotice(notices, notice("new_tab", "the page opened tab %s", t.id))
		}
	}
	return notices
}

func (c *call) downloadNotice(d chrome.Download) Notice {
	switch {
	case d.Err != nil:
		return notice("download", "%s was not saved: %v", c.quote(d.Name), d.Err)
	case d.Path == "":
		return notice("download", "%s is downloading; a later reply will tell where it is", c.quote(d.Name))
	case d.Unmeasured:
		return notice("download", "saved %s (%d bytes); the server gave no length, so it is not known to be whole", snapshot.Escape(d.Path), d.Size)
	}
	return notice("download", "saved %s (%d bytes)", snapshot.Escape(d.Path), d.Size)
}

func (c *call) dialogNotice(t *tab, d *chrome.Dialog) Notice {
	what := d.Type + " " + snapshot.Quote(snapshot.Shorten(c.safe(d.Message), 500))
	if d.Type == "beforeunload" {
		what = "a leave-page warning"
	} else if d.DefaultPrompt != "" {
		what += " (default " + c.quote(d.DefaultPrompt) + ")"
	}
	if t != c.tab {
		what += " in " + t.id
	}
	return notice("dialog", "%s is open; answer it with a dialog step", what)
}

// noteDocument tells what is unusual about a document that is shown for the first time.
func (c *call) noteDocument(state chrome.State, mediaType string) {
	if r := state.Response; r != nil && r.Status >= 400 {
		c.note("http_error", "%s", strings.TrimSpace(fmt.Sprintf("HTTP %d %s", r.Status, http.StatusText(r.Status))))
	}
	if r := state.Response; r != nil {
		mediaType = r.MediaType
	}
	if kind, _, _ := strings.Cut(mediaType, "/"); kind == "image" || kind == "video" || kind == "audio" {
		c.note("media", "this is not a page but a file of type %s; browser_screenshot shows it", c.quote(mediaType))
	}
}

const redirectLoop = "it is a redirect loop; the site may want a login or a cookie, or another address"

// stoppedByUs tells whether a network error of Chrome's may stand for a refusal or a failure of the gate, or of interception.
func stoppedByUs(netError string) bool {
	return slices.ContainsFunc([]string{"SOCKS", "PROXY", "ERR_UNSAFE_PORT", "ERR_BLOCKED_BY_CLIENT"}, func(word string) bool { return strings.Contains(netError, word) })
}

// causeOf is why a session, which may be nil, could not reach a URL, if that is known.
func (b *Browser) causeOf(s *session, url string) error {
	host, port := destinationOf(url)
	if err := b.policy.CheckHost(host, port); err != nil || s == nil {
		return err
	}
	return s.failure(host, port)
}

// hangUps are Chrome's errors for a connection that the server ended. A server that misses a client
// certificate sends an alert first, but Chrome may notice the end before it reads the alert.
var hangUps = []string{"ERR_SOCKET_NOT_CONNECTED", "ERR_CONNECTION_CLOSED", "ERR_CONNECTION_RESET"}

// loadFailure says why a URL brought Chrome's error page.
func (c *call) loadFailure(url, netError string, response *chrome.Response) *Error {
	why := strings.TrimPrefix(netError, "net::")
	switch {
	case why == "ERR_UNEXPECTED_PROXY_AUTH":
		why = "HTTP 407: it asks for a proxy's login, which only a proxy may"
	case stoppedByUs(why):
		c.mu.Lock()
		cause := c.causeOf(c.session, url)
		// The error says it, so no notice need.
		c.blocked.fresh = slices.DeleteFunc(c.blocked.fresh, func(d string) bool { return d == destinationName(url) })
		c.mu.Unlock()
		if refusal, ok := errors.AsType[*policy.Error](cause); ok {
			return fail(code.NetworkBlocked, "%s", refusal.Message)
		} else if cause != nil {
			why = cause.Error() + "; check the address, and that the server is running"
		} else if why == "ERR_UNSAFE_PORT" {
			why = "Chrome refuses this port as unsafe; serve the site on another"
		}
	case strings.HasPrefix(why, "ERR_CERT"):
		why = untrustedCertificate(url, why)
	case why == "ERR_SSL_PROTOCOL_ERROR":
		why = "it does not speak TLS (" + why + "); try http://"
	case why == "ERR_TOO_MANY_REDIRECTS":
		why = redirectLoop
	case why == "ERR_BAD_SSL_CLIENT_AUTH_CERT" || why == "ERR_SSL_CLIENT_AUTH_CERT_NEEDED":
		why = "it asks for a client certificate, and none can be given here"
	case strings.HasPrefix(url, "https:") && slices.Contains(hangUps, why):
		why = "it closed the connection (" + why + "); try again, unless it needs a client certificate, which cannot be given here"
	case why == "ERR_CACHE_MISS":
		why = "it was the answer to a form; a reload step sends that form again"
	case chrome.ForOtherProgram(url):
		why = "it is for another program; a back step returns to the page"
	case why == "ERR_INVALID_AUTH_CREDENTIALS":
		why = "HTTP 401: it asks for an HTTP login"
	case response != nil && response.Status >= 400:
		why = fmt.Sprintf("HTTP %d %s, with an empty body", response.Status, http.StatusText(response.Status))
	}
	return fail(code.NavigationFailed, "%s could not be loaded: %s", snapshot.Shorten(c.safeURL(url), 200), why)
}
