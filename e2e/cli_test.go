package e2e

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mattn/go-shellwords"
)

// commands returns each command that help lists, with its example.
func (s *sandbox) commands() map[string]string {
	examples := map[string]string{}
	for _, entry := range regexp.MustCompile(`(?m)^  ([a-z]+(?: [a-z]+)?)\s(?s:.*?)\$ leanbrowser-mcp (.*)$`).FindAllStringSubmatch(s.must("", "help").stdout, -1) {
		examples[entry[1]] = entry[2]
	}
	return examples
}

func TestEachCommandHasAnExampleOfItsOwnFlags(t *testing.T) {
	t.Parallel()
	box := newSandbox(t)
	commands := box.commands()
	if len(commands) < 20 {
		t.Fatalf("only these were found: %v", commands)
	}
	for command, example := range commands {
		words := must(shellwords.Parse(example)).in(t)
		// With --help the line is parsed, and an unknown flag refused, but nothing is run.
		at := slices.Index(append(words, "--"), "--")
		if end := box.run("", slices.Insert(words, at, "--help")...); !strings.HasPrefix(example, command) || end.code != 0 || !strings.Contains(end.stdout, example) {
			t.Errorf("%s has the example %q: %v", command, example, end)
		}
	}
}

func TestBashCompletes(t *testing.T) {
	t.Parallel()
	box := newSandbox(t)
	box.must("", "site", "add", "shop", "--url", "shop.test")
	// The shell runs whatever complete -C was given, as it does after a Tab.
	script := box.must("", "completion", "bash").stdout + `eval "set -- $(complete -p leanbrowser-mcp)"; eval "$5"`
	for line, want := range map[string]string{"sec": "secret", "secret l": "list", "mcp --autho": "--authority", "mcp --authority so": "sovereign", "login s": "shop", "install cu": "cursor", "mcp --tools f": "flows", "config set view": "viewport"} {
		if end := box.with("COMP_LINE=leanbrowser-mcp "+line).runProgram("bash", "", "-c", script); end.stdout != want+"\n" {
			t.Errorf("%q: want %s: %v", line, want, end)
		}
	}
}

func TestEachFlagHasAVariableAndWinsOverIt(t *testing.T) {
	t.Parallel()
	box := newSandbox(t)
	type setting struct{ given, shown string }
	cases := []struct {
		flag, field, unset string
		variable, onFlag   setting
	}{
		{"authority", "authority", "public", setting{"sovereign", "sovereign"}, setting{"local", "local"}},
		{"allow", "allow", "[]", setting{"a.test,b.test:81", `["a.test","b.test:81"]`}, setting{"c.test", `["c.test"]`}},
		{"only", "only", "[]", setting{"*.a.test", `["*.a.test"]`}, setting{"c.test", `["c.test"]`}},
		{"deny", "deny", "[]", setting{"a.test", `["a.test"]`}, setting{"c.test", `["c.test"]`}},
		{"read-only", "read_only", "[]", setting{"*", `["*"]`}, setting{"c.test", `["c.test"]`}},
		{"confirm", "confirm", "[]", setting{"a.test", `["a.test"]`}, setting{"c.test", `["c.test"]`}},
		{"proxy", "proxy", "", setting{"http://ada:secret@127.0.0.1:81", "http://127.0.0.1:81"}, setting{"socks5://127.0.0.1:82", "socks5://127.0.0.1:82"}},
		{"headed", "headed", "false", setting{"true", "true"}, setting{"false", "false"}},
		{"viewport", "viewport", "[1280,720]", setting{"800X600", "[800,600]"}, setting{"400x300", "[400,300]"}},
		{"profile", "profile", "", setting{"home", "home"}, setting{"work", "work"}},
		{"upload-dir", "upload_dir", "", setting{box.tmp, box.tmp}, setting{"~/", box.home}},
		{"download-dir", "download_dir", "", setting{box.tmp, box.tmp}, setting{box.home, box.home}},
		{"redact", "redact", "standard", setting{"strict", "strict"}, setting{"standard", "standard"}},
		{"no-guards", "guards", "true", setting{"true", "false"}, setting{"false", "true"}},
	}
	var blank, variables, flags []string
	for _, c := range cases {
		name := "LEANBROWSER_" + strings.ToUpper(strings.ReplaceAll(c.flag, "-", "_"))
		blank, variables, flags = append(blank, name+"="), append(variables, name+"="+c.variable.given), append(flags, "--"+c.flag+"="+c.onFlag.given)
	}
	capabilities := func(env []string, args ...string) message {
		t.Helper()
		end := box.with(env...).run(toolCall(1, "browser_capabilities", nil), args...)
		if end.code != 0 {
			t.Fatal(end)
		}
		return parseMessage(t, parseMessage(t, end.stdout).text())
	}
	// Hosts' configs often give flags with no command.
	unset, byVariable, byFlag := capabilities(blank, "mcp"), capabilities(variables, "mcp"), capabilities(variables, flags...)
	for _, c := range cases {
		unset.want(t, c.field, c.unset)
		byVariable.want(t, c.field, c.variable.shown)
		byFlag.want(t, c.field, c.onFlag.shown)
	}
	// Capabilities do not show every setting, so each one's variable and flag are also followed through config show.
	settings := box.settings()
	for _, name := range regexp.MustCompile(`(?m)^  --([\w-]+)`).FindAllStringSubmatch(box.run("", "help").stdout, -1) {
		setting := settings[name[1]]
		variable, value := "LEANBROWSER_"+strings.ToUpper(strings.ReplaceAll(name[1], "-", "_")), cmp.Or(setting.Value, "word")
		with := box.with(variable + "=" + value)
		if with.settings()[name[1]].Source != "variable" || with.settings("--" + name[1] + "=" + value)[name[1]].Source != "flag" {
			t.Errorf("--%s is not set by %s, or does not win over it", name[1], variable)
		}
	}
	unset.want(t, "state_dir", box.state)
	capabilities([]string{"LEANBROWSER_HOME="}, "--allow", "a.test", "mcp", "--allow", "b.test").
		want(t, "state_dir", filepath.Join(box.home, ".leanbrowser"), "allow", `["a.test","b.test"]`)
	capabilities([]string{"LEANBROWSER_HOME=~/state"}).want(t, "state_dir", filepath.Join(box.home, "state"))
	capabilities([]string{"HTTPS_PROXY=127.0.0.1:83"}).want(t, "proxy", "http://127.0.0.1:83", "address_pinned", "false")
}

