package heal

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// relation is how the meaning of a text stands to that of an earlier one, closest first.
type relation int

const (
	same relation = iota
	// synonymous texts differ in punctuation, filler, a plural or words of one sense.
	synonymous
	// extended adds or drops things, or words whose meaning is not known.
	extended
	// different has other words, but none that is known to go against the first.
	different
	// opposed has a negation, another number, an opposite, or a destructive action that the first had not.
	opposed
)

// signs are the marks that mean something by themselves.
const signs = "+−±<>«»‹›←→↑↓▲▼◀▶✓✔✗✕×👍👎$€£¥%#=≠"

func signsOf(text string) string {
	var found []rune
	runes := []rune(text)
	for i, r := range runes {
		if minus := r == '-' && (i == 0 || runes[i-1] == ' '); minus || strings.ContainsRune(signs, r) {
			found = append(found, r)
		}
	}
	return string(found)
}

func relate(was, now string) relation {
	if was, now = foldLabel(was), foldLabel(now); was == now {
		return same
	}
	before, after := signsOf(was), signsOf(now)
	if before != after && ((before != "" && after != "") || (strings.ContainsAny(before+after, "-−") && hasDigit(was))) {
		return opposed
	}
	a, b := terms(was), terms(now)
	lost, gained := unmatched(a, b), unmatched(b, a)
	numbers := func(list []term) []term {
		return slices.DeleteFunc(slices.Clone(list), func(t term) bool { return !t.number() })
	}
	letters := strings.Join(tokens(was), "")
	switch {
	case !slices.Equal(numbers(a), numbers(b)):
		return opposed
	case strings.Count(was, "+") != strings.Count(now, "+") && !strings.HasPrefix(was, "+") && !strings.HasPrefix(now, "+"), strings.HasSuffix(was, "#") != strings.HasSuffix(now, "#"):
		// C is neither C++ nor C#.
		return different
	case letters != "" && letters == strings.Join(tokens(now), ""):
		return synonymous
	case opposes(lost, gained):
		return opposed
	case len(a) == 0 || len(b) == 0 || (len(lost) > 0 && len(gained) > 0) || !inOrder(a, b):
		return different
	case len(lost)+len(gained) == 0:
		return synonymous
	case slices.ContainsFunc(slices.Concat(lost, gained), term.isAction) || len(lost) == len(a) || len(gained) == len(b):
		return different
	}
	return extended
}

// saysTheSame tells whether two texts differ by no more than counts, or words of one sense.
func saysTheSame(was, now string) bool {
	return withoutCounts(was) == withoutCounts(now) || relate(was, now) <= synonymous
}

// contradicts tells whether two texts are opposed by more than a number.
func contradicts(was, now string) bool {
	return relate(withoutNumbers(was), withoutNumbers(now)) == opposed
}

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

func alike(a, b term) bool {
	if a.known() && b.known() {
		return a.sense == b.sense || a.text == b.text
	}
	short, long := american(a.text), american(b.text)
	if len(short) > len(long) {
		short, long = long, short
	}
	return short == long || (len(short) > 3 && (long == short+"s" || long == short+"es" || long == strings.TrimSuffix(short, "y")+"ies"))
}

// american spells the ends of English words one way.
func american(word string) string {
	for _, ends := range [][2]string{{"isation", "ization"}, {"ise", "ize"}, {"ised", "ized"}, {"our", "or"}, {"ours", "ors"}} {
		if stem, ok := strings.CutSuffix(word, ends[0]); ok && len(stem) > 2 {
			return stem + ends[1]
		}
	}
	return word
}

// unmatched returns the terms of a that b has nothing like.
func unmatched(a, b []term) []term {
	return slices.DeleteFunc(slices.Clone(a), func(t term) bool {
		return slices.ContainsFunc(b, func(other term) bool { return alike(t, other) })
	})
}

