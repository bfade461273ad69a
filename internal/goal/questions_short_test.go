package goal

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/goal/judge"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// shortFacts are those of a first look, but for the moves that hold the text of made.
func shortFacts(p *page, goal, made string, vs ...*value) facts {
	never := func(*move) bool { return false }
	o := offerOn(p, vs, terms(goal), never, func(m *move) bool { return made != "" && strings.Contains(m.target, made) })
	return facts{situation: situation{goal: goal, terms: terms(goal), page: p, values: vs, offer: o}, provable: true, banned: never}
}

var shortLimits = judge.Limits{Tokens: 8192, Options: 50, Stepwise: true}

func input(name string) *value { return &value{source: fromInput, name: name, key: name} }

func TestAShortRequestRanksWholeMoves(t *testing.T) {
	p := pageOf([]any{ctl("link", "Home"), " ", ctl("link", "Send later")}, "## Write to us", []any{"Send it all ", ctl("button", "")}, ctl("button", "Send"),
		ctl("checkbox", "I'm not a robot"), ctl("textbox", "Town"), ctl("textbox", "Your name"), &snapshot.Control{Role: "textbox", Name: "Phone", Value: "555"})
	request := shortFacts(p, "Send it", "later", input("phone"), input("name"), input("town")).shortRequest(shortLimits)
	var got []string
	for _, q := range request.Questions {
		got = append(got, strings.TrimSpace(q.ID+" "+q.If.Choice))
		for i, option := range q.Options {
			switch q.ID {
			case nextMove:
				got = append(got, fmt.Sprintf("%.1f %s", q.Prior[i], option.Value))
			case typeValue:
				got = append(got, option.Name)
			}
		}
	}
	want := []string{"goal_done", "blocker", "move", `8.0 type into textbox "Town", empty`, `8.0 type into textbox "Your name", empty`, `4.0 click button "Send"`,
		`1.0 type into textbox "Phone", showing "555"`, `1.0 click link "Home"`, `0.3 click link "Send later"`, `0.3 click button "" in "Write to us | Send it all"`, "0.3 wait", "0.3 None of these",
		"type_value type_e7", "name", "phone", "town"}
	if err := request.Check(); err != nil || !slices.Equal(got, want) {
		t.Errorf("%v\n%s", err, strings.Join(got, "\n"))
	}
	if state := fmt.Sprint(request.State); strings.Contains(state, "Home") || !strings.Contains(state, "## Write to us\nSend it all []\n[Send]") || !strings.Contains(state, "[Phone: 555]") {
		t.Errorf("the state is %s", state)
	}
}

func TestEveryMoveOfALongPageIsOfferedInTurn(t *testing.T) {
	var rows []any
	for n := range 40 {
		rows = append(rows, strings.Repeat("words ", 200), ctl("link", fmt.Sprint("Chapter ", n)))
	}
	f := shortFacts(pageOf(rows...), "Find the ending", "")
	request, offered := f.shortRequest(shortLimits), 0
	for i, q := range request.Questions[2:] {
		if offered += len(q.Options) - 1; len(q.Options) > movesAtOnce+1 || (i > 0) != (q.If == judge.Condition{ID: nextMove, Choice: none}) {
			t.Errorf("round %d has %d options, if %v", i, len(q.Options), q.If)
		}
	}
	if offered != 41 || judge.Tokens(request.State) > 2*shortTextTokens {
		t.Errorf("%d moves are offered, with a state of %d tokens", offered, judge.Tokens(request.State))
	}
	if v := decide(f.withBar(), answers{nextMove: {Choice: "click_e40"}}); v.move == nil || v.move.target != `link "Chapter 39"` {
		t.Errorf("%+v", v)
	}
	if v := decide(f.withBar(), answers{nextMove: {Choice: none}}); v.status != Stuck {
		t.Errorf("%+v", v)
	}
}

func (f facts) withBar() facts {
	f.bar, f.lastBar = 0.5, 0.5
	return f
}

func TestEnterIsTriedOnceTypingAloneHasFailed(t *testing.T) {
	f := shortFacts(pageOf(ctl("searchbox", "Find")), "Find it", "", input("query"))
	if last := f.shortRequest(shortLimits).Questions[3]; last.ID != submitAfterType || last.Prior[0] != likely {
		t.Errorf("%+v", last)
	}
	a := answers{nextMove: {Choice: "type_e1"}, submitAfterType: {Noul: new(0.2)}}
	first, _ := f.chosen(a)
	f.banned = func(m *move) bool { return m.id == first.id }
	if second, _ := f.chosen(a); first.step.Submit || !second.step.Submit {
		t.Errorf("%+v, then %+v", first.step, second.step)
	}
}

func TestTheBarLiesAboveEveryUnreachedExample(t *testing.T) {
	for _, c := range []struct {
		unreached, reached []float64
		want               float64
	}{
		{[]float64{0.01, 0.05}, []float64{0.25, 0.3, 0.9, 0.95}, 0.15},
		{[]float64{0.1, 0.7}, []float64{0.2, 0.9, 0.92, 0.99}, 0.8},
		{[]float64{0.1, 0.7}, []float64{0.2, 0.6, 0.92, 0.99}, 0},
		{[]float64{0.99, 0.991}, []float64{0.992, 0.993, 0.994, 0.995}, 0},
	} {
		if got, err := barBetween(c.unreached, c.reached); got != c.want || errors.Is(err, ErrCannotTell) != (c.want == 0) {
			t.Errorf("%v: got %v, %v", c, got, err)
		}
	}
}
