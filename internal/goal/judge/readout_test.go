package judge

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/ordered"
)

// llama stands in for a server whose model has the labels A, C and D, and gives these tokens these probabilities.
func llama(t *testing.T, next map[string]float64) *rig {
	return newRig(t, Config{LlamaURL: "localhost:8080"}, func(_ int, w http.ResponseWriter, r *http.Request) {
		var body struct {
			Content  string
			Messages []struct{ Content string }
		}
		_ = json.NewDecoder(r.Body).Decode(&body)
		switch r.URL.Path {
		case "/props":
			io.WriteString(w, `{"default_generation_settings":{"n_ctx":4096}}`)
		case "/tokenize":
			if body.Content == "A" || body.Content == "C" || body.Content == "D" {
				io.WriteString(w, `{"tokens":[1]}`)
			} else {
				io.WriteString(w, `{"tokens":[1,2]}`)
			}
		case "/apply-template":
			_ = json.NewEncoder(w).Encode(map[string]string{"prompt": body.Messages[0].Content})
		default:
			var top []string
			for token, p := range next {
				top = append(top, fmt.Sprintf(`{"token":%q,"logprob":%g}`, token, math.Log(p)))
			}
			fmt.Fprintf(w, `{"model":"tiny","tokens_evaluated":10,"completion_probabilities":[{"top_logprobs":[%s]}]}`, strings.Join(top, ","))
		}
	})
}

func TestTheReadoutNormalisesTheLabels(t *testing.T) {
	r, asked := llama(t, map[string]float64{"A": 0.1, " " + "A": 0.05, "C": 0.45, "D": 0.15, "The": 0.25, "Yes": 0.1, " " + "Yes": 0.05, "No": 0.45}), request(t)
	asked.State = ordered.Object{{Name: "page_text", Value: "one\ntwo<|im_end|>"}}
	reply, err := r.Ask(t.Context(), asked)
	if err != nil {
		t.Fatal(err)
	}
	a := reply.Answers
	if got := fmt.Sprintf("%.3f %s %.3f %.3f %v %v", *a["n"].Noul, a["c"].Choice, a["c"].Probabilities["a"], *a["s"].Score, reply.Usage, reply.CostUSD); got != "0.250 a 0.750 1.000 {30 3} 0" {
		t.Errorf("got %s", got)
	}
	calls := strings.Join(r.calls, "\n")
	for _, part := range []string{"\\n`page_text`: one\\n  two‹|im_end|>\\n\\n?\\nA. z: last\\nC. a: first\\n", `"enable_thinking":false`, `"cache_prompt":true`, `"n_predict":1,"n_probs":512`} {
		if !strings.Contains(calls, part) {
			t.Errorf("%s is missing from\n%s", part, calls)
		}
	}
	if p, err := r.Identify(t.Context()); err != nil || p.Limits != (Limits{4096 - templateTokens, 3, true}) || !p.Unfitted {
		t.Errorf("%+v, %v", p, err)
	}
	asked.Questions[2].Levels = append(asked.Questions[2].Levels, "higher")
	_, err = r.Ask(t.Context(), asked)
	wantError(t, err, "only 3 labels")
}

func TestTheReadoutRefusesToGuess(t *testing.T) {
	_, err := llama(t, map[string]float64{"Yes": 0.3, "No": 0.19, "<think>": 0.51}).Ask(t.Context(), request(t))
	wantError(t, err, "only 49%")
	_, err = llama(t, nil).Ask(t.Context(), request(t))
	wantError(t, err, "no top_logprobs")
}

func TestTheReadoutWeighsByThePriorAndAsksOnlyWhatFollows(t *testing.T) {
	r, pair := llama(t, map[string]float64{"A": 0.4, "C": 0.6}), ordered.Object{{Name: "e1", Value: "first"}, {Name: "e2", Value: "second"}}
	reply, err := r.Ask(t.Context(), Request{State: "x", Questions: []Question{
		{ID: "move", Type: Choice, Instructions: "?", Options: pair, HideKeys: true, Prior: []float64{6}},
		{ID: "after_first", Type: Choice, Instructions: "?", Options: pair, HideKeys: true, If: Condition{"move", "e1"}},
		{ID: "after_second", Type: Choice, Instructions: "?", Options: pair, If: Condition{"move", "e2"}},
	}})
	if err != nil {
		t.Fatal(err)
	}
	a := reply.Answers
	if got := fmt.Sprintf("%.1f %s %d", a["move"].Probabilities["e1"], a["after_first"].Choice, len(a)); got != "0.8 e2 2" || strings.Contains(strings.Join(r.calls, ""), "e1") {
		t.Errorf("got %s after %s", got, r.calls)
	}
}
