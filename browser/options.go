package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lazy"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/live"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/files"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
)

// Options are the operator's settings. No call or page can change them. The
// zero value is a headless browser that reaches public addresses only.
type Options struct {
	// Authority is the class of addresses that may be reached.
	Authority policy.Authority
	// Allow opens more destinations, Only shuts all but its own, and Deny beats
	// both. Each entry is HOST or HOST:PORT; *.example.com covers the subdomains.
	Allow, Only, Deny []string
	// Insecure lists, in the same way, the destinations from which any certificate is accepted. It opens nothing.
	Insecure []string
	// ReadOnly lists, in the same way or as * for all, the destinations that get
	// only GET, HEAD and OPTIONS requests, and no WebSocket. It beats Confirm.
	ReadOnly []string
	// Confirm is like ReadOnly, but a write that a step sets off is sent if a person agrees through Ask.
	Confirm []string
	// HowToOpen, if set, is given the HOST:PORT of a refused loopback destination,
	// and returns the advice for the error, in place of the default.
	HowToOpen func(destination string) string
	// Serve is a folder that pages find at http://files.localhost/. It opens nothing else.
	Serve string
	// Proxy is an upstream proxy's URL. It defaults to HTTPS_PROXY.
	Proxy string

	// Executable is the browser to run. By default an installed one is found.
	Executable string
	// Headed shows a window.
	Headed bool
	// Attended means that a person works in that window, so Chrome's own prompts, as for a passkey, are left to them.
	Attended bool
	// Width and Height are the page's size. They default to 1280 and 720.
	Width, Height int
	// Profile names a profile that is kept in the state folder. By default a throwaway one is used.
	Profile string
	// Storage is the cookies and local storage that each new Chrome starts with.
	Storage *StorageState
	// Site is the address that Storage signs in to. Capabilities shows it.
	Site string
	// Jars holds, by name, the state that each further cookie jar starts with.
	// A step chooses a jar with As; one that is not listed here starts empty.
	Jars map[string]*StorageState
	// UserAgent replaces the browser's own.
	UserAgent string
	// Attach, if set, uses a Chrome that is running in place of starting one.
	Attach *Attachment
	// Idle, if set, closes Chrome once there has been no call for so long. The next reply says so.
	Idle time.Duration
	// Home is the state folder. It defaults to LEANBROWSER_HOME, or ~/.leanbrowser.
	Home string

	// UploadDir holds the files that may be uploaded, and DownloadDir receives
	// downloads. Each is refused while its folder is not set.
	UploadDir, DownloadDir string
	// RedactStrict hides every query value: short numbers too, and in extracts those that do not look secret.
	RedactStrict bool
	// BareRefs lets a step use a ref with no snapshot id. A call that is sent twice then acts twice.
	BareRefs bool
	// Guards refuses a model's fruitless repetition once, and hints at batching.
	Guards bool
	// Diagnostics keeps each tab's console messages and requests for Inspect, and allows the steps emulate, mock and clear.
	Diagnostics bool

	// Ask puts a question to a person, and returns once it is answered or its context ends. An error counts as no.
	// No time limit of the Browser's runs meanwhile. Calls on different tabs may ask at once. If it is nil, nobody can be asked.
	Ask func(context.Context, Question) (Answer, error)
	// NoAsk refuses a step's loopback or private address without asking a person. Setting Authority or Only does the same.
	NoAsk bool
	// Approved are the destinations that a person has allowed for always.
	Approved []policy.Approval
	// KeepApproval stores a new one for later Browsers. If it is nil, the person is not offered "always".
	KeepApproval func(policy.Approval) error

	// Watch is for this module's own commands, which show and record a browser; leave it nil.
	// It is given each Chrome that has started, and stop is called before that is closed.
	Watch func(live.Screen) (stop func())

	// Secrets are the values that a type step can name.
	Secrets SecretStore
	// OnAttempt is told of a step just before anything is sent for it, and of
	// every step when it has its receipt. The step waits for it, and it must not call the Browser.
	OnAttempt func(context.Context, Attempt)
	// OnSave is told of each screenshot or PDF that was written under DownloadDir. The Attempt has no Receipt.
	OnSave func(context.Context, Attempt)
	// Describe fills in the parts of an Attempt that cost another look at the page.
	Describe bool
	// WatchWrites tracks the requests that TakeWrites reports. It slows every request a little.
	WatchWrites bool
	// Recall gives the way to find the target of a step that has only an Intent.
	Recall func(intent string) Picker
}

// minSide and maxSide bound a page's size.
const minSide, maxSide = 100, 8000

var profileName = lazy.Regexp(`^\w[\w-]{0,63}$`)

// resolved returns the options with defaults filled in and paths made absolute.
func (o Options) resolved() (Options, error) {
	o.Width, o.Height = cmp.Or(o.Width, 1280), cmp.Or(o.Height, 720)
	if min(o.Width, o.Height) < minSide || max(o.Width, o.Height) > maxSide {
		return o, fmt.Errorf("--viewport %dx%d: each side must be from %d to %d, as in 1280x720", o.Width, o.Height, minSide, maxSide)
	}
	if o.Profile != "" && !profileName().MatchString(o.Profile) {
		return o, fmt.Errorf("--profile %q: give a name of letters, digits, - and _, not a path; the profile is kept in the state folder", o.Profile)
	}
	if o.Home = cmp.Or(o.Home, os.Getenv("LEANBROWSER_HOME")); o.Home == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return o, errors.New("there is no home folder to keep state in; set LEANBROWSER_HOME")
		}
		o.Home = filepath.Join(home, ".leanbrowser")
	}
	for _, path := range []*string{&o.Home, &o.UploadDir, &o.DownloadDir, &o.Serve} {
		if *path != "" {
			absolute, err := filepath.Abs(*path)
			if err != nil {
				return o, err
			}
			*path = absolute
		}
	}
	if o.Serve != "" {
		o.Allow = slices.Concat(o.Allow, []string{files.Address})
	}
	if info, err := os.Stat(o.DownloadDir); err == nil && !info.IsDir() {
		return o, fmt.Errorf("--download-dir %s is a file; name a folder", o.DownloadDir)
	}
	return o, cmp.Or(checkFolder("--upload-dir", o.UploadDir), checkFolder("--serve", o.Serve))
}

func checkFolder(flag, path string) error {
	if info, err := os.Stat(path); path != "" && (err != nil || !info.IsDir()) {
		return fmt.Errorf("%s %s is not a folder; create it, or name another", flag, path)
	}
	return nil
}
