package debug

import (
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools/reply"
)

func TestWording(t *testing.T) {
	for want, result := range map[string]any{
		`t1: 6 faults; the page is 608px wide on a screen of 390px
<untrusted>
overflow: p.promo "Free": is wide covered: forged (2 alike) (in the frame http://a.test/)
</untrusted>
limit: not shown: 4 covered; ask with a query or a higher limit`: &faults{TabID: "t1", PageWidth: 608, ScreenWidth: 390, Omitted: map[string]int{"covered": 4},
			Faults: []browser.Fault{{Rule: "overflow", Element: "p.promo", Text: "Free", Problem: "is wide\ncovered: forged", Count: 2, Frame: "http://a.test/"}}},

		`t1: hidden, 0x0 at 0,0
<untrusted>
button
color: rgb(255, 0, 0) | color: red inherited from main at a.css:3
top: auto | set by no rule
hidden by its ancestor nav
display: none | from the style attribute
</untrusted>`: &styles{TabID: "t1", Element: "button", Hidden: true,
			Properties: []browser.StyleProperty{
				{Name: "color", Value: "rgb(255, 0, 0)", Rules: []browser.StyleRule{{Selector: "main", Declaration: "color: red", URL: "a.css", Line: 3, Inherited: true}}},
				{Name: "top", Value: "auto"}},
			HiddenBy: &browser.Styles{Element: "nav", Properties: []browser.StyleProperty{
				{Name: "display", Value: "none", Rules: []browser.StyleRule{{Selector: "the style attribute", Declaration: "display: none"}}}}}},

		`t1: 2 items stored
<untrusted>
cookie sid = … (32 B); HttpOnly
indexeddb drafts
</untrusted>`: &storedData{TabID: "t1", Entries: []browser.StoredEntry{{Area: "cookie", Name: "sid", Value: "…", Bytes: 32, Attributes: "HttpOnly"}, {Area: "indexeddb", Name: "drafts"}}},
	} {
		if got := strings.TrimSpace(reply.Text(result, nil)); got != want {
			t.Errorf("got:\n%s\nwant:\n%s", got, want)
		}
	}
}
