package files

import (
	"context"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWhatIsServed(t *testing.T) {
	outer := t.TempDir()
	root := filepath.Join(outer, ".draft")
	for name, text := range map[string]string{".draft/a.txt": "plain", ".draft/.env": "quince", ".draft/.git/config": "quince", "outside.txt": "quince"} {
		path := filepath.Join(outer, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
			t.Fatal("writing", name)
		}
	}
	for link, target := range map[string]string{"same": "a.txt", ".same": "a.txt", "env": ".env", "out": "../outside.txt", "up": outer} {
		if err := os.Symlink(target, filepath.Join(root, link)); err != nil {
			t.Fatal(err)
		}
	}
	transport := &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) { return Folder(root).Dial(), nil }}
	defer transport.CloseIdleConnections()
	for _, c := range []struct {
		path, site string
		status     int
	}{
		{"/", "none", 200}, {"/a.txt", "same-origin", 200}, {"/same", "none", 200},
		{"/a.txt", "cross-site", 403}, {"/a.txt", "same-site", 403},
		{"/.env", "none", 404}, {"/%2Eenv", "none", 404}, {"/.git/config", "none", 404}, {"/.same", "none", 404}, {"/env", "none", 404},
		{"/out", "none", 404}, {"/up/outside.txt", "none", 404}, {"/../outside.txt", "none", 404},
	} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+Address+c.path, nil)
		request.Header.Set("Sec-Fetch-Site", c.site)
		response, err := transport.RoundTrip(request)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(response.Body)
		_ = response.Body.Close()
		if text := string(body); response.StatusCode != c.status || strings.Contains(text, "quince") || strings.Contains(text, ".env") {
			t.Errorf("%s from %s: %d %q, want %d", c.path, c.site, response.StatusCode, text, c.status)
		}
	}
}
