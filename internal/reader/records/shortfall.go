package records

import (
	"strconv"
	"strings"
)

var (
	partOfAll = lazyRegexp(`(?i)(?:^|[^\d.,])(\d+) (?:\pL+ )?(?:of|out of|von|sur|de|di|van) (?:about )?(\d[\d,.]*)( stars?)?`)
	loading   = lazyRegexp(`(?i)^(loading|scroll (down )?(for|to load) more)\b.{0,20}$`)
)

// Shortfall returns the words by which the page says that it has more rows than the count read, as in "20 of 134".
func (p *Page) Shortfall(reading *Reading, read int) (words string) {
	if len(reading.rows) == 0 {
		return ""
	}
	// A list that draws only the rows on the screen tells its length to assistive technology. A grid counts its headers too.
	head := reading.rows[0].head
	for at := range head.upward() {
		for _, name := range []string{"aria-rowcount", "aria-setsize"} {
			if all, _ := strconv.Atoi(at.attr(name)); all > read+2*flag(name == "aria-rowcount") {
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
