// Command dist is make dist. From the repository's root it builds, for each
// system, an archive and a Claude Desktop bundle, and lists their checksums.
package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	program    = "leanbrowser-mcp"
	module     = "github.com/leanbrowser/leanbrowser-mcp"
	allTargets = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64"
)

// about is what the plugin's manifest says of the project, which the bundles repeat.
type about struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	Author  struct {
		Name string `json:"name"`
	} `json:"author"`
	License  string   `json:"license"`
	Keywords []string `json:"keywords"`
}

func main() {
	out := flag.String("out", "dist", "the folder to write to")
	targets := flag.String("targets", allTargets, "the systems to build for")
	version := flag.String("version", "", "the version to stamp (default: the commit's tag, else the plugin's version with -dev and the commit)")
	flag.Parse()
	log.SetFlags(0)
	if err := run(*out, strings.Split(*targets, ","), *version); err != nil {
		log.Fatal("dist: ", err)
	}
}

func run(out string, targets []string, version string) error {
	var project about
	data, err := os.ReadFile(".claude-plugin/plugin.json")
	if err == nil {
		err = json.Unmarshal(data, &project)
	}
	if err != nil {
		return fmt.Errorf("%w; run this from the repository's root", err)
	}
	if version == "" {
		described, _ := output(nil, "git", "describe", "--tags", "--match", "v[0-9]*", "--always", "--long", "--dirty")
		version = versionOf(strings.TrimSpace(described), project.Version)
	}
	if project.Version = strings.TrimPrefix(version, "v"); !regexp.MustCompile(`^\d+\.\d+\.\d+([-+][0-9A-Za-z.+-]+)?$`).MatchString(project.Version) {
		return fmt.Errorf("%q is not a version such as v1.2.3", version)
	}
	for _, target := range targets {
		if !slices.Contains(strings.Split(allTargets, ","), target) {
			return fmt.Errorf("%q is not among the targets %s", target, allTargets)
		}
	}
	if err := clearEarlier(out); err != nil {
		return err
	}
	var sums strings.Builder
	for _, target := range targets {
		log.Printf("Building %s for %s.", project.Version, target)
		system, arch, _ := strings.Cut(target, "/")
		packages, err := build(project, system, arch)
		if err != nil {
			return err
		}
		for _, p := range packages {
			if err := os.WriteFile(filepath.Join(out, p.name), p.data, 0o644); err != nil {
				return err
			}
			fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(p.data), p.name)
		}
	}
	fmt.Print(sums.String())
	return os.WriteFile(filepath.Join(out, "checksums.txt"), []byte(sums.String()), 0o644)
}

// versionOf takes the output of git describe --long, which is empty outside a repository.
func versionOf(described, next string) string {
	parts := regexp.MustCompile(`^(?:(.+)-(\d+)-g)?([0-9a-f]+)(-dirty)?$`).FindStringSubmatch(described)
	switch {
	case parts == nil:
		return next + "-dev"
	case parts[2] == "0" && parts[4] == "":
		return parts[1]
	}
	return next + "-dev.g" + parts[3] + parts[4]
}

// clearEarlier removes what another run wrote, so that the folder matches its checksums.
func clearEarlier(out string) error {
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	entries, err := os.ReadDir(out)
	for _, entry := range entries {
		if name := entry.Name(); err == nil && !entry.IsDir() && (strings.HasPrefix(name, program+"_") || name == "checksums.txt") {
			err = os.Remove(filepath.Join(out, name))
		}
	}
	return err
}

func output(env []string, name string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(name, args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), &stderr
	text, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
	}
	return string(text), nil
}
