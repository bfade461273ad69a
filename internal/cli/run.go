package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
	"github.com/leanbrowser/leanbrowser-mcp/internal/goal"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

type runCommand struct {
	Goal   string   `required:"" placeholder:"TEXT" help:"What should be done. Strings in quotes may be typed."`
	URL    string   `name:"url" required:"" placeholder:"URL" help:"The page to start on."`
	Input  []string `sep:"none" placeholder:"NAME=VALUE" help:"A value that may be typed or chosen. Repeatable."`
	Secret []string `predictor:"secret" placeholder:"NAME" help:"A stored secret that may be typed. Repeatable."`
	Expect string   `placeholder:"TEXT" help:"Only this text on the page is success."`
	app.Budgets
	Pictures bool   `env:"LEANBROWSER_PICTURES" help:"Keep a picture of each step with the journal. Pixels are not redacted."`
	SaveFlow string `placeholder:"NAME" help:"Keep a successful run as a flow, which needs no judge. Inputs become its vars."`
	DryRun   bool   `env:"LEANBROWSER_DRY_RUN" help:"Open the page, print the first request, and send nothing."`
	output
}

func (c runCommand) task() (task goal.Task, err error) {
	if task, err = c.EmptyTask(); err != nil {
		return task, err
	}
	task.Goal, task.URL, task.Secrets, task.Expect, task.Pictures = c.Goal, c.URL, c.Secret, c.Expect, c.Pictures
	if strings.TrimSpace(c.URL) == "" {
		return task, errors.New("--url is empty; give the page to start on")
	}
	// Whether the address may be reached is the run's to say.
	if _, err := new(policy.Policy).CheckURL(c.URL); err != nil {
		if refusal, ok := errors.AsType[*policy.Error](err); ok && refusal.Code == code.InvalidURL {
			return task, code.Fail(refusal.Code, "%s", refusal.Message)
		}
	}
	var ok bool
	if task.Inputs, ok = goal.ParseInputs(c.Input); !ok {
		return task, errors.New("--input takes NAME=VALUE, as in --input email=ada@example.com")
	}
	if c.SaveFlow != "" {
		if err := store.CheckName("flow", c.SaveFlow); err != nil {
			return task, err
		}
	}
	return task, task.Check()
}

func (c runCommand) Run(ctx context.Context, a *app.App) error {
	task, err := c.task()
	if err != nil {
		return app.Usage(err)
	}
	if c.DryRun {
		body, err := a.FirstRequest(ctx, task)
		if err != nil {
			return err
		}
		return output{JSON: true}.print(body, "")
	}
	result, unsaved, err := a.RunGoal(ctx, task, c.SaveFlow, tellSteps())
	if err != nil {
		return err
	}
	if result.Warning != "" {
		a.Warn(browser.Notice{Kind: "warning", Text: result.Warning})
	}
	text := result.Headline() + "\n"
	if result.FinalURL != "" {
		text += fmt.Sprintf("%s %s\n%s\n", result.FinalURL, snapshot.Quote(result.Title), result.Excerpt)
	}
	return c.conclude(result, fmt.Sprintf("%srun %s: %s\n", text, result.ID, result.Spending()), unsaved)
}

// conclude prints a run that has ended, and gives its status an exit code.
func (c runCommand) conclude(result goal.Result, text string, unsaved error) error {
	switch result.Status {
	case goal.Success:
		return c.report(result, text, unsaved)
	case goal.NeedsUser:
		return cmp.Or(c.print(result, text), error(exitCode(exitNeedsUser)))
	}
	return c.report(result, text, code.Fail(cmp.Or(result.ErrorCode, result.Status), "%s", result.Reason))
}

// tellSteps puts each step on standard error.
func tellSteps() func(goal.Result) {
	told := 0
	return func(r goal.Result) {
		for ; told < len(r.Steps); told++ {
			tell("%d %s", told+1, r.Steps[told])
		}
	}
}
