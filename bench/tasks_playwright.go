package main

import "strings"

// playwrightScripts read by search and by scoped snapshots. An action by ref is a call of its own,
// which takes fewer tokens than the same in browser_fill_form or in code.
type playwrightScripts struct{}

// batch runs methods of Playwright's page, one after another. It pays where it spares a reply.
func (playwrightScripts) batch(a *attempt, actions ...string) {
	a.call("browser_run_code_unsafe", object{"code": "async p=>{await p." + strings.Join(actions, ";await p.") + "}"})
}

func (playwrightScripts) click(a *attempt, target string) {
	a.call("browser_click", object{"target": target})
}

func (playwrightScripts) fill(a *attempt, pattern, text string) {
	a.call("browser_type", object{"target": a.ref(pattern), "text": text})
}

func (playwrightScripts) submit(a *attempt, pattern, text string) {
	a.call("browser_type", object{"target": a.ref(pattern), "text": text, "submit": true})
}

func (s playwrightScripts) gitea(a *attempt, url, user, password string) {
	a.call("browser_navigate", object{"url": url})
	a.call("browser_snapshot", object{"target": "form"})
	s.batch(a, "fill('text=«Username»','"+user+"')", "fill('text=«Password»','"+password+"')", "keyboard.press('Enter')",
		"click(`role=link[name='«New Repository»']`)")
	a.call("browser_find", object{"regex": "Name|private|Labels"})
	s.fill(a, `textbox "Repository Name`, repoName)
	s.click(a, a.ref(`checkbox "Make repository private"`))
	s.click(a, a.ref(`Issue Labels\n`))
	s.click(a, "role=option[name=/^Default/]")
	s.click(a, "text=«Create Repository»")
	a.call("browser_find", object{"text": "Issues"})
	s.click(a, a.ref(`link "Code".*\n.*\n.*link "Issues"`))
	s.click(a, "text=«New Issue»")
	a.call("browser_find", object{"regex": "textbox|Labels"})
	s.fill(a, `textbox "Leave a comment"`, issueBody)
	s.click(a, a.ref(`: Labels`))
	s.click(a, "text='bug'")
	s.submit(a, `textbox "Title"`, issueTitle)
}

func (s playwrightScripts) jupyter(a *attempt, url string) {
	a.call("browser_navigate", object{"url": url})
	a.call("browser_wait_for", object{"text": "Other"})
	a.call("browser_find", object{"regex": `"File"|"Notebook"`})
	s.click(a, a.ref(`heading "Notebook".*\n.*button`))
	a.call("browser_wait_for", object{"text": "| Idle"})
	a.call("browser_snapshot", object{"target": "role=textbox"})
	s.fill(a, "textbox", cellCode)
	a.call("browser_press_key", object{"key": "Shift+Enter"})
	a.call("browser_wait_for", object{"text": "[1]:"})
	a.call("browser_snapshot", object{"target": "pre:visible"})
	s.click(a, "text='«File»'")
	s.click(a, "text=«Save Notebook As…»")
	a.call("browser_snapshot", object{"target": "dialog"})
	s.submit(a, "textbox", notebook)
}

func (s playwrightScripts) dokuWiki(a *attempt, url string) {
	a.call("browser_navigate", object{"url": url})
	a.call("browser_find", object{"text": "create"})
	s.click(a, a.ref(`link "Create this page`))
	a.call("browser_find", object{"regex": `"Save|summary"`})
	s.fill(a, `textbox \[`, wikiText)
	s.submit(a, `textbox "Edit summary"`, wikiSummary)
	a.call("browser_find", object{"text": "winter"})
}
