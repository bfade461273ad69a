package records

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/text/unicode/norm"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lazy"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/extract"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// keyOf is text as it is compared, with no spaces at all.
func keyOf(text string) string { return unspaced.Replace(fold.Name(text)) }

var unspaced = strings.NewReplacer(" ", "", "«", `"`, "»", `"`)

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// wordsOf returns the runs of letters and digits in lower case, also split where camel case starts a word.
func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(camelHump().ReplaceAllString(text, "$1 $2")), func(r rune) bool { return !isWordRune(r) })
}

var camelHump = lazy.Regexp(`(\p{Ll})(\p{Lu})`)

// nameKey is a label as it is compared: without the signs around it, such as a colon or an arrow.
func nameKey(text string) string {
	if bare := strings.TrimFunc(keyOf(text), func(r rune) bool { return !isWordRune(r) }); bare != "" {
		return bare
	}
	return keyOf(text)
}

func oneLine(text string) string { return fold.Spaces(norm.NFC.String(text)) }

// quote shows a piece of a page's or a caller's text in a message.
func quote(text string) string { return snapshot.Quote(snapshot.Shorten(text, 80)) }

// The shapes of a value.
const (
	shapeText   = "text"
	shapeNumber = "number"
	shapeMoney  = "money"
	shapeDate   = "date"
	shapeLink   = "link"
	// shapeMixed is words with digits in them.
	shapeMixed = "mixed"
)

var dateLike = lazy.Regexp(`(?i)^(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?\.? \pL{3,9}\.?,? \d{4}|\pL{3,9}\.? \d\d?, \d{4})([T ,].{0,20})?$`)

func shapeOf(text string) string {
	switch {
	case text == "":
		return ""
	case strings.HasPrefix(text, "http") && strings.Contains(text, "://") && !strings.Contains(text, " "):
		return shapeLink
	case !strings.ContainsFunc(text, unicode.IsDigit):
		return shapeText
	case len(text) < 60 && dateLike().MatchString(text):
		return shapeDate
	case strings.ContainsFunc(text, unicode.IsLetter):
		return shapeMixed
	case strings.ContainsFunc(text, isCurrency):
		return shapeMoney
	}
	return shapeNumber
}

func isCurrency(r rune) bool { return unicode.Is(unicode.Sc, r) }

// namingAttributes say what an element is, as a class does.
var namingAttributes = []string{"itemprop", "property", "data-testid", "data-test", "data-qa", "data-field", "data-label", "data-col", "data-column", "slot"}

// hashedEnd is what a build tool appends to a class's name, and changes with each build.
var hashedEnd = lazy.Regexp(`^(\pL.{2,}?)_{2,3}[\w-]{5,8}$|^(_\pL[\pL-]+)_\w{5}_\d+$`)

func classesOf(n *html.Node) (classes []string) {
	for _, name := range namingAttributes {
		if value := extract.Attr(n, name); value != "" {
			classes = append(classes, "["+name+"="+value+"]")
		}
	}
	for class := range strings.FieldsSeq(extract.Attr(n, "class")) {
		if cut := strings.LastIndex(class, "_"); cut >= 0 {
			if m := hashedEnd().FindStringSubmatch(class); m != nil && (m[2] != "" || isHash(class[len(m[1]):])) {
				class = m[1] + m[2]
			}
		}
		if !slices.Contains(classes, class) {
			classes = append(classes, class)
		}
	}
	// Of classes that serve equally, the first is chosen.
	slices.SortStableFunc(classes, func(a, b string) int { return oneIf(isHash(a)) - oneIf(isHash(b)) })
	return classes
}

var hashLike = lazy.Regexp(`^(css|sc|jsx|svelte)-|\d\pL|\pL\d.|\p{Lu}.?\p{Lu}`)

func isHash(class string) bool { return class[0] != '[' && hashLike().MatchString(class) }

// Words by which pages name their parts.
const (
	asideWords  = "aside sidebar related recommended recommendations popular trending recent recently similar suggested suggestions nav navigation navbar footer complementary contentinfo"
	advertWords = "ad ads advert adverts advertisement advertising sponsor sponsored promo promoted promotion banner"
	noRowWords  = "header head heading headings thead total totals subtotal sum pager pagination spacer separator divider skeleton placeholder empty"
	groupWords  = "group section category subhead subheader subheading"
	// factWords name what an element is, and never a state of it.
	factWords  = "author by user owner name title date time price rating category brand location description summary email phone company"
	cloneWords = "clone cloned duplicate"
	labelWords = "label key term"
	chipWords  = "tag tags label labels chip chips badge badges pill pills keywords"
)

// namedBy returns the first of some words that is in n's tag, id, role or classes.
func (n *node) namedBy(words string) string {
	for _, word := range wordsOf(n.tag + " " + n.attr("id") + " " + n.attr("role") + " " + strings.Join(n.classes, " ")) {
		if strings.Contains(words, word) && slices.Contains(strings.Fields(words), word) {
			return word
		}
	}
	return ""
}

// wrappedName is namedBy for a row, whose only child may bear its name.
func (n *node) wrappedName(words string) string {
	if word := n.namedBy(words); word != "" || len(n.kids) != 1 {
		return word
	}
	return n.kids[0].namedBy(words)
}

// overlap is the share of their classes that two lists have in common; 1 if neither has any.
func overlap(a, b []string) float64 {
	both := count(a, func(class string) bool { return slices.Contains(b, class) })
	if len(a)+len(b) == 0 {
		return 1
	}
	return float64(both) / float64(len(a)+len(b)-both)
}
