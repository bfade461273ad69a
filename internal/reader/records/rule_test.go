package records

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// without names the rule that a child process of TestEveryRuleIsNeeded does without.
const without = "RECORDS_WITHOUT_RULE"

type ruleTable interface {
	names() []string
	remove(name string)
}

func (table *rules[In, Out]) names() (names []string) {
	for _, rule := range *table {
		names = append(names, rule.name)
	}
	return names
}

func (table *rules[In, Out]) remove(name string) {
	if at := slices.Index(table.names(), name); at >= 0 {
		*table = slices.Delete(*table, at, at+1)
	}
}

var ruleTables = []ruleTable{
	&placeCosts, &rowForms, &partSigns, &listScores, &patternLearners,
	&recordSigns, &decorations, &nonRecords, &pickers, &alignedPickers, &similarities, &labels, &wholeTexts, &numberSplits,
	&pagerRanks, &breakages, &suspicions,
}

func TestMain(m *testing.M) {
	for _, table := range ruleTables {
		table.remove(os.Getenv(without))
	}
	m.Run()
}

func TestEveryTableIsListed(t *testing.T) {
	paths, _ := filepath.Glob("*.go")
	declaration, declared := regexp.MustCompile(`(?m)^var \w+ = rules\[`), 0
	for _, path := range paths {
		declared += len(declaration.FindAllString(fileText(t, path), -1))
	}
	if declared != len(ruleTables) {
		t.Errorf("the package has %d tables of rules, and ruleTables has %d", declared, len(ruleTables))
	}
}

func TestEveryRuleIsNeeded(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the package's tests once for each rule")
	}
	fails := func(rule string, selection ...string) bool {
		tests := exec.CommandContext(t.Context(), os.Args[0], append(selection, "-test.short", "-test.failfast")...)
		tests.Env = append(os.Environ(), without+"="+rule)
		output, _ := tests.CombinedOutput()
		return strings.Contains(string(output), "--- FAIL")
	}
	// The corpus is slow, so it comes last. Random pages prove no need.
	isMissed := func(rule string) bool {
		return fails(rule, "-test.skip=TestCorpus|TestAnyMarkup") || fails(rule, "-test.run=TestCorpus")
	}
	if isMissed("") {
		t.Fatal("the tests fail with every rule in place")
	}
	for _, table := range ruleTables {
		for _, rule := range table.names() {
			t.Run(rule, func(t *testing.T) {
				if !isMissed(rule) {
					t.Error("no test fails without this rule; delete it, or add the page that needs it")
				}
			})
		}
	}
}
