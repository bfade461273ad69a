package e2e

import "testing"

func TestARowWhoseWriteWasStoppedFailsAndIsNotWritten(t *testing.T) {
	t.Parallel()
	url, _ := sendingSite(t)
	// The last two send nothing but as the first page loads, and to a third party.
	for page, failsAt := range map[string]string{"worker": "1", "next": "1", "late": "2", "loading": "", "analytics": ""} {
		t.Run(page, func(t *testing.T) {
			s := newSandbox(t, "LEANBROWSER_AUTHORITY=local", "LEANBROWSER_READ_ONLY=*")
			s.flowFile("send.yml", `
- {kind: navigate, url: `+url+`/`+page+`}
- {kind: click, name: "${button}"}
- {kind: wait, ms: `+map[bool]string{true: "4000", false: "1"}[page == "late"]+`}`)
			s.flowFile("rows.csv", "button\nSend\n")
			args := []string{"run", "send.yml", "--each", "rows.csv", "--json"}
			if failsAt == "" {
				parseMessage(t, s.flow(0, args...).stdout).want(t, "rows.0.status", "passed", "rows.0.wrote", "false")
				return
			}
			report := parseMessage(t, s.flow(1, args...).stdout)
			report.want(t, "rows.0.status", "failed", "rows.0.error.code", "not_permitted", "rows.0.error.step", failsAt, "rows.0.wrote", "false")
			wantText(t, report.at("rows.0.error.message"), "/save", "--read-only")
			parseMessage(t, s.flow(0, append(args, "--dry-run")...).stdout).want(t, "rows.0.skipped", "false")
		})
	}
}
