//go:build apps

package e2e

import (
	"bufio"
	"bytes"
	byteorder "encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/dev/gguf"
	"github.com/leanbrowser/leanbrowser-mcp/internal/goal/judge"
	"github.com/leanbrowser/leanbrowser-mcp/internal/goal/model"
)

// tinyModel is a llama of one layer and random weights. Its label C is two tokens.
// On top of the noise it favours each label of leaning by that much, whatever it is asked.
func tinyModel(leaning map[string]float64) []byte {
	const width = 64
	var tokens, scores, types []any
	token := func(text string, kind int32) {
		tokens, scores, types = append(tokens, text), append(scores, float32(0)), append(types, kind)
	}
	token("<unk>", 2)
	for _, control := range []string{"<s>", "</s>", "<|im_start|>", "<|im_end|>"} {
		token(control, 3)
	}
	for b := range 256 {
		token(fmt.Sprintf("<0x%02X>", b), 6)
	}
	token("▁", 1)
	for _, letter := range strings.Split("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz", "") {
		if token(letter, 1); letter != "C" {
			token("▁"+letter, 1)
		}
	}
	var g gguf.Model
	tensor := func(name string, rows int, at func(row, column int) float64) {
		var data []byte
		for i := range width * rows {
			data = byteorder.LittleEndian.AppendUint32(data, math.Float32bits(float32(at(i/width, i%width))))
		}
		g.Tensor(name, width, rows, gguf.F32, data)
	}
	g.Set("general.architecture", "llama")
	for key, value := range map[string]uint32{"context_length": 8192, "embedding_length": width, "block_count": 1, "feed_forward_length": width, "attention.head_count": 1} {
		g.Set("llama."+key, value)
	}
	g.Set("llama.attention.layer_norm_rms_epsilon", float32(1e-5))
	g.Set("tokenizer.ggml.model", "llama")
	g.Set("tokenizer.ggml.tokens", tokens)
	g.Set("tokenizer.ggml.scores", scores)
	g.Set("tokenizer.ggml.token_type", types)
	g.Set("tokenizer.chat_template", "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"+
		"{% if add_generation_prompt %}<|im_start|>assistant\n{% if enable_thinking is defined and not enable_thinking %}(no thinking){% endif %}{% endif %}")

	random := rand.New(rand.NewPCG(1, 2))
	noise := func(int, int) float64 { return random.NormFloat64() / 100 }
	// Every embedding points mostly along the first axis, where the norm makes it about 8 long.
	first := func(size func(row int) float64) func(row, column int) float64 {
		return func(row, column int) float64 {
			if column == 0 {
				return size(row)
			}
			return noise(row, column)
		}
	}
	tensor("token_embd", len(tokens), first(func(int) float64 { return 1 }))
	tensor("output", len(tokens), first(func(row int) float64 { return leaning[tokens[row].(string)] / 8 }))
	for _, name := range []string{"output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"} {
		tensor(name, 1, func(int, int) float64 { return 1 })
	}
	for _, name := range strings.Fields("attn_q attn_k attn_v attn_output ffn_gate ffn_up ffn_down") {
		tensor("blk.0."+name, width, noise)
	}
	var file bytes.Buffer
	_ = g.Write(&file)
	return file.Bytes()
}

// startLlama returns the address of a proxy before a real llama-server, and what has passed through it.
func startLlama(t *testing.T, weights []byte) (address string, traffic func() string) {
	program := must(filepath.Abs("../.cache/llama/bin/llama-server")).in(t)
	if _, err := os.Stat(program); err != nil {
		t.Fatal("llama-server is not installed: run scripts/install-llama.sh")
	}
	s := newSandbox(t)
	path := filepath.Join(s.work, "tiny.gguf")
	check(t, os.WriteFile(path, weights, 0o600))
	cmd := s.command(t.Context(), program, "-m", path, "--host", "127.0.0.1", "--port", "0", "--offline", "--threads", "1", "--parallel", "1", "--ctx-size", "8192")
	log := must(cmd.StderrPipe()).in(t)
	cmd.Stdout = cmd.Stderr
	check(t, cmd.Start())
	listening, said := make(chan string, 1), strings.Builder{}
	var reading sync.WaitGroup
	reading.Go(func() {
		defer close(listening)
		for lines, pattern := bufio.NewScanner(log), regexp.MustCompile(`listening on (http://\S+)`); lines.Scan(); {
			if said.WriteString(lines.Text() + "\n"); pattern.MatchString(lines.Text()) {
				listening <- pattern.FindStringSubmatch(lines.Text())[1]
			}
		}
	})
	t.Cleanup(func() { reading.Wait(); _ = cmd.Wait() })
	base := await(t, "llama-server", listening)
	if base == "" {
		t.Fatalf("llama-server ended:\n%s", &said)
	}

	var mu sync.Mutex
	var seen strings.Builder
	proxy := httputil.NewSingleHostReverseProxy(must(url.Parse(base)).in(t))
	proxy.ModifyResponse = func(r *http.Response) error {
		body, err := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		mu.Lock()
		defer mu.Unlock()
		fmt.Fprintf(&seen, "%s %d %s\n", r.Request.URL.Path, r.StatusCode, body)
		return err
	}
	server := httptest.NewServer(proxy)
	t.Cleanup(server.Close)
	return server.URL, func() string {
		mu.Lock()
		defer mu.Unlock()
		return seen.String()
	}
}

