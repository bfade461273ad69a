package goal

import (
	"net/url"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/ordered"
	"github.com/leanbrowser/leanbrowser-mcp/internal/goal/judge"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// A small model on this machine pays for each token with time, and loses its way in long lists.
// It can also be asked one question after another. So it gets a short state, one ranked list of whole moves,
// and only the questions that its last answer calls for. The ranking weighs its answer, and so decides where the model is unsure.

// nextMove is the id of the question that stands for action and the targets.
const nextMove = "move"

const (
	shortTextTokens = 400
	shortHistory    = 4
	shortRowChars   = 50
	// movesAtOnce is how many moves are offered before "none of these" brings the next.
	movesAtOnce = 16
)

var shortDone = judge.Question{ID: goalDone, Type: judge.Noul, Instructions: "Does the page show that the goal has already been reached?"}

var shortBlocker = judge.Question{ID: blocker, Type: judge.Choice, HideKeys: true, Instructions: "What blocks the goal on this page?", Options: options(
	none, "Nothing", login, "A login is required", challenge, "A CAPTCHA", consent, "A cookie banner", errorPage, "An error page",
	missingInformation, "A value is needed that was not given")}

// shortState ends with the goal, so that the question follows it. What is empty is left out.
func shortState(goal, address, title, text string, inputs, notices, history []string) (state ordered.Object) {
	path := ""
	if u, err := url.Parse(address); err == nil {
		path = strings.TrimSuffix(u.Path, "/")
	}
	if strings.Contains(text, title) {
		title = ""
	}
	fields := options("path", snapshot.Shorten(path, 100), "title", snapshot.Shorten(title, 100), "page", text, "notices", strings.Join(notices, "\n"),
		"moves so far", strings.Join(history[max(0, len(history)-shortHistory):], "\n"), "inputs", strings.Join(inputs, ", "), "goal", goal)
	return slices.DeleteFunc(fields, func(field ordered.Field) bool { return field.Value == "" })
}

func (f facts) shortRequest(limits judge.Limits) judge.Request {
	text := f.page.excerpt(f.terms, min(shortTextTokens, limits.Tokens/4), briefly)
	r := judge.Request{State: shortState(f.goal, f.page.url, f.page.title, text, f.inputNames(), latest(f.notices, shortTextTokens/2), f.history)}
	if f.provable {
		r.Questions = append(r.Questions, shortDone)
	}
	if r.Questions = append(r.Questions, shortBlocker); f.spent.status != "" {
		return r
	}
	var after judge.Condition
	for moves := range slices.Chunk(f.offer.merged(f.terms), max(min(movesAtOnce, limits.Options-1), 1)) {
		q := judge.Question{ID: nextMove, Type: judge.Choice, HideKeys: true, If: after, Instructions: "Which is the best next move for the goal?"}
		for _, m := range moves {
			q.Options, q.Prior = append(q.Options, options(m.wholeKey(), m.inWords())...), append(q.Prior, m.prior)
		}
		q.Options, q.Prior = append(q.Options, options(none, "None of these")...), append(q.Prior, unlikely)
		r.Questions, after = append(r.Questions, q), judge.Condition{ID: nextMove, Choice: none}
	}
	for _, field := range f.offer[typing] {
		r.Questions = append(r.Questions, f.aboutField(field, limits)...)
	}
	return r
}

// aboutField asks what code cannot tell, once a field has been chosen: which value, and whether Enter follows.
func (f facts) aboutField(field *move, limits judge.Limits) (questions []judge.Question) {
	chosen := judge.Condition{ID: nextMove, Choice: field.wholeKey()}
	if candidates := field.candidates(f.values); len(candidates) > 1 {
		q := judge.Question{ID: typeValue, Type: judge.Choice, HideKeys: true, If: chosen, Instructions: "Which value belongs in " + field.target + "?"}
		for _, v := range candidates[:min(len(candidates), max(limits.Options, 2))] {
			if q.Options = append(q.Options, options(v.key, v.description())...); slices.Contains(field.named, v) {
				q.Prior = append(q.Prior, likely)
			}
		}
		questions = append(questions, q)
	}
	if !slices.ContainsFunc(slices.Concat(f.offer[typing], f.offer[choose]), func(other *move) bool { return other != field && other.called() }) {
		q := judge.Question{ID: submitAfterType, Type: judge.Noul, If: chosen, Instructions: "Is " + field.target + " the last thing to fill in or choose before its form is sent?"}
		if field.control != nil && field.control.is("searchbox") {
			q.Prior = []float64{likely}
		}
		questions = append(questions, q)
	}
	return questions
}

// briefly words a line without refs or roles. One of links alone is left out, since the moves name those.
func briefly(l *line) string {
	says := func(span snapshot.Span) bool {
		return (span.Control != nil && span.Control.Role != "link") || strings.ContainsFunc(span.Text, fold.InWord)
	}
	if !l.isHeading() && !slices.ContainsFunc(l.Spans, says) {
		return ""
	}
	return l.Prefix + l.words(func(c *snapshot.Control) string {
		return "[" + strings.Join(slices.DeleteFunc(slices.Concat([]string{c.Name, c.Value}, c.States), func(part string) bool { return part == "" }), ": ") + "]"
	})
}

// merged is every move in one ranking. Those that need no control come last.
func (o offer) merged(terms []string) []*move {
	return slices.Concat(rank(slices.Concat(o[typing], o[choose], o[click]), terms, movesAtOnce/4), o[scroll], o[back], o[wait])
}

func (m *move) wholeKey() string { return strings.TrimSuffix(m.action+"_"+m.key, "_") }

func (m *move) inWords() string {
	text := m.description()
	if m.control != nil && m.control.row != "" {
		text = strings.Replace(text, snapshot.Quote(m.control.row), quote(m.control.row, shortRowChars), 1)
	}
	if m.action == typing {
		text = "into " + text
	}
	return strings.TrimSpace(m.action + " " + text)
}

// chosenWhole is the move that the answers to a short request name.
func (f facts) chosenWhole(a answers) (_ *move, stopped bool) {
	moves := f.offer.merged(f.terms)
	at := slices.IndexFunc(moves, func(m *move) bool { return m.wholeKey() == a[nextMove].Choice })
	if at < 0 {
		return nil, f.spent.status == ""
	}
	m := moves[at]
	if m.action != typing {
		return m, false
	}
	candidates := m.candidates(f.values)
	v := candidates[max(0, slices.IndexFunc(candidates, func(v *value) bool { return v.key == a[typeValue].Choice }))]
	submit := a.yes(submitAfterType) >= 0.5
	// Whether Enter follows is the one thing left to vary, once the judge's way has been tried in vain.
	return m.entering(v, submit != f.banned(m.entering(v, submit))), false
}
