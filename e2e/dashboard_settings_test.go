package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func (s *sandbox) writeConfig(text string) (read func() string) {
	path := filepath.Join(s.state, "config.json")
	check(s.t, os.MkdirAll(s.state, 0o700))
	check(s.t, os.WriteFile(path, []byte(text), 0o600))
	return func() string { return string(must(os.ReadFile(path)).in(s.t)) }
}

func TestDashboardEditsSettings(t *testing.T) {
	t.Parallel()
	web, box := newSite(t, nil), newSandbox(t, "LEANBROWSER_VIEWPORT=800x500")
	config := box.writeConfig(fmt.Sprintf("{\n// mine\n\"searxng-url\": \"http://ann:SECRET@%s/\"}", web.host))
	box.savedFlow("visit", fmt.Sprintf("steps:\n  - {kind: navigate, url: '%s/visit'}\n", web.url))
	v := newViewer(t, box.dashboard("--idle", "5m"))
	preview := func(text, name, value string) string {
		t.Helper()
		return v.do(text, v.click("Change "+name), object{"kind": "type", "css": ".editor :focus", "text": value}, v.click("Show the difference"))
	}
	wantText(t, v.do("LEANBROWSER_VIEWPORT", v.click("Settings")), "800x500", "variable", "flag --idle", "config file", "default")

	preview("WIDTHxHEIGHT", "viewport", "wide")
	wantText(t, v.do("still wins", v.enter("New viewport", "640x480"), v.click("Show the difference")), "640x480", "800x500 (variable)")
	wantNoText(t, config(), "640x480")
	v.accessible()
	v.do("the config file has 640x480", v.click("Save"))
	v.do("Saved", v.find(`[aria-label="Change viewport"]:focus`))
	wantText(t, preview("still wins", "idle", "1h"), "5m (flag)")
	v.do("Saved", v.click("Cancel"))

	v.do("nothing to save", v.click("Change searxng-url"), v.click("Show the difference"))
	v.do("would lose it", v.enter("New searxng-url", web.url+"/other"), v.click("Show the difference"))
	wantText(t, config(), "// mine", "SECRET", "640x480")
	v.do("will be gone", v.click("Remove from the config file"))
	v.do("Saved", v.click("Save"), v.find(`[aria-label="Change searxng-url"]:focus`))
	wantNoText(t, config()+v.transcript.String(), "SECRET")

	// What is saved holds for the next run, and is what the command shows.
	wantText(t, preview("After the save", "allow", web.host), web.host+" (config file)")
	v.do("Saved", v.click("Save"), v.find(`[aria-label="Change allow"]:focus`))
	wantText(t, box.run("", "config", "show").stdout, web.host)
	v.do("Run it", v.click("Flows"), v.see("never"), v.click("visit"))
	wantText(t, v.do("The run is kept here", v.click("Run the flow")), "passed")
}

func TestDashboardSetsNoProgramAndShowsNoSecret(t *testing.T) {
	t.Parallel()
	web, box := newSite(t, nil), newSandbox(t, "LEANBROWSER_JUDGE_KEY=SECRET1")
	const token = "SECRET2aB3dE5fG7hJ9kL1mN3pQ5rS7tU9vW"
	config := box.writeConfig(fmt.Sprintf(`{"proxy": "ann:SECRET3@%s", "searxng-url": "%s/%s/", "rescue-cmd": "helper --key SECRET4"}`, web.host, web.url, token))
	before, d := config(), box.dashboard()
	post := func(want int, name, body string) string {
		t.Helper()
		status, _, answer := d.fetch("/api/settings/"+name+"?token=TOKEN", body)
		if wantNoText(t, answer, "SECRET"); status != want {
			t.Errorf("%s %s: got %d, want %d: %s", name, body, status, want, answer)
		}
		return answer
	}
	_, _, listed := d.fetch("/api/settings?token=TOKEN", "")
	wantNoText(t, listed, "SECRET")
	var settings []struct {
		Name, Shut string
		Stored     []string
	}
	check(t, json.Unmarshal([]byte(listed), &settings))
	shut := " "
	for _, s := range settings {
		if s.Shut != "" {
			shut += s.Name + " "
			wantText(t, post(http.StatusBadRequest, s.Name, `{"values":["true"]}`)+post(http.StatusBadRequest, s.Name, `{"remove":true}`), "config set "+s.Name)
		} else if s.Stored != nil {
			wantText(t, post(http.StatusOK, s.Name, encode(object{"values": s.Stored})), `"same":true`)
			post(http.StatusBadRequest, s.Name, encode(object{"values": []string{s.Stored[0] + "0"}}))
		}
	}
	for name := range strings.FieldsSeq("executable rescue-cmd serve upload-dir download-dir record cdp-url cdp-header grid-url insecure no-keyring judge-url") {
		wantText(t, shut, " "+name+" ")
	}
	for name, body := range map[string]string{"schema": `{"values":["x"]}`, "LEANBROWSER_EXECUTABLE": `{"values":["x"]}`, "dev": `{}`, "only": `{"values":[]}`, "judge-price": `{"values":["dear"]}`} {
		post(http.StatusBadRequest, name, body)
	}
	post(http.StatusOK, "proxy/preview", `{"remove":true}`)
	if config() != before {
		t.Errorf("the file became %s", config())
	}
}
