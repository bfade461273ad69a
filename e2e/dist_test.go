//go:build apps && unix

package e2e

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

// hostTool is the path of a program of testdata/hosts.
func hostTool(t testing.TB, name string) string {
	t.Helper()
	path := must(filepath.Abs(filepath.Join("../.cache/hosts/node_modules/.bin", name))).in(t)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%v; run scripts/install-hosts.sh", err)
	}
	return path
}

// mustRun returns the standard output of a program that must succeed.
func (s *sandbox) mustRun(program string, args ...string) string {
	s.t.Helper()
	done := s.runProgram(program, "", args...)
	if done.code != 0 {
		s.t.Fatalf("%s %q: %s", program, args, done)
	}
	return done.stdout
}

// buildIn runs a build command with the developer's own caches, for as long as it takes.
func buildIn(t testing.TB, dir, program string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
}

// cloneRepository returns a folder with what is committed, and nothing else.
func cloneRepository(s *sandbox) string {
	clone := filepath.Join(s.root, "clone")
	buildIn(s.t, s.root, "git", "clone", "--quiet", "file://"+must(filepath.Abs("..")).in(s.t), clone)
	return clone
}

func newOrderSite(t testing.TB) *site {
	return newSite(t, map[string]string{
		"/":        `<form action="/ordered"><label>Item <input name="item"></label><button>Order</button></form>`,
		"/ordered": `<h1>Thank you</h1>`,
	})
}

// placeOrder is the main job. The site's own record is the proof.
func placeOrder(t testing.TB, shop *site, call func(tool string, arguments any) string) {
	t.Helper()
	wantText(t, call("browser_open", object{"url": shop.url}), "textbox Item")
	wantText(t, call("browser_batch", steps(object{"kind": "type", "name": "Item", "text": "teapot"}, object{"kind": "click", "name": "Order"})), "Thank you")
	if got := strings.Join(shop.asked("/ordered"), " "); got != "/ordered?item=teapot" {
		t.Errorf("the site was sent %q", got)
	}
}

// serveAndOrder starts a server as a host would, from what was registered.
func serveAndOrder(s *sandbox, server installedServer) {
	t, shop := s.t, newOrderSite(s.t)
	cmd := s.with("LEANBROWSER_ALLOW="+shop.host).command(t.Context(), server.Command, server.Args...)
	session := must(sdk.NewClient(&sdk.Implementation{Name: "e2e", Version: "1"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: cmd, TerminateDuration: patience}, nil)).in(t)
	placeOrder(t, shop, (&mcpClient{t: t, session: session}).ok)
	check(t, session.Close())
}

func installAndOrder(s *sandbox, program string) {
	s.mustRun(program, "install", "cursor")
	wantText(s.t, installRead(s.t, s.home, ".cursor/skills/leanbrowser/SKILL.md"), "browser_batch")
	serveAndOrder(s, installedIn(s.t, s.home, ".cursor/mcp.json"))
}

func TestAppABuildOfACloneWorksWithoutIt(t *testing.T) {
	s := newSandbox(t)
	clone, program := cloneRepository(s), filepath.Join(s.home, "leanbrowser-mcp")
	buildIn(t, clone, "make", "build")
	check(t, os.Rename(filepath.Join(clone, "bin", "leanbrowser-mcp"), program))
	check(t, os.RemoveAll(clone))
	installAndOrder(s, program)
}

var builtDist sync.Once

// distFolder is one that make dist has filled: E2E_DIST, or else one for this system alone.
func distFolder(t *testing.T) string {
	if dist := os.Getenv("E2E_DIST"); dist != "" {
		return dist
	}
	dist := filepath.Join(buildDir, "dist")
	builtDist.Do(func() {
		buildIn(t, "..", "make", "dist", "DIST_FLAGS=-version v1.2.3 -targets "+runtime.GOOS+"/"+runtime.GOARCH+" -out "+dist)
	})
	return dist
}

