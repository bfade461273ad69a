package dashboard

import (
	"context"
	"io/fs"
	"maps"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/underway"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/flowfile"
)

const maxPictureBytes = 16 << 20

// flowView never holds the file's text, where a person may have put a password.
type flowView struct {
	Name        string         `json:"name"`
	Description string         `json:"description"`
	Problem     string         `json:"problem"`
	Vars        []flowfile.Var `json:"vars"`
	Steps       []string       `json:"steps"`
	LastRun     *runHead       `json:"last_run"`
}

func (s *server) viewFlow(name string) (*flowView, error) {
	source, err := s.App.Flows().Named(name)
	if err != nil {
		return nil, err
	}
	v := &flowView{Name: name, Steps: []string{}}
	if err := source.Read(); err != nil {
		v.Problem = redacted(code.Message(err))
	} else {
		for _, step := range source.Steps {
			v.Steps = append(v.Steps, redacted(step.String()))
		}
	}
	summary := source.Summary()
	v.Description, v.Vars = redacted(summary.Description), summary.Vars
	for i, each := range v.Vars {
		if v.Vars[i].Concealed = each.Sensitive(); each.Default != nil {
			v.Vars[i].Default = new(redacted(*each.Default))
		}
	}
	if summary.LastRun != nil {
		v.LastRun = new(flowRunHead(name, summary.LastRun))
	}
	return v, nil
}

func (s *server) listFlows(*http.Request) (any, error) {
	summaries, err := s.App.Flows().List()
	views := []*flowView{}
	for _, summary := range summaries {
		if v, err := s.viewFlow(summary.Name); err == nil {
			views = append(views, v)
		}
	}
	return views, err
}

func (s *server) showFlow(r *http.Request) (any, error) { return s.viewFlow(r.PathValue("name")) }

func flowRunHead(name string, run *flow.Run) runHead {
	head := runHead{Kind: "flow", ID: run.ID, Title: name, Status: run.Standing(), Began: run.Began, MS: run.MS, StepCount: len(run.Steps)}
	if run.Error != nil {
		head.Reason = redacted(run.Error.Message)
	}
	if head.Status == underway.Interrupted {
		head.Reason = "its process ended before the run did"
		for _, step := range run.Steps {
			head.MS += step.MS
		}
	}
	return head
}

func addFlowRuns(list *runList, source *flow.Source) {
	runs, err := source.History.Runs()
	list.problem(err)
	for _, run := range runs {
		list.Runs = append(list.Runs, flowRunHead(source.Name, &run))
	}
}

func (s *server) listFlowRuns(r *http.Request) (any, error) {
	source, err := s.App.Flows().Named(r.PathValue("name"))
	if err != nil {
		return nil, err
	}
	list := newRunList()
	addFlowRuns(&list, source)
	return list, nil
}

// flowPicturePath is where the page finds a file of a run's folder.
func flowPicturePath(name, file string) string {
	if file == "" {
		return ""
	}
	return apiPath("flows", name, "runs", filepath.Base(filepath.Dir(file)), "pictures", filepath.Base(file))
}

func viewFlowRun(name string, run *flow.Run) *runView {
	v := newRunView(flowRunHead(name, run))
	v.TotalSteps = run.Total
	for _, each := range slices.Sorted(maps.Keys(run.Vars)) {
		v.fact("${"+each+"}", run.Vars[each])
	}
	if run.Row > 0 {
		v.fact("Row", figures.Count(run.Row))
	}
	if run.Pinned {
		v.fact("Pinned", "Other runs are compared with this one.")
	}
	if run.Updated {
		v.fact("Healed", "The flow's file now has the new targets.")
	}
	if run.Status == flow.Unknown {
		v.fact("Outcome", "Unknown: the last step may have happened. Check the site before running it again.")
	}
	for _, note := range run.Notes {
		v.fact("Note", note)
	}
	for i, step := range run.Steps {
		shown := viewFlowStep(name, step)
		// The record has the last step as unknown until it ends, and as failed if a stop kept it from being sent.
		if i == len(run.Steps)-1 && (v.Status == underway.Stopped || (v.Status == running && step.Status == flow.Unknown)) {
			shown.Status = v.Status
		}
		v.Steps = append(v.Steps, shown)
	}
	if run.Page != nil {
		v.Steps = append(v.Steps, stepView{Text: ending, URL: run.Page.URL, Notes: []string{}, Content: run.Page.Text})
	}
	return v
}

