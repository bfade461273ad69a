//go:build apps

package e2e

import (
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strconv"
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

func nodeREDJob(t *testing.T) appJob {
	app := testapps.NodeRED(t)
	return appJob{
		site: app.URL, firstTry: []string{"times"}, calls: 6, tokens: 2500, write: `^POST /flows`,
		values: func(suffix string) appValues {
			return appValues{"payload": "tick" + suffix, "seconds": strconv.Itoa(30 + len(suffix))}
		},
		do: func(task *appTask, v appValues) {
			task.batch(appWait("Welcome to Node-RED"), click("times"))
			sheet := task.ref(`drawing`)
			// A sheet of its own lets the job be done again.
			task.batch(object{"kind": "click", "ref": task.ref(`plus`)}, object{"kind": "drag", "name": "inject", "to": sheet}, object{"kind": "drag", "name": "debug", "to": sheet})
			task.batch(object{"kind": "drag", "ref": task.ref(`clickable [^\]]*output`), "to": task.ref(`clickable [^\]]*input`)},
				object{"kind": "click", "ref": task.ref(`draggable timestamp`), "count": 2})
			task.batch(object{"kind": "select", "ref": task.ref(`button timestamp`), "values": []string{"string"}}, appSelect("Repeat", "interval"))
			task.batch(object{"kind": "type", "ref": task.ref(`button string\] \[(e\d+) textbox`), "text": v["payload"]},
				object{"kind": "type", "ref": task.ref(`\w+ every`), "text": v["seconds"]}, click("Done"),
				object{"kind": "click", "name": "Deploy", "expect": "Successfully deployed"})
		},
		judge: func(t *testing.T, v appValues) {
			nodes := must(app.Flows()).in(t)
			find := func(fits func(testapps.RedNode) bool) testapps.RedNode {
				at := slices.IndexFunc(nodes, fits)
				if at < 0 {
					t.Fatalf("a node is missing: %+v", nodes)
				}
				return nodes[at]
			}
			inject := find(func(n testapps.RedNode) bool { return n.Type == "inject" && n.Payload == v["payload"] })
			find(func(n testapps.RedNode) bool {
				return n.Type == "debug" && slices.Equal(slices.Concat(inject.Wires...), []string{n.ID})
			})
			if inject.PayloadType != "str" || inject.Repeat != v["seconds"] {
				t.Errorf("%+v", nodes)
			}
		},
	}
}

func wordPressJob(t *testing.T) appJob {
	app, uploads := testapps.WordPress(t), t.TempDir()
	return appJob{
		site: app.URL, page: "/wp-admin/post-new.php", flags: []string{"--upload-dir", uploads}, firstTry: []string{"Add New Category", "New Category Name", "Add New Tag"},
		calls: 5, tokens: 2500, secrets: appValues{"password": app.Password}, write: `^POST .*v2(/|%2F)posts(/|%2F)\d+(&|$)`,
		values: func(suffix string) appValues {
			picture := must(os.Create(filepath.Join(uploads, "photo"+suffix+".png"))).in(t)
			check(t, png.Encode(picture, image.NewGray(image.Rect(0, 0, 120, 80))))
			check(t, picture.Close())
			return appValues{"title": "Hedge laying" + suffix, "item": "Billhook" + suffix, "picture": filepath.Base(picture.Name()), "category": "Garden" + suffix, "tag": "winter" + suffix}
		},
		do: func(task *appTask, v appValues) {
			task.batch(appType("Username or Email Address", app.User), object{"kind": "type", "name": "Password", "text": app.Password, "submit": true},
				appWait("Welcome to the block editor"), appPress("Escape"))
			task.batch(appType("Add title", v["title"]), object{"kind": "type", "name": "Add default block", "text": "## Tools", "insert": true, "submit": true},
				appInsert("- "+v["item"]), appInsert("Mallet"), appPress("Enter"), appInsert("/image"))
			task.batch(object{"kind": "upload", "name": "Upload", "files": []string{v["picture"]}}, object{"kind": "click", "name": "Post", "nth": 1},
				click("Categories"), click("Add New Category"), object{"kind": "type", "name": "New Category Name", "text": v["category"], "submit": true},
				click("Tags"), object{"kind": "type", "name": "Add New Tag", "text": "hedge," + v["tag"], "submit": true}, click("Publish"))
			task.batch(object{"kind": "click", "name": "Publish", "near": "Cancel", "expect": "is now live"})
		},
		judge: func(t *testing.T, v appValues) {
			posts := slices.DeleteFunc(must(app.Posts()).in(t), func(p testapps.WordPressPost) bool { return p.Type != "post" || p.Title != v["title"] })
			if len(posts) != 1 {
				t.Fatalf("%+v", posts)
			}
			post := posts[0]
			wantText(t, post.Content, "<h2>Tools</h2>", "<li>"+v["item"]+"</li>", "<li>Mallet</li>", "wp:image", v["picture"])
			if post.Status != "publish" || !slices.Contains(post.Categories, v["category"]) || !slices.Equal(post.Tags, []string{"hedge", v["tag"]}) {
				t.Errorf("%+v", post)
			}
		},
	}
}

func codeServerJob(t *testing.T) appJob {
	app := testapps.CodeServer(t)
	site, query, _ := strings.Cut(app.URL, "/?")
	script := func(v appValues) (lines []string) {
		for n := range 300 {
			lines = append(lines, fmt.Sprintf("echo line %d >> .out/%s", n+1, v["mark"]))
		}
		return lines
	}
	check(t, os.Mkdir(filepath.Join(app.Dir, ".out"), 0o700))
	return appJob{
		site: site, page: "/?" + query, firstTry: []string{"finished", "task.sh"}, calls: 8, tokens: 5000,
		values: func(suffix string) appValues {
			v := appValues{"file": "job" + suffix + ".sh", "comment": "checked" + suffix, "mark": "finished" + suffix, "renamed": "task" + suffix + ".sh"}
			check(t, os.WriteFile(filepath.Join(app.Dir, v["file"]), []byte(strings.Join(script(v), "\n")), 0o600))
			return v
		},
		forbid: func(v appValues) {
			check(t, os.MkdirAll(filepath.Join(app.Dir, ".vscode"), 0o700))
			settings := must(json.Marshal(object{"files.readonlyInclude": object{"**/" + v["file"]: true}})).in(t)
			check(t, os.WriteFile(filepath.Join(app.Dir, ".vscode", "settings.json"), settings, 0o600))
		},
		do: func(task *appTask, v appValues) {
			task.batch(appWait("Do you trust the authors"))
			task.batch(click("Yes, I trust the authors"))
			task.batch(object{"kind": "click", "name": v["file"], "role": "treeitem", "count": 2}, appWait("echo line 2"), appPress("Control+g"), appInsert("250"),
				appPress("End"), object{"kind": "type", "text": " # " + v["comment"], "insert": true}, appPress("Control+s"), appPress("Control+`"), appWait("Terminal 1, bash"))
			task.batch(object{"kind": "type", "ref": task.ref(`textbox Terminal 1`), "text": "bash " + v["file"] + " && touch " + v["mark"], "submit": true},
				object{"kind": "wait", "name": v["mark"], "role": "treeitem", "timeout_ms": 40000}, object{"kind": "click", "name": v["file"], "role": "treeitem", "button": "right"})
			task.batch(click("Rename..."), object{"kind": "type", "css": ":focus", "text": v["renamed"], "submit": true}, object{"kind": "wait", "name": v["renamed"], "role": "tab"})
		},
		judge: func(t *testing.T, v appValues) {
			lines := script(v)
			lines[249] += " # " + v["comment"]
			if got := string(must(os.ReadFile(filepath.Join(app.Dir, v["renamed"]))).in(t)); got != strings.Join(lines, "\n") {
				t.Errorf("the file has %d bytes, and the comment is at %d", len(got), strings.Index(got, "#"))
			}
			if out := string(must(os.ReadFile(filepath.Join(app.Dir, ".out", v["mark"]))).in(t)); strings.Count(out, "\n") != 300 {
				t.Errorf("the run wrote:\n%s", out)
			}
		},
	}
}
