package records

import (
	"fmt"
	"strings"
	"testing"
)

func TestTheRowOfANodeIsThatWhichHoldsIt(t *testing.T) {
	for _, shape := range [][2]string{
		{"<table><tr><th>Name<th>Price<th>", "<tr><td>Item n%[1]dx<td>$%[1]d.50<td rowspan=2><button>Edit</button><tr><td>Other<td>$9.99"},
		{"<dl>", "<dt>Item n%[1]dx</dt><dd>$%[1]d.50 <a href=/%[1]d>More</a></dd>"},
		{"<p>Stock</p><ul>", "<li class=c><b>Item n%[1]dx</b> <i>$%[1]d.50</i><ul><li class=c><b>Part</b> <i>$9.99</i></ul>"},
	} {
		var markup strings.Builder
		for n := range 6 {
			fmt.Fprintf(&markup, shape[1], n)
		}
		p := pageOf(t, shape[0]+markup.String())
		_, reading, err := Infer(p, object(t, `{"name": "Item n3x", "price": 3.5}`), false)
		if err != nil {
			t.Fatal(err)
		}
		p.body.walk(func(n *node) bool {
			want := -1
			for i := len(reading.rows) - 1; i >= 0; i-- {
				if reading.rows[i].holds(n) {
					want = i
				}
			}
			if got := reading.rowOf(n); got != want {
				t.Errorf("%s: <%s> %q is in row %d, want %d", shape[0], n.tag, n.text, got, want)
			}
			return true
		})
	}
}
