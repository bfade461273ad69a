package goal

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
	"github.com/leanbrowser/leanbrowser-mcp/internal/goal/judge"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// minTokens is the smallest that a request is made for a judge that finds it too long.
const minTokens = 1500

// turn looks, asks, and then ends the run or makes one move.
func (r *Run) turn(ctx, pause context.Context) error {
	if pause.Err() != nil {
		return errPaused
	}
	if !r.begun {
		return r.begin(ctx)
	}
	found, err := r.lookForExpected(ctx)
	if err != nil {
		return err
	}
	p := r.page
	look := Look{State: p.state, URL: p.url, Title: p.title}
	if found {
		return r.conclude(ctx, pause, look, verdict{status: Success, reason: "the page shows " + snapshot.Quote(r.result.Expect)})
	}
	if v, forced := r.forced(); forced {
		return r.conclude(ctx, pause, look, v)
	}
	if spent := r.spent(); spent.status == MaxSteps && r.limits.Stepwise && r.task.Expect != "" {
		// No answer could make this a success, so none is waited for.
		if r.showsSoon(ctx) {
			return nil
		}
		return r.conclude(ctx, pause, look, spent)
	}
	return r.followJudge(ctx, pause, look)
}

// followJudge asks about the page, and carries out what the answers come to.
func (r *Run) followJudge(ctx, pause context.Context, look Look) error {
	q, err := r.await(ctx, pause)
	if q == nil {
		return err
	}
	a := answers(q.reply.Answers)
	look.Answers, look.Usage, look.CostUSD = abridged(a), q.reply.Usage, q.reply.CostUSD
	look.Options = r.values.optionsOf(q.request, look.Answers)
	v := decide(r.facts(q.situation), a)
	if (a.done() >= r.result.Judge.LastBar || v.status == Stuck) && r.showsSoon(ctx) {
		return nil
	}
	if v.status == Stuck && r.task.Expect != "" {
		v.reason += ", and the page does not show " + snapshot.Quote(r.result.Expect)
	}
	if blocked := a.blocker(); blocked != none && (v.status == NeedsUser || v.status == Stuck) {
		r.result.Blocker = blocked
	}
	if a.worse() {
		r.memory.banLast()
	}
	if v.status == "" && v.move == nil {
		v.move = &move{action: a[action].Choice}
	}
	return r.conclude(ctx, pause, look, v)
}

// showsSoon waits once in each state for the expected text, which may be a moment behind.
func (r *Run) showsSoon(ctx context.Context) bool {
	if r.task.Expect == "" || r.awaited[r.page.state] || r.page.dialog != nil {
		return false
	}
	r.awaited[r.page.state] = true
	return r.shows(ctx, expectMS)
}

func (r *Run) begin(ctx context.Context) error {
	// A judge that does not say what it is gets the cautious bar; one that is away fails its first question.
	profile, _ := r.Judge.Identify(ctx)
	r.result.Judge, r.limits = profile, profile.Limits
	if err := r.keep(); err != nil {
		return err
	}
	r.report()
	r.warn(r.Journal.prune())
	err := r.open(ctx)
	r.begun = err == nil
	return err
}

// spent is the end that the memory or the count of steps asks for, if any.
func (r *Run) spent() verdict {
	if why := r.memory.stuck(r.page); why != "" {
		return verdict{status: Stuck, reason: why}
	}
	if len(r.result.Steps) >= r.task.MaxSteps {
		return verdict{status: MaxSteps, reason: fmt.Sprintf("the goal was not reached in %s", figures.Counted(r.task.MaxSteps, "step"))}
	}
	return verdict{}
}

// forced is the verdict on a page that leaves nothing to ask.
func (r *Run) forced() (v verdict, forced bool) {
	switch p := r.page; {
	case p.dialog != nil && p.dialog.kind == "alert":
		v = verdict{move: dialogMoves(p.dialog)[0], reason: "an alert has no other answer"}
	case !p.failed:
		return v, false
	case r.memory.wayBack(p) == nil:
		return verdict{status: Stuck, reason: "the page could not be loaded, and there is no way back"}, true
	default:
		v = verdict{move: r.memory.wayBack(p), retreat: true, reason: "the page could not be loaded"}
	}
	if spent := r.spent(); spent.status != "" {
		return spent, true
	}
	return v, true
}

func (r *Run) situation() situation {
	p := r.page
	r.values.reveal(p)
	o := offerOn(p, r.values.list, r.terms, func(m *move) bool { return r.memory.banned(p, m) || (m.action == typing && r.allTried(m)) },
		func(m *move) bool { return r.memory.made[ban{p.url, m.place()}] })
	if way := r.memory.wayBack(p); way != nil {
		o[back] = []*move{way}
	}
	return situation{goal: r.result.Goal, terms: r.terms, page: p, values: r.values.list, notices: r.notices, history: r.history, offer: o}
}

