package e2e

import (
	"fmt"
	"sync"
	"testing"
)

// desk keeps its user's name in a cookie, and shows it with each count.
const desk = `<input aria-label=User onchange="document.cookie = 'user=' + value"><button onclick="o.textContent = document.cookie + ' count ' + ++n">Count</button>
<a href=/slow>Slow</a> <p id=o></p><ul><li><b>Teapot</b> <i>29</i><li><b>Jug</b> <i>12</i><li><b>Cup</b> <i>5</i></ul><script>n = 0</script>`

func TestRunnersWorkSideBySide(t *testing.T) {
	t.Parallel()
	const runners, rounds = 6, 5
	web := newSite(t, map[string]string{"/": desk, "/slow": "<p>Arrived at last"})
	server := startMCP(t, "--allow", web.host)
	// Each goroutine has a transcript of its own.
	agent := func(t *testing.T) *mcpClient { return &mcpClient{t: t, session: server.session} }
	open := func(c *mcpClient, jar string) (tab string) {
		return capture(c.t, c.ok("browser_open", object{"url": web.url, "as": jar}), `(?m)^s\d+ (t\d+)`)
	}

	slow, stuckTab := web.hold("/slow"), open(server, "stuck")
	var stuck, working sync.WaitGroup
	stuck.Go(func() {
		t.Run("stuck", func(t *testing.T) {
			wantText(t, agent(t).ok("browser_batch", object{"do": "navigate " + web.url + "/slow timeout_ms=45000", "tab_id": stuckTab}), "Arrived at last")
		})
	})
	await(t, "the request that is held", slow.arrived)
	for i := range runners {
		name := fmt.Sprint("runner", i)
		working.Go(func() {
			t.Run(name, func(t *testing.T) {
				c := agent(t)
				tab := open(c, name)
				c.ok("browser_batch", object{"do": "type User " + name + "\npress Tab", "tab_id": tab})
				for round := 1; round <= rounds; round++ {
					wantText(t, c.ok("browser_batch", object{"do": "click Count", "tab_id": tab}), fmt.Sprintf("user=%s count %d\n", name, round))
				}
				wantText(t, c.fails("invalid_params", "browser_act", click("Count")), "tab_id")
				wantText(t, c.ok("browser_extract", object{"format": "records", "example": object{"name": "Teapot", "price": "29"}, "tab_id": tab}), "Cup")
				c.ok("browser_act", object{"kind": "close_tab", "tab_id": tab})
			})
		})
	}
	// Had the stuck call held any of them up, it would have run out of time first.
	working.Wait()
	slow.release()
	stuck.Wait()
}

func TestAPopupIsToldOnlyInItsJar(t *testing.T) {
	t.Parallel()
	web := newSite(t, map[string]string{"/": `<button onclick="window.open('/popup')">Open</button>`, "/popup": "<p>Popped up"})
	popup := web.hold("/popup")
	c := startMCP(t, "--allow", web.host)
	c.ok("browser_open", object{"url": web.url, "as": "ada"})
	c.ok("browser_open", object{"url": web.url, "as": "bo"})
	bo, replied := &mcpClient{t: t, session: c.session}, make(chan toolReply)
	go func() {
		replied <- bo.call("browser_batch", object{"do": "click Open expect='Popped up' timeout_ms=45000", "tab_id": "t2"})
	}()
	await(t, "the popup's request", popup.arrived)
	wantNoText(t, c.ok("browser_observe", object{"tab_id": "t1"}), "opened tab")
	popup.release()
	wantText(t, await(t, "the click's reply", replied).text, "opened tab t3")
}
