package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// server says how one MCP server is started and asked to do each piece of work.
type server struct {
	name string
	// pkg is a peer's npm package.
	pkg     string
	command func(*lab) (*exec.Cmd, error)
	// heavyFlags are added for the tasks and the large page. The tools that they add are not counted.
	heavyFlags []string

	// open loads a URL, and click presses a button. Each is followed by view unless it shows the page itself.
	open                  func(url string) call
	click                 func(button control) call
	openShows, clickShows bool
	// view is the default reading of a page, and whole the cheapest that holds all its text and controls.
	view, whole call
	// article is the cheapest way to a page's prose, which is in the last reply.
	article func(url string) []call
	// search looks for a text in the whole page.
	search func(text string) call
	// clickNamed is nil for a server that clicks only on refs.
	clickNamed func(name string) call
	// controls lists the controls that a reply gives refs to.
	controls func(reply string) []control

	// stopDaemon is set for a server that leaves its work to a daemon.
	stopDaemon *call
}

type call struct {
	tool      string
	arguments object
}

// servers has ours first, which the table and the chart rely on.
var servers = []*server{&leanbrowser, &playwright, &devtools, &agentBrowser}

var viewport = fmt.Sprintf("%dx%d", viewportWidth, viewportHeight)

// settings are leanbrowser-mcp's. Its proxy resolves names in Chrome's place, so --only does what chromeFlags do for the peers.
func (l *lab) settings() []string {
	return []string{"--executable", l.chrome, "--viewport", viewport, "--authority", "local", "--only", "127.0.0.1"}
}

var leanbrowser = server{
	name: "leanbrowser-mcp",
	command: func(l *lab) (*exec.Cmd, error) {
		return l.command(append([]string{l.binary, "mcp"}, l.settings()...))
	},
	open:       func(url string) call { return call{"browser_open", object{"url": url}} },
	openShows:  true,
	click:      func(button control) call { return call{"browser_act", object{"kind": "click", "name": button.name}} },
	clickShows: true,
	view:       call{"browser_observe", object{}},
	whole:      call{"browser_observe", object{"scope": "page", "max_chars": 60000}},
	article: func(url string) []call {
		return []call{{"browser_batch", object{"do": "navigate " + url + "\nextract max_chars=60000"}}}
	},
	search:     func(text string) call { return call{"browser_observe", object{"query": text}} },
	clickNamed: func(name string) call { return call{"browser_act", object{"kind": "click", "name": name}} },
	controls:   inlineControls,
}

var playwright = server{
	name: "playwright-mcp",
	pkg:  "@playwright/mcp",
	command: func(l *lab) (*exec.Cmd, error) {
		// By default every action also echoes code and writes a snapshot to a file.
		return l.command([]string{"node", filepath.Join(l.modules, "@playwright/mcp/cli.js"),
			"--headless", "--isolated", "--executable-path", l.chrome, "--viewport-size", viewport,
			"--snapshot-mode", "none", "--codegen", "none"})
	},
	heavyFlags: []string{"--timeout-action", "30000"},
	open:       func(url string) call { return call{"browser_navigate", object{"url": url}} },
	click:      func(button control) call { return call{"browser_click", object{"target": button.ref}} },
	view:       call{"browser_snapshot", object{}},
	whole:      call{"browser_snapshot", object{}},
	article: func(url string) []call {
		return []call{{"browser_navigate", object{"url": url}}, {"browser_snapshot", object{"target": "role=main"}}}
	},
	search:     func(text string) call { return call{"browser_find", object{"text": text}} },
	clickNamed: func(name string) call { return call{"browser_click", object{"target": "text=" + name}} },
	controls:   outlineControls,
}

var devtools = server{
	name: "chrome-devtools-mcp",
	pkg:  "chrome-devtools-mcp",
	command: func(l *lab) (*exec.Cmd, error) {
		// It is not charged for the groups of tools that leanbrowser-mcp has nothing like.
		return l.command([]string{"node", filepath.Join(l.modules, ".bin/chrome-devtools-mcp"),
			"--headless", "--isolated", "--executable-path", l.chrome, "--viewport", viewport,
			"--no-usage-statistics", "--no-performance-crux", "--no-page-id-routing", "--no-javascript-evaluation",
			"--no-category-emulation", "--no-category-performance", "--no-category-network", "--no-category-memory"},
			"CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS=1", "CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS=1")
	},
	open:       func(url string) call { return call{"navigate_page", object{"url": url}} },
	click:      func(button control) call { return call{"click", object{"uid": button.ref, "includeSnapshot": true}} },
	clickShows: true,
	view:       call{"take_snapshot", object{}},
	whole:      call{"take_snapshot", object{}},
	article: func(url string) []call {
		return []call{{"navigate_page", object{"url": url}}, {"take_snapshot", object{}}}
	},
	search:   func(string) call { return call{"take_snapshot", object{}} },
	controls: uidControls,
}

var agentBrowser = server{
	name: "agent-browser",
	pkg:  "agent-browser",
	command: func(l *lab) (*exec.Cmd, error) {
		program, err := l.agentBrowserProgram()
		if err != nil {
			return nil, err
		}
		return l.command([]string{program, "mcp"}, l.agentBrowserEnv()...)
	},
	open:       func(url string) call { return call{"agent_browser_open", object{"url": url}} },
	click:      func(button control) call { return call{"agent_browser_click", object{"selector": "@" + button.ref}} },
	view:       call{"agent_browser_snapshot", object{}},
	whole:      call{"agent_browser_snapshot", object{"interactive": false, "compact": true}},
	heavyFlags: []string{"--tools", "all"},
	article:    func(url string) []call { return []call{{"agent_browser_read", object{"url": url}}} },
	search: func(text string) call {
		return call{"agent_browser_find", object{"locator": "text", "value": text, "action": "text"}}
	},
	clickNamed: func(name string) call { return call{"agent_browser_find", object{"locator": "text", "value": name}} },
	controls:   outlineControls,
	stopDaemon: &call{"agent_browser_close", object{}},
}

// agentBrowserProgram is the native one, since the Node launcher would only add to its start.
func (l *lab) agentBrowserProgram() (string, error) {
	arch := strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	program := filepath.Join(l.modules, "agent-browser/bin", "agent-browser-"+runtime.GOOS+"-"+arch)
	// Its install script, which is not run, would have done this.
	return program, os.Chmod(program, 0o755)
}

func (l *lab) agentBrowserEnv() []string {
	// The idle timeout ends the daemon even if this program is killed.
	return []string{"AGENT_BROWSER_EXECUTABLE_PATH=" + l.chrome, "AGENT_BROWSER_NO_VERSION_CHECK=1", "AGENT_BROWSER_IDLE_TIMEOUT=120s"}
}
