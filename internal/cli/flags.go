package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
)

// flags are the operator's settings, which every command takes.
type flags struct {
	Authority string   `env:"LEANBROWSER_AUTHORITY" group:"Network" default:"public" enum:"public,local,sovereign" help:"What may be reached: public addresses; local adds loopback and private ones; sovereign adds link-local and the rest."`
	Allow     []string `env:"LEANBROWSER_ALLOW" group:"Network" placeholder:"HOST[:PORT]" help:"Open one more destination. Repeatable; *.example.com covers the subdomains."`
	Only      []string `env:"LEANBROWSER_ONLY" group:"Network" placeholder:"HOST[:PORT]" help:"Shut all destinations but these. It opens nothing."`
	Deny      []string `env:"LEANBROWSER_DENY" group:"Network" placeholder:"HOST[:PORT]" help:"Shut a destination, whatever else allows it."`
	Insecure  []string `env:"LEANBROWSER_INSECURE" group:"Network" placeholder:"HOST[:PORT]" help:"Accept any certificate from this host alone. It opens nothing."`
	Proxy     string   `env:"LEANBROWSER_PROXY" group:"Network" placeholder:"URL" help:"Chain to this proxy. The default is HTTPS_PROXY."`

	Executable string `env:"LEANBROWSER_EXECUTABLE" group:"Browser" placeholder:"PATH" help:"The Chrome, Chromium, Edge or Brave to run. The default is one that is installed."`
	Headed     bool   `env:"LEANBROWSER_HEADED" group:"Browser" help:"Show the window."`
	Viewport   string `env:"LEANBROWSER_VIEWPORT" group:"Browser" default:"1280x720" help:"The page's size."`
	UserAgent  string `env:"LEANBROWSER_USER_AGENT" group:"Browser" placeholder:"TEXT" help:"Send this in place of the browser's own user agent."`
	Profile    string `env:"LEANBROWSER_PROFILE" group:"Browser" placeholder:"NAME" help:"Keep cookies and storage under this name. The default is a throwaway profile."`

	UploadDir   string `env:"LEANBROWSER_UPLOAD_DIR" group:"Data" placeholder:"DIR" help:"Allow uploads of the files under this folder."`
	DownloadDir string `env:"LEANBROWSER_DOWNLOAD_DIR" group:"Data" placeholder:"DIR" help:"Allow downloads into this folder."`
	Redact      string `env:"LEANBROWSER_REDACT" group:"Data" default:"standard" enum:"standard,strict" help:"With strict, every query value is hidden: also short numbers, and in extracts those that do not look secret."`
	NoGuards    bool   `env:"LEANBROWSER_NO_GUARDS" group:"Data" help:"Over MCP, never refuse an action for being repeated in vain."`

	Tools []string `env:"LEANBROWSER_TOOLS" group:"Features" placeholder:"GROUP" predictor:"group" help:"Add groups of tools to the MCP server: flows, debug, search, goal, or all. JSONL has them all."`

	SiteFlags    siteFlags    `embed:""`
	AttachFlags  attachFlags  `embed:""`
	HealFlags    healFlags    `embed:""`
	SearchFlags  searchFlags  `embed:""`
	JudgeFlags   judgeFlags   `embed:""`
	JournalFlags journalFlags `embed:""`

	// parsed is the command line that filled the flags, which knows where each value came from.
	parsed *kong.Context
}

// stateFolder is never one that depends on the working folder, unless the variable says so.
func stateFolder() (string, error) {
	home := expandHome(cmp.Or(os.Getenv("LEANBROWSER_HOME"), "~/.leanbrowser"))
	if strings.HasPrefix(home, "~") {
		return "", errors.New("there is no home folder to keep state in; set LEANBROWSER_HOME to a full path")
	}
	return filepath.Abs(home)
}

// home is the state folder. No command runs without one.
func (*flags) home() string {
	home, _ := stateFolder()
	return home
}

func parseViewport(size string) (width, height int, err error) {
	across, down, _ := strings.Cut(strings.ToLower(size), "x")
	width, _ = strconv.Atoi(strings.TrimSpace(across))
	height, _ = strconv.Atoi(strings.TrimSpace(down))
	if width <= 0 || height <= 0 {
		return 0, 0, usageError{fmt.Errorf("--viewport %q: give WIDTHxHEIGHT, as in 1280x720", size)}
	}
	return width, height, nil
}

func (f *flags) options() (browser.Options, error) {
	width, height, err := parseViewport(f.Viewport)
	if err != nil {
		return browser.Options{}, err
	}
	return browser.Options{
		Authority: policy.Authority(f.Authority), Allow: f.Allow, Only: f.Only, Deny: f.Deny, Insecure: f.Insecure, Proxy: f.Proxy,
		Executable: expandHome(f.Executable), Headed: f.Headed, Width: width, Height: height, UserAgent: f.UserAgent, Profile: f.Profile,
		UploadDir: expandHome(f.UploadDir), DownloadDir: expandHome(f.DownloadDir), RedactStrict: f.Redact == "strict",
		Home: f.home(),
	}, nil
}

// expandHome reads a leading ~, since no shell has seen the paths in a host's config.
func expandHome(path string) string {
	rest, found := strings.CutPrefix(path, "~")
	if home, err := os.UserHomeDir(); found && err == nil && (rest == "" || os.IsPathSeparator(rest[0])) {
		return filepath.Join(home, rest)
	}
	return path
}
