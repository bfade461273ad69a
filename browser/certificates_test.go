package browser

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/net/websocket"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
)

// selfSigned serves a page, a script and a WebSocket under a certificate that Chrome does not trust, and counts the requests.
func selfSigned(t *testing.T) (host string, hits *atomic.Int64) {
	mux, hits := http.NewServeMux(), new(atomic.Int64)
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { io.WriteString(w, prelude+"Staging"+r.FormValue("html")) })
	mux.HandleFunc("/script", func(w http.ResponseWriter, r *http.Request) { fmt.Fprintf(w, "say('script of %s')", r.Host) })
	mux.HandleFunc("/go", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, r.FormValue("to"), http.StatusFound) })
	mux.Handle("/socket", websocket.Handler(func(c *websocket.Conn) { io.Copy(c, c) }))
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { hits.Add(1); mux.ServeHTTP(w, r) }))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	return server.Listener.Addr().String(), hits
}

// usesHost is markup that loads a script from a host, and says what became of a WebSocket to it.
func usesHost(host string) string {
	return strings.ReplaceAll(`<script src=https://HOST/script></script><script>Object.assign(new WebSocket('wss://HOST/socket'),
		{onopen: () => say('socket of HOST'), onerror: () => say('no socket to HOST')})</script>`, "HOST", host)
}

func TestInsecureExcusesOneHostAlone(t *testing.T) {
	t.Parallel()
	mine, _ := selfSigned(t)
	otherPort, hits := selfSigned(t)
	otherName := strings.Replace(mine, "127.0.0.1", "localhost", 1)
	d := driveOwn(t, Options{Insecure: []string{mine}})
	d.has(d.open("https://"+mine).Text, "Staging")

	told := fmt.Sprint(d.show(usesHost(mine) + usesHost(otherPort) + usesHost(otherName)).Notices)
	for _, text := range []string{"script of " + mine, "socket of " + mine, "no socket to " + otherPort, "no socket to " + otherName} {
		d.do(`{'kind':'wait','text':'` + text + `'}`)
	}
	d.lacks(d.page(), "script of "+otherPort, "script of "+otherName)
	d.has(told, "--insecure "+otherPort, "--insecure "+otherName)

	for _, url := range []string{"https://" + otherPort + "/#top", "https://" + mine + "/go?to=https://" + otherPort} {
		d.fails(`{'kind':'navigate','url':'`+url+`'}`, code.NavigationFailed, "", "ERR_CERT", "--insecure "+otherPort)
	}
	for _, target := range []string{"_self", "_blank"} {
		d.show(`<a target=` + target + ` href=https://` + otherPort + `>Away</a>`)
		d.fails(`{'kind':'click','name':'Away'}`, code.NavigationFailed, "", "--insecure "+otherPort)
	}
	if hits.Load() > 0 {
		t.Errorf("the other host got %d requests", hits.Load())
	}
	if c := d.b.Capabilities(); !slices.Equal(c.Insecure, []string{mine}) || slices.Contains(c.Unsupported, "untrusted_certificates") {
		t.Errorf("capabilities: %v, %v", c.Insecure, c.Unsupported)
	}
}

func TestCertificateErrorNamesTheFlag(t *testing.T) {
	d := drive(t)
	host, _ := selfSigned(t)
	d.fails(`{'kind':'navigate','url':'https://`+host+`'}`, code.NavigationFailed, "", "--insecure "+host)
	_, err := Launch(t.Context(), Options{Insecure: []string{"https://" + host}})
	d.has(fmt.Sprint(err), "--insecure", "HOST:PORT")
}