// allTried tells whether every value has been typed into a field in vain.
func (r *Run) allTried(field *move) bool {
	for _, v := range r.values.list {
		if !r.memory.banned(r.page, field.entering(v, false)) || !r.memory.banned(r.page, field.entering(v, true)) {
			return false
		}
	}
	return true
}

func (r *Run) facts(s situation) facts {
	return facts{situation: s, bar: r.result.Judge.Bar, lastBar: r.result.Judge.LastBar, provable: r.task.Expect == "" && r.page.dialog == nil,
		spent: r.spent(), undo: r.memory.undo(r.page), canSignIn: r.values.canSignIn(r.page), refused: r.memory.refused,
		banned: func(m *move) bool { return r.memory.banned(s.page, m) }}
}

func (r *Run) request(s situation) judge.Request {
	if r.limits.Stepwise {
		return r.facts(s).shortRequest(r.limits)
	}
	return s.request(r.limits)
}

// conclude carries a verdict out. A move is not begun once the call should end; the answer then keeps for the next.
func (r *Run) conclude(ctx, pause context.Context, look Look, v verdict) error {
	if v.status == "" && pause.Err() != nil {
		return errPaused
	}
	r.Close()
	look.Picture = r.picture(ctx)
	if v.status != "" {
		r.result.LastLook = &look
		r.end(v.status, v.reason)
		return nil
	}
	return r.act(ctx, look, v)
}

// question is a request on its way. It outlives a call, so that a judge slower than one still gets through.
type question struct {
	situation situation
	request   judge.Request
	cancel    context.CancelFunc
	// done is closed once reply or err is set.
	done    chan struct{}
	reply   *judge.Reply
	err     error
	counted bool
	// bar is set if it was fitted for this request.
	bar float64
}

// await returns the judge's answers about the page. Without them or an error, the run has ended or the turn starts over.
func (r *Run) await(ctx, pause context.Context) (*question, error) {
	if q := r.pending; q != nil && (q.situation.page.sequence != r.page.sequence || q.situation.page.url != r.page.url) {
		r.Close()
	}
	if r.pending == nil && !r.send(ctx) {
		return nil, nil
	}
	q := r.pending
	select {
	case <-q.done:
	case <-pause.Done():
		return nil, errPaused
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if profile := &r.result.Judge; q.bar > 0 {
		profile.Bar, profile.LastBar, profile.Why, profile.Unfitted = q.bar, q.bar, "the run fitted that bar to the model", false
	}
	if errors.Is(q.err, ErrCannotTell) {
		return nil, code.Fail(code.JudgeFailed, "the model cannot be the only judge of success, since %v; give the text to expect, or serve a larger model", q.err)
	}
	if r.count(q); q.err == nil {
		return q, nil
	}
	if r.Close(); judge.TooLong(q.err) && r.limits.Tokens/2 >= minTokens {
		r.limits.Tokens /= 2
		return nil, nil
	}
	return nil, cmp.Or(context.Cause(ctx), error(code.Fail(code.JudgeFailed, "%v", q.err)))
}

// send starts a request, or ends the run if the budget does not cover it.
func (r *Run) send(ctx context.Context) bool {
	q := &question{situation: r.situation(), done: make(chan struct{})}
	q.request = r.request(q.situation)
	tokens, _ := q.request.Tokens()
	if cost := r.Judge.Cost(tokens); r.result.CostUSD+cost > r.task.BudgetUSD {
		r.end(BudgetExhausted, fmt.Sprintf("$%.6f is spent, and the next request, at about $%.6f, would pass the budget of $%g", r.result.CostUSD, cost, r.task.BudgetUSD))
		return false
	}
	ctx, q.cancel = context.WithTimeoutCause(context.WithoutCancel(ctx), r.task.MaxTime, errors.New("the judge did not answer in the run's time"))
	r.pending = q
	fit := r.result.Judge.Unfitted && r.task.Expect == ""
	go func() {
		defer close(q.done)
		if fit {
			if q.bar, q.err = FitBar(ctx, r.Judge); q.err != nil {
				return
			}
		}
		q.reply, q.err = r.Judge.Ask(ctx, q.request)
	}()
	return true
}

func (r *Run) count(q *question) {
	if q.counted || q.reply == nil {
		return
	}
	q.counted = true
	record := &r.result.Record
	record.Usage.Requests++
	record.Usage.InputTokens += q.reply.Usage.InputTokens
	record.Usage.OutputTokens += q.reply.Usage.OutputTokens
	record.Model, record.CostUSD = q.reply.Model, r.Judge.Cost(record.Usage.InputTokens)
}

// Close gives up a request that is on its way, and waits for it to end. The run can still go on.
func (r *Run) Close() {
	if q := r.pending; q != nil {
		q.cancel()
		<-q.done
		r.count(q)
		r.pending = nil
	}
}
