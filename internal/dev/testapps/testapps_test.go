//go:build apps

package testapps

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func TestGitea(t *testing.T) {
	t.Parallel()
	app := Gitea(t)

	var repo struct{ Private, Empty bool }
	path := "/api/v1/repos/" + app.User + "/demo"
	if err := app.API(path, &repo); err == nil {
		t.Error("found the repository before it was made")
	}
	// The first commit shows that Gitea's user can run git.
	req := request(t, http.MethodPost, app.URL+"/api/v1/user/repos", `{"name":"demo","private":true,"auto_init":true}`)
	req.Header.Set("Content-Type", "application/json")
	req.SetBasicAuth(app.User, app.Password)
	send(t, req)
	if err := app.API(path, &repo); err != nil || !repo.Private || repo.Empty {
		t.Errorf("got %+v, %v; want a private repository with a commit", repo, err)
	}
}

func TestJupyter(t *testing.T) {
	t.Parallel()
	app := Jupyter(t)

	if page := send(t, request(t, http.MethodGet, app.URL, "")); !bytes.Contains(page, []byte("<title>JupyterLab")) {
		t.Errorf("not the lab: %.300s", page)
	}
	api := func(path string) string { return strings.Replace(app.URL, "/lab", "/api/"+path, 1) }
	send(t, request(t, http.MethodPost, api("kernels"), "{}"))
	send(t, request(t, http.MethodPost, api("contents"), `{"type":"notebook"}`))
	if _, err := os.Stat(filepath.Join(app.Dir, "Untitled.ipynb")); err != nil {
		t.Error(err)
	}
}

func TestDokuWiki(t *testing.T) {
	t.Parallel()
	app := DokuWiki(t)

	if _, err := app.Page("team:notes"); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("before saving: got %v, want no such page", err)
	}
	form := url.Values{"id": {"team:notes"}, "do": {"save"}, "wikitext": {"Hello."}, "summary": {"first draft"}}
	req := request(t, http.MethodPost, app.URL+"/doku.php", form.Encode())
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	send(t, req)

	want := WikiPage{Text: "Hello.", Changes: []WikiChange{{Type: "C", Summary: "first draft"}}}
	if got, err := app.Page("team:notes"); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
	if js := send(t, request(t, http.MethodGet, app.URL+"/lib/exe/js.php", "")); !bytes.Contains(js, []byte("initToolbar")) {
		t.Errorf("the editor's script is not served: %.300s", js)
	}
}

func TestNodeRED(t *testing.T) {
	t.Parallel()
	app := NodeRED(t)

	req := request(t, http.MethodPost, app.URL+"/flows",
		`[{"id":"t","type":"tab"},{"id":"a","z":"t","type":"inject","payload":"hi","payloadType":"str","repeat":"5","wires":[["b"]]},{"id":"b","z":"t","type":"debug"}]`)
	req.Header.Set("Content-Type", "application/json")
	send(t, req)
	want := RedNode{ID: "a", Type: "inject", Payload: "hi", PayloadType: "str", Repeat: "5", Wires: [][]string{{"b"}}}
	if got, err := app.Flows(); err != nil || len(got) != 3 || !reflect.DeepEqual(got[1], want) {
		t.Errorf("got %+v, %v; want %+v among three", got, err, want)
	}
}

func TestWordPress(t *testing.T) {
	t.Parallel()
	app := WordPress(t)

	if posts, err := app.Posts(); err != nil || len(posts) > 0 {
		t.Errorf("before posting: got %+v, %v", posts, err)
	}
	call := func(method, parameters string) {
		send(t, request(t, http.MethodPost, app.URL+"/xmlrpc.php", fmt.Sprintf("<methodCall><methodName>%s</methodName><params><param><value>1</value></param>"+
			"<param><value>%s</value></param><param><value>%s</value></param><param><value><struct>%s</struct></value></param></params></methodCall>", method, app.User, app.Password, parameters)))
	}
	member := func(name, value string) string {
		return "<member><name>" + name + "</name><value>" + value + "</value></member>"
	}
	call("wp.newPost", member("post_title", "Tides")+member("post_status", "publish")+
		member("terms_names", "<struct>"+member("post_tag", "<array><data><value>sea</value></data></array>")+"</struct>"))
	call("wp.uploadFile", member("name", "note.txt")+member("type", "text/plain")+member("bits", "<base64>aGk=</base64>"))

	posts, err := app.Posts()
	if err != nil || len(posts) != 2 {
		t.Fatalf("got %+v, %v; want a post and an attachment", posts, err)
	}
	if post := posts[0]; post.Title != "Tides" || post.Status != "publish" || fmt.Sprint(post.Categories, post.Tags) != "[Uncategorized] [sea]" {
		t.Errorf("the post is %+v", post)
	}
	if text, err := os.ReadFile(posts[1].File); string(text) != "hi" {
		t.Errorf("the attachment holds %q, %v", text, err)
	}
}

func TestCodeServer(t *testing.T) {
	t.Parallel()
	if page := send(t, request(t, http.MethodGet, CodeServer(t).URL, "")); !bytes.Contains(page, []byte("workbench")) {
		t.Errorf("not the workbench: %.300s", page)
	}
}

func request(t *testing.T, method, target, body string) *http.Request {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), method, target, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	return req
}

func send(t *testing.T, req *http.Request) []byte {
	t.Helper()
	body, err := fetch(req)
	if err != nil {
		t.Fatal(err)
	}
	return body
}
