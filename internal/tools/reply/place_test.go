package reply

import "testing"

func TestOfTheNextPageOnlyWhatDiffersIsSaid(t *testing.T) {
	for _, c := range []struct{ next, want place }{
		{place{"https://a.test/cart?n=1", "Cart - Tea - Shop"}, place{"/cart?n=1", "Cart"}},
		{place{"https://a.test/", "Cart - Coffee - Shop"}, place{"/", "Cart - Coffee"}},
		{place{"https://a.test/", "Leave the Shop"}, place{"/", "Leave the Shop"}},
		{place{"https://a.test//b.test/", ""}, place{"https://a.test//b.test/", ""}},
		{place{"https://a.test.b.test/", "Cart - Shop"}, place{"https://a.test.b.test/", "Cart - Shop"}},
		{place{"https://a.test:8443/", ""}, place{"https://a.test:8443/", ""}},
		{place{"http://a.test/", ""}, place{"http://a.test/", ""}},
		{place{"about:blank", ""}, place{"about:blank", ""}},
	} {
		known := place{"https://a.test/tea", "Pots - Tea - Shop"}
		if got := (place{known.moveTo(c.next.url), known.retitle(c.next.title)}); got != c.want {
			t.Errorf("%v: got %v, want %v", c.next, got, c.want)
		}
	}
}
