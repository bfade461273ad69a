package browser

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/version"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/tablog"
)

// keptHARs is how many files stay in the state folder.
const keptHARs = 20

// harObject is an object of HAR 1.2. A name that starts with _ is an addition, as the format allows.
type harObject = map[string]any

// har holds no body and no cookie.
func (z *censor) har(logged tablog.Log) harObject {
	entries := []harObject{}
	for _, r := range logged.Requests {
		entries = append(entries, z.harEntry(r))
	}
	name, release, _ := strings.Cut(z.session.chrome.Version, "/")
	return harObject{"log": harObject{
		"version": "1.2", "creator": harObject{"name": "leanbrowser-mcp", "version": version.String()}, "browser": harObject{"name": name, "version": release},
		"comment": fmt.Sprintf("Redacted: no bodies, cookies or credentials, and no query value that may be secret. A tab keeps its latest %d requests.", tablog.MaxRequests),
		"entries": entries,
	}}
}

func (z *censor) harEntry(r tablog.Request) harObject {
	headers := func(kept []tablog.Header) []harObject {
		list := []harObject{}
		for _, header := range kept {
			list = append(list, harObject{"name": z.safe(header.Name), "value": z.header(header.Name, header.Value)})
		}
		return list
	}
	address, _, _ := strings.Cut(z.url(r.URL), "#")
	query := []harObject{}
	if _, pairs, found := strings.Cut(address, "?"); found {
		for pair := range strings.SplitSeq(pairs, "&") {
			name, value, _ := strings.Cut(pair, "=")
			query = append(query, harObject{"name": name, "value": value})
		}
	}
	protocol := cmp.Or(map[string]string{"h2": "HTTP/2", "h3": "HTTP/3"}[r.Protocol], strings.ToUpper(r.Protocol))
	waited, received := r.Waited, r.Took-r.Waited
	if r.Status == 0 {
		waited, received = r.Took, 0
	}
	wait, receive := milliseconds(waited), milliseconds(max(0, received))
	response := harObject{"status": r.Status, "statusText": cmp.Or(z.text(r.StatusText), http.StatusText(r.Status)), "httpVersion": protocol,
		"cookies": []harObject{}, "headers": headers(r.ResponseHeaders), "redirectURL": asciiURL(z.url(r.RedirectURL)), "headersSize": -1, "bodySize": -1,
		"content": harObject{"size": r.BodyBytes, "mimeType": cmp.Or(z.safe(r.MediaType), "x-unknown")}, "_transferSize": r.Bytes}
	if r.Failure != "" {
		response["_error"] = z.failure(r)
	}
	return harObject{
		"startedDateTime": r.At.UTC().Format("2006-01-02T15:04:05.000Z"), "time": wait + receive, "_resourceType": strings.ToLower(r.Type),
		"request": harObject{"method": z.text(r.Method), "url": asciiURL(address), "httpVersion": protocol, "cookies": []harObject{},
			"headers": headers(r.RequestHeaders), "queryString": query, "headersSize": -1, "bodySize": -1},
		"response": response, "cache": harObject{}, "timings": harObject{"send": 0, "wait": wait, "receive": receive},
	}
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

// asciiURL escapes what a strict reader refuses in a URL: the marks of redaction, and what Chrome leaves as it is.
func asciiURL(url string) string {
	var out strings.Builder
	for _, c := range []byte(url) {
		if c <= ' ' || c > '~' || strings.IndexByte("\"<>\\^`{|}", c) >= 0 {
			fmt.Fprintf(&out, "%%%02X", c)
		} else {
			out.WriteByte(c)
		}
	}
	return out.String()
}

func (b *Browser) saveHAR(har harObject) (path string, _ error) {
	data, err := json.MarshalIndent(har, "", " ")
	if err != nil {
		return "", err
	}
	dir := filepath.Join(b.options.Home, "har")
	// The names sort by age.
	path = filepath.Join(dir, fmt.Sprintf("%s-%d.har", time.Now().UTC().Format("20060102-150405.000000"), os.Getpid()))
	return path, store.Locked(path, func() error {
		names, err := store.Names(dir, ".har")
		if err = cmp.Or(err, store.Replace(path, append(data, '\n'), 0o600)); err != nil {
			return err
		}
		for _, old := range names[:max(0, len(names)+1-keptHARs)] {
			_ = os.Remove(filepath.Join(dir, old+".har"))
		}
		return nil
	})
}
