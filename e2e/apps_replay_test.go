//go:build apps

package e2e

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
)

// Each job is recorded once, and replayed as it was saved. The run after the refused ones meets what they have left.
func TestAppReplays(t *testing.T) {
	runs := []struct {
		suffix              string
		newBrowser, refused bool
	}{
		{"-b", false, false}, {"-ash", true, false},
		{"-refused", false, true}, {"-declined", true, true},
		{"-yews", false, false}, {"-holly", true, false}, {"-42", false, false},
	}
	for _, app := range appJobs {
		t.Run(app.name, func(t *testing.T) {
			job := app.start(t)
			site, refusing := refusingProxy(t, job)
			s, flags := newSandbox(t), job.flagsFor(t, site)
			c := s.mcp(olderRevision, append(flags, "--tools", "flows")...)
			c.ok("browser_flow", object{"op": "save", "name": "job", "vars": job.perform(t, c, site)})
			t.Log(s.flow(0, "show", "job").stdout)

			for i, run := range runs {
				held := t.Run(fmt.Sprintf("%d new=%t refused=%t", i+1, run.newBrowser, run.refused), func(t *testing.T) {
					values := job.values(run.suffix)
					maps.Copy(values, job.secrets)
					if refusing.Store(run.refused); run.refused && job.forbid != nil {
						job.forbid(values)
					}
					var report string
					if run.newBrowser {
						report = replayByCommand(s, flags, values)
					} else {
						report = replayInSession(c, values)
					}
					t.Log(report)
					if passed := strings.Contains(report, "job passed"); passed == run.refused {
						t.Fatalf("passed: %t", passed)
					} else if passed {
						job.judge(t, values)
					} else if job.write != "" && refusing.Load() {
						t.Error("it failed before the write that was to be refused")
					}
				})
				if !held {
					return
				}
			}
		})
	}
}

// refusingProxy stands in front of an application. Once refusing is set, it refuses the job's write, and clears it.
func refusingProxy(t *testing.T, job appJob) (site string, refusing *atomic.Bool) {
	refusing = new(atomic.Bool)
	proxy, write := httputil.NewSingleHostReverseProxy(must(url.Parse(job.site)).in(t)), regexp.MustCompile(job.write)
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if job.write != "" && write.MatchString(r.Method+" "+r.RequestURI) && refusing.Swap(false) {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL, refusing
}

func replayInSession(c *mcpClient, values appValues) string {
	reply := c.call("browser_flow", object{"op": "run", "name": "job", "vars": values})
	for strings.Contains(reply.text, "job paused") {
		reply = c.call("browser_flow", object{"op": "resume"})
	}
	return reply.text
}

func replayByCommand(s *sandbox, flags []string, values appValues) string {
	args := append([]string{"flow", "run", "job"}, flags...)
	for name, value := range values {
		args = append(args, "--var", name+"="+value)
	}
	done := s.run("", args...)
	if done.code != 0 {
		return done.String() + s.flow(0, "show", "job", "--run", "last").stdout
	}
	return done.String()
}
