package policy

import (
	"encoding/base64"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lazy"
)

// Wrapping, escaping, quoting and making a file name safe all change what stands between a text's letters
// and digits, and cutting leaves only some of them. So a kept value is sought by its letters and digits alone.
const (
	// pieceLength is how many of a value's letters in a row give it away, wherever they stand.
	pieceLength = 16
	// A value with fewer than minFreeLetters could be an ordinary word, so it must have its gaps too.
	minFreeLetters = 10
	minLetters     = 4
)

// letters is a text's letters and digits in lower case.
type letters struct {
	text string
	// from has, for each byte of text, where its character stands in the source.
	from []span
}

func foldLetter(r rune) rune {
	if !inWord(r) {
		return -1
	}
	return unicode.ToLower(r)
}

func lettersOf(source string) letters {
	var text []byte
	var from []span
	for at, r := range source {
		if folded := foldLetter(r); folded >= 0 {
			for text = utf8.AppendRune(text, folded); len(from) < len(text); {
				from = append(from, span{at, at + utf8.RuneLen(r)})
			}
		}
	}
	return letters{string(text), from}
}

// gap is the length of what was left out before the byte at i, which is not the first.
func (l letters) gap(i int) int { return max(0, l.from[i].start-l.from[i-1].end) }

// A form is one way in which a kept value, or a line of it, may be written.
type form struct {
	letters string
	// spelling is set if the gaps must fit too.
	spelling *letters
	// before and after count the other characters at its ends.
	before, after int
	// encoded means base64, where the character at either end holds some bits of the value too.
	encoded bool
}

// fragments are what a kept value is recognised by after a page has changed or cut it.
type fragments struct {
	forms  []form
	pieces map[string]bool
}

// publicPart is the host of an address or an e-mail address. Its site shows it everywhere, so it is no piece.
var publicPart = lazy.Regexp(`\w+://[\w.-]+(:\d+)?(/|$)|@[\w-]+(\.[\w-]+)+`)