// unpackArchive returns the folder that this system's archive holds.
func unpackArchive(s *sandbox, dist string) string {
	stem := capture(s.t, installRead(s.t, dist, "checksums.txt"), `(\S+_`+runtime.GOOS+"_"+runtime.GOARCH+`)\.tar\.gz`)
	s.mustRun("tar", "-xzf", filepath.Join(dist, stem+".tar.gz"), "-C", s.home)
	return filepath.Join(s.home, stem)
}

func TestAppDistFormulaNamesTheArchives(t *testing.T) {
	dist := distFolder(t)
	formula, listed := installRead(t, dist, "leanbrowser-mcp.rb"), installRead(t, dist, "checksums.txt")
	wantText(t, formula, "class LeanbrowserMcp < Formula", `bin.install "leanbrowser-mcp"`)
	named := regexp.MustCompile(`url ".*/(.+)"\s+sha256 "(.+)"`).FindAllStringSubmatch(formula, -1)
	for _, archive := range named {
		wantText(t, listed, archive[2]+"  "+archive[1]+"\n")
	}
	if len(named) != strings.Count(listed, ".tar.gz") {
		t.Errorf("the formula names %d archives:\n%s", len(named), formula)
	}
}

// The registry's own module holds the schemas that it publishes.
func TestAppDistServerJSONFitsTheRegistrysSchema(t *testing.T) {
	var registry struct{ Dir string }
	download := exec.Command("go", "mod", "download", "-json", "github.com/modelcontextprotocol/registry@v1.7.9")
	download.Dir = t.TempDir()
	check(t, json.Unmarshal(must(download.Output()).in(t), &registry))
	var server object
	check(t, json.Unmarshal([]byte(installRead(t, distFolder(t), "server.json")), &server))
	revision := path.Base(path.Dir(server["$schema"].(string)))
	schema := must(jsonschema.NewCompiler().Compile(filepath.Join(registry.Dir, "internal/validators/schemas", revision+".json"))).in(t)
	check(t, schema.Validate(server))
	if delete(server, "description"); schema.Validate(server) == nil {
		t.Error("the schema lets anything pass")
	}
}

func TestAppDistArchiveAndBundle(t *testing.T) {
	s, dist := newSandbox(t), distFolder(t)
	var sums []string
	for _, path := range must(filepath.Glob(filepath.Join(dist, "leanbrowser-mcp[^.]*"))).in(t) {
		sums = append(sums, fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(installRead(t, path))), filepath.Base(path)))
		if filepath.Ext(path) == ".mcpb" {
			unpacked := filepath.Join(s.root, filepath.Base(path))
			s.mustRun(hostTool(t, "mcpb"), "unpack", path, unpacked)
			wantText(t, s.mustRun(hostTool(t, "mcpb"), "validate", filepath.Join(unpacked, "manifest.json")), "validation passes")
		}
	}
	listed := installRead(t, dist, "checksums.txt")
	if wantText(t, listed, sums...); strings.Count(listed, "\n") != len(sums) {
		t.Errorf("checksums.txt lists other files than the %d here:\n%s", len(sums), listed)
	}

	stem := filepath.Base(unpackArchive(s, dist))
	program := filepath.Join(s.home, stem, "leanbrowser-mcp")
	wantText(t, s.mustRun(program, "version"), " v"+strings.Split(stem, "_")[1]+"\n")
	wantText(t, installRead(t, s.home, stem, "THIRD-PARTY-LICENSES"), "github.com/chromedp/cdproto")
	installAndOrder(s, program)

	var bundle struct {
		Server struct {
			Config installedServer `json:"mcp_config"`
		}
	}
	unpacked := filepath.Join(s.root, stem+".mcpb")
	check(t, json.Unmarshal([]byte(installRead(t, unpacked, "manifest.json")), &bundle))
	serveAndOrder(s, installedServer{strings.Replace(bundle.Server.Config.Command, "${__dirname}", unpacked, 1), bundle.Server.Config.Args})
}
