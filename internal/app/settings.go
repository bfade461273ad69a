package app

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
)

// Settings are the operator's, which every command takes. The tags make each a flag, a variable and a key of the config file.
type Settings struct {
	Authority string   `env:"LEANBROWSER_AUTHORITY" group:"Network" default:"public" enum:"public,local,sovereign" help:"What may be reached: public addresses; local adds loopback and private ones; sovereign adds link-local and the rest."`
	Allow     []string `env:"LEANBROWSER_ALLOW" group:"Network" placeholder:"HOST[:PORT]" help:"Open one more destination. Repeatable; *.example.com covers the subdomains."`
	Dev       bool     `env:"LEANBROWSER_DEV" group:"Network" help:"For work on your own application: open localhost on every port, and add the tools of the group debug."`
	Serve     string   `env:"LEANBROWSER_SERVE" group:"Network" placeholder:"DIR" help:"Show this folder to the browser at http://files.localhost/, without its dot files. It opens nothing else."`
	Only      []string `env:"LEANBROWSER_ONLY" group:"Network" placeholder:"HOST[:PORT]" help:"Shut all destinations but these. It opens nothing."`
	Deny      []string `env:"LEANBROWSER_DENY" group:"Network" placeholder:"HOST[:PORT]" help:"Shut a destination, whatever else allows it."`
	Insecure  []string `env:"LEANBROWSER_INSECURE" group:"Network" placeholder:"HOST[:PORT]" help:"Accept any certificate from this host alone. It opens nothing."`
	ReadOnly  []string `env:"LEANBROWSER_READ_ONLY" group:"Network" placeholder:"HOST[:PORT]" help:"Send this host only GET, HEAD and OPTIONS, and no WebSocket. '*' is every host."`
	Confirm   []string `env:"LEANBROWSER_CONFIRM" group:"Network" placeholder:"HOST[:PORT]" help:"As --read-only, but a step's write is sent once a person has agreed to it."`
	NoAsk     bool     `env:"LEANBROWSER_NO_ASK" group:"Network" help:"Refuse a loopback or private address without asking you whether to open it."`
	Proxy     string   `env:"LEANBROWSER_PROXY" group:"Network" placeholder:"URL" help:"Chain to this proxy. The default is HTTPS_PROXY."`

	Executable string `env:"LEANBROWSER_EXECUTABLE" group:"Browser" placeholder:"PATH" help:"The Chrome, Chromium, Edge or Brave to run. The default is one that is installed."`
	Headed     bool   `env:"LEANBROWSER_HEADED" group:"Browser" help:"Show the window."`
	Viewport   string `env:"LEANBROWSER_VIEWPORT" group:"Browser" default:"1280x720" help:"The page's size."`
	UserAgent  string `env:"LEANBROWSER_USER_AGENT" group:"Browser" placeholder:"TEXT" help:"Send this in place of the browser's own user agent."`
	Profile    string `env:"LEANBROWSER_PROFILE" group:"Browser" placeholder:"NAME" help:"Keep cookies and storage under this name. The default is a throwaway profile."`
	Idle       string `env:"LEANBROWSER_IDLE" group:"Browser" placeholder:"DURATION" help:"Close Chrome after so long without a call, as in 10m; 0 is never. The default is 30m for a session of 'do', and otherwise never."`

	UploadDir   string `env:"LEANBROWSER_UPLOAD_DIR" group:"Data" placeholder:"DIR" help:"Allow uploads of the files under this folder."`
	DownloadDir string `env:"LEANBROWSER_DOWNLOAD_DIR" group:"Data" placeholder:"DIR" help:"Allow downloads into this folder."`
	Record      string `env:"LEANBROWSER_RECORD" group:"Data" placeholder:"FILE" help:"Keep the pictures of the agent's tab as an animated GIF of up to 50 MB. A name that is taken gets a number. Pixels are not redacted."`
	Redact      string `env:"LEANBROWSER_REDACT" group:"Data" default:"standard" enum:"standard,strict" help:"With strict, every query value is hidden: also short numbers, and in extracts those that do not look secret."`
	NoGuards    bool   `env:"LEANBROWSER_NO_GUARDS" group:"Data" help:"Over MCP, never refuse an action for being repeated in vain."`

	Tools []string `env:"LEANBROWSER_TOOLS" group:"Features" placeholder:"GROUP" predictor:"group" help:"Add groups of tools to the MCP server: flows, debug, search, goal, or all. JSONL and do have them all."`

	Site      []string `env:"LEANBROWSER_SITE" group:"Logins" placeholder:"NAME[/ACCOUNT]" predictor:"site" help:"Start with a site's saved login, viewport and user agent. Repeatable: the last one counts, and a tab opened with as NAME[/ACCOUNT] has that login."`
	NoKeyring bool     `env:"LEANBROWSER_NO_KEYRING" group:"Logins" help:"Keep the key of secrets and logins in a file, even where there is a keyring."`

	CDPURL    string   `name:"cdp-url" env:"LEANBROWSER_CDP_URL" group:"Browser" secret:"" placeholder:"URL" help:"Use the Chrome that is running at this http(s) or ws(s) address, or with auto your own, in place of starting one. Less is enforced; doctor says what."`
	CDPHeader []string `name:"cdp-header" env:"LEANBROWSER_CDP_HEADER" group:"Browser" secret:"" sep:"none" placeholder:"'NAME: VALUE'" help:"Send this header to --cdp-url. Repeatable; the variable takes one a line."`
	ShareTabs bool     `env:"LEANBROWSER_SHARE_TABS" group:"Browser" help:"With --cdp-url, also list and use the tabs that the browser's owner has opened."`
	GridURL   string   `name:"grid-url" env:"LEANBROWSER_GRID_URL" group:"Browser" secret:"" placeholder:"URL" help:"Take each browser from this Selenium Grid, in place of starting one. Less is enforced; doctor says what."`

	RescueCmd  string `env:"LEANBROWSER_RESCUE_CMD" group:"Features" placeholder:"COMMAND" help:"Ask this program to choose when the target of a flow or an intent is gone and no candidate clearly wins. It runs with no shell."`
	SearxngURL string `name:"searxng-url" env:"LEANBROWSER_SEARXNG_URL" group:"Features" placeholder:"URL" help:"Your SearXNG, which search and browser_search ask."`

	// A judge's key is no setting: it is read from a variable alone.
	JudgeURL   string `name:"judge-url" env:"LEANBROWSER_JUDGE_URL" group:"Judge" placeholder:"URL" help:"A System One server, such as Kev; its key is LEANBROWSER_JUDGE_KEY. The default is the hosted one, if TYPESAFE_API_KEY is set."`
	LlamaURL   string `name:"llama-url" env:"LEANBROWSER_LLAMA_URL" group:"Judge" placeholder:"URL" help:"Judge by one token of the model in this llama-server."`
	JudgeModel string `env:"LEANBROWSER_JUDGE_MODEL" group:"Judge" placeholder:"NAME" help:"The model that a System One server is asked for. The default is jev-latest."`
	JudgePrice string `env:"LEANBROWSER_JUDGE_PRICE" group:"Judge" placeholder:"USD" help:"The price of a million input tokens. The default is 0.042, or 0 on loopback."`
	JudgeBar   string `env:"LEANBROWSER_JUDGE_BAR" group:"Judge" placeholder:"P" help:"The goal_done that is success. The default depends on the judge."`

	NoJournal bool `env:"LEANBROWSER_NO_JOURNAL" group:"Data" help:"Keep no journal of calls. It holds times, sizes, outcomes and hosts, and no page text."`
}