func viewFlowStep(name string, step flow.StepRun) stepView {
	shown := stepView{Text: redacted(step.Step), Status: step.Status, URL: step.URL, Notes: []string{}, Content: step.Content, Picture: flowPicturePath(name, step.Picture)}
	if step.Status == "" {
		shown.Status = running
	} else if step.Receipt != nil {
		shown.Notes = append(shown.Notes, strings.TrimSuffix(figures.Millis(step.MS)+"; "+string(step.Receipt.Outcome)+"; "+string(step.Receipt.Effect), "; "))
	}
	if step.Healed != "" {
		shown.Notes = append(shown.Notes, "Healed: "+step.Healed)
	}
	if len(step.Appeared) > 0 {
		shown.Notes = append(shown.Notes, "Appeared: "+strings.Join(step.Appeared, " · "))
	}
	for _, notice := range step.Notices {
		shown.Notes = append(shown.Notes, notice.Kind+": "+notice.Text)
	}
	return shown
}

func (s *server) flowRun(r *http.Request) (*flow.Run, error) {
	source, err := s.App.Flows().Named(r.PathValue("name"))
	if err != nil {
		return nil, err
	}
	return source.History.Run(r.PathValue("id"))
}

func (s *server) showFlowRun(r *http.Request) (any, error) {
	run, err := s.flowRun(r)
	if err != nil {
		return nil, err
	}
	return viewFlowRun(r.PathValue("name"), run), nil
}

// flowPicture opens only a file that a run names.
func (s *server) flowPicture(r *http.Request) (any, error) {
	run, err := s.flowRun(r)
	if err != nil {
		return nil, err
	}
	file := s.jobs.picture(apiPath("flows", r.PathValue("name"), "runs", run.ID, "pictures", r.PathValue("file")))
	for _, step := range run.Steps {
		if step.Picture != "" && filepath.Base(step.Picture) == r.PathValue("file") {
			file = step.Picture
		}
	}
	if file == "" {
		return nil, fs.ErrNotExist
	}
	data, err := store.ReadBytes(file, maxPictureBytes)
	return picture(data), err
}

func (s *server) startFlow(r *http.Request) (any, error) {
	var request struct {
		Vars     map[string]string `json:"vars"`
		Pictures bool              `json:"pictures"`
	}
	if err := decode(r, &request); err != nil {
		return nil, err
	}
	source, err := s.App.Flows().Load(r.PathValue("name"))
	if err != nil {
		return nil, err
	}
	a, err := s.App.Reloaded()
	if err != nil {
		return nil, err
	}
	sofar := &flow.Run{Status: running, Began: time.Now(), Total: len(source.Steps)}
	progress := func(index, _ int, step flow.StepRun) {
		sofar.Steps, sofar.MS = append(sofar.Steps[:index], step), time.Since(sofar.Began).Milliseconds()
		s.jobs.addPicture(flowPicturePath(source.Name, step.Picture), step.Picture)
		s.jobs.show(viewFlowRun(source.Name, sofar))
	}
	return s.jobs.start(viewFlowRun(source.Name, sofar), func(ctx context.Context) (*runView, error) {
		run, err := a.RunFlow(ctx, source, flow.Options{Vars: request.Vars, Pictures: request.Pictures, Progress: progress})
		if err != nil {
			return nil, err
		}
		return viewFlowRun(source.Name, run), nil
	})
}
