package main

// devtoolsScripts ask for a snapshot only where they need a uid or the result.
// This server has no search, scope or selector, so each is of the whole page.
type devtoolsScripts struct{}

func (devtoolsScripts) click(a *attempt, pattern string) {
	a.call("click", object{"uid": a.ref(pattern)})
}

func (devtoolsScripts) clickAndSee(a *attempt, pattern string) {
	a.call("click", object{"uid": a.ref(pattern), "includeSnapshot": true})
}

// fill takes a pattern and a value for each field.
func (devtoolsScripts) fill(a *attempt, fields ...[2]string) {
	var elements []object
	for _, field := range fields {
		elements = append(elements, object{"uid": a.ref(field[0]), "value": field[1]})
	}
	a.call("fill_form", object{"elements": elements})
}

func (s devtoolsScripts) gitea(a *attempt, url, user, password string) {
	a.call("navigate_page", object{"url": url})
	a.call("take_snapshot", object{})
	s.fill(a, [2]string{`textbox "Username`, user}, [2]string{`textbox "Password`, password})
	s.clickAndSee(a, `button "Sign In"`)
	s.clickAndSee(a, `link "New Repository"`)
	s.fill(a, [2]string{`textbox "Repository Name`, repoName}, [2]string{`checkbox "Make repository private"`, "true"},
		[2]string{`"Issue Labels"\n.*combobox`, "Default"})
	a.call("press_key", object{"key": "Enter"})
	s.clickAndSee(a, `button "Create Repository"`)
	s.clickAndSee(a, `link "Issues".*/`+repoName+`/`)
	s.clickAndSee(a, `link "New Issue"`)
	s.fill(a, [2]string{`textbox "Title"`, issueTitle}, [2]string{`textbox "Leave a comment"`, issueBody})
	s.click(a, `combobox.*"Labels"`)
	a.call("type_text", object{"text": "bug"})
	a.call("press_key", object{"key": "Enter"})
	s.click(a, `button "Create Issue"`)
	// The click says where it led, unless the form was slow to post.
	if !a.hasSeen("/issues/1") {
		a.call("wait_for", object{"text": []string{"#1"}})
	}
}

func (s devtoolsScripts) jupyter(a *attempt, url string) {
	a.call("navigate_page", object{"url": url})
	a.call("wait_for", object{"text": []string{"Other"}})
	s.click(a, `button "Python 3`)
	a.call("wait_for", object{"text": []string{"| Idle"}})
	a.call("type_text", object{"text": cellCode})
	a.call("press_key", object{"key": "Shift+Enter"})
	s.clickAndSee(a, `menuitem "File"`)
	s.clickAndSee(a, `menuitem "Save Notebook As…`)
	a.call("fill", object{"uid": a.ref(`textbox.*Untitled`), "value": notebook})
	a.call("press_key", object{"key": "Enter"})
}

func (s devtoolsScripts) dokuWiki(a *attempt, url string) {
	a.call("navigate_page", object{"url": url})
	a.call("take_snapshot", object{})
	s.clickAndSee(a, `link "Create this page`)
	s.fill(a, [2]string{`textbox.*multiline`, wikiText}, [2]string{`textbox "Edit summary"`, wikiSummary})
	s.clickAndSee(a, `button "Save"`)
}