// article is longer than one reply can be.
var article = `<title>Tea</title><nav><a href="/shop?page=2">Shop</a></nav><main><h1>All about tea</h1><p id=size></p><script>size.textContent = innerWidth + " by " + innerHeight</script>` +
	strings.Repeat("<p>"+strings.Repeat("Leaves steep slowly. ", 30), 110) + `<p>The last word is oolong.</main>`

func TestObserveCommand(t *testing.T) {
	t.Parallel()
	other := newSite(t, nil)
	web := newSite(t, map[string]string{"/": article + `<script src="` + other.url + `"></script>`})
	box := newSandbox(t, "LEANBROWSER_ALLOW="+web.host)

	end := box.run("", "observe", web.host, "--viewport", "900x500")
	wantText(t, end.stdout, "[e1 Shop]", "900 by 500", "screens below")
	wantNoText(t, end.stdout, "oolong", "blocked")
	if wantText(t, end.stderr, "blocked: ", "--allow"); end.code != 0 || len(other.asked("/")) > 0 {
		t.Error(end)
	}
	end = box.with("LEANBROWSER_SCOPE=page").run("", "observe", web.host)
	if wantText(t, end.stdout, "oolong"); strings.Count(end.stdout, "Leaves") != 30*110 {
		t.Errorf("the whole page has %d sentences", strings.Count(end.stdout, "Leaves"))
	}
	end = box.run("", "observe", web.host, "--query", "oolong", "--json")
	parseMessage(t, end.stdout).want(t, "title", "Tea", "text", "The last word is oolong.")
	wantEmpty(t, box.work, box.tmp, filepath.Join(box.state, "run"))
}

func TestExtractCommand(t *testing.T) {
	t.Parallel()
	web := newSite(t, map[string]string{"/": article})
	box := newSandbox(t, "LEANBROWSER_ALLOW="+web.host)

	end := box.run("", "extract", web.url)
	if !strings.HasPrefix(end.stdout, "# All about tea\n") || !strings.HasSuffix(end.stdout, "oolong.\n") || strings.Count(end.stdout, "Leaves steep slowly.") != 30*110 || end.code != 0 || end.stderr != "" {
		t.Errorf("%.600v", end)
	}
	end = box.run("", "extract", web.url, "--format", "links", "--css", "nav", "--redact", "strict", "--json")
	wantNoText(t, parseMessage(t, end.stdout).want(t, "links.0.text", "Shop").at("links.0.href"), "page=2")
	end = box.with("LEANBROWSER_FORMAT=text").run("", "extract", web.url, "--max-chars", "100")
	if wantText(t, end.stderr, "--max-chars"); !strings.HasPrefix(end.stdout, "Shop\nAll about tea\n") || len(end.stdout) > 101 || end.code != 0 {
		t.Error(end)
	}
	// A limit past what one reply holds is met over several.
	end = box.run("", "extract", web.url, "--max-chars", "65000")
	if size := len(end.stdout); size <= 60_000 || size > 65_001 || end.code != 0 {
		t.Errorf("%d characters: %.600v", size, end)
	}
}

