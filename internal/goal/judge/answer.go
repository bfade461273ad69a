package judge

import (
	"encoding/json"
	"fmt"
	"slices"
)

// rounding is how far a server's arithmetic may put a number outside its range.
const rounding = 1e-6

// Reply holds an answer to each question, by id.
type Reply struct {
	Model   string            `json:"model"`
	Answers map[string]Answer `json:"answers"`
	Usage   Usage             `json:"usage"`
	CostUSD float64           `json:"cost_usd"`
}

// Usage is in tokens. If a server does not report it, it is an estimate.
type Usage struct {
	InputTokens  int `json:"input_tokens"`
	OutputTokens int `json:"output_tokens"`
}

// Answer is one that has been checked against its question: the fields of its type are set, and in range.
type Answer struct {
	Type string `json:"type"`
	// Noul is the probability of yes.
	Noul   *float64 `json:"noul,omitempty"`
	Choice string   `json:"choice,omitempty"`
	// Score is the expected level.
	Score *float64 `json:"score,omitempty"`
	// Probabilities are by option or level. A missing key is 0.
	Probabilities map[string]float64 `json:"probabilities,omitempty"`
	Confidence    *float64           `json:"confidence,omitempty"`
}

type rawReply struct {
	Model   string                     `json:"model"`
	Answers map[string]json.RawMessage `json:"answers"`
	Usage   struct {
		InputTokens  *int `json:"input_tokens"`
		OutputTokens int  `json:"output_tokens"`
	} `json:"usage"`
}

// checked's errors repeat nothing that the server wrote.
func (raw rawReply) checked(r Request) (*Reply, error) {
	reply := &Reply{Model: raw.Model, Answers: map[string]Answer{}, Usage: Usage{OutputTokens: raw.Usage.OutputTokens}}
	if raw.Usage.InputTokens != nil {
		reply.Usage.InputTokens = *raw.Usage.InputTokens
	} else {
		reply.Usage.InputTokens, _ = r.Tokens()
	}
	if min(reply.Usage.InputTokens, reply.Usage.OutputTokens) < 0 {
		return nil, malformed("its usage is negative")
	}
	for _, q := range r.Questions {
		var answer *Answer
		text, given := raw.Answers[q.ID]
		if given && json.Unmarshal(text, &answer) != nil {
			return nil, malformed(fmt.Sprintf("the answer to %.40q has a field of the wrong type", q.ID))
		}
		if problem := answer.problem(q); problem != "" {
			return nil, malformed(fmt.Sprintf("the answer to %.40q %s", q.ID, problem))
		}
		reply.Answers[q.ID] = answer.ofType()
	}
	return reply, nil
}

func malformed(why string) error {
	return fmt.Errorf("the judge's reply is malformed: %s; check that the server speaks System One", why)
}

func within(number *float64, most float64) bool {
	return number != nil && *number >= -rounding && *number <= most+rounding
}

func (a *Answer) problem(q Question) string {
	keys := q.keys()
	switch {
	case a == nil:
		return "is missing"
	case a.Type != q.Type:
		return "is not a " + q.Type
	case q.Type == Noul && !within(a.Noul, 1):
		return "has no noul from 0 to 1"
	case q.Type == Noul:
		return ""
	case q.Type == Choice && !slices.Contains(keys, a.Choice):
		return "is none of the options"
	case q.Type == Choice && len(a.Probabilities) == 0:
		return "has no probabilities"
	case q.Type == Score && !within(a.Score, float64(len(keys)-1)):
		return fmt.Sprintf("has no score from 0 to %d", len(keys)-1)
	case a.Confidence != nil && !within(a.Confidence, 1):
		return "has a confidence outside 0 to 1"
	}
	for key, p := range a.Probabilities {
		if !slices.Contains(keys, key) {
			return "has a probability for something that was not offered"
		} else if !within(&p, 1) {
			return "has a probability outside 0 to 1"
		}
	}
	return ""
}

// ofType drops the fields that belong to other types, which were not checked.
func (a Answer) ofType() Answer {
	switch a.Type {
	case Noul:
		return Answer{Type: Noul, Noul: a.Noul}
	case Choice:
		a.Score = nil
	case Score:
		a.Choice = ""
	}
	a.Noul = nil
	return a
}
