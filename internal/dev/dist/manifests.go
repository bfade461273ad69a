package main

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
)

const (
	description  = "A real Chrome for agents, with short replies and exact actions. Needs Chrome, Edge or Brave."
	registryName = "io.github.leanbrowser/" + program
	// registrySchema is the one that server.json is checked against in the tests.
	registrySchema = "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json"
)

type object = map[string]any

func (t target) binary() string {
	if t.system == "windows" {
		return program + ".exe"
	}
	return program
}

// platform and cpu are the target in the words of Node.js.
func (t target) platform() string { return strings.Replace(t.system, "windows", "win32", 1) }
func (t target) cpu() string      { return strings.Replace(t.arch, "amd64", "x64", 1) }

func (t target) npmName() string { return program + "-" + t.platform() + "-" + t.cpu() }

// with returns a copy of an object with some keys set.
func with(base, more object) object {
	merged := maps.Clone(base)
	maps.Copy(merged, more)
	return merged
}

// release is what the manifests repeat, from the files of the repository's plugin.
type release struct {
	version string
	targets []target
	// claude and codex are the plugin's manifests, and server is its entry for the server.
	claude, codex, server object
}

func readRelease() (r release, _ error) {
	var config struct{ MCPServers struct{ Leanbrowser object } }
	err := errors.Join(readJSON(".claude-plugin/plugin.json", &r.claude), readJSON(".codex-plugin/plugin.json", &r.codex), readJSON(".mcp.json", &config))
	r.server = config.MCPServers.Leanbrowser
	r.version, _ = r.claude["version"].(string)
	return r, err
}

// about is the part that a plugin's, a bundle's and a package's manifest share.
func (r release) about() object {
	return with(r.claude, object{"version": r.version, "description": description})
}

func (r release) npmPackage(name string, more object) object {
	return with(r.about(), with(more, object{"name": name, "repository": object{"type": "git", "url": "git+https://" + module + ".git"}}))
}

// manifests returns those that goreleaser.yaml packs, by their paths there.
func (r release) manifests() map[string]object {
	files, binaries := map[string]object{}, object{}
	for _, t := range r.targets {
		binaries[t.npmName()] = r.version
		run := func(folder string) object {
			return object{"command": folder + "/" + t.binary(), "args": r.server["args"]}
		}
		for path, manifest := range map[string]object{
			"package.json": r.npmPackage(t.npmName(), object{"os": []string{t.platform()}, "cpu": []string{t.cpu()}, "preferUnplugged": true}),
			"manifest.json": with(r.about(), object{
				"manifest_version": "0.3", "tools_generated": true, "compatibility": object{"platforms": []string{t.platform()}},
				"server": object{"type": "binary", "entry_point": t.binary(), "mcp_config": run("${__dirname}")},
			}),
			"claude/plugin.json": with(r.about(), object{"mcpServers": object{"leanbrowser": run("${CLAUDE_PLUGIN_ROOT}")}}),
			"codex/plugin.json":  with(r.codex, with(r.about(), object{"mcpServers": "./.codex-plugin/mcp.json"})),
			// Codex takes a relative cwd from the plugin's root.
			"codex/mcp.json": {"mcpServers": object{"leanbrowser": with(r.server, with(run("."), object{"cwd": "."}))}},
		} {
			files[filepath.Join(t.String(), path)] = manifest
		}
	}
	files["package.json"] = r.npmPackage(program, object{
		"bin": object{program: "launcher.cjs"}, "engines": object{"node": ">=18"}, "optionalDependencies": binaries, "mcpName": registryName,
	})
	return files
}

// serverJSON is the entry for the MCP registry, which points to the npm package.
func (r release) serverJSON() object {
	var arguments []object
	for _, word := range r.server["args"].([]any) {
		arguments = append(arguments, object{"type": "positional", "value": word})
	}
	return object{
		"$schema": registrySchema, "name": registryName, "title": r.claude["name"], "description": description, "version": r.version,
		"repository": object{"url": "https://" + module, "source": "github"},
		"packages": []object{{
			"registryType": "npm", "identifier": program, "version": r.version, "transport": object{"type": "stdio"}, "packageArguments": arguments,
		}},
	}
}

func readJSON(path string, into any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

func writeJSON(path string, value any) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return errors.Join(encoder.Encode(value), write(path, []byte(text.String())))
}

func write(path string, data []byte) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, 0o644))
}
