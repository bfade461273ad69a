package dashboard

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/goal"
)

func goalHead(record *goal.Record) runHead {
	return runHead{"goal", record.ID, redacted(record.Goal), record.Status, redacted(record.Reason), record.StartedAt, record.ElapsedMS, len(record.Steps), record.CostUSD}
}

func viewGoal(record *goal.Record) *runView {
	v := newRunView(goalHead(record))
	v.fact("First page", record.StartURL)
	v.fact("Expect", record.Expect)
	v.fact("Inputs", strings.Join(record.Inputs, ", "))
	v.fact("Secrets", strings.Join(record.Secrets, ", "))
	v.fact("Judge", record.Judge.Kind)
	v.fact("Model", record.Model)
	v.fact("Used", record.Spending())
	add := func(text, status string, look goal.Look) {
		step := stepView{Text: text, Status: status, URL: look.URL, Notes: []string{}, Answers: viewAnswers(look.Answers, look.Options)}
		if look.Title != "" {
			step.Notes = append(step.Notes, "On the page: "+look.Title)
		}
		if look.Picture != "" {
			step.Picture = apiPath("goals", record.ID, "pictures", look.Picture)
		}
		v.Steps = append(v.Steps, step)
	}
	for _, step := range record.Steps {
		add(strings.TrimSuffix(step.String(), ": "+step.Effect), step.Effect, step.Look)
	}
	if record.LastLook != nil {
		add(ending, "", *record.LastLook)
	}
	return v
}

func (s *server) goalRuns() runList {
	list := newRunList()
	ids, err := s.App.Goals().IDs()
	list.problem(err)
	for _, id := range ids {
		record, err := s.App.Goals().Load(id)
		if list.problem(err); err == nil {
			list.Runs = append(list.Runs, goalHead(record))
		}
	}
	return list
}

func (s *server) listGoals(*http.Request) (any, error) {
	return struct {
		runList
		MaxSteps  int     `json:"max_steps"`
		BudgetUSD float64 `json:"budget_usd"`
		MaxMS     int64   `json:"max_ms"`
	}{s.goalRuns(), s.Budgets.MaxSteps, s.Budgets.BudgetUSD, s.Budgets.MaxTime.Milliseconds()}, nil
}

func (s *server) showGoal(r *http.Request) (any, error) {
	record, err := s.App.Goals().Load(r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	return viewGoal(record), nil
}

func (s *server) goalPicture(r *http.Request) (any, error) {
	data, err := s.App.Goals().Picture(r.PathValue("id"), r.PathValue("file"))
	return picture(data), err
}

func (s *server) taskOf(r *http.Request) (goal.Task, error) {
	var request struct {
		Goal     string   `json:"goal"`
		URL      string   `json:"url"`
		Inputs   []string `json:"inputs"`
		Secrets  []string `json:"secrets"`
		Expect   string   `json:"expect"`
		Pictures bool     `json:"pictures"`
	}
	task := s.Budgets
	if err := decode(r, &request); err != nil {
		return task, err
	}
	task.Goal, task.URL, task.Secrets, task.Expect, task.Pictures = request.Goal, strings.TrimSpace(request.URL), request.Secrets, request.Expect, request.Pictures
	if task.URL == "" {
		return task, errors.New("give the page to start on")
	}
	var ok bool
	if task.Inputs, ok = goal.ParseInputs(request.Inputs); !ok {
		return task, errors.New("each input is NAME=VALUE, as in email=ada@example.com")
	}
	return task, task.Check()
}

func (s *server) startGoal(r *http.Request) (any, error) {
	task, err := s.taskOf(r)
	if err != nil {
		return nil, err
	}
	a, err := s.App.Reloaded()
	if err == nil {
		_, err = a.Judge()
	}
	if err != nil {
		return nil, err
	}
	// The goal is shown only as the run's record has it, which leaves out what was typed into a secret field.
	first := newRunView(runHead{Kind: "goal", Title: "Goal", Status: running, Began: time.Now()})
	return s.jobs.start(first, func(ctx context.Context) (*runView, error) {
		result, _, err := a.RunGoal(ctx, task, "", func(sofar goal.Result) { s.jobs.show(viewGoal(&sofar.Record)) })
		v := viewGoal(&result.Record)
		v.fact("Warning", result.Warning)
		return v, err
	})
}
