package install

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"go.yaml.in/yaml/v3"
)

var server = Server{Command: "/bin/lb", Args: []string{"mcp", "--tools", "flows"}}

func newMachine(t *testing.T) Machine {
	return Machine{OS: "linux", Home: t.TempDir(), State: t.TempDir(), Getenv: func(string) string { return "" }}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// actions returns a function that words a report as "added mcp.json, kept SKILL.md".
func actions(t *testing.T) func(*Report, error) string {
	return func(report *Report, err error) string {
		t.Helper()
		check(t, err)
		var words []string
		for _, c := range report.Changes {
			words = append(words, c.Action+" "+filepath.Base(c.Path))
		}
		return strings.Join(words, ", ")
	}
}

func want(t *testing.T, got, wanted string) {
	t.Helper()
	if got != wanted {
		t.Errorf("got  %s\nwant %s", got, wanted)
	}
}

func TestDesktopsConfigOnEachSystem(t *testing.T) {
	m := newMachine(t)
	for system, folder := range map[string]string{"linux": ".config/Claude", "darwin": "Library/Application Support/Claude", "windows": "AppData/Roaming/Claude"} {
		m.OS = system
		want(t, m.host("claude-desktop").config, filepath.Join(m.Home, folder, "claude_desktop_config.json"))
	}
	packaged := filepath.Join(m.Home, "AppData/Local/Packages/Claude_abc/LocalCache/Roaming/Claude")
	check(t, os.MkdirAll(packaged, 0o700))
	m.OS = "windows"
	want(t, filepath.Dir(m.host("claude-desktop").config), packaged)
}

func TestAnEarlierVersionsFilesAreBroughtUpToDate(t *testing.T) {
	m, hosts := newMachine(t), []string{"cursor"}
	actions(t)(m.Install(t.Context(), hosts, server, false))
	skill := filepath.Join(m.Home, ".cursor/skills/leanbrowser")
	check(t, m.withManifest(false, func(stored *manifest) {
		for _, name := range []string{"SKILL.md", "retired.md"} {
			check(t, os.WriteFile(filepath.Join(skill, name), []byte("earlier\r\n"), 0o600))
			stored.Installations[0].Files[filepath.Join(skill, name)] = hashOf("earlier\n")
		}
	}))
	want(t, actions(t)(m.Install(t.Context(), hosts, server, false)), "unchanged mcp.json, updated SKILL.md, unchanged brief.md, removed retired.md")
}

func TestALinkedSkillStaysUntilItsLastHostGoes(t *testing.T) {
	m := newMachine(t)
	check(t, os.CopyFS(m.Home, fstest.MapFS{".agents/skills/other.md": {}, ".cursor/other": {}}))
	check(t, os.Symlink("../.agents/skills", filepath.Join(m.Home, ".cursor/skills")))
	actions(t)(m.Install(t.Context(), []string{"codex", "cursor"}, server, false))
	want(t, actions(t)(m.Uninstall(t.Context(), []string{"codex"}, false)), "removed config.toml, kept SKILL.md, kept brief.md")
	want(t, actions(t)(m.Uninstall(t.Context(), []string{"cursor"}, false)), "removed mcp.json, removed SKILL.md, removed brief.md")
}

func TestTheFirstBackupAndTheLatestAreKept(t *testing.T) {
	m := newMachine(t)
	check(t, os.CopyFS(m.Home, fstest.MapFS{".cursor/mcp.json": {Data: []byte("{/* first */}")}}))
	for n := range 7 {
		actions(t)(m.Install(t.Context(), []string{"cursor"}, Server{Command: "/bin/" + strconv.Itoa(n), Args: server.Args}, false))
	}
	backups, _ := filepath.Glob(filepath.Join(m.Home, ".cursor/*.bak"))
	want(t, strings.NewReplacer(filepath.Join(m.Home, ".cursor/mcp.json.leanbrowser-"), "", ".bak", "").Replace(strings.Join(backups, " ")), "1 4 5 6 7")
	first, _ := os.ReadFile(backups[0])
	want(t, string(first), "{/* first */}")
}

func TestCodexKeepsTheUsersVariables(t *testing.T) {
	m := newMachine(t)
	check(t, os.CopyFS(m.Home, fstest.MapFS{".codex/config.toml": {Data: []byte("[mcp_servers.leanbrowser]\nenv_vars = ['MINE', {name = 'FAR', source = 'local'}, 'DISPLAY']\n")}}))
	actions(t)(m.Install(t.Context(), []string{"codex"}, server, false))
	c, err := readConfig(m.host("codex"))
	check(t, err)
	want(t, canonical(c.entry()["env_vars"]), `["MINE",{"name":"FAR","source":"local"},`+canonical(sessionVariables())[1:])
	want(t, actions(t)(m.Uninstall(t.Context(), nil, false)), "kept config.toml, removed SKILL.md, removed brief.md")
}

func TestTheStoredSampleOpensWhole(t *testing.T) {
	const path = "../../../testdata/formats/install-1.json"
	var stored manifest
	check(t, manifestFormat.Load(path, &stored))
	var read, whole map[string]any
	data, _ := os.ReadFile(path)
	check(t, json.Unmarshal(data, &whole))
	check(t, json.Unmarshal([]byte(canonical(stored)), &read))
	if delete(whole, "schema"); !reflect.DeepEqual(read, whole) {
		t.Errorf("read %v\nof %v", read, whole)
	}
}

func TestThePluginsAgreeWithWhatIsInstalled(t *testing.T) {
	load := func(path string) (values map[string]any) {
		data, err := os.ReadFile(filepath.Join("../../..", path))
		check(t, err)
		check(t, json.Unmarshal(data, &values))
		return values
	}
	claude, codex := load(".claude-plugin/plugin.json"), load(".codex-plugin/plugin.json")
	for key, value := range claude {
		want(t, canonical(codex[key]), canonical(value))
	}
	want(t, canonical(load(".mcp.json")["mcpServers"]),
		canonical(map[string]entry{serverName: entry(nil).with(Server{Command: "leanbrowser-mcp", Args: server.Args}.fields(host{stripsVariables: true}, nil))}))

	files := pluginFiles(host{folders: map[string]string{"skills": "s", "agents": "a"}})
	var skill, agent struct{ Name, Description, Tools, Model string }
	check(t, yaml.Unmarshal([]byte(strings.Split(string(files["s/leanbrowser/SKILL.md"]), "---\n")[1]), &skill))
	check(t, yaml.Unmarshal([]byte(strings.Split(string(files["a/leanbrowser-runner.md"]), "---\n")[1]), &agent))
	want(t, skill.Name+" "+agent.Name+" "+agent.Model, "leanbrowser leanbrowser-runner haiku")
	if skill.Description == "" || agent.Description == "" {
		t.Error("a host picks a skill or a subagent by its description")
	}
	if tools := []string{"mcp__" + serverName + "__*", "mcp__plugin_" + claude["name"].(string) + "_" + serverName + "__*"}; !slices.Equal(strings.Split(agent.Tools, ", "), tools) {
		t.Errorf("the subagent has %s, want %s", agent.Tools, tools)
	}
}

func TestABatchFileIsGivenNothingThatItsShellWouldRead(t *testing.T) {
	odd := []string{"--proxy", "http://me:a&b@localhost:1"}
	if reachesIntact("claude.CMD", odd) || !reachesIntact("claude.exe", odd) || !reachesIntact("claude.cmd", server.Args) {
		t.Error("only a batch file with the shell's own characters is to be refused")
	}
}

func TestVSCodeAndGeminiGetTheirOwnFormats(t *testing.T) {
	m := newMachine(t)
	for system, folder := range map[string]string{"linux": ".config", "darwin": "Library/Application Support", "windows": "AppData/Roaming"} {
		m.OS = system
		want(t, m.host("vscode").config, filepath.Join(m.Home, folder, "Code/User/mcp.json"))
	}
	m.Project = t.TempDir()
	const inputs, theme = "{\n\t// mine\n\t\"inputs\": [],\n}\n", `{"ui": {"theme": "GitHub"}}`
	check(t, os.CopyFS(m.Project, fstest.MapFS{".vscode/mcp.json": {Data: []byte(inputs)}, ".gemini/settings.json": {Data: []byte(theme)}}))
	hosts := []string{"vscode", "gemini"}
	want(t, actions(t)(m.Install(t.Context(), hosts, server, false)), "added mcp.json, added SKILL.md, added brief.md, added settings.json, unchanged SKILL.md, unchanged brief.md")
	read := func(name string) *config {
		c, err := readConfig(m.host(name))
		check(t, err)
		return c
	}
	want(t, canonical(read("vscode").values), `{"inputs":[],"servers":{"leanbrowser":{"args":["mcp","--tools","flows"],"command":"/bin/lb","type":"stdio"}}}`)
	want(t, canonical(read("gemini").values), `{"mcpServers":{"leanbrowser":{"args":["mcp","--tools","flows"],"command":"/bin/lb"}},"ui":{"theme":"GitHub"}}`)
	findings := m.Inspect("", nil)
	if last := findings[len(findings)-1]; last.Name != "gemini" || last.Err == nil || findings[0].Name != "vscode" || findings[0].Err == nil {
		t.Errorf("both run a binary that is not there, and doctor finds %v", findings)
	}
	want(t, actions(t)(m.Uninstall(t.Context(), hosts, false)), "removed mcp.json, kept SKILL.md, kept brief.md, removed settings.json, removed SKILL.md, removed brief.md")
	want(t, read("vscode").text+read("gemini").text, inputs+theme+"\n")

	check(t, os.WriteFile(m.host("gemini").config, []byte(`{"mcpServers": {"leanbrowser": {"httpUrl": "http://localhost:1"}}}`), 0o600))
	want(t, actions(t)(m.Install(t.Context(), []string{"gemini"}, server, false)), "failed settings.json")
}

func TestOneHostUpdatesTheSkillThatItSharesWithAnother(t *testing.T) {
	m := newMachine(t)
	actions(t)(m.Install(t.Context(), []string{"codex"}, server, false))
	skill := filepath.Join(m.Home, ".agents/skills/leanbrowser/SKILL.md")
	check(t, os.WriteFile(skill, []byte("earlier\n"), 0o600))
	check(t, m.withManifest(false, func(stored *manifest) { stored.Installations[0].Files[skill] = hashOf("earlier\n") }))
	want(t, actions(t)(m.Install(t.Context(), []string{"gemini"}, server, false)), "added settings.json, updated SKILL.md, unchanged brief.md")
	actions(t)(m.Uninstall(t.Context(), []string{"gemini"}, false))
	want(t, actions(t)(m.Uninstall(t.Context(), nil, false)), "removed config.toml, removed SKILL.md, removed brief.md")
}

func TestABinaryInARunnersCacheIsCopied(t *testing.T) {
	for path, cached := range map[string]bool{
		`C:\Users\ada\AppData\Local\npm-cache\_npx\1f\node_modules\p\lb.exe`: true,
		"/home/ada/.cache/pnpm/dlx/1f/2e/node_modules/.pnpm/p/lb":            true,
		"/tmp/xfs-1f/dlx-4711/.yarn/unplugged/p/node_modules/p/lb":           true,
		"/tmp/bunx-1000-leanbrowser-mcp@latest/node_modules/p/lb":            true,
		"/usr/local/lib/node_modules/leanbrowser-mcp/node_modules/p/lb":      false,
		"/home/dlx/go/bin/lb": false,
	} {
		if inRunnersCache(path) != cached {
			t.Errorf("%s: want %v", path, cached)
		}
	}
	m, cache, hosts := newMachine(t), t.TempDir(), []string{"cursor", "gemini"}
	check(t, os.CopyFS(cache, fstest.MapFS{"_npx/1f/node_modules/p/lb": {Data: []byte("program")}}))
	cached := Server{Command: filepath.Join(cache, "_npx/1f/node_modules/p/lb"), Args: server.Args}
	if actions(t)(m.Install(t.Context(), hosts, cached, true)); exists(m.binaryCopy()) {
		t.Error("a dry run made the copy")
	}
	actions(t)(m.Install(t.Context(), hosts, cached, false))
	c, err := readConfig(m.host("cursor"))
	check(t, err)
	want(t, c.entry()["command"].(string), m.binaryCopy())
	if actions(t)(m.Uninstall(t.Context(), hosts[:1], false)); !sameProgram(cached.Command, m.binaryCopy()) {
		t.Error("the other host still needs the copy")
	}
	if actions(t)(m.Uninstall(t.Context(), nil, false)); exists(m.binaryCopy()) {
		t.Error("the copy is left")
	}
}
