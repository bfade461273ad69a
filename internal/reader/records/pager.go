package records

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lazy"
)

// Pager is a control that seems to lead to more rows, whatever a caller has named.
type Pager struct {
	Name string
	// Sure means that it continues this list. Another may as well lead to the next chapter.
	Sure bool

	address string
}

// nearChars is how much text may stand between a list and what is said of it, such as its pager, and captionChars is a line such as "20 of 134".
const nearChars, captionChars = 300, 60

var (
	nextPhrase = lazy.Regexp(`^(?:(?:go to )?(?:the )?next|older|more|weiter|nächste|(?:page )?suivante?|(?:página )?siguiente|próxim[ao]|seguinte|(?:pagina )?successiv[ao]|volgende|nästa|następna|далее|следующая|次へ|次のページ|下一页|下一頁|다음)` +
		`(?: (?:page|results|posts|entries|items|seite|página|pagina))?$`)
	morePhrase = lazy.Regexp(`^(?:(?:load|show|view|see) (?:more|older|next)(?: \pL+)?|(?:mehr|weitere)(?: \pL+)? (?:laden|anzeigen)|(?:voir|afficher|charger) plus|(?:ver|cargar|mostrar|carregar) (?:más|mais))$`)
	// pagePart is the end of a path that numbers a page.
	pagePart = lazy.Regexp(`(?i)(?:/index\.\w+|(?:[/_-]page[/_-]?|/p/?)\d+(?:\.\w+)?)?/?$`)
)

// phraseOf is the words of a name, without its numbers and signs.
func phraseOf(name string) string {
	return strings.Join(wordsOf(digitRun().ReplaceAllString(trailingCount().ReplaceAllString(name, ""), " ")), " ")
}

// isPagerName tells whether a name is one that pagers use.
func isPagerName(name string) bool {
	phrase := phraseOf(name)
	return nextPhrase().MatchString(phrase) || morePhrase().MatchString(phrase) || slices.Contains([]string{"›", "»", ">", "→", "❯"}, keyOf(name))
}

// pagerOption is an enabled control outside the rows.
type pagerOption struct {
	*node
	page *Page
	// named means that it is called as pagers are, and more that it is called as "Show more" is.
	named, more bool
	// near means that it is close to the rows, and laterPage that it links to a later page of the same list.
	near, laterPage bool
}

// The ranks of a pager. Only the lowest leaves doubt that it continues this list.
const (
	rankNamed = iota + 1
	rankNumber
	rankMore
	rankLaterPage
)

var pagerRanks = rules[pagerOption, int]{
	{"a pager's name, and a link to a later page", func(o pagerOption) int { return rankLaterPage * oneIf(o.named && o.laterPage) }},
	{"shows more on this page", func(o pagerOption) int { return rankMore * oneIf(o.more && !o.page.leadsAway(o.node)) }},
	{"the number after the current page's", func(o pagerOption) int { return rankNumber * oneIf((o.near || o.laterPage) && o.followsCurrentPage()) }},
	{"a pager's name, near the rows", func(o pagerOption) int {
		return rankNamed * oneIf(o.near && o.named && !slices.Contains([]string{"more", "view more", "see more"}, phraseOf(o.text)))
	}},
}

// Pager returns the likeliest enabled control that leads on from the rows of a reading, other than those of a name.
func (p *Page) Pager(reading *Reading, except string) (best Pager, found bool) {
	isWidget := func(n *node) bool {
		return n.is("aside") || (n.namedBy("carousel slider swiper slick gallery calendar datepicker") != "" && !reading.isUnder(n))
	}
	bestRank := 0
	for _, n := range p.body.findOutermost((*node).isControl, isWidget) {
		if n.isDisabled() || reading.holds(n) || (except != "" && n.hasName(except)) {
			continue
		}
		if rank := p.pagerRank(n, reading); rank > bestRank {
			best, bestRank = Pager{append(n.names(), "")[0], rank > rankNamed, n.attr("href")}, rank
		} else if rank == rankNamed && bestRank == rankNumber {
			// A control with a name of its own serves on every page, as a number does not.
			best.Name = append(n.names(), best.Name)[0]
		}
	}
	return best, bestRank > 0
}

func (p *Page) pagerRank(n *node, reading *Reading) int {
	o := pagerOption{node: n, page: p, near: reading.isNear(n), laterPage: p.isLaterPage(n.attr("href"))}
	o.named = slices.ContainsFunc(n.names(), isPagerName) || slices.Contains(strings.Fields(n.attr("rel")), "next") || (n.namedBy("next") != "" && phraseOf(n.text) == "")
	o.more = slices.ContainsFunc(n.names(), func(name string) bool { return morePhrase().MatchString(phraseOf(name)) })
	// "Show more" also unfolds filters and descriptions, so it counts only right under the rows.
	if o.more && (!o.near || n.first < reading.rows[0].first || n.offset > reading.end()+captionChars) {
		return 0
	}
	return pagerRanks.first(o)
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

func numbersIn(address string) []int {
	return mapped(digitRun().FindAllString(address, -1), func(digits string) int {
		number, _ := strconv.Atoi(digits)
		return number
	})
}

// Skips tells whether a control leads past the page that another leads to, as the one to the last page does.
func (c Control) Skips(o Pager) bool {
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
	if at < 0 || at < len(reading.rows)-1 || reading.rows[at].tag != runTag {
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
	parts := reading.rows[len(reading.rows)-1].parts()
	last := parts[len(parts)-1]
	return last.offset + len(last.text)
}

var (
	partOfAll = lazy.Regexp(`(?i)(?:^|[^\d.,])(\d+) (?:\pL+ )?(?:of|out of|von|sur|de|di|van) (?:about )?(\d[\d,.]*)( stars?)?`)
	loading   = lazy.Regexp(`(?i)^(loading|scroll (down )?(for|to load) more)\b.{0,20}$`)
)

// MoreRowsHint returns the words by which the page says that it has more rows than the count read, as in "20 of 134".
func (p *Page) MoreRowsHint(reading *Reading, read int) (words string) {
	if len(reading.rows) == 0 {
		return ""
	}
	// A list that draws only the rows on the screen tells its length to assistive technology. A grid counts its headers too.
	head := reading.rows[0].head
	for at := range head.upward() {
		for _, name := range []string{"aria-rowcount", "aria-setsize"} {
			if all, _ := strconv.Atoi(at.attr(name)); all > read+2*oneIf(name == "aria-rowcount") {
				return name + "=" + strconv.Itoa(all)
			}
		}
	}
	p.body.walk(func(n *node) bool {
		if words != "" || len(n.text) > 100 || reading.isUnder(n) {
			return words == ""
		}
		short := n.first > head.first && loading().MatchString(n.text)
		if m := partOfAll().FindStringSubmatch(n.text); m != nil && m[1] == strconv.Itoa(read) && m[3] == "" {
			all, _ := strconv.Atoi(strings.NewReplacer(",", "", ".", "").Replace(m[2]))
			short = all > read
		}
		if short && reading.isNear(n) && !reading.holds(n) {
			words = n.text
		}
		return false
	})
	return words
}
