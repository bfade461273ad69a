package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/ordered"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
	"github.com/leanbrowser/leanbrowser-mcp/internal/goal/judge"
)

// maxQuestionBytes bounds a state or a request that is read from a file.
const maxQuestionBytes = 1 << 20

// stateFlags is what a raw question is about.
type stateFlags struct {
	State     *string `xor:"state" placeholder:"TEXT" help:"What the question is about: text, or a JSON object or list."`
	StateFile string  `xor:"state" predictor:"file" placeholder:"FILE" help:"Read the state from a file, or with - from standard input."`
	output
}

func readInput(path string) (string, error) {
	if path != "-" {
		return store.ReadText(app.ExpandHome(path), maxQuestionBytes)
	}
	data, err := io.ReadAll(io.LimitReader(os.Stdin, maxQuestionBytes+1))
	if err != nil {
		return "", err
	} else if len(data) > maxQuestionBytes {
		return "", fmt.Errorf("standard input is larger than the limit of %d KiB", maxQuestionBytes>>10)
	}
	return store.Text(data)
}

// ask prints the reply as JSON, or else its one answer as word gives it.
func (s stateFlags) ask(ctx context.Context, a *app.App, q judge.Question, word func(judge.Answer) string) (err error) {
	text := ""
	if s.State != nil {
		if text = *s.State; strings.TrimSpace(text) == "" {
			return app.Usagef("--state is empty, so there is nothing to ask about")
		}
	} else if s.StateFile != "" {
		if text, err = readInput(s.StateFile); err != nil {
			return err
		} else if strings.TrimSpace(text) == "" {
			return fmt.Errorf("--state-file %s is empty, so there is nothing to ask about", s.StateFile)
		}
	}
	text = strings.TrimSpace(text)
	request := judge.Request{State: text, Questions: []judge.Question{q}}
	if value, ok := ordered.Parse(text); ok && strings.ContainsAny(text[:1], "{[") {
		request.State = value
	}
	if err := request.Check(); err != nil {
		return app.Usage(err)
	}
	reply, err := a.AskJudge(ctx, request)
	if err != nil {
		return err
	}
	return s.print(reply, word(reply.Answers[q.ID])+"\n")
}

type judgeCommand struct {
	Question string   `arg:"" optional:"" help:"A yes-or-no question. The probability of yes is printed."`
	Level    []string `sep:"none" placeholder:"TEXT" help:"Make the question a scale, from its lowest level up; the expected level, from 0, is printed. Give 2 to 10."`
	Request  string   `xor:"state" predictor:"file" placeholder:"FILE" help:"Send a whole System One request from a file, or with - from standard input, and print the reply."`
	stateFlags
}

func (c judgeCommand) Run(ctx context.Context, a *app.App) error {
	if (c.Question == "") == (c.Request == "") || (c.Request != "" && len(c.Level) > 0) || (c.State == nil && c.StateFile+c.Request == "") {
		return app.Usagef("give a question and its --state, or else --request FILE")
	}
	if c.Request != "" {
		return c.sendRequest(ctx, a)
	}
	q := judge.Question{ID: "answer", Type: judge.Noul, Instructions: c.Question}
	for _, level := range c.Level {
		q.Type, q.Levels = judge.Score, append(q.Levels, level)
	}
	return c.ask(ctx, a, q, func(a judge.Answer) string { return fmt.Sprintf("%.3f", *cmp.Or(a.Noul, a.Score)) })
}

func (c judgeCommand) sendRequest(ctx context.Context, a *app.App) error {
	text, err := readInput(c.Request)
	if err != nil {
		return err
	}
	request, err := judge.ParseRequest(text)
	if state, isText := request.State.(string); err == nil && isText && strings.TrimSpace(state) == "" {
		err = errors.New("its state is empty, so there is nothing to ask about")
	}
	if err != nil {
		return fmt.Errorf("--request %s: %w", c.Request, err)
	}
	reply, err := a.AskJudge(ctx, request)
	if err != nil {
		return err
	}
	return output{JSON: true}.print(reply, "")
}
