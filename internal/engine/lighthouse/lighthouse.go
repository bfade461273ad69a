// Package lighthouse runs the Lighthouse program against a Chrome that is running, and reads its report.
package lighthouse

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
)

const maxFailing = 10

// Job is one run.
type Job struct {
	Program, URL string
	// Port is Chrome's debugging port on loopback.
	Port int
	// KeepStorage stops Lighthouse from clearing a saved login's storage.
	KeepStorage bool
	UserAgent   string
	// ChromeFlags are for the Chrome that Lighthouse starts by itself if it finds the port shut.
	ChromeFlags []string
}

// Report is the gist of Lighthouse's.
type Report struct {
	Version           string
	Scores            map[string]*int
	Metrics           map[string]float64
	Failing, Warnings []string
}

func (j Job) arguments() []string {
	args := []string{j.URL, "--output=json", "--output-path=stdout", "--quiet", "--no-enable-error-reporting", "--disable-full-page-screenshot",
		"--hostname=127.0.0.1", "--port=" + strconv.Itoa(j.Port),
		// Our Chrome has that cache off.
		"--skip-audits=bf-cache"}
	flags := []string{"--headless"}
	for _, flag := range j.ChromeFlags {
		if name, value, _ := strings.Cut(flag, "="); strings.Contains(value, " ") {
			flag = name + `="` + value + `"`
		}
		flags = append(flags, flag)
	}
	args = append(args, "--chrome-flags="+strings.Join(flags, " "))
	if j.KeepStorage {
		args = append(args, "--disable-storage-reset")
	}
	if j.UserAgent != "" {
		args = append(args, "--emulated-user-agent="+j.UserAgent)
	}
	return args
}

// Run returns the report, or an error in Lighthouse's own words, which are not redacted.
func Run(ctx context.Context, job Job) (*Report, error) {
	var stdout, stderr bytes.Buffer
	command, err := commandOf(job.Program)
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, command[0], append(command[1:], job.arguments()...)...)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &stdout, &stderr, time.Second
	runErr := cmd.Run()
	report, err := read(stdout.Bytes())
	if errors.Is(err, errNoReport) {
		words := fold.Spaces(stderr.String())
		return nil, fmt.Errorf("%w (%w); check that `lighthouse --version` works. It said: %.400s", err, cmp.Or(runErr, errors.New("exit status 0")), cmp.Or(words, "nothing"))
	}
	return report, err
}

// commandOf goes around the batch file that npm makes on Windows, whose shell would read a URL's & as its own.
func commandOf(program string) ([]string, error) {
	if ext := strings.ToLower(filepath.Ext(program)); ext != ".cmd" && ext != ".bat" {
		return []string{program}, nil
	}
	for _, modules := range []string{"node_modules", ".."} {
		script := filepath.Join(filepath.Dir(program), modules, "lighthouse", "cli", "index.js")
		if _, err := os.Stat(script); err == nil {
			return []string{"node", script}, nil
		}
	}
	return nil, fmt.Errorf("%s is a batch file with no Lighthouse beside it; install it with `npm install -g lighthouse`", program)
}

var errNoReport = errors.New("there is no report from Lighthouse")

func read(data []byte) (*Report, error) {
	var full struct {
		Version  string   `json:"lighthouseVersion"`
		Warnings []string `json:"runWarnings"`
		Failure  *struct {
			Message string `json:"message"`
		} `json:"runtimeError"`
		Categories map[string]struct {
			Score  *float64 `json:"score"`
			Audits []struct {
				ID     string  `json:"id"`
				Weight float64 `json:"weight"`
				Group  string  `json:"group"`
			} `json:"auditRefs"`
		} `json:"categories"`
		Audits map[string]struct {
			Title string   `json:"title"`
			Score *float64 `json:"score"`
			Value *float64 `json:"numericValue"`
		} `json:"audits"`
	}
	if json.Unmarshal(data, &full) != nil || full.Version == "" {
		return nil, errNoReport
	}
	if full.Failure != nil {
		return nil, fmt.Errorf("the page could not be audited by Lighthouse: %.400s", full.Failure.Message)
	}
	report := &Report{Version: full.Version, Scores: map[string]*int{}, Metrics: map[string]float64{}, Warnings: append([]string{}, full.Warnings...)}
	// lost is the share of its category's score that each audit has cost.
	lost := map[string]float64{}
	for id, category := range full.Categories {
		if report.Scores[id] = nil; category.Score != nil {
			report.Scores[id] = new(int(math.Round(*category.Score * 100)))
		}
		total := 0.0
		for _, ref := range category.Audits {
			total += ref.Weight
		}
		for _, ref := range category.Audits {
			audit := full.Audits[ref.ID]
			if ref.Group == "metrics" && audit.Value != nil {
				report.Metrics[ref.ID] = math.Round(*audit.Value*1000) / 1000
			}
			// Lighthouse itself shows 0.9 as passed.
			if ref.Weight > 0 && audit.Score != nil && *audit.Score < 0.9 {
				lost[audit.Title] += (1 - *audit.Score) * ref.Weight / total
			}
		}
	}
	titles := slices.SortedFunc(maps.Keys(lost), func(a, b string) int { return cmp.Or(cmp.Compare(lost[b], lost[a]), cmp.Compare(a, b)) })
	report.Failing = append([]string{}, titles[:min(len(titles), maxFailing)]...)
	return report, nil
}