func TestExtractCommandWithSeveralPages(t *testing.T) {
	t.Parallel()
	web := newSite(t, map[string]string{"/ash": "<p>Ash", "/elm": "<p>Elm"})
	box := newSandbox(t, "LEANBROWSER_ALLOW="+web.host)
	ash, elm := "http://"+web.host+"/ash?kinds=a,b", "http://"+web.host+"/elm"
	end := box.run("", "extract", ash, "ftp://localhost/", elm, "--concurrency", "2")
	if wantText(t, end.stdout, " <==\nAsh\n==> "+elm+" <==\nElm\n"); end.code != 1 || strings.Count(end.stdout, "==>") != 2 {
		t.Error(end)
	}
	wantText(t, end.stderr, "ftp://localhost/: url_scheme_blocked")
	lines := strings.Split(box.run("", "extract", "ftp://localhost/", elm, "--json").stdout, "\n")
	parseMessage(t, lines[0]).want(t, "error.code", "url_scheme_blocked")
	parseMessage(t, lines[1]).want(t, "url", elm, "content", "Elm")
}

func TestFailuresExitWith1(t *testing.T) {
	t.Parallel()
	web, box := newSite(t, nil), newSandbox(t)
	for args, says := range map[string]string{
		"observe " + web.url: "--allow " + web.host,
		"extract " + web.url + " --authority local --deny " + web.host: "--deny",
		"extract " + web.url + " --authority local --only a.test":      "--only",
		"observe file://" + box.work:                                   "url_scheme_blocked",
		"observe " + web.url + " --authority local --executable none":  "browser_launch_failed",
	} {
		if end := box.run("", strings.Fields(args)...); end.code != 1 || end.stdout != "" || !strings.Contains(end.stderr, says) {
			t.Errorf("%s: want exit 1 and %q: %v", args, says, end)
		}
	}
	if got := web.asked("/"); len(got) > 0 {
		t.Errorf("the site was asked for %q", got)
	}
}

func TestDoctor(t *testing.T) {
	t.Parallel()
	box := newSandbox(t)
	missing, crashing := filepath.Join(box.root, "missing"), filepath.Join(box.root, "crashing")
	script := "#!/bin/sh\necho 'error while loading shared libraries: libnss3.so' >&2\nexit 127\n"
	// A file that this process had open for writing may be held by another test's fork, and could not be run.
	if end := box.runProgram("sh", script, "-c", `cat >"$0" && chmod +x "$0"`, crashing); end.code != 0 {
		t.Fatal(end)
	}
	proxy := newSite(t, nil)
	notAFolder := filepath.Join(box.root, "file")
	check(t, os.WriteFile(notAFolder, nil, 0o600))
	for _, c := range []struct {
		name      string
		env, args []string
		last      string
		shows     []string
	}{
		{"good", nil, []string{"--authority", "local", "--deny", "a.test", "--proxy", proxy.url}, "gate", []string{"not pinned", "local; deny a.test", box.state, "sandbox", "Chrome/", "forbidden request was stopped"}},
		{"missing", []string{"LEANBROWSER_EXECUTABLE=" + missing}, nil, "browser", []string{missing, "--executable"}},
		{"crashing", []string{"LEANBROWSER_EXECUTABLE=" + missing}, []string{"--executable", crashing}, "launch", []string{"libnss3.so", "exit status 127", "install the library"}},
		{"state", []string{"LEANBROWSER_HOME=" + notAFolder}, nil, "state", []string{"set LEANBROWSER_HOME"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			code, mark := 1, "FAIL"
			if c.name == "good" {
				code, mark = 0, "ok  "
			}
			here := box.with(c.env...)
			here.t = t
			text := here.run("", append([]string{"doctor"}, c.args...)...)
			wantText(t, text.stdout, append(c.shows, mark+"  "+c.last)...)
			asJSON := here.run("", append([]string{"doctor", "--json"}, c.args...)...)
			report := parseMessage(t, asJSON.stdout).want(t, "schema", "leanbrowser-doctor/1", "ok", encode(code == 0))
			wantText(t, report.at("checks"), append(c.shows, `"name":"`+c.last+`","ok":`+encode(code == 0))...)
			if text.code != code || asJSON.code != code {
				t.Errorf("want exit %d: %v\n%v", code, text, asJSON)
			}
		})
	}
	if got := proxy.asked(""); len(got) > 0 {
		t.Errorf("the proxy was asked for %q", got)
	}
	wantEmpty(t, box.work, box.tmp, filepath.Join(box.state, "run"))
}
