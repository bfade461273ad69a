package browser

import (
	"encoding/json"
	"fmt"
	"html"
	"os"
	"strings"
	"testing"
)

// Each page shows a stored secret that has not been typed, so that a reply has to cut, escape or join it.
func TestNoReplyGivesAwayAStoredSecretByChangingIt(t *testing.T) {
	t.Parallel()
	const password, key = `zq7*Kx_9/wv"Jy|4<m`, "BEGIN\nqzxj7Wv2Kq9Zx4Jw8Vk3Qz6Xj1Wq5Zk0\nvvq8Zzk2Xj\nEND"
	d := driveOwn(t, Options{DownloadDir: t.TempDir(), Secrets: &secretMap{values: map[string]string{"pw": password, "key": key}}})
	shown := html.EscapeString(password)
	split := html.EscapeString(password[:7]) + "<b>" + html.EscapeString(password[7:12]) + "</b>" + html.EscapeString(password[12:])
	var cuts string
	for _, at := range []int{20, 40, 60, 80, 100, 200, 300, 500} {
		text := strings.Repeat("so ", at)[:at-8] + " " + shown + " and more"
		cuts += fmt.Sprintf(`<h2>%s</h2><p>%[1]s <button>Go</button><button>%[1]s</button><input value="%[1]s"><select><option>%[1]s</select><p style="height:99vh">`, text)
	}
	for why, page := range map[string]string{
		"cut":    cuts,
		"split":  `<p>` + split + `<p><a href=/x>` + split + `</a><table><tr><th>A<th>B<tr><td>` + split + `<td>1</table><button>Go</button><p>` + split + `<button>Go</button>`,
		"lines":  `<pre>` + key + `</pre><textarea>` + key + `</textarea><p>` + strings.ReplaceAll(key, "\n", "<br>") + `<ul><li>` + strings.ReplaceAll(key, "\n", "<li>") + `</ul>`,
		"folded": `<pre>qzxj7Wv2Kq9Z` + "\n" + `x4Jw8Vk3Qz6X` + "\n" + `j1Wq5Zk0</pre><p>qzxj7Wv2Kq<br>9Zx4Jw8Vk3<br>Qz6Xj1Wq5Z<br>k0`,
		"linked": `<p>` + html.EscapeString(password[:9]) + `<a href=/x>` + html.EscapeString(password[9:]) + `</a>`,
		"file":   `<title>` + shown + `</title><a href="data:text/plain,hello" download="for ` + shown + `.txt">Go</a>`,
	} {
		replies := map[string]any{"open": d.show(page), "page": d.observe(ObserveRequest{Scope: "page", MaxChars: 60_000}), "small": d.observe(ObserveRequest{MaxChars: 60}), "query": d.observe(ObserveRequest{Query: "more"})}
		for _, format := range []string{"markdown", "text", "html", "links", "tables"} {
			replies[format], _ = d.b.Extract(t.Context(), ExtractRequest{Format: format, CSS: "body"})
		}
		replies["markup"], _ = d.b.Markup(t.Context(), ExtractRequest{})
		_, replies["error"] = d.try(`{'kind':'click','name':'Go','timeout_ms':1}`)
		replies["click"] = d.seen
		for name, reply := range replies {
			text, _ := json.Marshal(reply)
			for _, piece := range []string{"zq7", "Kx", "Jy", "qzxj", "Jw8V", "Wq5Z", "Zzk2"} {
				if at := strings.Index(string(text), piece); at >= 0 {
					t.Errorf("%s, %s: %s", why, name, text[max(0, at-50):min(len(text), at+50)])
					break
				}
			}
		}
	}
	if files, _ := os.ReadDir(d.b.options.DownloadDir); len(files) != 1 || files[0].Name() != "for •••.txt" {
		t.Errorf("the downloads are %v", files)
	}
}
