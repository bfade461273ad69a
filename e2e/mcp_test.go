package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	_ "image/jpeg"
	_ "image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestOfficialClientOnBothRevisions(t *testing.T) {
	t.Parallel()
	for _, revision := range []string{olderRevision, statelessRevision} {
		t.Run(revision, func(t *testing.T) {
			web := newSite(t, map[string]string{
				"/":     `<title>Form</title><form action=/done><label>Name <input name=who></label><button>Send</button></form>`,
				"/done": `<h1>Thank you</h1>`,
			})
			c := newSandbox(t).mcp(revision, "--allow", web.host)
			if hello := c.session.InitializeResult(); hello.ProtocolVersion != revision || !strings.Contains(hello.Instructions, "browser_batch") {
				t.Errorf("agreed on %s with the instructions %q", hello.ProtocolVersion, hello.Instructions)
			}
			if listed := must(c.session.ListTools(t.Context(), nil)).in(t); len(listed.Tools) != 10 {
				t.Errorf("%d tools are listed", len(listed.Tools))
			}
			c.fails("tab_not_found", "browser_observe", nil)
			page := c.ok("browser_open", object{"url": web.host})
			wantText(t, page, "navigate: navigated", `<untrusted title="Form">`)
			// Lists, numbers and refs as models send them.
			send := object{"snapshot_id": snapshotIn(t, page), "steps": fmt.Sprintf(
				`[{"kind":"type","ref":"@%s","text":42,"submit":"false"},{"kind":"click","name":"Send","count":"1","near":null}]`, refIn(t, page, "textbox Name"))}
			wantText(t, c.ok("browser_batch", send), "0 changed, 1 navigated", "# Thank you")
			c.fails("stale_snapshot", "browser_batch", send)
			if got := web.asked("/done"); !slices.Equal(got, []string{"/done?who=42"}) {
				t.Errorf("the site was sent %q", got)
			}
			wantText(t, c.fails("invalid_params", "browser_act", `{"kind":"click","selector":"a"}`), "did you mean css?")
			if stderr := c.close(); stderr != "" {
				t.Errorf("standard error has %q", stderr)
			}
		})
	}
}

func listTools(t *testing.T) message {
	c := newSandbox(t).rawMCP()
	c.send(rpc(1, "tools/list", object{}))
	return c.reply(1)
}

func TestToolListIsAsStored(t *testing.T) {
	t.Parallel()
	c := newSandbox(t).rawMCP()
	c.send(rpc(1, "tools/list", object{}))
	var reply struct {
		Result struct{ Tools json.RawMessage }
	}
	check(t, json.Unmarshal([]byte(await(t, "the list", c.lines)), &reply))
	var got bytes.Buffer
	check(t, json.Indent(&got, reply.Result.Tools, "", "  "))
	got.WriteByte('\n')
	path := filepath.Join("testdata", "tools.json")
	if *update {
		check(t, os.WriteFile(path, got.Bytes(), 0o644))
	}
	if !bytes.Equal(must(os.ReadFile(path)).in(t), got.Bytes()) {
		t.Errorf("the tool list differs from %s; if that is meant, run go test ./e2e -run ToolList -update", path)
	}
}

func TestSchemasSuitEveryHost(t *testing.T) {
	t.Parallel()
	var tools []message
	check(t, json.Unmarshal([]byte(listTools(t).at("result.tools")), &tools))
	var readOnly, destructive []string
	for _, tool := range tools {
		name := tool.at("name")
		tool.want(t, "inputSchema.type", "object", "outputSchema", "null")
		if size := len(tool.at("inputSchema")); size >= 5000 {
			t.Errorf("%s: the schema has %d bytes", name, size)
		}
		checkPlainSchema(t, name, tool["inputSchema"].(object))
		for _, hint := range []string{"readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"} {
			if value := tool.at("annotations." + hint); value != "true" && value != "false" {
				t.Errorf("%s: %s is %s", name, hint, value)
			}
		}
		if tool.at("annotations.readOnlyHint") == "true" {
			readOnly = append(readOnly, strings.TrimPrefix(name, "browser_"))
		}
		if tool.at("annotations.destructiveHint") == "true" {
			destructive = append(destructive, strings.TrimPrefix(name, "browser_"))
		}
	}
	if got, want := fmt.Sprint(readOnly, destructive), "[observe extract screenshot tabs capabilities plan] [act batch close]"; got != want {
		t.Errorf("read-only and destructive are %s, want %s", got, want)
	}
}

