package judge

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lines"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/ordered"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/spell"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
)

// The types of question.
const (
	Noul   = "noul"
	Choice = "choice"
	Score  = "score"
)

const (
	maxOptions = 255
	maxLevels  = 10
)

// Request is a state, which is any JSON, and questions about it.
type Request struct {
	State     any
	Questions []Question
}

// Question is one thing to decide. Its texts may be any JSON.
type Question struct {
	ID, Type     string
	Instructions any
	// Options describe a choice's keys, in order, or a noul's true and false.
	Options ordered.Object
	// Levels describe a score's levels, from 0 up.
	Levels []any
	// The rest is for a judge whose limits say Stepwise. With HideKeys it is shown only the options' descriptions.
	HideKeys bool
	If       Condition
	// Prior is how likely each option is before the judge is asked, or yes and then no, and weighs its answer. A missing one is 1.
	Prior []float64
}

// Condition has a question asked only if the latest answer of an id is that choice. The zero value always holds.
type Condition struct{ ID, Choice string }

// keys are what a question's probabilities are given for.
func (q Question) keys() (keys []string) {
	for _, option := range q.Options {
		keys = append(keys, option.Name)
	}
	for level := range q.Levels {
		keys = append(keys, strconv.Itoa(level))
	}
	return keys
}

// Check refuses a request that the contract does not allow.
func (r Request) Check() error {
	if len(r.Questions) == 0 {
		return errors.New("there is no question")
	}
	for _, q := range r.Questions {
		if problem := q.problem(); problem != "" {
			return fmt.Errorf("the question %.40q: %s", q.ID, problem)
		}
	}
	return nil
}

func (q Question) problem() string {
	keys := q.keys()
	switch {
	case q.Type != Noul && q.Type != Choice && q.Type != Score:
		return "its type must be noul, choice or score"
	case strings.TrimSpace(asText(q.Instructions)) == "":
		return "it has no instructions"
	case q.Type == Noul && slices.ContainsFunc(keys, func(key string) bool { return key != "true" && key != "false" }):
		return "the criteria of a noul are true and false"
	case q.Type == Choice && (len(q.Options) < 2 || len(q.Options) > maxOptions):
		return fmt.Sprintf("a choice needs 2 to %d options by key, not %d", maxOptions, len(q.Options))
	case q.Type == Score && (len(q.Levels) < 2 || len(q.Levels) > maxLevels):
		return fmt.Sprintf("a score needs a list of 2 to %d levels, not %d", maxLevels, len(q.Levels))
	case slices.Contains(keys, "") || len(slices.Compact(slices.Sorted(slices.Values(keys)))) < len(keys):
		return "each option needs a key of its own"
	}
	return ""
}

func (q Question) wire() any {
	wire := struct {
		Type         string `json:"type"`
		Instructions any    `json:"instructions"`
		Criteria     any    `json:"criteria,omitempty"`
	}{Type: q.Type, Instructions: q.Instructions}
	if len(q.Levels) > 0 {
		wire.Criteria = q.Levels
	} else if len(q.Options) > 0 {
		wire.Criteria = q.Options
	}
	return wire
}

func (r Request) wire(model string) ordered.Object {
	questions := ordered.Object{}
	for _, q := range r.Questions {
		if q.If == (Condition{}) {
			questions = append(questions, ordered.Field{Name: q.ID, Value: q.wire()})
		}
	}
	return ordered.Object{{Name: "model", Value: model}, {Name: "state", Value: r.State}, {Name: "questions", Value: questions}}
}

// ParseRequest reads and checks a request in the contract's JSON, which may have comments and trailing commas.
// A model in it is passed over: that is the operator's setting.
func ParseRequest(text string) (Request, error) {
	var r Request
	text = store.PlainJSON(text)
	value, ok := ordered.Parse(text)
	if !ok {
		return r, errors.New(store.ExplainJSON(text, json.Unmarshal([]byte(text), new(any))))
	}
	top, err := fieldsOf(value, "the request", "model", "state", "questions")
	if err != nil {
		return r, err
	}
	questions, ok := top["questions"].(ordered.Object)
	if r.State = top["state"]; !ok || r.State == nil {
		return r, errors.New(`the request must look like {"state":…,"questions":{"ID":{"type":"noul","instructions":"…"}}}`)
	}
	for _, question := range questions {
		fields, err := fieldsOf(question.Value, fmt.Sprintf("the question %.40q", question.Name), "type", "instructions", "criteria")
		if err != nil {
			return r, err
		}
		q := Question{ID: question.Name, Type: strings.ToLower(strings.TrimSpace(asText(fields["type"]))), Instructions: fields["instructions"]}
		q.Options, _ = fields["criteria"].(ordered.Object)
		q.Levels, _ = fields["criteria"].([]any)
		r.Questions = append(r.Questions, q)
	}
	return r, r.Check()
}

func fieldsOf(value any, what string, names ...string) (map[string]any, error) {
	object, ok := value.(ordered.Object)
	if !ok {
		return nil, fmt.Errorf("%s must be a JSON object with %s", what, strings.Join(names, ", "))
	}
	fields := map[string]any{}
	for _, field := range object {
		if !slices.Contains(names, field.Name) {
			return nil, fmt.Errorf("%s has the unknown key %.40q; did you mean %s?", what, field.Name, spell.Nearest(field.Name, names))
		}
		fields[field.Name] = field.Value
	}
	return fields, nil
}

// asText is a string as it is, and any other value as JSON.
func asText(value any) string {
	if text, ok := value.(string); ok || value == nil {
		return text
	}
	text, _ := lines.Marshal(value)
	return string(text)
}

// Tokens estimates the tokens of a value. It errs on the high side, as tokenizers differ.
func Tokens(value any) int {
	thirds := 0
	for _, r := range asText(value) {
		switch {
		case r == ' ' || (r|0x20 >= 'a' && r|0x20 <= 'z'):
			thirds++
		case r < utf8.RuneSelf:
			thirds += 3
		case r > 0xffff:
			thirds += 9
		default:
			thirds += 2*utf8.RuneLen(r) - 1
		}
	}
	return (thirds + 2) / 3
}

// Tokens estimates the tokens of the whole request, and of its state with its longest question.
func (r Request) Tokens() (all, longest int) {
	state := Tokens(r.State)
	for _, q := range r.Questions {
		size := Tokens(q.wire())
		all, longest = all+size, max(longest, size)
	}
	return state + all, state + longest
}
