package records

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// Onward is a control that seems to lead to more rows, whatever a caller has named.
type Onward struct {
	Name string
	// Sure means that it continues this list. Another may as well lead to the next chapter.
	Sure bool

	address string
}

// nearChars is how much text may stand between a list and what is said of it, such as its pager, and captionChars is a line such as "20 of 134".
const nearChars, captionChars = 300, 60

var (
	nextPhrase = lazyRegexp(`^(?:(?:go to )?(?:the )?next|older|more|weiter|nächste|(?:page )?suivante?|(?:página )?siguiente|próxim[ao]|seguinte|(?:pagina )?successiv[ao]|volgende|nästa|następna|далее|следующая|次へ|次のページ|下一页|下一頁|다음)` +
		`(?: (?:page|results|posts|entries|items|seite|página|pagina))?$`)
	morePhrase = lazyRegexp(`^(?:(?:load|show|view|see) (?:more|older|next)(?: \pL+)?|(?:mehr|weitere)(?: \pL+)? (?:laden|anzeigen)|(?:voir|afficher|charger) plus|(?:ver|cargar|mostrar|carregar) (?:más|mais))$`)
	// pagePart is the end of a path that numbers a page.
	pagePart = lazyRegexp(`(?i)(?:/index\.\w+|(?:[/_-]page[/_-]?|/p/?)\d+(?:\.\w+)?)?/?$`)
)

// phraseOf is the words of a name, without its numbers and signs.
func phraseOf(name string) string {
	return strings.Join(wordsOf(digitRun().ReplaceAllString(trailingCount().ReplaceAllString(name, ""), " ")), " ")
}

// IsPagerName tells whether a name is one that pagers use.
func IsPagerName(name string) bool {
	phrase := phraseOf(name)
	return nextPhrase().MatchString(phrase) || morePhrase().MatchString(phrase) || slices.Contains([]string{"›", "»", ">", "→", "❯"}, keyOf(name))
}

// Onward returns the likeliest enabled control that leads on from the rows of a reading, other than those of a name.
func (p *Page) Onward(reading *Reading, except string) (best Onward, found bool) {
	bestRank := 0
	p.body.walk(func(n *node) bool {
		if n.is("aside") || (n.namedBy("carousel slider swiper slick gallery calendar datepicker") != "" && !reading.isUnder(n)) {
			return false
		}
		if !n.isControl() {
			return true
		}
		names := n.names()
		if n.isDisabled() || reading.holds(n) || (except != "" && slices.ContainsFunc(names, func(name string) bool { return SameName(name, except) })) {
			return false
		}
		near, sameList := reading.isNear(n), p.isLaterPage(n.attr("href"))
		named := slices.ContainsFunc(names, IsPagerName) || slices.Contains(strings.Fields(n.attr("rel")), "next") || n.namedBy("next") != "" && phraseOf(n.text) == ""
		// "Show more" also unfolds filters and descriptions, so it counts only right under the rows.
		more := slices.ContainsFunc(names, func(name string) bool { return morePhrase().MatchString(phraseOf(name)) })
		if more && (!near || n.first < reading.rows[0].first || n.offset > reading.end()+captionChars) {
			return false
		}
		rank := 0
		switch {
		case named && sameList:
			rank = 4
		case more && !p.leadsAway(n):
			rank = 3
		case (near || sameList) && n.followsCurrentPage():
			rank = 2
		case near && named && !slices.Contains([]string{"more", "view more", "see more"}, phraseOf(n.text)):
			rank = 1
		}
		if rank > bestRank {
			best, bestRank = Onward{append(names, "")[0], rank > 1, n.attr("href")}, rank
		} else if rank == 1 && bestRank == 2 {
			// A control with a name of its own serves on every page, as a number does not.
			best.Name = append(names, best.Name)[0]
		}
		return false
	})
	return best, bestRank > 0
}

// leadsAway tells whether n is a link to a page of another path.
func (p *Page) leadsAway(n *node) bool {
	link, err := url.Parse(n.attr("href"))
	return n.has("href") && (err != nil || !p.isOwnList(link))
}

