package tools

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/kind"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lines"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/ordered"
)

const toolPrefix = "browser_"

// Command is a call as a shell gives it: a line that is cut into words already, and has lost its quotes.
type Command struct {
	// Words start with a step's kind or a tool's name. Quoted follow them, and are never refs or fields.
	Words  []string `json:"words"`
	Quoted []string `json:"quoted"`
	// Lines are the steps of a batch.
	Lines string `json:"lines"`
}

// IsBatch tells whether the command names no kind, and so needs Lines. Its words are then the batch's fields.
func (c Command) IsBatch() bool {
	return len(c.Quoted) == 0 && !slices.ContainsFunc(c.Words, func(w string) bool { return !fieldStart.MatchString(w) })
}

// Call returns the tool that a command stands for, and its arguments.
func (c Command) Call(table []Tool) (Tool, json.RawMessage, *code.Error) {
	var words []word
	for _, text := range c.Words {
		words = append(words, wordOfArgument(text))
	}
	for _, text := range c.Quoted {
		words = append(words, word{text: text, quoted: true, before: " "})
	}
	if c.IsBatch() {
		words = slices.Insert(words, 0, word{text: "batch"}, word{field: batchLines.Name, text: c.Lines, quoted: true})
	}
	tool, l, err := lineFor(words[0], table)
	if err != nil {
		return tool, nil, code.Fail(code.InvalidParams, "%v", err)
	}
	fields, err := l.read(words[1:])
	if err != nil {
		return tool, nil, code.Fail(code.InvalidParams, "%v. A shell takes quotes away, but the words after -- count as quoted", err)
	}
	arguments, _ := lines.Marshal(fields) // it holds only strings, lists of them, and true
	return tool, arguments, nil
}

// wordOfArgument knows that an argument was quoted only if it could not have been written otherwise.
func wordOfArgument(text string) word {
	w := word{before: " "}
	w.field, w.text = cutField(text)
	w.quoted = !slices.Equal(strings.Fields(w.text), []string{w.text})
	return w
}

// lineFor starts the line that a first word calls for: a step of browser_act, or another tool with its first argument as the main one.
func lineFor(first word, table []Tool) (Tool, line, error) {
	name := strings.TrimPrefix(fold.Name(first.text), toolPrefix)
	row, toolName := kind.Of(name), toolPrefix+name
	isStep := row.Name != "" && !row.Reads
	if isStep {
		toolName = toolPrefix + "act"
	}
	tool, err := Find(table, toolName)
	if err != nil || first.field != "" {
		known := browser.StepKinds()
		for _, tool := range table {
			known = append(known, strings.TrimPrefix(tool.Name, toolPrefix))
		}
		return tool, line{}, errNoKind(first, known)
	}
	l := line{kind: row, request: tool.request, params: tool.Params}
	if isStep {
		l.fields = ordered.Object{{Name: "kind", Value: name}}
		return tool, l, nil
	}
	names := namesOf(tool.Params)
	if l.kind = (kind.Kind{Name: name, Fields: strings.Join(names, " ")}); len(names) > 0 {
		l.kind.Main = cmp.Or(row.Main, names[0])
	}
	return tool, l, nil
}
