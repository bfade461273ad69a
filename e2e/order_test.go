package e2e

import (
	"fmt"
	"slices"
	"testing"
)

// reporter tells its site of each click, and has done so by the time the click ends.
const reporter = `<script>function tell(what) { const r = new XMLHttpRequest; r.open("GET", "/told/" + what, false); r.send(); document.body.append(what) }</script>
<button onclick="tell('a')">A</button> <button onclick="tell('b')">B</button> <button onclick="tell('c')">C</button> <a href=/slow>Slow</a><p>`

func click(name string) object { return object{"kind": "click", "name": name} }

func steps(list ...object) object { return object{"steps": list} }

func cancellation(id any) string {
	return encode(object{"jsonrpc": "2.0", "method": "notifications/cancelled", "params": object{"requestId": id}})
}

func wantTold(t *testing.T, web *site, clicks ...string) {
	t.Helper()
	for i := range clicks {
		clicks[i] = "/told/" + clicks[i]
	}
	if got := web.asked("/told/"); !slices.Equal(got, clicks) {
		t.Errorf("the site was told %q, want %q", got, clicks)
	}
}

// replies reads n MCP replies. Those to neighbouring calls may pass each other on their way out.
func (c *rawClient) replies(n int) map[string]message {
	c.t.Helper()
	byID := map[string]message{}
	for range n {
		m := c.next()
		byID[m.at("id")] = m
	}
	return byID
}

func TestCallsSentAtOnceKeepTheirOrderAndOutlastTheInput(t *testing.T) {
	t.Parallel()
	web := newSite(t, map[string]string{"/": reporter})
	first := web.hold("/")
	c := newSandbox(t).rawMCP("--allow", web.host)
	c.send(toolCall("open", "browser_open", object{"url": web.url}))
	var clicks []string
	for i, letter := range "cabbacbcaacb" {
		clicks = append(clicks, string(letter))
		c.send(toolCall(i, "browser_act", click(string(letter))))
	}
	check(t, c.stdin.Close())
	await(t, "the first request", first.arrived)
	first.release()
	end := c.wait()
	if replies := parseMessages(t, end.stdout); end.code != 0 || len(replies) != len(clicks)+1 {
		t.Errorf("want %d replies: %v", len(clicks)+1, end)
	}
	wantNoText(t, end.stdout, `"isError":true`)
	wantTold(t, web, clicks...)
}

func TestABlockedTabHoldsOnlyItsOwnCalls(t *testing.T) {
	t.Parallel()
	web := newSite(t, map[string]string{"/": reporter, "/slow": "<p>Arrived at last"})
	slow := web.hold("/slow")
	c := newSandbox(t).rawMCP("--allow", web.host)
	for i := range 2 {
		c.send(toolCall(i, "browser_open", object{"url": web.url, "new_tab": true}))
		wantText(t, c.reply(i).text(), fmt.Sprintf(" t%d ", i+1))
	}
	c.send(toolCall("blocked", "browser_open", object{"url": web.url + "/slow", "tab_id": "t1"}), toolCall("behind", "browser_observe", object{"tab_id": "t1"}))
	await(t, "the slow request", slow.arrived)

	c.send(toolCall("other", "browser_act", object{"kind": "click", "name": "A", "tab_id": "t2"}))
	wantText(t, c.reply("other").text(), "click: changed")
	c.send(toolCall("blocked", "browser_tabs", nil))
	wantText(t, c.reply("blocked").at("error.message"), "in use")
	c.send(rpc("ping", "ping", nil))
	c.reply("ping")

	slow.release()
	replies := c.replies(2)
	wantText(t, replies["blocked"].text(), "navigate: navigated")
	wantText(t, replies["behind"].text(), "Arrived at last")
}

func TestACancelledCallGetsNoReplyAndDoesNoMore(t *testing.T) {
	t.Parallel()
	web := newSite(t, map[string]string{"/": reporter, "/slow": reporter})
	slow := web.hold("/slow")
	c := newSandbox(t).rawMCP("--allow", web.host)
	c.send(toolCall("open", "browser_open", object{"url": web.url}))
	c.reply("open")
	c.send(toolCall("running", "browser_batch", steps(click("A"), click("Slow"), click("B"))), toolCall(7, "browser_act", click("B")))
	await(t, "the slow request", slow.arrived)
	// Lines are taken in order, so the ping's reply proves that both cancellations were.
	c.send(cancellation(7), cancellation("running"), rpc("ping", "ping", nil))
	c.reply("ping")
	slow.release()

	c.send(toolCall("next", "browser_act", click("C")))
	wantText(t, c.reply("next").text(), "click: changed")
	check(t, c.stdin.Close())
	if end := c.wait(); end.code != 0 || end.stdout != "" {
		t.Errorf("want no more replies: %v", end)
	}
	wantTold(t, web, "a", "c")
}

func TestCloseInterruptsAStuckCallOverMCP(t *testing.T) {
	t.Parallel()
	web := newSite(t, map[string]string{"/": reporter})
	slow := web.hold("/slow")
	c := newSandbox(t).rawMCP("--allow", web.host)
	c.send(toolCall("stuck", "browser_open", object{"url": web.url + "/slow"}), toolCall("queued", "browser_open", object{"url": web.url + "/told/late"}))
	await(t, "the slow request", slow.arrived)
	// The last call is sent before the close has answered, and belongs to the next browser all the same.
	c.send(toolCall("close", "browser_close", nil), toolCall("afresh", "browser_open", object{"url": web.url}))
	replies := c.replies(4)
	wantText(t, replies["stuck"].want(t, "result.isError", "true").text(), "error browser_closed", "outcome unknown")
	wantText(t, replies["queued"].text(), "error browser_closed", "not done")
	wantText(t, replies["close"].text(), "closed")
	wantText(t, replies["afresh"].text(), "navigate: navigated", " t2 ")
	wantTold(t, web)
}

func TestCloseInterruptsAStuckCallOverJSONL(t *testing.T) {
	t.Parallel()
	web := newSite(t, map[string]string{"/": reporter})
	c := newSandbox(t).raw("jsonl", "--allow", web.host)
	// The pause is what sets this close apart from the next line of a script.
	slow := web.hold("/slow")
	c.send(request(1, "browser_batch", steps(object{"kind": "navigate", "url": web.url}, object{"kind": "wait", "ms": 200}, click("Slow"), click("A"))))
	await(t, "the slow request", slow.arrived)
	c.send(request(2, "browser_close", nil), request(3, "browser_close", nil), request(4, "browser_observe", nil))
	c.reply(1).want(t, "ok", "false", "error.code", "browser_closed", "error.step", "2", "result.steps.2.receipt.outcome", "unknown")
	c.reply(2).want(t, "result.closed", "true")
	c.reply(3).want(t, "result.closed", "true")
	c.reply(4).want(t, "error.code", "browser_closed")
	wantTold(t, web)
}

func TestAPipedScriptThatEndsInCloseRunsWhole(t *testing.T) {
	t.Parallel()
	web := newSite(t, map[string]string{"/": reporter})
	script := request(1, "browser_open", object{"url": web.url}) + "\n" +
		request(2, "browser_batch", steps(click("A"), object{"kind": "wait", "ms": 300}, click("B"))) + "\n" + request(3, "browser_close", nil)
	end := newSandbox(t).run(script, "jsonl", "--allow", web.host)
	replies := parseMessages(t, end.stdout)
	if end.code != 0 || len(replies) != 3 {
		t.Fatal(end)
	}
	for i, reply := range replies {
		reply.want(t, "id", fmt.Sprint(i+1), "ok", "true")
	}
	wantTold(t, web, "a", "b")
}
