// Package rhetoric finds the English wording with which a text pushes, overstates or evades. It knows nothing of what is true.
package rhetoric

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
)

// Mark is one such wording.
type Mark struct {
	Family string `json:"family"`
	Text   string `json:"text"`
	// Context is the text with the words around it.
	Context string `json:"context"`

	start int
}

type family struct {
	name, pattern string
	// unless, if it matches what follows a mark, takes that back.
	unless string
}

const participle = `(?:\pL{2,}ed|made|done|given|taken|sent|lost|told|paid|sold|held|kept|left|put|set|cut|hit|shot|shut|built|found|chosen|stolen|broken|hidden|written|withdrawn|thrown|forgotten|laid)`

// families are in the order in which they claim a word, so that "it is believed" is one mark.
var families = []family{
	{name: "pressure", pattern: `(?:act|buy|order|call|book|sign up) (?:now|today|fast)|hurry|last chance|limited time|while (?:stocks?|supplies) lasts?|don't miss|` +
		`only \d+ (?:left|remaining)|(?:ends|expires) (?:soon|today|tonight)|before it's too late|selling fast|urgent(?:ly)?|immediately|today only|now or never`},
	{name: "unnamed_sources", pattern: `(?:experts?|scientists|researchers|doctors|studies|research|sources|critics|analysts|insiders|officials|observers|(?:some|many)(?: people)?) ` +
		`(?:says?|said|agrees?|believes?|claims?|shows?|suggests?|warns?|proves?|argues?)|it (?:is|was|has been) (?:widely |often )?(?:said|believed|known|reported|thought|claimed)|` +
		`according to (?:some |many )?(?:experts|sources|reports|studies|insiders)|reportedly|allegedly`},
	{name: "agentless_passives", pattern: `(?:was|were|(?:has|have|had) been|(?:is|are) being|will be) (?:\pL+ly |not )?` + participle, unless: `^[^.!?;\n]{0,60}\bby\b`},
	{name: "absolutes", pattern: `always|never|everyone|everybody|nobody|no one|guaranteed|impossible|undeniabl[ey]|certainly|definitely|without (?:a )?doubt|without exception|100 ?(?:%|percent)`},
	{name: "hedges", pattern: `(?-i:may)|might|could|perhaps|maybe|possibly|probably|arguably|seems?|appears? to|tends? to|somewhat|likely|in some cases`},
	{name: "intensifiers", pattern: `very|really|extremely|incredibly|absolutely|totally|utterly|hugely|truly|highly|massive(?:ly)?|shocking(?:ly)?|amazing(?:ly)?|unbelievabl[ey]`},
}

// Families are their names.
func Families() (names []string) {
	for _, f := range families {
		names = append(names, f.name)
	}
	return names
}

var loosely = strings.NewReplacer(" ?", `[ \x{a0}]?`, " ", `[ \x{a0}]+`, "'", "['’]").Replace

var compiled = sync.OnceValue(func() (list []struct{ mark, unless *regexp.Regexp }) {
	list = make([]struct{ mark, unless *regexp.Regexp }, len(families))
	for i, f := range families {
		list[i].mark = regexp.MustCompile(`(?i)\b(?:` + loosely(f.pattern) + `)`)
		if list[i].mark.Longest(); f.unless != "" {
			list[i].unless = regexp.MustCompile(`(?i)` + f.unless)
		}
	}
	return list
})

// Marks returns a text's, in its order.
func Marks(text string) (marks []Mark) {
	claimed := make([]bool, len(text))
	for i, f := range compiled() {
		for _, at := range f.mark.FindAllStringIndex(text, -1) {
			start, end := at[0], at[1]
			before, _ := utf8.DecodeLastRuneInString(text[:start])
			after, _ := utf8.DecodeRuneInString(text[end:])
			if fold.InWord(before) || fold.InWord(after) || slices.Contains(claimed[start:end], true) || (f.unless != nil && f.unless.MatchString(text[end:])) {
				continue
			}
			for n := start; n < end; n++ {
				claimed[n] = true
			}
			marks = append(marks, Mark{families[i].name, text[start:end], around(text, start, end), start})
		}
	}
	slices.SortFunc(marks, func(a, b Mark) int { return cmp.Compare(a.start, b.start) })
	return marks
}

// contextBytes is about how much is quoted on each side of a mark.
const contextBytes = 50

// around is a part of a text with the whole words near it on its line.
func around(text string, start, end int) string {
	before, after := text[max(0, start-contextBytes):start], text[end:min(len(text), end+contextBytes)]
	if at := strings.LastIndexByte(before, '\n'); at >= 0 {
		before = before[at:]
	} else if start > contextBytes {
		_, before, _ = strings.Cut(before, " ")
	}
	if at := strings.IndexByte(after, '\n'); at >= 0 {
		after = after[:at]
	} else if end+contextBytes < len(text) {
		after = after[:max(0, strings.LastIndexByte(after, ' '))]
	}
	return fold.Spaces(before + text[start:end] + after)
}
