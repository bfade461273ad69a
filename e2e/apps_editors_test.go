//go:build apps

package e2e

import (
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/dev/testapps"
)

func appPress(key string) object { return object{"kind": "press", "key": key} }

// appInsert types at the caret, and presses Enter.
func appInsert(text string) object {
	return object{"kind": "type", "text": text, "insert": true, "submit": true}
}

// appWait outlasts an application that is slow to start.
func appWait(text string) object { return object{"kind": "wait", "text": text, "timeout_ms": 40000} }

func TestAppNodeRED(t *testing.T) {
	app := testapps.NodeRED(t)
	task := startAppTask(t, app.URL, "times")
	task.batch(appWait("Welcome to Node-RED"), click("times"))
	sheet := task.ref(`drawing`)
	task.batch(object{"kind": "drag", "name": "inject", "to": sheet}, object{"kind": "drag", "name": "debug", "to": sheet})
	task.batch(object{"kind": "drag", "ref": task.ref(`clickable [^\]]*output`), "to": task.ref(`clickable [^\]]*input`)},
		object{"kind": "click", "ref": task.ref(`draggable timestamp`), "count": 2})
	task.batch(object{"kind": "select", "ref": task.ref(`button timestamp`), "values": []string{"string"}}, appSelect("Repeat", "interval"))
	task.batch(object{"kind": "type", "ref": task.ref(`button string\] \[(e\d+) textbox`), "text": "tick"},
		object{"kind": "type", "ref": task.ref(`\w+ every`), "text": "30"}, click("Done"),
		object{"kind": "click", "name": "Deploy", "expect": "Successfully deployed"})
	task.within(6, 2500)

	nodes := must(app.Flows()).in(t)
	find := func(kind string) testapps.RedNode {
		at := slices.IndexFunc(nodes, func(n testapps.RedNode) bool { return n.Type == kind })
		if at < 0 {
			t.Fatalf("no %s node: %+v", kind, nodes)
		}
		return nodes[at]
	}
	if inject := find("inject"); inject.Payload != "tick" || inject.PayloadType != "str" || inject.Repeat != "30" || !slices.Equal(slices.Concat(inject.Wires...), []string{find("debug").ID}) {
		t.Errorf("%+v", nodes)
	}
}

func TestAppWordPress(t *testing.T) {
	app, uploads := testapps.WordPress(t), t.TempDir()
	picture := must(os.Create(filepath.Join(uploads, "hedge.png"))).in(t)
	check(t, png.Encode(picture, image.NewGray(image.Rect(0, 0, 120, 80))))
	check(t, picture.Close())

	task := startAppTaskWith(t, []string{"--upload-dir", uploads}, app.URL+"/wp-admin/post-new.php", "Add New Category", "New Category Name", "Add New Tag")
	task.batch(appType("Username or Email Address", app.User), object{"kind": "type", "name": "Password", "text": app.Password, "submit": true},
		appWait("Welcome to the block editor"), appPress("Escape"))
	task.batch(appType("Add title", "Hedge laying"), object{"kind": "type", "name": "Add default block", "text": "## Tools", "insert": true, "submit": true},
		appInsert("- Billhook"), appInsert("Mallet"), appPress("Enter"), appInsert("/image"))
	task.batch(object{"kind": "upload", "name": "Upload", "files": []string{"hedge.png"}}, object{"kind": "click", "name": "Post", "nth": 1},
		click("Categories"), click("Add New Category"), object{"kind": "type", "name": "New Category Name", "text": "Garden", "submit": true},
		click("Tags"), object{"kind": "type", "name": "Add New Tag", "text": "hedge,winter", "submit": true}, click("Publish"))
	task.batch(object{"kind": "click", "name": "Publish", "near": "Cancel", "expect": "is now live"})
	task.within(5, 2500)

	posts := must(app.Posts()).in(t)
	at := slices.IndexFunc(posts, func(p testapps.WordPressPost) bool { return p.Type == "post" })
	if at < 0 || len(posts) != 2 {
		t.Fatalf("%+v", posts)
	}
	post := posts[at]
	wantText(t, post.Content, "<h2>Tools</h2>", "<li>Billhook</li>", "<li>Mallet</li>", "wp:image", "hedge.png")
	if post.Status != "publish" || post.Title != "Hedge laying" || !slices.Contains(post.Categories, "Garden") || !slices.Equal(post.Tags, []string{"hedge", "winter"}) {
		t.Errorf("%+v", post)
	}
}

func TestAppCodeServer(t *testing.T) {
	app := testapps.CodeServer(t)
	var lines []string
	for n := range 300 {
		lines = append(lines, fmt.Sprintf("echo line %d >> out.txt", n+1))
	}
	check(t, os.WriteFile(filepath.Join(app.Dir, "job.sh"), []byte(strings.Join(lines, "\n")), 0o600))

	task := startAppTask(t, app.URL, "finished", "task.sh")
	task.batch(appWait("Do you trust the authors"))
	task.batch(click("Yes, I trust the authors"))
	task.batch(object{"kind": "click", "name": "job.sh", "role": "treeitem", "count": 2}, appWait("echo line 2"), appPress("Control+g"), appInsert("250"),
		appPress("End"), object{"kind": "type", "text": " # checked", "insert": true}, appPress("Control+s"), appPress("Control+`"), appWait("Terminal 1, bash"))
	task.batch(object{"kind": "type", "ref": task.ref(`textbox Terminal 1`), "text": "bash job.sh && touch finished", "submit": true},
		object{"kind": "wait", "name": "finished", "role": "treeitem", "timeout_ms": 40000}, object{"kind": "click", "name": "job.sh", "role": "treeitem", "button": "right"})
	task.batch(click("Rename..."), object{"kind": "type", "css": ":focus", "text": "task.sh", "submit": true}, object{"kind": "wait", "name": "task.sh", "role": "tab"})
	task.within(8, 5000)

	lines[249] += " # checked"
	if got := string(must(os.ReadFile(filepath.Join(app.Dir, "task.sh"))).in(t)); got != strings.Join(lines, "\n") {
		t.Errorf("the file holds:\n%s", got)
	}
	if out := string(must(os.ReadFile(filepath.Join(app.Dir, "out.txt"))).in(t)); strings.Count(out, "\n") != 300 {
		t.Errorf("the run wrote:\n%s", out)
	}
}
