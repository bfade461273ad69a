// Command dist is make dist. From the repository's root it writes the manifests that
// GoReleaser does not know, has it build and pack all, and gathers the results.
package main

import (
	"bytes"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	program    = "leanbrowser-mcp"
	module     = "github.com/leanbrowser/leanbrowser-mcp"
	allTargets = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64"
)

//go:embed goreleaser.yaml
var recipe []byte

// target is a system and a processor, in Go's words.
type target struct{ system, arch string }

func (t target) String() string { return t.system + "_" + t.arch }

func main() {
	goreleaser := flag.String("goreleaser", "goreleaser", "that program")
	out := flag.String("out", "dist", "the folder to write to")
	targets := flag.String("targets", allTargets, "the systems to build for")
	version := flag.String("version", "", "the version to stamp (default: the commit's tag, else the plugin's version with -dev and the commit)")
	flag.Parse()
	log.SetFlags(0)
	r, err := newRelease(*version, strings.Split(*targets, ","))
	if err == nil {
		err = r.build(*goreleaser, *out)
	}
	if err != nil {
		log.Fatal("dist: ", err)
	}
}

func newRelease(version string, targets []string) (release, error) {
	r, err := readRelease()
	if err != nil {
		return r, fmt.Errorf("%w; run this from the repository's root", err)
	}
	if version == "" {
		described, _ := output(nil, "git", "describe", "--tags", "--match", "v[0-9]*", "--always", "--long", "--dirty")
		version = versionOf(strings.TrimSpace(described), r.version)
	}
	if r.version = strings.TrimPrefix(version, "v"); !regexp.MustCompile(`^\d+\.\d+\.\d+([-+][0-9A-Za-z.+-]+)?$`).MatchString(r.version) {
		return r, fmt.Errorf("%q is not a version such as v1.2.3", version)
	}
	for _, name := range targets {
		if !slices.Contains(strings.Split(allTargets, ","), name) {
			return r, fmt.Errorf("%q is not among the targets %s", name, allTargets)
		}
		system, arch, _ := strings.Cut(name, "/")
		r.targets = append(r.targets, target{system, arch})
	}
	return r, nil
}

func (r release) build(goreleaser, out string) error {
	if err := clearEarlier(out); err != nil {
		return err
	}
	// GoReleaser wants an empty folder of its own, and reads no file outside the working one.
	stage, err := os.MkdirTemp(".cache", "dist")
	if err != nil {
		return err
	}
	defer os.RemoveAll(stage)
	config, built := filepath.Join(stage, "goreleaser.yaml"), filepath.Join(stage, "built")
	if err := errors.Join(r.stage(stage), r.configure(config, built)); err != nil {
		return err
	}
	// A snapshot publishes nothing, and needs no tag.
	cmd := exec.Command(goreleaser, "release", "--snapshot", "--config", config, "--parallelism", "1", "--timeout", "2h")
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), "VERSION="+r.version, "STAGE="+filepath.ToSlash(stage)), os.Stderr, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", goreleaser, err)
	}
	return errors.Join(gather(built, out), writeJSON(filepath.Join(out, "server.json"), r.serverJSON()))
}

// stage writes the files that are packed beside the binary, and that the repository does not hold.
func (r release) stage(dir string) (err error) {
	for path, manifest := range r.manifests() {
		err = errors.Join(err, writeJSON(filepath.Join(dir, path), manifest))
	}
	for _, t := range r.targets {
		text, unread := licences(t)
		err = errors.Join(err, unread, write(filepath.Join(dir, t.String(), "THIRD-PARTY-LICENSES"), text))
	}
	return err
}

// configure completes the recipe with what GoReleaser takes from no flag or variable.
func (r release) configure(path, built string) error {
	var config object
	if err := yaml.Unmarshal(recipe, &config); err != nil {
		return err
	}
	var targets []string
	for _, t := range r.targets {
		targets = append(targets, t.String())
	}
	config["dist"], config["builds"].([]any)[0].(object)["targets"] = built, targets
	if !slices.ContainsFunc(r.targets, func(t target) bool { return t.system != "windows" }) {
		delete(config, "brews")
	}
	return writeJSON(path, config)
}

// gather copies the packages, their checksums and the formula, and gives the bundles their own ending.
func gather(built, out string) error {
	sums, err := os.ReadFile(filepath.Join(built, "checksums.txt"))
	rename := strings.NewReplacer(".mcpb.zip", ".mcpb").Replace
	paths, _ := filepath.Glob(filepath.Join(built, "homebrew", "*.rb"))
	for line := range strings.Lines(string(sums)) {
		paths = append(paths, filepath.Join(built, strings.Fields(line)[1]))
	}
	for _, path := range paths {
		data, unread := os.ReadFile(path)
		err = errors.Join(err, unread, write(filepath.Join(out, rename(filepath.Base(path))), data))
	}
	fmt.Print(rename(string(sums)))
	return errors.Join(err, write(filepath.Join(out, "checksums.txt"), []byte(rename(string(sums)))))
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
		if name := entry.Name(); err == nil && !entry.IsDir() && regexp.MustCompile(`^(`+program+`[-_.].*(gz|zip|mcpb|rb)|checksums\.txt|server\.json)$`).MatchString(name) {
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
