package launch

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// vendor is one maker's browser, and where each system keeps its administrator's policies.
type vendor struct {
	// executable matches its path, in lower case and with slashes. Chrome for Testing has policies of its own, and matches none.
	executable string
	// linux are folders of JSON files, darwin is a domain of preferences, and windows a key of the registry.
	linux           []string
	darwin, windows string
}

var vendors = []vendor{
	{`/google-chrome[^/]*$|/google/chrome([ -](beta|dev|sxs|unstable))?/|/google chrome( beta| dev| canary)?\.app/`, []string{"/etc/opt/chrome"}, "com.google.Chrome", `Google\Chrome`},
	{`/chromium(-browser)?$|/chromium/application/`, []string{"/etc/chromium", "/etc/chromium-browser"}, "org.chromium.Chromium", `Chromium`},
	{`/(msedge|microsoft[ -]edge)[^/]*$`, []string{"/etc/opt/edge"}, "com.microsoft.Edge", `Microsoft\Edge`},
	{`/brave[^/]*$`, []string{"/etc/brave"}, "com.brave.Browser", `BraveSoftware\Brave`},
}

// vendorsOf returns the maker of an executable. If its path does not tell, as with a wrapper script, it may be any.
func vendorsOf(executable string) (_ []vendor, known bool) {
	for _, path := range []string{realPath(executable), executable} {
		path = strings.ToLower(strings.ReplaceAll(path, `\`, "/"))
		if i := slices.IndexFunc(vendors, func(v vendor) bool { return regexp.MustCompile(v.executable).MatchString(path) }); i >= 0 {
			return vendors[i : i+1], true
		}
	}
	return vendors, false
}

// policyFile is the policies that are set in one file or registry key.
type policyFile struct {
	place  string
	values map[string]any
}

// obstacle is a policy under which the browser cannot be used.
type obstacle struct {
	names []string
	// applies is given the value as text, since the registry has numbers where JSON has booleans.
	applies func(value string, o Options, goos string) bool
	effect  string
	// certain means that the browser is not started at all: it would hang, or do harm that cannot be seen.
	certain bool
}

func always(string, Options, string) bool { return true }

func oneOf(values ...string) func(string, Options, string) bool {
	return func(value string, _ Options, _ string) bool { return slices.Contains(values, value) }
}

var obstacles = []obstacle{
	{[]string{"UserDataDir"}, func(value string, _ Options, goos string) bool { return value != "" && goos != "linux" },
		"would open your everyday profile in place of a separate one", true},
	{[]string{"RemoteDebuggingAllowed"}, oneOf("false", "0"), "forbids programs to control the browser", true},
	{[]string{"DeveloperToolsAvailability"}, oneOf("2"), "forbids programs to control a page", true},
	{[]string{"HeadlessMode"}, func(value string, o Options, _ string) bool { return value == "2" && !o.Headed },
		"forbids a browser with no window, though not --headed", true},
	{[]string{"WebRtcIPHandling", "WebRtcLocalhostIpHandling", "WebRtcIPHandlingUrl"}, func(value string, _ Options, _ string) bool { return strings.Contains(value, "default") },
		"lets pages send UDP past the gate", true},
	{[]string{"ProxySettings", "ProxyMode", "ProxyServerMode", "ProxyServer", "ProxyPacUrl", "ProxyOverrideRules"}, always, "sets the browser's proxy", false},
	{[]string{"DeveloperToolsDisabled"}, oneOf("true", "1"), "forbids programs to control a page", false},
	{[]string{"BrowserSignin"}, oneOf("2"), "demands a sign-in before any page", false},
}

// obstaclesIn words the policies that stand in the way, or only those that are certain to.
func obstaclesIn(files []policyFile, o Options, goos string, onlyCertain bool) error {
	var found []string
	for _, row := range obstacles {
		for _, name := range row.names {
			i := slices.IndexFunc(files, func(f policyFile) bool { return f.values[name] != nil })
			if i >= 0 && (row.certain || !onlyCertain) && row.applies(fmt.Sprint(files[i].values[name]), o, goos) {
				found = append(found, fmt.Sprintf("the policy %s (in %s) %s", name, files[i].place, row.effect))
			}
		}
	}
	if found == nil {
		return nil
	}
	return errors.New(strings.Join(found, ", and ") + "; ask this machine's administrator, or pass another browser as --executable")
}

// refuseByPolicy tells why a browser must not be started.
func refuseByPolicy(o Options) error {
	if makers, known := vendorsOf(o.Executable); known {
		if err := obstaclesIn(policiesOf(makers[0]), o, runtime.GOOS, true); err != nil {
			return fmt.Errorf("%s was not started: %w", o.Executable, err)
		}
	}
	return nil
}

// Blame adds to the failure of a start the policies that may have caused it.
func Blame(o Options, failure error) error {
	makers, _ := vendorsOf(o.Executable)
	var files []policyFile
	for _, maker := range makers {
		files = append(files, policiesOf(maker)...)
	}
	if err := obstaclesIn(files, o, runtime.GOOS, false); err != nil {
		return fmt.Errorf("%w. Here %w", failure, err)
	}
	return failure
}

// jsonPolicies reads a folder as Chrome does on Linux: with comments, whatever a file's name, and the last name counting first.
func jsonPolicies(dir string) (files []policyFile) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range slices.Backward(entries) {
		file := policyFile{place: filepath.Join(dir, entry.Name())}
		text, _ := os.ReadFile(file.place)
		if plain, err := hujson.Standardize([]byte(strings.TrimPrefix(string(text), "\ufeff"))); err == nil && json.Unmarshal(plain, &file.values) == nil {
			files = append(files, file)
		}
	}
	return files
}
