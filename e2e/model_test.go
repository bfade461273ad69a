//go:build unix

package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/goal/model"
)

// The test binary stands in for llama-server when it is run under that name. The tests with the tag apps use the real one.
func init() {
	if filepath.Base(os.Args[0]) == "llama-server" {
		fmt.Println(standInLlama())
		os.Exit(1)
	}
}

// standInLlama serves a "model" that is GGUF and then lines of text. It says yes to a prompt that has one of the lines.
func standInLlama() error {
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	file, host, port := flags.String("model", "", ""), flags.String("host", "", ""), flags.String("port", "", "")
	flags.SetOutput(io.Discard)
	_ = flags.Parse(os.Args[1:])
	text, _ := os.ReadFile(*file)
	signs := strings.Split(string(text), "\n")[1:]
	if len(signs) == 0 {
		return fmt.Errorf("error loading model: unknown architecture")
	}
	return http.ListenAndServe(*host+":"+*port, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/health" && r.Header.Get("Authorization") != "Bearer "+os.Getenv("LLAMA_API_KEY") {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		var sent struct {
			Prompt   string
			Messages []struct{ Content string }
		}
		_ = json.NewDecoder(r.Body).Decode(&sent)
		yes := 0.2
		if slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(sent.Prompt, sign) }) {
			yes = 0.6
		}
		var top []object
		if strings.Contains(sent.Prompt, "What blocks") {
			yes = 0.9
		}
		for token, p := range map[string]float64{"A": yes, "Yes": yes, "B": 1 - yes, "No": 1 - yes} {
			top = append(top, object{"token": token, "logprob": math.Log(p)})
		}
		_ = json.NewEncoder(w).Encode(object{"tokens": []int{1}, "prompt": fmt.Sprint(sent.Messages), "completion_probabilities": []object{{"top_logprobs": top}}})
	}))
}

// withStandInLlama returns a sandbox whose models are "good", "blind", which says yes to all, and "broken".
func withStandInLlama(t *testing.T, env ...string) *sandbox {
	s := newSandbox(t, env...)
	check(t, os.Symlink(must(os.Executable()).in(t), filepath.Join(s.root, "llama-server")))
	s = s.with("PATH=" + s.root + string(os.PathListSeparator) + os.Getenv("PATH"))
	t.Cleanup(func() { must(model.In(s.state).Stop()).in(t) })

	var examples []struct {
		Done bool
		Text string
	}
	check(t, json.Unmarshal(must(os.ReadFile("../internal/goal/bar_examples.json")).in(t), &examples))
	good, unreached := "GGUF", ""
	for _, e := range examples {
		if !e.Done {
			unreached += e.Text
		}
	}
	for _, e := range examples {
		for line := range strings.SplitSeq(e.Text, "\n") {
			if !strings.Contains(unreached, line) {
				good += "\n" + line
			}
		}
	}
	check(t, os.MkdirAll(filepath.Join(s.state, "models"), 0o700))
	for name, text := range map[string]string{"good": good, "blind": "GGUF\n", "broken": "GGUF"} {
		check(t, os.WriteFile(filepath.Join(s.state, "models", name+".gguf"), []byte(text), 0o600))
	}
	return s
}

func (s *sandbox) exits(code int, args ...string) (said string) {
	s.t.Helper()
	ran := s.run("", args...)
	if ran.code != code {
		s.t.Fatalf("%q: want exit %d, got %s", args, code, ran)
	}
	return ran.stdout + ran.stderr
}

func modelStatus(s *sandbox) (server model.Server) {
	check(s.t, json.Unmarshal([]byte(s.exits(0, "model", "status", "--json")), &server))
	return server
}

func TestModelSetupMakesALocalJudge(t *testing.T) {
	t.Parallel()
	s := withStandInLlama(t)
	wantText(t, s.exits(0, "model", "status"), "No model is set up")
	wantText(t, s.exits(0, "model", "list"), "qwen3.5-4b", "2.7 GB", "not downloaded", "good")
	wantText(t, s.exits(0, "model", "setup", "good"), "good is running", "bar 0.4.")
	first := modelStatus(s)
	wantText(t, s.exits(0, "config", "show"), first.URL)
	question := []string{"judge", "Is it booked?", "--state", "# Booking confirmed", "--json"}
	wantText(t, s.exits(0, question...), `"noul":0.6`)
	key := must(model.In(s.state).Server()).in(t).Key
	wantNoText(t, s.exits(0, "model", "status", "--json")+s.exits(0, "model", "list", "--json")+s.exits(0, "config", "show"), key)
	if status := statusOf(first.URL + "/props"); status != http.StatusUnauthorized {
		t.Errorf("the server answers %d without its key", status)
	}
	if s.exits(0, "model", "setup"); modelStatus(s) != first {
		t.Errorf("a second setup made %+v of %+v", modelStatus(s), first)
	}

	wantText(t, s.exits(1, "model", "setup", "blind"), "blind is refused", "cannot tell", "--needs-expect", "good was stopped")
	wantText(t, s.exits(1, "model", "setup", "broken"), "unknown architecture", "server.log")
	wantText(t, s.exits(0, "model", "status"), "good is not running")
	wantText(t, s.exits(1, question...), "no_judge", "model setup")

	own := filepath.Join(s.work, "my model.GGUF")
	check(t, os.Rename(first.File, own))
	wantText(t, s.exits(1, "model", "setup"), "is gone")
	s.exits(0, "model", "setup", "my model.GGUF")
	wantText(t, s.exits(0, "model", "list"), "my model.GGUF", "running")
	second := modelStatus(s)
	s.exits(0, "model", "stop")
	if modelStatus(s).Running || statusOf(second.URL+"/health") != 0 {
		t.Error("the server still runs")
	}
}

