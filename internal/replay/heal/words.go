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
	// destructive is hard to undo. A thing is what a control is about; any other sense is an action.
	destructive, thing bool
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
		line, destructive := strings.CutPrefix(line, "! ")
		phrases := strings.Split(line, ", ")
		for _, phrase := range phrases {
			senses[strings.Join(tokens(phrase), " ")] = sense{cmp.Or(topic, phrases[0]), phrases[0], destructive, things, phrase[0] == '~'}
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

func (t term) known() bool    { return t.topic != "" }
func (t term) isAction() bool { return t.known() && !t.thing }

func (t term) takesObject() bool {
	return t.isAction() && !slices.Contains([]string{"direction", "amount", "age", "version"}, t.topic)
}

// dismisses is true of the words that, alone, only shut a form or a dialog.
func (t term) dismisses() bool { return t.name == "cancel" || t.name == "close" }

// isGeneric is true of a thing that any action might be done to, as in "Save entry".
func (t term) isGeneric() bool {
	return t.topic == "generic" || (t.topic == "optional" && t.name != "link")
}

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

// longestPhrase reads the first term of some tokens, and tells how many it took.
func longestPhrase(rest []string) (term, int) {
	for length := min(len(rest), maxPhrase); length > 0; length-- {
		phrase := strings.Join(rest[:length], " ")
		if known, ok := senseOf(phrase); ok {
			return term{phrase, known}, length
		}
	}
	return term{text: rest[0]}, 1
}

// isFiller tells whether a term says nothing after the one before it, which is zero at the start.
func isFiller(t, before term, last bool) bool {
	// "Phone number" is a phone, but "Add link" is not "Add page".
	optional := t.topic == "optional" && !before.takesObject()
	// These only join two words in "Sync on push" and "Search in files".
	joins := (t.text == "in" || t.text == "on") && !last && before.text != "" && (!before.isAction() || before.name == "search")
	return t.topic == "filler" || optional || joins
}

// terms reads a text by the lexicon's longest phrases, and leaves out filler.
func terms(text string) (list []term) {
	var before term
	for rest := tokens(text); len(rest) > 0; {
		t, n := longestPhrase(rest)
		// A last single letter names something, as in "Plan A".
		if t.topic == "filler" && len(rest) == 1 && len(t.text) == 1 {
			t.sense = sense{}
		}
		if !isFiller(t, before, len(rest) == 1) {
			list, before = append(list, t), t
		}
		rest = rest[n:]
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

func isDestructive(name string) bool {
	return slices.ContainsFunc(terms(name), func(t term) bool { return t.destructive })
}

// actsOnItsRow tells whether a name, such as Edit or Add to cart, leaves it to the text around it to say what is acted on.
func actsOnItsRow(name string) bool {
	list := terms(name)
	if len(list) == 0 || len(list) > 2 || !list[len(list)-1].isAction() {
		return false
	}
	return slices.ContainsFunc(list, func(t term) bool {
		return t.destructive || t.name == "approve" || slices.Contains(strings.Fields("editing copying showing choosing switch replying transfer archiving lists membership"), t.topic)
	})
}

// needsContext tells whether a name, such as Run or Transfer, is one word whose effect only the text around it tells.
// The words that any form has, such as Save and Next, need none.
func needsContext(name string) bool {
	list := terms(name)
	if len(list) != 1 || list[0].thing {
		return false
	}
	return !slices.Contains(strings.Fields("outcome direction search reloading arranging session"), list[0].topic) && !slices.Contains([]string{"go", "enter"}, list[0].text)
}

func startsWith(name string, senses ...string) bool {
	list := terms(name)
	return len(list) > 0 && slices.Contains(senses, list[0].name)
}

// isHarmless tells whether a name says in full what it does, and that is to turn a page, to search or to open an empty form.
func isHarmless(name string) bool {
	return len(terms(name)) > 1 && startsWith(name, "next", "previous", "search", "refresh", "create")
}

func isPayment(name string) bool {
	return slices.ContainsFunc(terms(name), func(t term) bool { return t.topic == "paying" })
}

func isYesOrNo(name string) bool {
	list := terms(name)
	return len(list) == 1 && (list[0].name == "ok" || list[0].topic == "negation")
}

func isSignInOrOut(name string) bool {
	list := terms(name)
	return len(list) == 1 && list[0].topic == "session"
}
