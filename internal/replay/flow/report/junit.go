package report

import (
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

type totals struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Time     string `xml:"time,attr"`
}

type testSuite struct {
	totals
	Skipped int        `xml:"skipped,attr"`
	Cases   []testCase `xml:"testcase"`
}

type testCase struct {
	Name    string   `xml:"name,attr"`
	Class   string   `xml:"classname,attr"`
	Time    string   `xml:"time,attr"`
	Failure *problem `xml:"failure"`
	Error   *problem `xml:"error"`
	Skipped *problem `xml:"skipped"`
	Output  string   `xml:"system-out,omitempty"`
}

type problem struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// JUnit has a test case for each case. One that failed is a failure, and one that is unknown an error.
// One that was not run is skipped, or an error if it has one.
func (r Report) JUnit() []byte {
	suite, ms := testSuite{totals: totals{Name: snapshot.Clean(r.Name), Tests: len(r.Cases)}}, int64(0)
	for _, c := range r.Cases {
		t := testCase{Name: snapshot.Clean(c.Name), Class: snapshot.Clean(c.Flow), Time: seconds(c.MS), Output: r.output(c)}
		switch {
		case c.Status == "passed":
		case c.Status == "failed":
			t.Failure = c.problem("it failed in an earlier run")
			suite.Failures++
		case c.Status == "unknown" || c.Error != nil:
			t.Error = c.problem("its end was not seen, so it may have been sent")
			suite.Errors++
		default:
			t.Skipped = &problem{Message: "it was not run"}
			suite.Skipped++
		}
		suite.Cases, ms = append(suite.Cases, t), ms+c.MS
	}
	suite.Time = seconds(ms)
	document, _ := xml.MarshalIndent(struct { // no value of it can fail
		XMLName xml.Name `xml:"testsuites"`
		totals
		Suite testSuite `xml:"testsuite"`
	}{totals: suite.totals, Suite: suite}, "", "  ")
	return fmt.Appendf(nil, "%s%s\n", xml.Header, document)
}

func seconds(ms int64) string { return fmt.Sprintf("%.3f", float64(ms)/1000) }

// problem takes what to say of a case whose error is not known.
func (c Case) problem(otherwise string) *problem {
	p := &problem{Message: otherwise, Type: c.Status}
	if c.Error != nil {
		p.Message, p.Type = inert(c.Error.Message), c.Error.Code
	}
	if p.Text = c.Status + ": " + p.Message; c.Screenshot != "" {
		p.Text += "\nscreenshot: " + inert(c.Screenshot)
	}
	return p
}

// output has a line for each of the case's results.
func (r Report) output(c Case) (text string) {
	for _, name := range r.resultNames() {
		if value, read := c.Results[name]; read {
			text += inert(name+": "+snapshot.Quote(value)) + "\n"
		}
	}
	return text
}

// inert keeps a page's text from being [[ATTACHMENT|path]], with which Jenkins and GitLab would publish a file.
func inert(text string) string {
	return strings.ReplaceAll(snapshot.Clean(text), "[[ATTACHMENT|", "[[ATTACHMENT |")
}