func fragmentsOf(value string) *fragments {
	t := &fragments{pieces: map[string]bool{}}
	lines := strings.FieldsFunc(value, func(r rune) bool { return r == '\n' || r == '\r' })
	whole := []string{value}
	if len(lines) > 1 {
		// A form sends its lines with CRLF.
		whole = append(whole, strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n").Replace(value))
		for _, line := range lines {
			t.addText(strings.TrimSpace(line))
		}
	}
	for _, text := range whole {
		t.addText(text)
	}
	// Scrub undoes one layer of escapes, and these are the second.
	t.addForm(url.QueryEscape(value), false)
	t.addForm(strings.ReplaceAll(url.QueryEscape(value), "+", "%20"), false)
	t.addForm(strings.ToUpper(value), false)
	return t
}

func (t *fragments) addText(text string) {
	t.addForm(text, false)
	for _, part := range publicPart().Split(text, -1) {
		t.addPieces(part)
	}
	if utf8.RuneCountInString(text) < minSecretLength {
		return
	}
	// Base64 takes three bytes at a time, so what stands before the value gives it one of three spellings.
	for shift := range 3 {
		encoded := base64.RawStdEncoding.EncodeToString(append(make([]byte, shift), text...))
		own := encoded[(8*shift+5)/6 : 8*(shift+len(text))/6]
		t.addForm(own, true)
		t.addPieces(own)
	}
}

func (t *fragments) addForm(text string, encoded bool) {
	text = strings.TrimSpace(literal.fold(text, nil))
	l := lettersOf(text)
	if utf8.RuneCountInString(l.text) < minLetters {
		return
	}
	f := form{letters: l.text, encoded: encoded}
	if !encoded {
		f.before, f.after = utf8.RuneCountInString(text[:l.from[0].start]), utf8.RuneCountInString(text[l.from[len(l.text)-1].end:])
		if len(l.text) < minFreeLetters {
			f.spelling = &l
		}
	}
	// Its pieces find a long one, and a value of many lines would have many.
	if len(l.text) < 2*pieceLength || (!encoded && publicPart().MatchString(text)) {
		t.forms = append(t.forms, f)
	}
}

func (t *fragments) addPieces(text string) {
	text = strings.Map(foldLetter, text)
	for at := 0; at+pieceLength <= len(text); at++ {
		t.pieces[text[at:at+pieceLength]] = true
	}
}

// find returns where text shows the value. bare is its letters, and placed gives them with their places.
func (t *fragments) find(text, bare string, placed func() letters) (spans []span) {
	for at := 0; len(t.pieces) > 0 && at+pieceLength <= len(bare); at++ {
		if t.pieces[bare[at:at+pieceLength]] {
			l := placed()
			spans = append(spans, span{l.from[at].start, l.from[at+pieceLength-1].end})
		}
	}
	for _, f := range t.forms {
		for at := 0; ; at++ {
			i := strings.Index(bare[at:], f.letters)
			if i < 0 {
				break
			}
			at += i
			if found, ok := f.fit(text, placed(), at); ok {
				spans = append(spans, found)
			}
		}
	}
	return spans
}

// fit returns all of text that belongs to the form whose letters begin at one of l's, and whether it is the form.
func (f form) fit(text string, l letters, at int) (_ span, ok bool) {
	found := span{l.from[at].start, l.from[at+len(f.letters)-1].end}
	if f.encoded {
		found, _ = widened(text, found, 1, 1, func(r rune) bool { return inWord(r) || strings.ContainsRune("+/-_", r) })
		return found, true
	}
	found, whole := widened(text, found, f.before, f.after, func(r rune) bool { return !inWord(r) && !unicode.IsSpace(r) })
	if f.spelling == nil {
		return found, true
	}
	for i := 1; i < len(f.letters); i++ {
		if (f.spelling.gap(i) > 0) != (l.gap(at+i) > 0) {
			return found, false
		}
	}
	return found, whole && (utf8.RuneCountInString(text[found.start:found.end]) >= minSecretLength || standsAlone(text, found))
}

// widened takes in up to so many characters of a sort at each end, and tells whether there were that many.
func widened(text string, s span, before, after int, takes func(rune) bool) (_ span, whole bool) {
	for ; before > 0; before-- {
		r, size := utf8.DecodeLastRuneInString(text[:s.start])
		if size == 0 || !takes(r) {
			break
		}
		s.start -= size
	}
	for ; after > 0; after-- {
		r, size := utf8.DecodeRuneInString(text[s.end:])
		if size == 0 || !takes(r) {
			break
		}
		s.end += size
	}
	return s, before+after == 0
}

func standsAlone(text string, s span) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:s.start])
	after, _ := utf8.DecodeRuneInString(text[s.end:])
	return !inWord(before) && !inWord(after)
}

const (
	// minCutLength is how much of a value must be left where a text ends, and minMarkedCut where it has plainly been cut.
	minCutLength, minMarkedCut = 10, 4
	// Names and labels of cutText bytes or more may have been cut with no mark.
	cutText = 60
)

// findCut returns what is left of value, too short for a piece, where text ends or has an ellipsis.
func findCut(text, value string) (spans []span) {
	head := func(end, least int) {
		for start := max(0, end-len(value), end-4*pieceLength); start <= end-least; start++ {
			if strings.HasPrefix(value, text[start:end]) {
				spans = append(spans, span{start, end})
				return
			}
		}
	}
	tail := func(start, least int) {
		for end := min(len(text), start+len(value), start+4*pieceLength); end >= start+least; end-- {
			if strings.HasSuffix(value, text[start:end]) {
				spans = append(spans, span{start, end})
				return
			}
		}
	}
	if end := len(strings.TrimRight(text, `" `)); len(text) >= cutText {
		head(end, minMarkedCut)
	} else {
		head(end, minCutLength)
	}
	// The last line of a long value that was wrapped.
	if len(value) >= 2*pieceLength && !publicPart().MatchString(value) {
		tail(0, minSecretLength)
	}
	for at := 0; ; {
		i := strings.Index(text[at:], hidden)
		if i < 0 {
			return spans
		}
		head(len(strings.TrimRight(text[:at+i], " ")), minMarkedCut)
		at += i + len(hidden)
		tail(at, minMarkedCut)
	}
}
