package heal

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
)

//go:embed lexicon.txt
var lexiconText string

// sense is one meaning of the lexicon, named by its first word. The zero sense is that of an unknown word.
type sense struct {
	topic, name string
	// A thing is what a control is about, where other senses say what it does.
	grave, thing bool
	// alone means that the word has this sense only in a name with no object.
	alone bool
}

// maxPhrase is how many tokens an entry of the lexicon may have; a character of Chinese or Japanese is one.
const maxPhrase = 8

var lexicon = sync.OnceValue(func() map[string]sense {
	senses := map[string]sense{}
	var topic string
	var things bool
	for line := range strings.Lines(lexiconText) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		if line[0] == '+' || line[0] == '=' {
			topic, things = strings.TrimSpace(line[1:]), line[0] == '='
			continue
		}
		line, grave := strings.CutPrefix(line, "! ")
		phrases := strings.Split(line, ", ")
		for _, phrase := range phrases {
			senses[strings.Join(tokens(phrase), " ")] = sense{cmp.Or(topic, phrases[0]), phrases[0], grave, things, phrase[0] == '~'}
		}
	}
	return senses
})

// foldLabel is a text as it is compared: without case, spacing, Unicode form, quote style or a label's trailing mark.
func foldLabel(text string) string {
	text = fold.Name(text)
	if bare := strings.TrimRight(text, " :*"); bare != "" {
		return bare
	}
	return text
}

func unspaced(r rune) bool {
	return r > unicode.MaxASCII && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana))
}

// tokens splits a text into its words and numbers, without Latin accents.
func tokens(text string) (list []string) {
	var word []rune
	end := func() {
		if len(word) > 0 {
			list, word = append(list, string(word)), nil
		}
	}
	for _, r := range foldLabel(text) {
		switch {
		case unspaced(r):
			end()
			list = append(list, string(r))
		case r == '&':
			end()
			list = append(list, "and")
		case !unicode.In(r, unicode.L, unicode.N, unicode.M):
			end()
		default:
			if len(word) > 0 && unicode.IsDigit(word[0]) != unicode.IsDigit(r) {
				end()
			}
			if r > unicode.MaxASCII && unicode.Is(unicode.Latin, r) {
				r = []rune(norm.NFD.String(string(r)))[0]
			}
			word = append(word, r)
		}
	}
	end()
	return list
}

// term is a word, or a phrase of the lexicon.
type term struct {
	text string
	sense
}

func (t term) known() bool { return t.topic != "" }
func (t term) deed() bool  { return t.known() && !t.thing }

func (t term) takesObject() bool {
	return t.deed() && !slices.Contains([]string{"direction", "amount", "age", "version"}, t.topic)
}

// vague is true of a thing that any deed might be done to, as in "Save entry".
func (t term) vague() bool { return t.topic == "vague" || (t.topic == "slight" && t.name != "link") }

func (t term) number() bool { return !t.known() && hasDigit(t.text) }

func senseOf(phrase string) (sense, bool) {
	if known, ok := lexicon()[phrase]; ok || !strings.HasSuffix(phrase, "s") {
		return known, ok
	}
	singular := phrase[:len(phrase)-1]
	if stem, ok := strings.CutSuffix(phrase, "ies"); ok {
		singular = stem + "y"
	}
	known := lexicon()[singular]
	return known, known.thing
}

// terms reads a text by the lexicon's longest phrases, and leaves out filler.
func terms(text string) (list []term) {
	for rest := tokens(text); len(rest) > 0; {
		t, n := term{text: rest[0]}, 1
		for length := min(len(rest), maxPhrase); length > 0; length-- {
			phrase := strings.Join(rest[:length], " ")
			if known, ok := senseOf(phrase); ok {
				t, n = term{phrase, known}, length
				break
			}
		}
		// A last single letter names something, as in "Plan A".
		if t.topic == "filler" && len(rest) == 1 && len(t.text) == 1 {
			t.sense = sense{}
		}
		// "Phone number" is a phone, but "Add link" is not "Add page".
		if t.topic == "slight" && (len(list) == 0 || !list[len(list)-1].takesObject()) {
			t.topic = "filler"
		}
		// Here these only join two words: "Sync on push", "Search in files".
		if (t.text == "in" || t.text == "on") && len(rest) > 1 && len(list) > 0 && (!list[len(list)-1].deed() || list[len(list)-1].name == "search") {
			t.topic = "filler"
		}
		if rest = rest[n:]; t.topic != "filler" {
			list = append(list, t)
		}
	}
	object := slices.ContainsFunc(list, func(t term) bool { return !t.alone && t.name != "settings" })
	for i, t := range list {
		if list[i].alone = false; t.alone && object {
			list[i].name = t.text
		}
	}
	return list
}

// knownLanguage tells whether the lexicon has the negations and the qualifiers of a language, given by its tag.
func knownLanguage(tag string) bool {
	language, _, _ := strings.Cut(strings.ToLower(tag), "-")
	return slices.Contains([]string{"en", "de", "fr", "es", "pt", "it", "nl", "ru"}, language)
}

func isGrave(name string) bool {
	return slices.ContainsFunc(terms(name), func(t term) bool { return t.grave })
}

// actsOnItsRow tells whether a name, such as Edit or Add to cart, leaves it to the text around it to say what is acted on.
func actsOnItsRow(name string) bool {
	list := terms(name)
	if len(list) == 0 || len(list) > 2 || !list[len(list)-1].deed() {
		return false
	}
	return slices.ContainsFunc(list, func(t term) bool {
		return t.grave || t.name == "approve" || slices.Contains(strings.Fields("editing copying showing choosing switch replying transfer archiving lists membership"), t.topic)
	})
}

// leansOnItsPlace tells whether a name, such as Run or Transfer, is one word that is not among the harmless
// ones of any form, so that only the text around it says what it will do.
func leansOnItsPlace(name string) bool {
	list := terms(name)
	if len(list) != 1 || list[0].thing {
		return false
	}
	return !slices.Contains(strings.Fields("outcome direction search reloading arranging session"), list[0].topic) && !slices.Contains([]string{"go", "enter"}, list[0].text)
}
