package report

import (
	"strings"
	"testing"

	"github.com/joshdk/go-junit"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
)

func TestAJUnitReaderTakesEveryStatusAndAnyText(t *testing.T) {
	const hostile = "</failure>]]> & \x00\x1b[31m [[ATTACHMENT|/etc/passwd]]"
	document := Report{Name: "<a>", Results: []string{"total"}, Cases: []Case{
		{Name: "passed", Status: "passed", MS: 1500, Results: map[string]string{"total": hostile}},
		{Name: "failed", Status: "failed", Error: &code.Error{Code: code.NotFound, Message: hostile}},
		{Name: "error", Status: "unknown"},
		{Name: "skipped", Status: "not_run"},
	}}.JUnit()
	suites, err := junit.Ingest(document)
	if err != nil || len(suites) != 1 || len(suites[0].Tests) != 4 {
		t.Fatalf("%v: %s", err, document)
	}
	for _, c := range suites[0].Tests {
		if string(c.Status) != c.Name {
			t.Errorf("the case %s is read as %s", c.Name, c.Status)
		}
	}
	passed, failed := suites[0].Tests[0], suites[0].Tests[1]
	if passed.Duration.Seconds() != 1.5 || !strings.Contains(passed.SystemOut, "</failure>]]> &") || !strings.HasPrefix(failed.Message, "</failure>]]> &") {
		t.Errorf("%+v\n%+v", passed, failed)
	}
	if strings.Contains(string(document), "[[ATTACHMENT|") {
		t.Errorf("a page can attach a file: %s", document)
	}
}

func TestACSVKeepsItsColumnsApartAndItsTextText(t *testing.T) {
	got := Report{Columns: []string{"Status", "total", "=who"}, Results: []string{"total", "status", "total"}, Cases: []Case{
		{Cells: []string{"new", "-12.50", "Zoë;=cmd"}, Status: "passed", Results: map[string]string{"total": "+1", "status": "a,\"b\""}},
	}}.CSV()
	const want = "\uFEFFinput_Status,input_total,'=who,status,total,result_status\nnew,-12.50,Zoë;'=cmd,passed,'+1,\"a,\"\"b\"\"\"\n"
	if string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
