package records

import (
	"encoding/json"
	flags "flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/ordered"
)

var update = flags.Bool("update", false, "rewrite testdata/scores.txt; the answers themselves are never rewritten")

// corpusList is one list of a real page, with the rows that the page's own data gives.
type corpusList struct {
	name string
	page *Page
	rows []ordered.Object
}

func fileText(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func corpus(t testing.TB) (lists []corpusList) {
	paths, _ := filepath.Glob("testdata/corpus/*.json")
	for _, path := range paths {
		var answers struct {
			URL   string
			Lists [][]ordered.Object
		}
		if err := json.Unmarshal([]byte(fileText(t, path)), &answers); err != nil {
			t.Fatal(err)
		}
		stem := strings.TrimSuffix(path, ".json")
		page, err := Parse(answers.URL, "", fileText(t, stem+".html"), nil)
		if err != nil {
			t.Fatal(err)
		}
		for i, rows := range answers.Lists {
			lists = append(lists, corpusList{fmt.Sprintf("%s/%d", filepath.Base(stem), i+1), page, rows})
		}
	}
	return lists
}

// examples are up to four rows that have every field, from all over the list.
func (l corpusList) examples() (examples []ordered.Object) {
	whole := filter(l.rows, func(row ordered.Object) bool { return CheckExample(row) == nil })
	n := min(len(whole), 4)
	for i := range n {
		examples = append(examples, whole[i*(len(whole)-1)/max(n-1, 1)])
	}
	return examples
}

// score is "right+wrong": the records that are the list's in every value, and the others.
func (l corpusList) score(reading *Reading) string {
	left, right := map[string]int{}, 0
	for _, row := range l.rows {
		left[Identity(row)]++
	}
	for _, record := range reading.Records {
		if left[Identity(record)]--; left[Identity(record)] >= 0 {
			right++
		}
	}
	return fmt.Sprintf("%d+%d", right, len(reading.Records)-right)
}

// scores is the list's line in testdata/scores.txt.
func (l corpusList) scores() string {
	line := fmt.Sprintf("%s, %d rows:", l.name, len(l.rows))
	for _, example := range l.examples() {
		if _, reading, err := Infer(l.page, example, false); err != nil {
			line += " refused"
		} else {
			line += " " + l.score(reading)
		}
	}
	return line + "\n"
}

func TestCorpus(t *testing.T) {
	const path = "testdata/scores.txt"
	stored, all := fileText(t, path), ""
	for _, list := range corpus(t) {
		line := list.scores()
		if all += line; !*update && !strings.Contains(stored, line) {
			t.Errorf("not the stored score: %s", line)
		}
	}
	if *update {
		if err := os.WriteFile(path, []byte(all), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if len(all) != len(stored) {
		t.Error("the scores are not those of this corpus")
	}
}

// The first release wrote these recipes, and read these scores with them.
func TestReleasedRecipesReadTheSame(t *testing.T) {
	lists := map[string]corpusList{}
	for _, list := range corpus(t) {
		lists[list.name] = list
	}
	for line := range strings.Lines(fileText(t, "testdata/recipes-1.jsonl")) {
		var released struct {
			List, Score string
			Recipe      Recipe
		}
		if err := json.Unmarshal([]byte(line), &released); err != nil {
			t.Fatal(err)
		}
		list := lists[released.List]
		if got := list.score(stored(t, &released.Recipe).Apply(list.page)); got != released.Score {
			t.Errorf("%s: %s, not %s", list.name, got, released.Score)
		}
	}
}
