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

	// open loads a URL, and click presses a button. Each is followed by view unless it shows the page itself.
	open                  func(url string) call
	click                 func(button control) call
	openShows, clickShows bool
	// view is the default reading of a page, and whole the cheapest that holds all its text and controls.
	view, whole call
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

var leanbrowser = server{
	name: "leanbrowser-mcp",
	command: func(l *lab) (*exec.Cmd, error) {
		// Its proxy resolves names in Chrome's place, so --only does what chromeFlags do for the peers.
		return l.command([]string{l.binary, "mcp", "--executable", l.chrome, "--viewport", viewport,
			"--authority", "local", "--only", "127.0.0.1"})
	},
	open:       func(url string) call { return call{"browser_open", object{"url": url}} },
	openShows:  true,
	click:      func(button control) call { return call{"browser_act", object{"kind": "click", "name": button.name}} },
	clickShows: true,
	view:       call{"browser_observe", object{}},
	whole:      call{"browser_observe", object{"scope": "page", "max_chars": 60000}},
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
	open:     func(url string) call { return call{"browser_navigate", object{"url": url}} },
	click:    func(button control) call { return call{"browser_click", object{"target": button.ref}} },
	view:     call{"browser_snapshot", object{}},
	whole:    call{"browser_snapshot", object{}},
	controls: outlineControls,
}

var devtools = server{
	name: "chrome-devtools-mcp",
	pkg:  "chrome-devtools-mcp",
	command: func(l *lab) (*exec.Cmd, error) {
		// It is not charged for the groups of tools that leanbrowser-mcp has nothing like.
		return l.command([]string{"node", filepath.Join(l.modules, "chrome-devtools-mcp/build/src/bin/chrome-devtools-mcp.js"),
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
	controls:   uidControls,
}

var agentBrowser = server{
	name: "agent-browser",
	pkg:  "agent-browser",
	command: func(l *lab) (*exec.Cmd, error) {
		// The native program, since its Node launcher would only add to its start.
		arch := strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
		program := filepath.Join(l.modules, "agent-browser/bin", "agent-browser-"+runtime.GOOS+"-"+arch)
		// Its install script, which is not run, would have done this.
		if err := os.Chmod(program, 0o755); err != nil {
			return nil, err
		}
		// The idle timeout ends the daemon even if this program is killed.
		return l.command([]string{program, "mcp"}, "AGENT_BROWSER_EXECUTABLE_PATH="+l.chrome,
			"AGENT_BROWSER_NO_VERSION_CHECK=1", "AGENT_BROWSER_IDLE_TIMEOUT=120s")
	},
	open:       func(url string) call { return call{"agent_browser_open", object{"url": url}} },
	click:      func(button control) call { return call{"agent_browser_click", object{"selector": "@" + button.ref}} },
	view:       call{"agent_browser_snapshot", object{}},
	whole:      call{"agent_browser_snapshot", object{"interactive": false, "compact": true}},
	controls:   outlineControls,
	stopDaemon: &call{"agent_browser_close", object{}},
}