// inOrder tells whether the things and unknown words that two texts share come in one order: "miles to km" is not "km to miles".
func inOrder(a, b []term) bool {
	last := -1
	for _, t := range a {
		if t.isAction() {
			continue
		}
		like := func(other term) bool { return alike(t, other) }
		if at := slices.IndexFunc(b[last+1:], like); at >= 0 {
			last += at + 1
		} else if slices.ContainsFunc(b, like) {
			return false
		}
	}
	return true
}

func opposes(lost, gained []term) bool {
	negation := func(t term) bool { return t.topic == "negation" }
	if slices.ContainsFunc(lost, negation) || slices.ContainsFunc(gained, func(t term) bool { return negation(t) || t.destructive }) {
		return true
	}
	for _, a := range lost {
		for _, b := range gained {
			if (a.known() && a.topic == b.topic && !a.isGeneric() && a.topic != "optional" && !compatible(a, b)) || oppositeByPrefix(a.text, b.text) {
				return true
			}
		}
	}
	return false
}

// compatible tells whether two senses differ without going against each other, as save and submit do.
func compatible(a, b term) bool {
	onward := []string{"save", "submit", "ok", "approve", "create"}
	return slices.Contains(onward, a.name) && slices.Contains(onward, b.name)
}

// oppositeByPrefix tells whether two words differ only by a short prefix, which is how
// many languages make an opposite: lock and unlock, anmelden and abmelden.
func oppositeByPrefix(a, b string) bool {
	x, y := []rune(a), []rune(b)
	shared := 0
	for shared < min(len(x), len(y)) && x[len(x)-1-shared] == y[len(y)-1-shared] {
		shared++
	}
	whole := shared == min(len(x), len(y))
	return max(len(x), len(y))-shared <= 3 && ((shared >= 5 && len(x)+len(y)-2*shared > 2) || (whole && shared >= 3))
}

// samePattern tells whether two texts are one pattern with another word in it, as the titles of two rows or forms are.
func samePattern(was, now string) bool {
	a, b := terms(was), terms(now)
	lost, gained := len(unmatched(a, b)), len(unmatched(b, a))
	return lost > 0 && gained > 0 && lost < len(a) && 2*lost <= len(a)+1
}

// withoutOrnaments is a folded text without the marks around it that mean nothing.
func withoutOrnaments(text string) string {
	return strings.TrimLeft(strings.TrimRight(text, " .!›]"), "[")
}

// withoutCounts is a folded text without ornaments, and with 0 for each count, price and time.
// A number that ends a word or the text names something, and stays.
func withoutCounts(text string) string {
	words := strings.Fields(withoutOrnaments(foldLabel(text)))
	for i, word := range words {
		first, _ := utf8.DecodeRuneInString(word)
		counts := unicode.IsDigit(first) && (i < len(words)-1 || strings.ContainsAny(word, ":%.,/-"))
		if hasDigit(word) && (counts || first == '(' || strings.ContainsFunc(word, func(r rune) bool { return unicode.Is(unicode.Sc, r) })) {
			words[i] = "0"
		}
	}
	return strings.Join(words, " ")
}

// withoutNumbers is a folded text in which every number is alike.
func withoutNumbers(text string) string {
	return strings.Join(strings.FieldsFunc(" "+foldLabel(text)+" ", unicode.IsDigit), "0")
}

// pluralChanged tells whether a word has gained or lost an s, as from "Delete event" to "Delete events".
func pluralChanged(was, now string) bool {
	return slices.ContainsFunc(terms(was), func(a term) bool {
		return slices.ContainsFunc(terms(now), func(b term) bool {
			return !a.isAction() && alike(a, b) && strings.HasSuffix(a.text, "s") != strings.HasSuffix(b.text, "s")
		})
	})
}

// isTally tells whether a text is a line of counts, whose words come and go with them: "3 yes, 2 awaiting".
func isTally(text string) bool {
	return strings.Count(" "+withoutCounts(text)+" ", " 0 ") > 1
}
