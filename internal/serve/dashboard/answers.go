package dashboard

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"net/http"
	"slices"
	"strconv"

	"github.com/leanbrowser/leanbrowser-mcp/internal/goal"
	"github.com/leanbrowser/leanbrowser-mcp/internal/goal/judge"
	"github.com/leanbrowser/leanbrowser-mcp/internal/goal/model"
)

// answerView is an answer with its options, the likeliest first. It is made of lists, since a key may be any name, such as __proto__.
type answerView struct {
	Question string `json:"question"`
	judge.Answer
	Options []optionView `json:"options"`
}

type optionView struct {
	Key string `json:"key"`
	// Words is empty where they are not known.
	Words string `json:"words"`
	// P is nil if the judge gave none.
	P *float64 `json:"p"`
}

func viewAnswers(answers map[string]judge.Answer, words goal.Options) []answerView {
	views := []answerView{}
	for _, id := range slices.Sorted(maps.Keys(answers)) {
		v := answerView{Question: id, Answer: answers[id], Options: []optionView{}}
		odds, chosen := v.Probabilities, v.Choice
		if v.Noul != nil {
			odds = map[string]float64{"true": *v.Noul, "false": 1 - *v.Noul}
		} else if v.Score != nil && len(odds) == 0 {
			chosen = strconv.Itoa(int(math.Round(*v.Score)))
		}
		if _, given := odds[chosen]; !given && chosen != "" {
			v.Options = append(v.Options, optionView{chosen, words[id][chosen], nil})
		}
		for _, key := range slices.SortedFunc(maps.Keys(odds), func(a, b string) int { return cmp.Or(cmp.Compare(odds[b], odds[a]), cmp.Compare(a, b)) }) {
			v.Options = append(v.Options, optionView{key, words[id][key], new(odds[key])})
		}
		views = append(views, v)
	}
	return views
}

func wordsOf(request judge.Request) goal.Options {
	words := goal.Options{}
	for _, q := range request.Questions {
		words[q.ID] = map[string]string{}
		for _, option := range q.Options {
			words[q.ID][option.Name], _ = option.Value.(string)
		}
		for level, text := range q.Levels {
			words[q.ID][strconv.Itoa(level)], _ = text.(string)
		}
	}
	return words
}

// judgeProfile is null when there is no judge, and says only stopped of a local model that is.
func (s *server) judgeProfile(r *http.Request) (any, error) {
	a, err := s.App.Reloaded()
	if err != nil {
		return nil, err
	}
	j, err := a.Judge()
	switch {
	case errors.Is(err, judge.ErrNone):
		return nil, nil
	case errors.Is(err, model.ErrStopped):
		return map[string]bool{"stopped": true}, nil
	case err != nil:
		return nil, err
	}
	profile := j.Describe(r.Context())
	profile.URL = redacted(profile.URL)
	return profile, nil
}

func (s *server) askJudge(r *http.Request) (any, error) {
	text, err := readBody(r)
	if err != nil {
		return nil, err
	}
	request, err := judge.ParseRequest(text)
	if err != nil {
		return nil, err
	}
	a, err := s.App.Reloaded()
	if err != nil {
		return nil, err
	}
	reply, err := a.AskJudge(r.Context(), request)
	if err != nil {
		return nil, err
	}
	return struct {
		*judge.Reply
		Worded []answerView `json:"worded"`
	}{reply, viewAnswers(reply.Answers, wordsOf(request))}, nil
}
