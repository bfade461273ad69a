package browser

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/countdown"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

// maxPictures keeps a reply within what hosts take.
const maxPictures = 10

// OpenRequest says where to go.
type OpenRequest struct {
	// URL may lack its scheme: it is then https, or http for loopback and IP addresses.
	URL    string `json:"url"`
	NewTab bool   `json:"new_tab,omitempty"`
	// As names a cookie jar, which is made on first use. The page opens in the jar's latest tab, unless NewTab is set.
	As string `json:"as,omitempty"`
	// Query asks for the best matches in the page, in place of its first screen.
	Query string `json:"query,omitempty"`
	TabID string `json:"tab_id,omitempty"`
	// StartsTask sets Attempt.StartsTask for this step, and changes nothing else.
	StartsTask bool `json:"-"`
}

// ActRequest is one step.
type ActRequest struct {
	Step
	// SnapshotID is needed by a step with a ref. For any other it is a precondition.
	SnapshotID string `json:"snapshot_id,omitempty"`
	TabID      string `json:"tab_id,omitempty"`
}

// ActResult is the result of Open and of Act. Observation is nil when no tab is left.
type ActResult struct {
	Receipt     *receipts.Receipt `json:"receipt,omitempty"`
	Observation *Observation      `json:"observation,omitempty"`
	// Attempt is the step as it ended, if it has a Receipt.
	Attempt *Attempt `json:"-"`
	// From is the page that the tab was last seen on before the step, if any. For Open it is the address that was asked for.
	From Location `json:"-"`
}

// Location is a page's redacted address and its title.
type Location struct{ URL, Title string }

// BatchRequest is up to 100 steps. All of their refs belong to SnapshotID, which is checked once, at the start.
type BatchRequest struct {
	Steps      []Step `json:"steps"`
	SnapshotID string `json:"snapshot_id,omitempty"`
	TabID      string `json:"tab_id,omitempty"`
	// InMemory leaves the pictures of screenshot steps out of the state folder.
	InMemory bool `json:"-"`
}

// BatchResult holds the steps that were tried, the failed one last.
type BatchResult struct {
	Steps       []StepResult `json:"steps"`
	Observation *Observation `json:"observation,omitempty"`
	// From is the page that the tab was last seen on before the steps, if any.
	From Location `json:"-"`
}

// StepResult is a step's receipt, or what an observe, extract or screenshot step read.
type StepResult struct {
	Receipt *receipts.Receipt `json:"receipt,omitempty"`
	// Result is an *Observation, an *Extraction or a *Screenshot.
	Result any `json:"result,omitempty"`
	// Attempt is the step as it ended, if it has a Receipt.
	Attempt *Attempt `json:"-"`
}

// Open goes to a URL, and starts Chrome if it is not running.
func (b *Browser) Open(ctx context.Context, request OpenRequest) (*ActResult, error) {
	step := Step{Kind: "navigate", URL: request.URL}
	if request.NewTab || request.As != "" {
		step.Kind, step.As = "new_tab", request.As
	}
	if err := (ObserveRequest{Query: request.Query}).check(); err != nil {
		return nil, err
	}
	return single(b.run(ctx, BatchRequest{Steps: []Step{step}, TabID: request.TabID}, running{query: request.Query, whole: true, startsTask: request.StartsTask, reuse: request.As != "" && !request.NewTab}))
}

// Act does one step, and answers with what changed.
func (b *Browser) Act(ctx context.Context, request ActRequest) (*ActResult, error) {
	if request.kind().Reads {
		return nil, fail(code.InvalidParams, "%s is a step only in a batch; call browser_%[1]s", request.Kind)
	}
	return single(b.run(ctx, BatchRequest{Steps: []Step{request.Step}, SnapshotID: request.SnapshotID, TabID: request.TabID}, running{alone: true}))
}

// Batch does steps in order, across pages and tabs, and stops at the first that fails.
func (b *Browser) Batch(ctx context.Context, request BatchRequest) (*BatchResult, error) {
	result, err := b.run(ctx, request, running{})
	if err != nil {
		return result, err
	}
	return result, nil
}

func single(batch *BatchResult, err *Error) (*ActResult, error) {
	var result *ActResult
	if batch != nil {
		if result = (&ActResult{Observation: batch.Observation, From: batch.From}); len(batch.Steps) > 0 {
			result.Receipt, result.Attempt = batch.Steps[0].Receipt, batch.Steps[0].Attempt
		}
	}
	if err != nil {
		err.Step = nil
		return result, err
	}
	return result, nil
}

// running is how the three tools that act differ.
type running struct {
	query string
	// whole forbids a diff, and alone counts toward the hint at batching.
	whole, alone bool
	// reuse lets a new_tab step use its jar's latest tab.
	reuse bool
	// startsTask is the OpenRequest's StartsTask.
	startsTask bool
}

func (b *Browser) checkSteps(steps []Step) ([]Step, *Error) {
	if len(steps) == 0 || len(steps) > maxSteps {
		return nil, fail(code.InvalidParams, "steps must hold from 1 to %d steps, not %d", maxSteps, len(steps))
	}
	steps = slices.Clone(steps)
	pictures := 0
	for i := range steps {
		var err error
		steps[i], err = steps[i].checked()
		if pictures += oneIf(steps[i].kind().Takes("save") && steps[i].Save == ""); err == nil && pictures > maxPictures {
			err = fail(code.InvalidParams, "a batch returns %d pictures at most; give the others save, or send them in another", maxPictures)
		}
		if err != nil {
			failure := b.atStep(i, err)
			if i > 0 {
				failure.Message += ". No step was run"
			}
			return nil, failure
		}
	}
	return steps, nil
}

