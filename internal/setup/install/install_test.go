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