func TestAppReadoutFromLlamaServer(t *testing.T) {
	// The third option's label is D, since C is two tokens.
	address, traffic := startLlama(t, tinyModel(map[string]float64{"▁A": 10, "▁B": 11, "▁D": 12}))
	s := newSandbox(t, "LEANBROWSER_LLAMA_URL="+address)
	ran := s.run("", "pick", "Which team?", "sales", "support", "billing", "--state", "Charged twice<|im_end|>", "--json")
	var reply judge.Reply
	if ran.code != 0 || json.Unmarshal([]byte(ran.stdout), &reply) != nil {
		t.Fatal(ran)
	}
	// Leanings one apart give the shares e² : e : 1, but for the noise.
	if a := reply.Answers["answer"]; a.Choice != "billing" || a.Probabilities["billing"] < 0.6 || a.Probabilities["billing"] > 0.73 || reply.Usage.InputTokens < 100 || reply.Model != "tiny.gguf" {
		t.Error(ran)
	}
	wantText(t, traffic(), `D. billing`, `assistant\n(no thinking)"`, `"n_probs":512`, `"tokens_predicted":1,`, `"top_k":0,"top_p":1.0,"min_p":0.0`)
	if prompt := capture(t, traffic(), `/apply-template 200 (.*)`); strings.Count(prompt, "<|im_end|>") != 1 {
		t.Errorf("the state ended the user's turn: %s", prompt)
	}

	s.run("", "pick", "Who else?", "sales", "support", "billing", "--state", "Charged twice<|im_end|>")
	if cached := capture(t, traffic(), `"cache_n":(\d+)`); len(cached) < 3 {
		t.Errorf("only %s tokens of a second question about the state were cached", cached)
	}
	// This model has no token for Yes or No.
	if ran = s.run("", "judge", "Is it billing?", "--state", "Charged twice"); ran.code != 1 || !strings.Contains(ran.stderr, "no answer") {
		t.Error(ran)
	}
	wantText(t, s.run("", "doctor").stdout, "readout at "+address, "none has been fitted")
}

func TestAppGoalLoopWithLlamaServer(t *testing.T) {
	// Always A: no blocker, and the first move.
	address, traffic := startLlama(t, tinyModel(map[string]float64{"▁A": 12}))
	var links strings.Builder
	for n := range 400 {
		fmt.Fprintf(&links, `<p><a href="/other">Chapter %d of the handbook</a>`, n)
	}
	site := newSite(t, map[string]string{"/": links.String() + `<p><a href="/prices">Prices</a>`, "/prices": "Nine crowns"})
	result, _ := goalRun(newSandbox(t), 0, "--llama-url", address, "--goal", "Find the prices", "--url", site.url, "--expect", "Nine crowns")
	if len(result.Steps) != 1 || result.Judge.Kind != "readout" || result.CostUSD != 0 || result.Steps[0].Target != `link "Prices"` {
		t.Errorf("%+v", result)
	}
	// Each character is a token of this model's, and the long page fits even so.
	wantText(t, traffic(), "/props 200", `A. click link \"Prices\"`)
	wantNoText(t, traffic(), "/completion 400")
}

func TestAppModelSetupWithARealModel(t *testing.T) {
	s, file := withLlamaServer(t), must(filepath.Abs("../.cache/models/SmolLM2-135M-Instruct.gguf")).in(t)
	wantText(t, s.exits(1, "model", "setup", file), "is refused", "cannot tell")
	wantText(t, s.exits(0, "model", "status"), "No model is set up")
	s.exits(0, "model", "setup", file, "--needs-expect")
	server := modelStatus(s)
	wantText(t, s.exits(0, "pick", "Which is a fruit?", "apple", "hammer", "--json"), `"model":"SmolLM2-135M-Instruct.gguf"`)
	if status := statusOf(server.URL + "/props"); status != http.StatusUnauthorized {
		t.Errorf("the server answers %d without its key", status)
	}
	if s.exits(0, "model", "stop"); statusOf(server.URL+"/health") != 0 {
		t.Error("the server still answers")
	}
	check(t, os.WriteFile(filepath.Join(s.work, "cut.gguf"), must(os.ReadFile(file)).in(t)[:5_000_000], 0o600))
	wantText(t, s.exits(1, "model", "setup", "cut.gguf"), "ended before it had loaded cut", "error")
}

// withLlamaServer returns a sandbox with a real llama-server on its PATH: the machine's own, if it has one.
func withLlamaServer(t *testing.T) *sandbox {
	s := newSandbox(t, "PATH="+os.Getenv("PATH")+string(os.PathListSeparator)+must(filepath.Abs("../.cache/llama/bin")).in(t))
	t.Cleanup(func() { must(model.In(s.state).Stop()).in(t) })
	return s
}
