package main

import "strings"

// agentBrowserScripts read by scoped snapshots. In a shell their steps are batched. Over MCP
// each is a call of its own, since the batch tool answers with far more JSON than the calls do.
type agentBrowserScripts struct{ inShell bool }

// command is one step, as a line for the shell and as an MCP call.
type command struct {
	line string
	call
}

func (s agentBrowserScripts) do(a *attempt, commands ...command) {
	var lines []string
	for _, c := range commands {
		if !s.inShell {
			a.call("agent_browser_"+c.tool, c.arguments)
		}
		lines = append(lines, c.line)
	}
	if !s.inShell {
		return
	}
	c := shellCall("agent-browser batch " + shellWords(lines...))
	a.call(c.tool, c.arguments)
}

// word quotes a text for a batch's line, if it needs that.
func word(text string) string {
	if strings.ContainsAny(text, " \n") {
		return `"` + text + `"`
	}
	return text
}

func open(url string) command { return command{"open " + url, call{"open", object{"url": url}}} }

func snapshot(scope string) command {
	return command{"snapshot -i -s " + word(scope), call{"snapshot", object{"selector": scope}}}
}

func getText(scope string) command {
	return command{"get text " + word(scope), call{"get_text", object{"selector": scope}}}
}

func click(target string) command {
	return command{"click " + word(target), call{"click", object{"selector": target}}}
}

func clickText(text string) command {
	return command{"find text " + word(text), call{"find", object{"locator": "text", "value": text}}}
}

func clickRole(role, name string) command {
	return command{"find role " + role + " click --name " + word(name), call{"find", object{"locator": "role", "value": role, "name": name}}}
}

func fill(target, text string) command {
	return command{"fill " + word(target) + " " + word(text), call{"fill", object{"selector": target, "text": text}}}
}

func press(key string) command { return command{"press " + key, call{"press", object{"key": key}}} }

// waitFor is needed because a click is answered before the page that it loads has come.
func waitFor(text string) command {
	return command{"wait --text " + word(text), call{"wait_for_text", object{"text": text}}}
}

func (s agentBrowserScripts) gitea(a *attempt, url, user, password string) {
	ref := func(pattern string) string { return "@" + a.ref(pattern) }
	s.do(a, open(url), snapshot("form"))
	s.do(a, fill(ref(`textbox "Username`), user), fill(ref(`textbox "Password`), password), press("Enter"), waitFor("Repositories"),
		clickRole("link", "«New Repository»"), waitFor("Owner"), snapshot("form"))
	s.do(a, fill(ref(`textbox "Repository Name`), repoName), click(ref(`checkbox "Make repository private"`)),
		click(ref(`generic "Select an issue label`)), clickRole("option", "Default"), click(ref(`button "Create Repository"`)),
		waitFor("Code"), snapshot("[role=main]"))
	s.do(a, click(ref(`link "Issues"`)), waitFor("New Issue"), clickText("«New Issue»"), waitFor("Write"), snapshot("[role=main]"))
	s.do(a, fill(ref(`textbox "Leave a comment"`), issueBody), click(ref(`combobox.*Labels`)),
		clickText("bug"), fill(ref(`textbox "Title"`), issueTitle), press("Enter"), waitFor("#1"))
}

func (s agentBrowserScripts) jupyter(a *attempt, url string) {
	ref := func(pattern string) string { return "@" + a.ref(pattern) }
	s.do(a, open(url), waitFor("Notebook"), snapshot("[role=main]"), snapshot("[role=menubar]"))
	s.do(a, click(ref(`button "Python 3`)), waitFor("Idle"), snapshot("[role=textbox]"))
	s.do(a, fill(ref("textbox"), cellCode), press("Shift+Enter"), waitFor("[1]:"), getText("[role=main]"),
		click(ref(`menuitem "File"`)), clickText("«Save Notebook As…»"), snapshot("dialog"))
	s.do(a, fill(ref("textbox"), notebook), press("Enter"))
}

func (s agentBrowserScripts) dokuWiki(a *attempt, url string) {
	ref := func(pattern string) string { return "@" + a.ref(pattern) }
	s.do(a, open(url), getText("main"))
	s.do(a, clickRole("link", "«Create this page»"), waitFor("Save"), snapshot("main"))
	s.do(a, fill(ref(`textbox \[`), wikiText), fill(ref(`textbox "Edit summary"`), wikiSummary), press("Enter"),
		waitFor("modified"), getText("main"))
}