// statusOf is 0 if nothing answers.
func statusOf(address string) int {
	response, err := http.Get(address)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	return response.StatusCode
}

func TestAModelThatSaysYesToAllIsNeverTakenAtItsWord(t *testing.T) {
	t.Parallel()
	s := withStandInLlama(t)
	site := newSite(t, map[string]string{"/": `<a href=/other>Other</a> <a href=/book>Book a table</a>`, "/book": "<h1>Booking confirmed</h1>"})
	task := []string{"--goal", "Book a table", "--url", site.url}
	wantText(t, s.exits(0, "model", "setup", "blind", "--needs-expect"), "give each goal --expect")
	if result, _ := goalRun(s, 1, task...); result.ErrorCode != "judge_failed" || !strings.Contains(result.Reason, "give the text to expect") || len(result.Steps) > 0 {
		t.Errorf("%+v", result)
	}
	if result, _ := goalRun(s, 0, append(task, "--expect", "Booking confirmed")...); len(result.Steps) != 1 || result.Steps[0].Options["move"]["click_e2"] != `click link "Book a table"` {
		t.Errorf("%+v", result)
	}
	// A run fits the bar itself where setup has not.
	s.exits(0, "model", "setup", "good", "--needs-expect")
	if result, _ := goalRun(s, 0, "--goal", "Book a table", "--url", site.url+"/book"); result.Judge.Bar != 0.4 {
		t.Errorf("%+v", result)
	}
}

func TestModelStopEndsNoOtherProcess(t *testing.T) {
	t.Parallel()
	s := withStandInLlama(t)
	s.exits(0, "model", "setup", "good")
	ours := modelStatus(s)
	s.exits(0, "model", "stop")

	// After a restart of the machine, the stored process id may be another program's.
	other := s.command(t.Context(), "cat")
	other.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	in := must(other.StdinPipe()).in(t)
	check(t, other.Start())
	path := filepath.Join(s.state, "models", "server.json")
	stored := string(must(os.ReadFile(path)).in(t))
	wantText(t, stored, fmt.Sprintf(`"pid": %d`, ours.PID))
	check(t, os.WriteFile(path, []byte(strings.Replace(stored, fmt.Sprintf(`"pid": %d`, ours.PID), fmt.Sprintf(`"pid": %d`, other.Process.Pid), 1)), 0o600))
	wantText(t, s.exits(0, "model", "stop"), "No server")
	s.exits(0, "model", "setup")
	check(t, in.Close())
	check(t, other.Wait())
}

func TestModelSetupRefusesBadInput(t *testing.T) {
	t.Parallel()
	asked := make(chan string, 1)
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked <- r.URL.Path
		io.WriteString(w, "<h1>Sign in to the network</h1>")
	}))
	t.Cleanup(hub.Close)
	s := withStandInLlama(t, "HF_ENDPOINT="+hub.URL)
	wantText(t, s.with("PATH="+s.work).exits(1, "model", "setup"), "llama-server is not on PATH", "install")
	wantText(t, s.exits(1, "model", "setup", "--judge-url", hub.URL), "config unset judge-url")
	wantText(t, s.exits(1, "model", "setup", "../qwen"), "no model is named", "qwen3.5-4b")
	wantText(t, s.exits(1, "model", "setup", "absent.gguf"), "absent.gguf", "model list")
	check(t, os.WriteFile(filepath.Join(s.work, "pointer.gguf"), []byte("version https://git-lfs"), 0o600))
	wantText(t, s.exits(1, "model", "setup", "pointer.gguf"), "no GGUF model")
	wantText(t, s.exits(1, "model", "setup"), "Downloading 2.7 GB", "a file of 31 bytes")
	wantText(t, await(t, "the download", asked), "/unsloth/Qwen3.5-4B-GGUF/resolve/")
	wantNoText(t, s.exits(0, "config", "show"), "http://127.0.0.1")
}
