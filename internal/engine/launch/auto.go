package launch

import (
	"context"
	"errors"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
)

// auto stands in place of a URL for the person's own running browser.
const auto = "auto"

// browserPath is all that a Chrome serves whose debugging was turned on at chrome://inspect. It asks its person about each connection.
const browserPath = "/devtools/browser"

var (
	errNoneRunning = errors.New("no running browser of yours allows remote debugging; in Chrome 144 or later, turn it on at chrome://inspect/#remote-debugging")
	errNotAllowed  = errors.New("the person at the browser did not allow the connection; call again only if they want it")
	errNoAnswerYet = errors.New(`the browser asks "Allow remote debugging?"; have the person press Allow there, then call again`)
)

// mayAskPerson tells whether an address could be that of such a Chrome, which listens only on loopback.
func mayAskPerson(u url.URL) bool {
	return !secure(&u) && strings.Trim(u.Path, "/") == "" && (u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback())
}

// activeSockets returns what the DevToolsActivePort files in or just under some folders and their channels name, the latest first.
func activeSockets(folders []string) (sockets []*url.URL) {
	written := map[*url.URL]time.Time{}
	for _, folder := range folders {
		parent := os.DirFS(filepath.Dir(folder))
		for _, below := range []string{"", "/User Data", "/Brave-Browser*", "/Brave-Browser*/User Data", "/common/chromium", "/config/*"} {
			names, _ := fs.Glob(parent, filepath.Base(folder)+"*"+below+"/DevToolsActivePort")
			for _, name := range names {
				path := filepath.Join(filepath.Dir(folder), name)
				info, err := os.Stat(path)
				if socket := socketIn(path); err == nil && socket != nil && personalFolderOf(path, folders) != "" {
					sockets, written[socket] = append(sockets, socket), info.ModTime()
				}
			}
		}
	}
	slices.SortStableFunc(sockets, func(a, b *url.URL) int { return written[b].Compare(written[a]) })
	return sockets
}

func socketIn(portFile string) *url.URL {
	text, _ := store.ReadText(portFile, 1<<10)
	port, path, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if n, err := strconv.ParseUint(port, 10, 16); err != nil || n == 0 || !strings.HasPrefix(path, browserPath) {
		return nil
	}
	return &url.URL{Scheme: "ws", Host: net.JoinHostPort("127.0.0.1", port), Path: path}
}

// dialOwn connects to the first of the person's browsers that answers. One that has ended leaves its file behind.
func (e *Endpoint) dialOwn(ctx context.Context) (chromedp.Transport, error) {
	for _, socket := range activeSockets(personalFolders(runtime.GOOS, os.Getenv)) {
		e.found.Store(socket)
		transport, err := e.question.ask(ctx, socket, nil)
		if err == nil || errors.Is(err, errNotAllowed) || errors.Is(err, errNoAnswerYet) {
			return transport, err
		}
	}
	return nil, errNoneRunning
}

// question is a connection that waits for a person's Allow. It outlasts the call that began it, so that a late answer counts.
type question struct {
	mu       sync.Mutex
	answer   chan dialed
	withdraw context.CancelFunc
}

type dialed struct {
	transport chromedp.Transport
	err       error
}

func (q *question) ask(ctx context.Context, socket *url.URL, header http.Header) (chromedp.Transport, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.answer == nil {
		lasting, withdraw := context.WithCancel(context.WithoutCancel(ctx))
		answer := make(chan dialed, 1)
		q.answer, q.withdraw = answer, withdraw
		go func() {
			defer withdraw()
			transport, err := openSocket(lasting, socket, header)
			answer <- dialed{transport, err}
		}()
	}
	select {
	case got := <-q.answer:
		if q.answer = nil; errors.Is(got.err, statusError(http.StatusForbidden)) {
			return nil, errNotAllowed
		}
		return got.transport, got.err
	case <-ctx.Done():
		return nil, errNoAnswerYet
	}
}

// Withdraw ends a connection that still waits for a person, or that no Dial has taken up since they allowed it.
func (e *Endpoint) Withdraw() {
	q := &e.question
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.answer == nil {
		return
	}
	q.withdraw()
	if got := <-q.answer; got.err == nil {
		_ = got.transport.Close()
	}
	q.answer = nil
}
