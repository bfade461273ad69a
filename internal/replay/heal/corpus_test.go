package heal

import (
	"compress/gzip"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
)

var storeLooks = flag.String("looks", "", "make the corpus anew from this file, which the e2e tests write with -heal.looks")

const corpusPath = "testdata/corpus.jsonl.gz"

// example is a fingerprint, the elements that a page offered for it, and the answer.
type example struct {
	Name   string      `json:"name"`
	Target Fingerprint `json:"target"`
	// Value is that of a var, wherever it stands in the target.
	Value    string            `json:"value,omitempty"`
	Elements []browser.Element `json:"elements"`
	Want     string            `json:"want"`
}

func (x example) rank() []candidate {
	return rank(x.Target.Fill(func(text string) (string, []string) {
		if x.Value != "" && strings.Contains(text, x.Value) {
			return text, []string{x.Value}
		}
		return text, nil
	}).narrowed(), x.Elements)
}

// answer is "exact N" or "healed N" for the element that is taken, "ambiguous", "doubtful" if a rescue command would be asked, or "refused".
func (x example) answer() string {
	ranked := x.rank()
	switch best := winners(ranked); {
	case len(best) == 1 && best[0].grade == exact:
		return fmt.Sprint("exact ", best[0].index)
	case len(best) == 1:
		return fmt.Sprint("healed ", best[0].index)
	case len(best) > 1:
		return "ambiguous"
	case len(ranked) > 0 && ranked[0].grade == doubtful:
		return "doubtful"
	}
	return "refused"
}

// trimmed keeps the elements that the page put first and those that rank best, if the answer is of the same kind without the rest.
func (x example) trimmed() example {
	const kept = 3
	ranked, small := x.rank(), x
	small.Elements = nil
	for i, e := range x.Elements {
		if i < kept || slices.ContainsFunc(ranked[:kept], func(c candidate) bool { return c.index == i }) {
			small.Elements = append(small.Elements, e)
		}
	}
	if strings.Fields(small.answer())[0] != strings.Fields(x.answer())[0] {
		return x
	}
	return small
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readExamples(t *testing.T, path string) (examples []example) {
	file, err := os.Open(path)
	noError(t, err)
	defer file.Close()
	var lines io.Reader = file
	if strings.HasSuffix(path, ".gz") {
		lines, err = gzip.NewReader(file)
		noError(t, err)
	}
	for decoder := json.NewDecoder(lines); decoder.More(); {
		var x example
		noError(t, decoder.Decode(&x))
		examples = append(examples, x)
	}
	return examples
}

func writeCorpus(t *testing.T, looks []example) {
	file, err := os.Create(corpusPath)
	noError(t, err)
	packed := gzip.NewWriter(file)
	slices.SortStableFunc(looks, func(a, b example) int { return strings.Compare(a.Name, b.Name) })
	for _, x := range looks {
		x = x.trimmed()
		x.Want = x.answer()
		noError(t, json.NewEncoder(packed).Encode(x))
	}
	noError(t, errors.Join(packed.Close(), file.Close()))
}

// writtenCases reads testdata/cases.yaml, whose head says how a case is written.
func writtenCases(t *testing.T) (examples []example) {
	data, err := os.ReadFile("testdata/cases.yaml")
	noError(t, err)
	var cases []struct {
		Case, Value, Want string
		Was               yaml.Node
		Now               []yaml.Node
	}
	noError(t, yaml.Unmarshal(data, &cases))
	for _, c := range cases {
		x := example{Name: c.Case, Value: c.Value, Want: c.Want, Target: Fingerprint{Role: "button", Page: "/", Path: "main/button", Position: []int{100, 100}}}
		noError(t, c.Was.Decode(&x.Target))
		for _, changes := range c.Now {
			e := x.Target.element()
			e.Attributes, e.Slots, e.Key = maps.Clone(e.Attributes), x.Target.Slots, nil
			noError(t, changes.Decode(&e))
			x.Elements = append(x.Elements, e)
		}
		examples = append(examples, x)
	}
	return examples
}

func TestCorpus(t *testing.T) {
	if *storeLooks != "" {
		writeCorpus(t, readExamples(t, *storeLooks))
	}
	examples := append(writtenCases(t), readExamples(t, corpusPath)...)
	for _, x := range examples {
		if got := x.answer(); got != x.Want {
			t.Errorf("%s: %s, want %s", x.Name, got, x.Want)
		}
	}
	if !t.Failed() && !testing.Short() {
		t.Run("every row is needed", func(t *testing.T) { takeOutEachRow(t, examples) })
	}
}

// takeOutEachRow takes each row out of its table, and demands an answer that changes.
func takeOutEachRow(t *testing.T, examples []example) {
	slices.SortStableFunc(examples, func(a, b example) int { return len(a.Elements) - len(b.Elements) })
	missed := func(name string) {
		if !slices.ContainsFunc(examples, func(x example) bool { return x.answer() != x.Want }) {
			t.Errorf("no answer changes without %q; give it a case in testdata/cases.yaml, or delete it", name)
		}
	}
	for _, rules := range stages {
		withoutEach(rules, missed)
	}
	withoutEach(relationRules, missed)
	withoutEach(spotRules, missed)
	withoutEach(keyRules, missed)
	withoutEach(wordingRules, missed)
	withoutEach(addedWordRules, missed)
	withoutEach(droppedWordRules, missed)
	for _, weights := range [][]weight{identityWeights, placeWeights} {
		for i, w := range weights {
			weights[i].points = 0
			missed(w.name)
			weights[i] = w
		}
	}
}

func withoutEach[S, R any](rules []rule[S, R], run func(name string)) {
	for i, r := range rules {
		rules[i].when = func(S) bool { return false }
		run(r.name)
		rules[i] = r
	}
}
