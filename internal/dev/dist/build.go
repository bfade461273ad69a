package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// file is a member of an archive, or an archive.
type file struct {
	name string
	data []byte
	mode os.FileMode
}

// build returns one system's archive and bundle.
func build(project about, system, arch string) ([]file, error) {
	env := []string{"CGO_ENABLED=0", "GOOS=" + system, "GOARCH=" + arch}
	binary, pack, suffix := file{name: program, mode: 0o755}, tarGz, ".tar.gz"
	if system == "windows" {
		binary.name, pack, suffix = program+".exe", zipped, ".zip"
	}
	var err error
	if binary.data, err = compile(env, project.Version); err != nil {
		return nil, err
	}
	licences, err := licences(env)
	if err != nil {
		return nil, err
	}
	pages, _ := filepath.Glob("docs/*.*")
	docs, err := read(append(pages, "README.md")...)
	if err != nil {
		return nil, err
	}

	stem := strings.Join([]string{program, project.Version, system, arch}, "_")
	archive, err := pack(under(stem, slices.Concat([]file{binary}, licences, docs)))
	if err != nil {
		return nil, err
	}
	server := under("server", []file{binary})
	bundle, err := zipped(slices.Concat([]file{bundleManifest(project, system, server[0].name)}, server, licences))
	return []file{{name: stem + suffix, data: archive}, {name: stem + ".mcpb", data: bundle}}, err
}

func compile(env []string, version string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "dist")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, program)
	if _, err := output(env, "go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w -X "+module+"/internal/base/version.stamped=v"+version, "-o", path, "./cmd/"+program); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

func read(paths ...string) (files []file, err error) {
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		files = append(files, file{filepath.ToSlash(path), data, 0o644})
	}
	return files, nil
}

func under(folder string, files []file) []file {
	for i := range files {
		files[i].name = folder + "/" + files[i].name
	}
	return files
}

// licences returns ours, and those of the modules in the binary, which ask to travel with it.
func licences(env []string) ([]file, error) {
	listed, err := output(env, "go", "list", "-deps", "-f", `{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}`, "./cmd/"+program)
	if err != nil {
		return nil, err
	}
	root, err := output(nil, "go", "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	var text []byte
	modules := strings.Split(listed+runtime.Version()+" "+strings.TrimSpace(root), "\n")
	for _, line := range slices.Compact(slices.Sorted(slices.Values(modules))) {
		name, dir, _ := strings.Cut(line, " ")
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if !slices.ContainsFunc([]string{"LICEN", "COPYING", "NOTICE"}, func(start string) bool { return strings.HasPrefix(strings.ToUpper(entry.Name()), start) }) || entry.IsDir() {
				continue
			}
			data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			if err != nil {
				return nil, err
			}
			text = fmt.Appendf(text, "== %s (%s)\n\n%s\n", name, entry.Name(), data)
		}
	}
	ours, err := read("LICENSE")
	return append(ours, file{"THIRD-PARTY-LICENSES", text, 0o644}), err
}

func bundleManifest(project about, system, binary string) file {
	type object = map[string]any
	data, _ := json.MarshalIndent(struct {
		ManifestVersion string `json:"manifest_version"`
		about
		Description    string `json:"description"`
		Server         object `json:"server"`
		ToolsGenerated bool   `json:"tools_generated"`
		Compatibility  object `json:"compatibility"`
	}{
		ManifestVersion: "0.3", about: project, ToolsGenerated: true,
		Description: "A real Chrome for agents, with short replies and exact actions. Needs Chrome, Chromium, Edge or Brave.",
		Server: object{"type": "binary", "entry_point": binary,
			"mcp_config": object{"command": "${__dirname}/" + binary, "args": []string{"mcp", "--tools", "flows"}}},
		Compatibility: object{"platforms": []string{strings.Replace(system, "windows", "win32", 1)}},
	}, "", "  ")
	return file{"manifest.json", append(data, '\n'), 0o644}
}