// checkPlainSchema allows only what no host drops or refuses.
func checkPlainSchema(t *testing.T, where string, schema object) {
	for key := range schema {
		if !slices.Contains([]string{"type", "properties", "required", "items", "enum", "description"}, key) {
			t.Errorf("%s uses %s", where, key)
		}
	}
	switch schema["type"] {
	case "object":
		properties, ok := schema["properties"].(object)
		if !ok {
			t.Errorf("%s has no properties", where)
		}
		for name, property := range properties {
			checkPlainSchema(t, where+"."+name, property.(object))
		}
		required, _ := schema["required"].([]any)
		for _, name := range required {
			if properties[name.(string)] == nil {
				t.Errorf("%s requires %s, which it does not list", where, name)
			}
		}
	case "array":
		items, _ := schema["items"].(object)
		checkPlainSchema(t, where+"[]", items)
	case "string", "integer", "number", "boolean":
	default:
		t.Errorf("%s has the type %v", where, schema["type"])
	}
}

func TestMCPGoesOnAfterBadLines(t *testing.T) {
	t.Parallel()
	c := newSandbox(t).rawMCP()
	c.send(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"browser_act","arguments":{"text":"` + strings.Repeat("x", 3<<20) + `"}}}`)
	wantText(t, c.reply(1).want(t, "error.code", "-32600").at("error.message"), "line_too_large")
	c.send(`{"jsonrpc":`)
	c.reply("null").want(t, "error.code", "-32700")
	c.send(strings.Replace(toolCall("latin1", "browser_open", object{"url": "localhost/café"}), "é", "\xe9", 1))
	c.reply("latin1").want(t, "error.code", "-32700")
	c.send(rpc(2, "no/such", nil))
	c.reply(2).want(t, "error.code", "-32601")
	c.send(toolCall(3, "browser_no_such", nil))
	c.reply(3).want(t, "error.code", "-32602")
	c.send("", `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":99}}`, toolCall("four", "browser_tabs", nil)+"\r")
	wantText(t, c.reply("four").text(), "no tab is open")
}

func TestScreenshotsAreImageContent(t *testing.T) {
	t.Parallel()
	web := newSite(t, map[string]string{"/": `<body style="margin:0;height:4000px;background:#00f"><button style="width:200px;height:50px">Buy</button>`})
	box := newSandbox(t)
	c := box.mcp(olderRevision, "--allow", web.host)
	page := c.ok("browser_open", object{"url": web.url})
	shoot := func(arguments object) (image.Image, string) {
		t.Helper()
		reply := c.call("browser_screenshot", arguments)
		if reply.isError || len(reply.images) != 1 {
			t.Fatalf("%v gave %d images and %q", arguments, len(reply.images), reply.text)
		}
		picture, format, err := image.Decode(bytes.NewReader(reply.images[0].Data))
		if err != nil || reply.images[0].MIMEType != "image/"+format {
			t.Fatalf("an image of type %s decodes as %q: %v", reply.images[0].MIMEType, format, err)
		}
		return picture, reply.text
	}
	screen, _ := shoot(nil)
	if r, g, b, _ := screen.At(600, 400).RGBA(); screen.Bounds().Size() != image.Pt(1280, 720) || r != 0 || g != 0 || b != 0xffff {
		t.Errorf("the screen is %v, with the colour %v", screen.Bounds(), screen.At(600, 400))
	}
	if half, _ := shoot(object{"scale": "0.5"}); half.Bounds().Size() != image.Pt(640, 360) {
		t.Errorf("at half scale it is %v", half.Bounds())
	}
	if part, _ := shoot(object{"within": refIn(t, page, "button Buy")}); part.Bounds().Size() != image.Pt(200, 50) {
		t.Errorf("the button is %v", part.Bounds())
	}
	if whole, _ := shoot(object{"full_page": true}); whole.Bounds().Dy() > 1568 || whole.Bounds().Dy() < 3*whole.Bounds().Dx() {
		t.Errorf("the whole page is %v", whole.Bounds())
	}
	marked, text := shoot(object{"annotate": true})
	if wantText(t, text, "refs of s"); marked.At(150, 49) == screen.At(150, 49) {
		t.Error("annotate drew no box around the button")
	}
	batch := c.call("browser_batch", object{"steps": []object{{"kind": "screenshot"}, {"kind": "screenshot", "scale": 0.5}, {"kind": "click", "name": "Sell", "timeout_ms": 1}}})
	if wantText(t, batch.text, "0 screenshot", "1 screenshot"); !batch.isError || len(batch.images) != 2 {
		t.Errorf("a batch that failed after two pictures gave %d images", len(batch.images))
	}
	if _, err := os.Stat(filepath.Join(box.state, "screenshots")); err == nil {
		t.Error("pictures for a model were written to disk")
	}
}
