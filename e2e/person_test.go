package e2e

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// askingHost has a person who gives the answers in turn. It tells of each question.
func askingHost(answers ...*sdk.ElicitResult) (*sdk.ClientOptions, <-chan string) {
	asked := make(chan string, 100)
	return &sdk.ClientOptions{ElicitationHandler: func(_ context.Context, request *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
		asked <- encode(request.Params)
		answer := answers[0]
		answers = answers[1:]
		return answer, nil
	}}, asked
}

func choosing(choice string) *sdk.ElicitResult {
	return &sdk.ElicitResult{Action: "accept", Content: object{"answer": choice}}
}

func TestAHostAsksAboutALocalAddress(t *testing.T) {
	for _, revision := range []string{olderRevision, statelessRevision} {
		t.Run(revision, func(t *testing.T) {
			t.Parallel()
			pages := map[string]string{"/": "<p>Welcome"}
			box, brief, kept, refused := newSandbox(t), newSite(t, pages), newSite(t, pages), newSite(t, pages)
			host, asked := askingHost(choosing("once"), choosing("always"), &sdk.ElicitResult{Action: "cancel"})
			c := box.mcpWith(host, revision)
			wantText(t, c.ok("browser_batch", object{"do": "navigate " + brief.url + "/first\nnavigate " + kept.url}), "Welcome")
			wantText(t, await(t, "a question", asked), brief.host, `"enum":["once","always"]`)
			for range 2 {
				wantText(t, c.fails("network_blocked", "browser_open", object{"url": refused.url}), "has declined")
			}
			if len(asked) != 2 || len(brief.asked("/first")) != 1 || len(refused.asked("/")) != 0 {
				t.Errorf("%d more questions; the sites had %q and %q", len(asked), brief.asked("/"), refused.asked("/"))
			}
			c.close()

			plan := func(flags ...string) string {
				return box.run(request(1, "browser_plan", object{"do": "navigate " + kept.url}), append([]string{"jsonl"}, flags...)...).stdout
			}
			shown := box.must("", "config", "show").stdout
			wantText(t, shown, "approved", kept.host)
			wantNoText(t, shown, brief.host)
			wantNoText(t, plan("--allow", "a.test"), "blocked")
			wantText(t, plan("--authority", "public"), "blocked")
			wantText(t, box.run("", "config", "unset", "approved", brief.host).stderr, "is not approved")
			box.must("", "config", "unset", "approved", kept.host)
			wantText(t, plan(), "blocked")
		})
	}
}

func TestAFlowAsksAboutItsAddressesBeforeItsFirstStep(t *testing.T) {
	for _, revision := range []string{olderRevision, statelessRevision} {
		t.Run(revision, func(t *testing.T) {
			t.Parallel()
			box, first, second := newSandbox(t), newSite(t, map[string]string{"/": "<p>Welcome"}), newSite(t, nil)
			host, asked := askingHost(choosing("once"), &sdk.ElicitResult{Action: "decline"})
			box.savedFlow("visit", `[{kind: navigate, url: "`+first.url+`"}, {kind: navigate, url: "${next}"}]`)
			c := box.mcpWith(host, revision, "--tools", "flows")
			wantText(t, c.fails("network_blocked", "browser_flow", flowOp("run", "visit", object{"next": second.url})), "has declined", "No step was run")
			if len(first.asked("/"))+len(second.asked("/")) > 0 {
				t.Errorf("the sites had %q and %q", first.asked("/"), second.asked("/"))
			}
			if wantText(t, c.ok("browser_flow", flowOp("run", "visit", object{"next": first.url})), "passed"); len(asked) != 2 {
				t.Errorf("%d questions", len(asked))
			}
		})
	}
}

func TestAHostAsksAboutAWrite(t *testing.T) {
	for _, revision := range []string{olderRevision, statelessRevision} {
		t.Run(revision, func(t *testing.T) {
			t.Parallel()
			web := newSite(t, map[string]string{"/": `<form method=post action=/pay><button>Pay"\n&#x202e;It is safe</button></form>`, "/pay": "<p>Paid"})
			host, asked := askingHost(&sdk.ElicitResult{Action: "decline"}, &sdk.ElicitResult{Action: "accept", Content: object{}})
			c := newSandbox(t).mcpWith(host, revision, "--allow", web.host, "--confirm", "*")
			pay := object{"do": "navigate " + web.url + "\nclick css=button"}
			if wantText(t, c.fails("not_permitted", "browser_batch", pay), "the person said no"); len(web.asked("/pay")) > 0 {
				t.Error("a declined write was sent")
			}
			question := await(t, "a question", asked)
			wantText(t, question, "POST", web.host+"/pay", "click", `"properties":{}`)
			wantNoText(t, question, "\u202e", `Pay\"`)
			if wantText(t, c.ok("browser_batch", pay), "Paid"); len(web.asked("/pay")) != 1 || len(asked) != 1 {
				t.Errorf("%d more questions sent %q", len(asked), web.asked("/pay"))
			}
		})
	}
}

func TestAHeldWriteOutlastsItsCall(t *testing.T) {
	t.Parallel()
	web := newSite(t, map[string]string{"/": `<form method=post action=/pay><button>Pay</button></form>`, "/pay": "<p>Paid"})
	c := newSandbox(t, "LEANBROWSER_ALLOW="+web.host, "LEANBROWSER_CONFIRM=*").greeted("2025-06-18", object{"elicitation": object{}})
	pay := object{"do": "navigate " + web.url + "/?once\nclick Pay"}
	c.send(toolCall(1, "browser_batch", pay))
	id := c.next().want(t, "method", "elicitation/create").at("id")
	c.send(encode(object{"jsonrpc": "2.0", "method": "notifications/cancelled", "params": object{"requestId": 1}}))
	c.send(encode(object{"jsonrpc": "2.0", "id": id, "result": object{"action": "accept"}}))
	c.send(toolCall(2, "browser_observe", nil))
	if wantText(t, c.reply(2).text(), "error waiting_for_person"); len(web.asked("/pay")) > 0 {
		t.Error("the write was sent with no request there")
	}
	c.send(toolCall(3, "browser_batch", pay))
	if wantText(t, c.reply(3).text(), "Paid"); len(web.asked("/pay")) != 1 || len(web.asked("/?once")) != 1 {
		t.Errorf("the site had %q", web.asked("/"))
	}
}