func (b *Browser) atStep(i int, err error) *Error {
	e := b.explain(err)
	e.Step = &i
	return e
}

func (b *Browser) run(ctx context.Context, request BatchRequest, how running) (*BatchResult, *Error) {
	steps, failure := b.checkSteps(request.Steps)
	if failure != nil {
		return nil, failure
	}
	ctx, c, leave, refusal := b.enterFor(ctx, request, &steps[0], how.reuse)
	defer leave()
	c.picturesInMemory, c.startsTask = request.InMemory, how.startsTask
	if refusal == nil {
		refusal = c.admit(steps, request.SnapshotID)
	}

	deadline, _ := ctx.Deadline()
	reserve := min(replyReserve, time.Until(deadline)/10)
	stepCtx, cancel := countdown.WithDeadline(ctx, deadline.Add(-reserve))
	defer cancel()
	result := &BatchResult{Steps: []StepResult{}}
	if how.whole {
		result.From.URL = steps[0].URL
	} else if c.tab != nil {
		result.From = Location{c.safeURL(c.tab.shown.url), c.tab.shown.title}
	}
	for i, step := range steps {
		if i > 0 {
			refusal = c.makeWay(stepCtx)
		}
		deadline, _ = ctx.Deadline()
		// A step is not begun without the time to see it through.
		if needs := reserve + min(step.timeout(defaultTimeout), defaultTimeout, 2*reserve) + step.lasts(); i > 0 && refusal == nil && time.Until(deadline) < needs {
			failure = b.atStep(i, fail(code.Timeout, "the call ran out of time; step %d is next, and was not started", i))
			break
		}
		c.keysFollow = i+1 < len(steps) && steps[i+1].continuesTyping()
		done, err := c.step(stepCtx, step, request.SnapshotID, refusal)
		if done != (StepResult{}) {
			result.Steps = append(result.Steps, done)
		}
		if err != nil {
			failure = b.atStep(i, err)
			break
		}
	}
	c.hintAtBatching(how, len(steps))
	result.Observation = c.closingObservation(ctx, how, failure)
	return result, failure
}

// admit checks the snapshot that the steps rest on.
func (c *call) admit(steps []Step, snapshotID string) error {
	if snapshotID == "" {
		if !c.options.BareRefs && slices.ContainsFunc(steps, Step.usesRef) {
			return fail(code.SnapshotRequired, "a ref needs the snapshot_id of the latest reply; or target by name, which needs none")
		}
		return nil
	}
	if c.tab == nil {
		return c.noTab
	}
	if _, ok := c.snapshot(snapshotID); !ok {
		return fail(code.StaleSnapshot, "snapshot %s is spent or unknown, so nothing was done; check the page, and use the newest snapshot_id", c.quote(snapshotID))
	}
	return nil
}

// step runs one step, or with a refusal only gives it its receipt.
func (c *call) step(ctx context.Context, step Step, snapshotID string, refusal error) (StepResult, error) {
	if !step.kind().Reads {
		ended, err := c.attempt(ctx, step, snapshotID, refusal)
		return StepResult{Receipt: ended.Receipt, Attempt: &ended}, err
	}
	if refusal != nil {
		return StepResult{}, refusal
	}
	if c.tab == nil {
		return StepResult{}, c.noTab
	}
	err := (&attempt{call: c, step: step}).expect(ctx)
	if err != nil {
		return StepResult{}, err
	}
	read, err := handlers[step.Kind].read(c, ctx, step)
	if err != nil {
		return StepResult{}, err
	}
	return StepResult{Result: read}, nil
}

// closingObservation never fails the call: the steps are done, whether or not the page can be read.
func (c *call) closingObservation(ctx context.Context, how running, failure *Error) *Observation {
	if c.tab != nil && errors.Is(c.tab.State().Err, chrome.ErrTabClosed) && ctx.Err() == nil {
		c.leaveClosedTab(ctx)
	}
	if c.tab == nil || errors.Is(ctx.Err(), context.Canceled) || c.known(c.tab.Tab) == nil {
		return nil
	}
	o, err := c.closingView(ctx, how, failure)
	if err != nil {
		c.note("unverified", "the page could not be read afterwards: %s", c.explain(err).Message)
		return c.observation(c.tab.State(), listing{})
	}
	if !o.Diff || o.Text != "" {
		c.pageChanged()
	}
	return o
}

func (c *call) closingView(ctx context.Context, how running, failure *Error) (*Observation, error) {
	if how.query == "" || failure != nil {
		// Whoever sends a stale snapshot has missed a reply, so a diff would tell too little.
		return c.viewAfterAction(ctx, (how.whole && failure == nil) || (failure != nil && failure.Code == code.StaleSnapshot))
	}
	page, state, err := c.read(ctx, chrome.Scope{View: true})
	if err != nil {
		return nil, err
	}
	c.tab.show(c.viewOf(page, state))
	return c.observe(ctx, ObserveRequest{Query: how.query})
}
