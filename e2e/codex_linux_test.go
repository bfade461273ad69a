//go:build apps

package e2e

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// codexConfig names a model that is never asked, so that no login is needed.
const codexConfig = `# mine
model = "none"
model_provider = "none"

[model_providers.none]
name = "none"
base_url = "http://127.0.0.1:9/v1"
`

func codexSandbox(t *testing.T) *sandbox {
	s := newSandbox(t)
	installWrite(t, filepath.Join(s.home, "codex", "config.toml"), codexConfig, 0o600)
	return s.with("CODEX_HOME=" + filepath.Join(s.home, "codex"))
}

func (s *sandbox) codex(args ...string) string {
	s.t.Helper()
	return s.mustRun(hostTool(s.t, "codex"), args...)
}

// codexAppServer returns a function that calls a method of Codex's app server, and gives the result's JSON.
// person, if not nil, answers what Codex would show its user.
func codexAppServer(s *sandbox, person func(params string) object) func(method string, params object) string {
	t := s.t
	cmd := s.command(t.Context(), hostTool(t, "codex"), "app-server")
	in, out := must(cmd.StdinPipe()).in(t), must(cmd.StdoutPipe()).in(t)
	cmd.Stderr, cmd.Cancel = t.Output(), in.Close
	check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	requests, replies, id := json.NewEncoder(in), json.NewDecoder(out), 0
	call := func(method string, params object) string {
		t.Helper()
		id++
		check(t, requests.Encode(object{"id": id, "method": method, "params": params}))
		check(t, out.(*os.File).SetReadDeadline(time.Now().Add(patience)))
		for {
			var reply struct {
				ID                    json.RawMessage
				Method                string
				Params, Result, Error json.RawMessage
			}
			if check(t, replies.Decode(&reply)); reply.Error != nil {
				t.Fatalf("%s: %s", method, reply.Error)
			} else if reply.Method == "mcpServer/elicitation/request" {
				check(t, requests.Encode(object{"id": reply.ID, "result": person(string(reply.Params))}))
			} else if string(reply.ID) == encode(id) && reply.Method == "" {
				return string(reply.Result)
			}
		}
	}
	call("initialize", object{"clientInfo": object{"name": "e2e", "version": "1"}})
	must(io.WriteString(in, `{"method":"initialized"}`+"\n")).in(t)
	return call
}

// codexBrowses has Codex find the skill, and place an order through the server.
func codexBrowses(s *sandbox, shop *site) {
	t, call := s.t, codexAppServer(s, nil)
	wantText(t, call("skills/list", object{}), "skills/leanbrowser/SKILL.md", "Work a real Chrome")
	thread := capture(t, call("thread/start", object{"ephemeral": true}), `"thread":\{"id":"([^"]+)"`)
	placeOrder(t, shop, func(tool string, arguments any) string {
		return call("mcpServer/tool/call", object{"threadId": thread, "server": "leanbrowser", "tool": tool, "arguments": arguments})
	})
	// The state folder is the one that the variable names, which Codex passes on only when asked to.
	wantText(t, call("mcpServer/tool/call", object{"threadId": thread, "server": "leanbrowser", "tool": "browser_capabilities"}), s.state)
}

func TestAppCodexRunsTheInstalledServer(t *testing.T) {
	offline(t, func() {
		s, shop := codexSandbox(t), newOrderSite(t)
		s.installExits(0, "install", "codex", "--", "--allow", shop.host)
		var listed []struct {
			Name      string
			Enabled   bool
			Transport installedServer
		}
		check(t, json.Unmarshal([]byte(s.codex("mcp", "list", "--json")), &listed))
		if len(listed) != 1 || listed[0].Name != "leanbrowser" || !listed[0].Enabled || listed[0].Transport.Command != binary(t) ||
			strings.Join(listed[0].Transport.Args, " ") != "mcp --tools flows --allow "+shop.host {
			t.Fatalf("Codex lists %+v", listed)
		}
		codexBrowses(s, shop)

		// Codex writes every server's table anew, which is no edit of ours.
		s.codex("mcp", "add", "other", "--", "true")
		wantText(t, s.installExits(0, "install", "codex", "--", "--allow", shop.host), "unchanged  server")
		wantText(t, s.installExits(0, "uninstall", "codex"), "removed    server")
		left := s.codex("mcp", "list", "--json")
		wantText(t, left, `"other"`)
		wantNoText(t, left, "leanbrowser")
	})
}

func TestAppCodexRunsThePlugin(t *testing.T) {
	offline(t, func() {
		s, shop := codexSandbox(t), newOrderSite(t)
		s = s.with("PATH=" + filepath.Dir(binary(t)) + ":" + os.Getenv("PATH"))
		s.installExits(0, "config", "set", "allow", shop.host)
		s.codex("plugin", "marketplace", "add", cloneRepository(s))
		s.codex("plugin", "add", "leanbrowser@leanbrowser")
		codexBrowses(s, shop)
	})
}

func TestAppDistArchiveIsAPluginThatNeedsNothingOnPATH(t *testing.T) {
	t.Setenv("E2E_DIST", distFolder(t))
	offline(t, func() {
		s, shop := codexSandbox(t), newOrderSite(t)
		plugin := unpackArchive(s, distFolder(t))
		s.mustRun(filepath.Join(plugin, "leanbrowser-mcp"), "config", "set", "allow", shop.host)
		server := installedIn(t, plugin, ".claude-plugin/plugin.json")
		serveAndOrder(s, installedServer{strings.Replace(server.Command, "${CLAUDE_PLUGIN_ROOT}", plugin, 1), server.Args})

		s.codex("plugin", "marketplace", "add", plugin)
		s.codex("plugin", "add", "leanbrowser@leanbrowser")
		codexBrowses(s, shop)
	})
}

func TestAppCodexAsksItsUser(t *testing.T) {
	offline(t, func() {
		s := codexSandbox(t)
		s.installExits(0, "install", "codex")
		var shown []string
		var answer object
		call := codexAppServer(s, func(params string) object { shown = append(shown, params); return answer })
		thread := capture(t, call("thread/start", object{"ephemeral": true, "approvalPolicy": "on-request"}), `"thread":\{"id":"([^"]+)"`)
		for want, given := range map[string]object{"has declined": {"action": "decline"}, "Welcome": accepting("once")} {
			web := newSite(t, map[string]string{"/": "<p>Welcome"})
			shown, answer = nil, given
			wantText(t, call("mcpServer/tool/call", object{"threadId": thread, "server": "leanbrowser", "tool": "browser_open", "arguments": object{"url": web.url}}), want)
			if len(shown) != 1 || (len(web.asked("/")) > 0) != (want == "Welcome") {
				t.Fatalf("Codex showed %q, and the site had %q", shown, web.asked("/"))
			}
			wantText(t, shown[0], web.host, `["once","always"]`)
		}
	})
}

func accepting(choice string) object {
	return object{"action": "accept", "content": object{"answer": choice}}
}