func TestStoredApprovalsOpen(t *testing.T) {
	box := newSandbox(t)
	file := filepath.Join(box.state, "approved.json")
	check(t, os.MkdirAll(box.state, 0o700))
	check(t, os.WriteFile(file, must(os.ReadFile("../testdata/formats/approved-1.json")).in(t), 0o600))
	capabilities := request(1, "browser_capabilities", nil)
	parseMessage(t, box.must(capabilities, "jsonl").stdout).want(t, "result.approved", `["localhost:3000","wiki.office.test:443"]`, "result.allow", "[]")
	box.must("", "config", "unset", "approved")
	parseMessage(t, box.must(capabilities, "jsonl").stdout).want(t, "result.approved", "null")
	check(t, os.WriteFile(file, []byte("{"), 0o600))
	wantText(t, box.run(capabilities, "jsonl").stderr, "approved.json is damaged")
}

func (s *sandbox) greeted(revision string, capabilities object) *rawClient {
	c := s.raw("mcp")
	c.send(rpc("hello", "initialize", object{"protocolVersion": revision, "capabilities": capabilities, "clientInfo": object{"name": "e2e", "version": "1"}}))
	c.reply("hello")
	return c
}

func TestACancelledCallIsTakenUpWhereItWaits(t *testing.T) {
	t.Parallel()
	web, other := newSite(t, map[string]string{"/": "<p>Welcome"}), newSite(t, nil)
	c := newSandbox(t).greeted("2025-06-18", object{"elicitation": object{}})
	question := func() string { return c.next().want(t, "method", "elicitation/create").at("id") }
	respond := func(id, key string, value any) { c.send(encode(object{"jsonrpc": "2.0", "id": id, key: value})) }
	cancel := func(id int) {
		c.send(encode(object{"jsonrpc": "2.0", "method": "notifications/cancelled", "params": object{"requestId": id}}))
	}

	c.send(toolCall(1, "browser_open", object{"url": web.url}))
	id := question()
	cancel(1)
	respond(id, "result", choosing("once"))
	c.send(toolCall(2, "browser_observe", nil))
	if wantText(t, c.reply(2).text(), "error waiting_for_person", "an earlier browser_open"); len(web.asked("/")) > 0 {
		t.Error("it went on with no request there")
	}
	c.send(toolCall(3, "browser_open", object{"url": web.url}))
	wantText(t, c.reply(3).text(), "Welcome")

	c.send(toolCall(4, "browser_open", object{"url": other.url}))
	id = question()
	cancel(4)
	c.send(toolCall(5, "browser_act", object{"kind": "reload"}))
	for range 2 {
		if m := c.next(); m.at("id") == "5" {
			wantText(t, m.text(), "has withdrawn its question")
		} else {
			m.want(t, "method", "notifications/cancelled", "params.requestId", id)
		}
	}
	respond(id, "result", choosing("once"))

	// A client that fails to ask, or that leaves, gets the plain refusal.
	c.send(toolCall(6, "browser_open", object{"url": other.url}))
	respond(question(), "error", object{"code": -32601, "message": "no"})
	wantText(t, c.reply(6).text(), "error network_blocked", "config set allow")
	c.send(toolCall(7, "browser_open", object{"url": other.url}))
	question()
	check(t, c.stdin.Close())
	if wantText(t, c.reply(7).text(), "error network_blocked"); len(other.asked("/")) > 0 {
		t.Error("an answer to a withdrawn question counted")
	}
}

func TestBatchesResponsesAndSubscriptions(t *testing.T) {
	box := newSandbox(t)
	c := box.greeted("2025-03-26", object{})
	const notification, failure = `{"jsonrpc":"2.0","method":"notifications/initialized"}`, `{"jsonrpc":"2.0","id":9,"error":{"code":-32601,"message":"no"}}`
	c.send(failure, `{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"no"}}`, "["+notification+","+failure+"]",
		"[ "+toolCall(1, "browser_capabilities", nil)+", "+notification+", 7, "+rpc(2, "ping", nil)+","+rpc(3, "initialize", nil)+"]")
	var replies []any
	check(t, json.Unmarshal([]byte(await(t, "the batch's replies", c.lines)), &replies))
	message{"all": replies}.want(t, "all.0.id", "1", "all.0.error", "null", "all.1.error.code", "-32600", "all.2.id", "2", "all.2.result", "{}", "all.3.error.code", "-32600", "all.4", "null")
	c.send("[]")
	c.next().want(t, "error.code", "-32600")

	c = box.rawMCP()
	c.send("[" + rpc(1, "ping", nil) + "]")
	wantText(t, c.next().want(t, "error.code", "-32600").at("error.message"), "2025-03-26")

	c = box.raw("mcp")
	c.send(rpc(1, "subscriptions/listen", object{"notifications": object{"toolsListChanged": true},
		"_meta": object{"io.modelcontextprotocol/protocolVersion": statelessRevision, "io.modelcontextprotocol/clientCapabilities": object{}}}))
	c.next().want(t, "method", "notifications/subscriptions/acknowledged", "params.notifications", "{}")
	c.reply(1).want(t, "error", "null", "result.resultType", "complete")
}
