package main

import (
	"fmt"
	"strings"
)

// leanbrowserScripts do a form in one batch, and end it with a query or a scope where a few lines will do for a screen.
type leanbrowserScripts struct{}

func (leanbrowserScripts) do(a *attempt, lines ...string) {
	a.call("browser_batch", object{"do": strings.Join(lines, "\n")})
}

func (s leanbrowserScripts) gitea(a *attempt, url, user, password string) {
	a.call("browser_open", object{"url": url, "query": "textbox"})
	s.do(a, "type '«Username or Email Address»' "+user, "type «Password» "+password+" submit", "click «New Repository»", "observe name private labels")
	s.do(a, "type '«Repository Name»' "+repoName, "check «Make repository private»", "select '«Issue Labels»' Default",
		"click «Create Repository»", "observe Issues")
	s.do(a, "click «Issues» near=«Code»", "click «New Issue»", "observe textbox labels")
	s.do(a, "type '«Leave a comment»' '"+issueBody+"'", "select «Labels» bug", "type «Title» '"+issueTitle+"' submit", "observe added")
}

func (s leanbrowserScripts) jupyter(a *attempt, url string) {
	a.call("browser_open", object{"url": url, "query": "Notebook menuitem"})
	s.do(a, "click «Python 3 (ipykernel)» near=«Notebook»", "observe textbox")
	s.do(a, "type '«Code Cell Content»' "+cellCode, "press Shift+Enter expect=[1]:", "extract text css=pre",
		"click «File»", "click «Save Notebook As…»")
	s.do(a, "type role=textbox "+notebook+" submit")
}

func (s leanbrowserScripts) dokuWiki(a *attempt, url string) {
	a.call("browser_open", object{"url": url, "query": "create"})
	s.do(a, "click «Create this page»", "observe wikitext summary")
	s.do(a, fmt.Sprintf("type «wikitext» %q", wikiText), "type '«Edit summary»' '"+wikiSummary+"' submit", "observe winter")
}
