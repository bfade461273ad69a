//go:build apps

package e2e

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// npmRegistry serves the built packages on loopback as npm's registry would, and returns its address.
func npmRegistry(s *sandbox, dist string) string {
	routes := http.NewServeMux()
	server := httptest.NewServer(routes)
	s.t.Cleanup(server.Close)
	routes.Handle("/files/", http.StripPrefix("/files", http.FileServer(http.Dir(dist))))
	for _, path := range must(filepath.Glob(filepath.Join(dist, "*.tgz"))).in(s.t) {
		var manifest object
		check(s.t, json.Unmarshal([]byte(s.mustRun("tar", "-xzOf", path, "package/package.json")), &manifest))
		if manifest["scripts"] != nil {
			s.t.Errorf("%s has scripts", path)
		}
		manifest["dist"] = object{"tarball": server.URL + "/files/" + filepath.Base(path)}
		name, version := manifest["name"].(string), manifest["version"].(string)
		routes.HandleFunc("/"+name, func(w http.ResponseWriter, _ *http.Request) {
			io.WriteString(w, encode(object{"name": name, "dist-tags": object{"latest": version}, "versions": object{version: manifest}}))
		})
	}
	return server.URL
}

func TestAppDistRunsThroughNpx(t *testing.T) {
	s, dist := newSandbox(t), distFolder(t)
	s = s.with("npm_config_registry=" + npmRegistry(s, dist))

	// This is the command that a host makes of the MCP registry's entry.
	entry := parseMessage(t, installRead(t, dist, "server.json"))
	npx := installedServer{"npx", []string{"--yes", entry.at("packages.0.identifier") + "@" + entry.at("packages.0.version")}}
	for i := range 3 {
		npx.Args = append(npx.Args, entry.at("packages.0.packageArguments."+strconv.Itoa(i)+".value"))
	}
	serveAndOrder(s, npx)
	if fetched := must(filepath.Glob(filepath.Join(s.home, ".npm/_npx/*/node_modules/leanbrowser-mcp-*"))).in(t); len(fetched) != 1 {
		t.Errorf("want this platform's binary alone, got %q", fetched)
	}

	wantText(t, s.mustRun("npx", npx.Args[0], npx.Args[1], "install", "cursor"), "the hosts run a copy of it")
	check(t, os.RemoveAll(filepath.Join(s.home, ".npm")))
	serveAndOrder(s, installedIn(t, s.home, ".cursor/mcp.json"))
}

func TestAppDistLauncher(t *testing.T) {
	s, dist := newSandbox(t), distFolder(t)
	packages := must(filepath.Glob(filepath.Join(dist, "leanbrowser-mcp-[0-9]*.tgz"))).in(t)
	install := func(prefix string, packages ...string) string {
		s.mustRun("npm", append([]string{"install", "--global", "--offline", "--prefix", prefix}, packages...)...)
		return filepath.Join(prefix, "bin", "leanbrowser-mcp")
	}
	if alone := s.runProgram(install(filepath.Join(s.root, "alone"), packages...), "", "version"); alone.code != 1 || !strings.Contains(alone.stderr, "which holds the binary, is missing") {
		t.Errorf("without its binary: %s", alone)
	}
	packages = append(packages, must(filepath.Glob(filepath.Join(dist, "leanbrowser-mcp-linux-"+strings.TrimSpace(s.mustRun("node", "-p", "process.arch"))+"-*.tgz"))).in(t)...)
	launcher := install(filepath.Join(s.root, "global"), packages...)
	installAndOrder(s, launcher)

	t.Run("arguments, streams and exit code", func(t *testing.T) {
		if done := s.runProgram(launcher, "", "flow", "rm", `a "b" $c`); done.code != 1 || done.stdout != "" || !strings.Contains(done.stderr, `"a \"b\" $c"`) {
			t.Error(done)
		}
		if done := s.runProgram(launcher, "", "--no-such-flag"); done.code != 2 {
			t.Error(done)
		}
		wantText(t, s.runProgram(launcher, request(7, "browser_capabilities", nil), "jsonl").stdout, `"id":7,"ok":true`)
	})

	t.Run("a shell session outlives it", func(t *testing.T) {
		shop := newOrderSite(t)
		defer s.mustRun(launcher, "session", "close")
		s.mustRun(launcher, "do", "navigate", shop.url, "--allow", shop.host)
		wantText(t, s.mustRun(launcher, "do", "click", "Order"), "Thank you")
	})

	for _, c := range []struct {
		signal   syscall.Signal
		toBinary bool
		want     string
	}{
		{syscall.SIGTERM, false, "exit status 0"}, {syscall.SIGINT, false, "exit status 0"}, {syscall.SIGHUP, false, "exit status 0"},
		{syscall.SIGKILL, false, "signal: killed"}, {syscall.SIGKILL, true, "signal: killed"},
	} {
		t.Run(c.signal.String(), func(t *testing.T) {
			box, web := newSandbox(t), newSite(t, nil)
			never := web.hold("/")
			// The input stays open, so that its end is not what stops the server.
			input, feed, err := os.Pipe()
			check(t, err)
			defer feed.Close()
			cmd := box.command(t.Context(), launcher, "jsonl", "--allow", web.host, "--download-dir", box.root+"/home")
			cmd.Stdin = input
			check(t, cmd.Start())
			must(io.WriteString(feed, request(1, "browser_open", object{"url": web.url})+"\n")).in(t)
			await(t, "the request", never.arrived)

			processes, pid := box.chromeProcesses(), cmd.Process.Pid
			if c.toBinary {
				pid = must(strconv.Atoi(strings.TrimSpace(string(must(exec.Command("pgrep", "-P", strconv.Itoa(pid)).Output()).in(t))))).in(t)
			}
			check(t, syscall.Kill(pid, c.signal))
			if _ = cmd.Wait(); cmd.ProcessState.String() != c.want {
				t.Errorf("the launcher ended with %s", cmd.ProcessState)
			}
			// The binary is among them, as its flags name the sandbox.
			if awaitExits(t, processes); !c.toBinary {
				wantEmpty(t, filepath.Join(box.state, "run"))
			}
		})
	}
}