// StateFolder never depends on the working folder, unless the variable says so.
func StateFolder() (string, error) {
	home := ExpandHome(cmp.Or(os.Getenv("LEANBROWSER_HOME"), "~/.leanbrowser"))
	if strings.HasPrefix(home, "~") {
		return "", errors.New("there is no home folder to keep state in; set LEANBROWSER_HOME to a full path")
	}
	return filepath.Abs(home)
}

// ExpandHome reads a leading ~, since no shell has seen the paths in a host's config.
func ExpandHome(path string) string {
	rest, found := strings.CutPrefix(path, "~")
	if home, err := os.UserHomeDir(); found && err == nil && (rest == "" || os.IsPathSeparator(rest[0])) {
		return filepath.Join(home, rest)
	}
	return path
}

func parseViewport(size string) (width, height int, err error) {
	across, down, _ := strings.Cut(strings.ToLower(size), "x")
	width, _ = strconv.Atoi(strings.TrimSpace(across))
	height, _ = strconv.Atoi(strings.TrimSpace(down))
	if width <= 0 || height <= 0 {
		return 0, 0, Usagef("--viewport %q: give WIDTHxHEIGHT, as in 1280x720", size)
	}
	return width, height, nil
}

// idle returns what --idle says, or else a door's default.
func (a *App) idle(usual time.Duration) (time.Duration, error) {
	if a.Idle == "" {
		return usual, nil
	}
	d, err := time.ParseDuration(a.Idle)
	if err != nil || d < 0 {
		return 0, Usagef("--idle %.40q: give a time with its unit, as in 90s, 10m or 2h, or 0 for never", a.Idle)
	}
	return d, nil
}

// options are those of a browser with no feature added.
func (a *App) options() (browser.Options, error) {
	width, height, err := parseViewport(a.Viewport)
	idle, idleErr := a.idle(0)
	options := browser.Options{
		Authority: policy.Authority(a.Authority), Allow: a.allowed(), Only: a.Only, Deny: a.Deny, Insecure: a.Insecure, ReadOnly: a.ReadOnly, Confirm: a.Confirm, Proxy: a.Proxy,
		Executable: ExpandHome(a.Executable), Headed: a.Headed, Width: width, Height: height, UserAgent: a.UserAgent, Profile: a.Profile,
		UploadDir: ExpandHome(a.UploadDir), DownloadDir: ExpandHome(a.DownloadDir), RedactStrict: a.Redact == "strict",
		Home: a.Home, Serve: ExpandHome(a.Serve), Idle: idle, HowToOpen: byRunningAgain,
	}
	a.addApprovals(&options)
	return options, cmp.Or(err, idleErr)
}

// groups returns what --tools and --dev ask for.
func (a *App) groups() (groups []string, err error) {
	if a.Dev {
		groups = append(groups, tools.Debug)
	}
	for _, word := range a.Tools {
		switch word = fold.Name(word); {
		case word == "all":
			groups = append(groups, tools.Groups()...)
		case slices.Contains(tools.Groups(), word):
			groups = append(groups, word)
		case word != "" && word != "core":
			return nil, Usagef("--tools %q: the groups are %s, or all", word, strings.Join(tools.Groups(), ", "))
		}
	}
	return groups, nil
}
