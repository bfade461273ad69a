package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// licences returns those of the modules in the binary, which ask to travel with it.
func licences(t target) ([]byte, error) {
	env := []string{"CGO_ENABLED=0", "GOOS=" + t.system, "GOARCH=" + t.arch}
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
	return text, nil
}