// isOwnList tells whether a link has the page's host and path, but for a page's number.
func (p *Page) isOwnList(link *url.URL) bool {
	return link.Host == p.url.Host && pagePart().ReplaceAllString(link.Path, "") == pagePart().ReplaceAllString(p.url.Path, "")
}

// isLaterPage tells whether an address is the page's own, but for a query or a page number that does not count down.
func (p *Page) isLaterPage(address string) bool {
	link, err := url.Parse(address)
	if err != nil || address == "" || !p.isOwnList(link) || link.RequestURI() == p.url.RequestURI() {
		return false
	}
	there, here := numbersIn(link.RequestURI()), numbersIn(p.url.RequestURI())
	return len(there) > len(here) || (len(there) == len(here) && slices.Compare(there, here) >= 0)
}

func numbersIn(address string) (all []int) {
	for _, digits := range digitRun().FindAllString(address, -1) {
		number, _ := strconv.Atoi(digits)
		all = append(all, number)
	}
	return all
}

// Skips tells whether a control leads past the page that another leads to, as the one to the last page does.
func (c Control) Skips(o Onward) bool {
	form := func(address string) string { return digitRun().ReplaceAllString(address, "0") }
	return o.Sure && form(c.address) == form(o.address) && slices.Compare(numbersIn(c.address), numbersIn(o.address)) > 0
}

// followsCurrentPage tells whether n is the number after that of the page shown, in a row of numbers.
func (n *node) followsCurrentPage() bool {
	number, err := strconv.Atoi(n.text)
	if err != nil || number < 2 {
		return false
	}
	for n.parent.parent != nil && n.parent.text == n.text {
		n = n.parent
	}
	before := n.sibling(-1)
	for before != nil && !strings.ContainsFunc(before.text, isWordRune) {
		before = before.sibling(-1)
	}
	if before == nil || nameKey(before.text) != strconv.Itoa(number-1) {
		return false
	}
	parts := append(before.findAll(func(*node) bool { return true }, never), before)
	return !slices.ContainsFunc(parts, (*node).isControl) || slices.ContainsFunc(parts, func(part *node) bool {
		return part.has("disabled") || (part.has("aria-current") && part.attr("aria-current") != "false") || part.namedBy("active current selected") != ""
	})
}

// rowOf returns the index of the first row that holds n, or -1.
func (reading *Reading) rowOf(n *node) int {
	if reading.rowAt == nil {
		reading.rowAt = map[*node]int{}
		for i, r := range slices.Backward(reading.rows) {
			for _, part := range slices.Concat([]*node{r.node}, r.kids, r.cells) {
				reading.rowAt[part] = i
			}
		}
	}
	first := -1
	for at := range n.upward() {
		if i, ok := reading.rowAt[at]; ok && (first < 0 || i < first) {
			first = i
		}
	}
	return first
}

// holds tells whether n is in a row. The last run of siblings takes in whatever follows it, so there n must be what another row has too.
func (reading *Reading) holds(n *node) bool {
	at := reading.rowOf(n)
	if at < 0 || at < len(reading.rows)-1 || reading.rows[at].tag != "#run" {
		return at >= 0
	}
	return reading.rows[at].head.holds(n) || slices.ContainsFunc(reading.rows[:at], func(r row) bool {
		return len(r.findAll(func(other *node) bool { return other.tag == n.tag && other.key == n.key }, never)) > 0
	})
}

func (reading *Reading) isUnder(n *node) bool {
	return len(reading.rows) > 0 && n.holds(reading.rows[0].head)
}

// isNear tells whether little text stands between n and the rows.
func (reading *Reading) isNear(n *node) bool {
	return len(reading.rows) > 0 && n.offset+len(n.text) >= reading.rows[0].head.offset-nearChars && n.offset <= reading.end()+nearChars
}

// end is where the text of the rows ends in that of the page.
func (reading *Reading) end() int {
	last := reading.rows[len(reading.rows)-1].node
	if last.tag == "#run" {
		last = last.kids[len(last.kids)-1]
	}
	return last.offset + len(last.text)
}
