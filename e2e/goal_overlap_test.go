//go:build apps

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/goal/judge"
)

// overlap is the share of a's words of four letters or more, and of its numbers, that b has.
func overlap(a, b string) float64 {
	words := slices.DeleteFunc(fold.Words(a), func(word string) bool { return len(word) < 4 && !strings.ContainsAny(word, "0123456789") })
	others := fold.Words(b)
	shared := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !slices.Contains(others, word) })
	return float64(len(shared)) / float64(max(len(words), 1))
}

// overlapJudge is what a model must beat: a System One server that only counts words. It makes the move that shares most
// of them with the goal and the inputs' names, and has not been made. goal_done is the share of the goal's that the page has.
func overlapJudge(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		request, err := judge.ParseRequest(string(body))
		if err != nil {
			http.NotFound(w, r)
			return
		}
		var sent struct {
			State struct {
				Goal            string
				Text            string `json:"page_text"`
				Inputs, History []string
			}
		}
		_ = json.Unmarshal(body, &sent)
		state, choices, best := sent.State, map[string]string{"action": "stop", "blocker": "none"}, -1.0
		field := ""
		for _, q := range request.Questions {
			most := -1.0
			for _, option := range q.Options {
				text := fmt.Sprint(option.Value)
				target, _, _ := strings.Cut(text, ", ")
				action, isTarget := strings.CutSuffix(q.ID, "_target")
				score := overlap(state.Goal+" "+strings.Join(state.Inputs, " "), text)
				if q.ID == "type_value" {
					score = overlap(field, text)
				} else if !isTarget || strings.Contains(strings.Join(state.History, "\n"), target) {
					continue
				}
				if option.Name == "none" || score <= most {
					continue
				}
				if most, choices[q.ID] = score, option.Name; action == "type" {
					field = text
				}
				if isTarget && (score > best || (score == best && action == "type")) {
					best, choices["action"] = score, action
				}
			}
		}
		numbers, answers := map[string]float64{"goal_done": overlap(state.Goal, state.Text), "progress": 1}, object{}
		if len(state.Inputs) < 2 {
			numbers["submit_after_type"] = 1
		}
		for _, q := range request.Questions {
			choice := choices[q.ID]
			if q.Type == judge.Choice && choice == "" {
				choice = "none"
			}
			answer := object{"type": q.Type, q.Type: numbers[q.ID]}
			if q.Type == judge.Choice {
				answer[q.Type], answer["probabilities"] = choice, object{choice: 1}
			}
			answers[q.ID] = answer
		}
		_ = json.NewEncoder(w).Encode(object{"model": "overlap", "answers": answers})
	}))
	t.Cleanup(server.Close)
	return server.URL
}
