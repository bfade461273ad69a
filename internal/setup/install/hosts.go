// Package install registers the server with MCP hosts, gives them the skill,
// and takes both away again. It changes only its own part of a host's config.
package install

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// serverName is the key of our entry in every config.
const serverName = "leanbrowser"

// Hosts names those that are known.
func Hosts() []string {
	return []string{"claude-desktop", "claude-code", "codex", "cursor", "vscode", "gemini"}
}

// Machine is where the hosts are looked for.
type Machine struct {
	// OS is a value of runtime.GOOS.
	OS string
	// Home is the user's folder, and State is ours.
	Home, State string
	// Project, if set, is the folder whose configs are meant in place of the user's.
	Project string
	Getenv  func(string) string
}

// host is where one host keeps things, for the user or for a project.
type host struct {
	name string
	// config is empty if the host has none for projects.
	config string
	syntax syntax
	// folders says where each folder of the plugin goes, if the host has a use for it.
	folders map[string]string
	// The host is installed if its ownFolder exists, or its program is found.
	ownFolder, program string
	// managed means that the config is the host's own state, which only its command may write.
	managed bool
	// strict means that the host may refuse comments, trailing commas and a byte order mark.
	strict bool
	// stripsVariables means that a server gets only the variables that its entry names.
	stripsVariables bool
	// typed means that an entry must name its transport.
	typed bool
	// next is what makes the host take up a change.
	next string
}

func (m Machine) host(name string) host {
	h := host{name: name, syntax: jsonSyntax("mcpServers")}
	root := cmp.Or(m.Project, m.Home)
	switch name {
	case "claude-desktop":
		h.ownFolder, h.strict, h.next = m.desktopFolder(), true, "quit Claude Desktop and open it again"
		if m.Project == "" {
			h.config = filepath.Join(h.ownFolder, "claude_desktop_config.json")
		}
	case "claude-code":
		h.ownFolder, h.program, h.strict = m.folder("CLAUDE_CONFIG_DIR", ".claude"), "claude", true
		folder := filepath.Join(root, ".claude")
		h.config, h.next = filepath.Join(root, ".mcp.json"), "start Claude Code in this folder, and approve the server"
		if m.Project == "" {
			folder, h.managed = h.ownFolder, true
			h.config, h.next = filepath.Join(m.folder("CLAUDE_CONFIG_DIR"), ".claude.json"), "start Claude Code again"
		}
		h.folders = map[string]string{"skills": filepath.Join(folder, "skills"), "agents": filepath.Join(folder, "agents")}
	case "codex":
		h.ownFolder, h.program, h.syntax, h.stripsVariables = m.folder("CODEX_HOME", ".codex"), "codex", tomlSyntax{}, true
		h.config, h.next = filepath.Join(root, ".codex", "config.toml"), "start Codex in this folder, and trust the project"
		if m.Project == "" {
			h.config, h.next = filepath.Join(h.ownFolder, "config.toml"), "start Codex again"
		}
		h.folders = map[string]string{"skills": filepath.Join(root, ".agents", "skills")}
	case "cursor":
		h.ownFolder, h.program, h.next = filepath.Join(m.Home, ".cursor"), "cursor", "start Cursor again"
		h.config = filepath.Join(root, ".cursor", "mcp.json")
		h.folders = map[string]string{"skills": filepath.Join(root, ".cursor", "skills")}
	case "vscode":
		h.ownFolder, h.program, h.syntax, h.typed = filepath.Join(m.appFolder(), "Code", "User"), "code", jsonSyntax("servers"), true
		h.config, h.next = filepath.Join(root, ".vscode", "mcp.json"), "open the chat in VS Code, and trust the server when it asks"
		if m.Project == "" {
			h.config = filepath.Join(h.ownFolder, "mcp.json")
		}
		h.folders = map[string]string{"skills": filepath.Join(root, ".agents", "skills")}
	case "gemini":
		home := m.folder("GEMINI_CLI_HOME")
		root = cmp.Or(m.Project, home)
		h.ownFolder, h.program, h.strict = filepath.Join(home, ".gemini"), "gemini", true
		h.config, h.next = filepath.Join(root, ".gemini", "settings.json"), "start Gemini CLI again, in a folder that it trusts"
		h.folders = map[string]string{"skills": filepath.Join(root, ".agents", "skills")}
	}
	return h
}

// folder is the one that a variable names, or else one under the user's.
func (m Machine) folder(variable string, usual ...string) string {
	if path, err := filepath.Abs(m.Getenv(variable)); err == nil && m.Getenv(variable) != "" {
		return path
	}
	return filepath.Join(m.Home, filepath.Join(usual...))
}

// appFolder is where desktop applications keep their settings.
func (m Machine) appFolder() string {
	switch m.OS {
	case "darwin":
		return filepath.Join(m.Home, "Library", "Application Support")
	case "windows":
		return m.folder("APPDATA", "AppData", "Roaming")
	}
	return m.folder("XDG_CONFIG_HOME", ".config")
}

func (m Machine) desktopFolder() string {
	usual := filepath.Join(m.appFolder(), "Claude")
	switch {
	case m.OS == "windows":
		// The packaged app sees a copy of APPDATA that is its own.
		packages := filepath.Join(m.folder("LOCALAPPDATA", "AppData", "Local"), "Packages")
		entries, _ := os.ReadDir(packages)
		for _, entry := range entries {
			if path := filepath.Join(packages, entry.Name(), "LocalCache", "Roaming", "Claude"); strings.HasPrefix(entry.Name(), "Claude_") && exists(path) {
				return path
			}
		}
	case m.OS != "darwin" && !exists(usual):
		return filepath.Join(m.Home, ".config", "Claude")
	}
	return usual
}

// program returns the path of a host's command, or "". Claude Code's installers use two folders that PATH may lack.
func (m Machine) program(h host) string {
	if h.program == "" {
		return ""
	}
	for _, dir := range []string{"", filepath.Join(m.Home, ".local", "bin"), filepath.Join(h.ownFolder, "local")} {
		if path, err := exec.LookPath(filepath.Join(dir, h.program)); err == nil {
			return path
		}
	}
	return ""
}

// Check refuses a name that is no host's, or a host that has no config for the project.
func (m Machine) Check(names []string) error {
	for _, name := range names {
		if !slices.Contains(Hosts(), name) {
			return fmt.Errorf("%.40q is not a host; the hosts are %s", name, strings.Join(Hosts(), ", "))
		}
		if m.host(name).config == "" {
			return fmt.Errorf("%s has no config for a project; leave out --project", name)
		}
	}
	return nil
}

// hosts returns those named, or with no name all that have a config here.
func (m Machine) hosts(names []string) (hosts []host) {
	for _, name := range Hosts() {
		if h := m.host(name); h.config != "" && (len(names) == 0 || slices.Contains(names, name)) {
			hosts = append(hosts, h)
		}
	}
	return hosts
}

// found returns the hosts that are on this machine.
func (m Machine) found() ([]host, error) {
	hosts := slices.DeleteFunc(m.hosts(nil), func(h host) bool { return !exists(h.ownFolder) && !exists(h.config) && m.program(h) == "" })
	if len(hosts) == 0 {
		return nil, errors.New("no host was found; start yours once, or name it: " + strings.Join(Hosts(), ", "))
	}
	return hosts, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
