package dashboard

import (
	"context"
	"errors"
	"sync"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/underway"
)

var errBusy = errors.New("a run is under way; wait for it, or stop it")

// job is the latest run that the page started. It goes on when the page is closed.
type job struct {
	Running bool `json:"running"`
	// Error says why it did not start.
	Error string `json:"error"`
	// Run is replaced, never changed.
	Run *runView `json:"run"`
}

// jobs runs one at a time, so that a second press of a button cannot do a task twice.
type jobs struct {
	serving context.Context
	workers sync.WaitGroup

	mu     sync.Mutex
	job    job
	cancel context.CancelFunc
	// pictures holds the files of its steps by their paths under /api/, since a step is shown before it is kept.
	pictures map[string]string
}

func (j *jobs) start(first *runView, work func(context.Context) (*runView, error)) (job, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.job.Running || j.serving.Err() != nil {
		return job{}, errBusy
	}
	ctx, cancel := context.WithCancel(j.serving)
	j.job, j.cancel, j.pictures = job{Running: true, Run: first}, cancel, map[string]string{}
	j.workers.Go(func() {
		defer cancel()
		last, err := work(ctx)
		j.mu.Lock()
		defer j.mu.Unlock()
		switch {
		case err == nil:
			j.job = job{Run: last}
		case underway.IsStopped(ctx):
			stopped := *first
			stopped.Status, stopped.Reason = underway.Stopped, "it was stopped before its first step"
			j.job = job{Run: &stopped}
		default:
			j.job = job{Run: first, Error: "It was not run: " + redacted(code.Message(err))}
		}
	})
	return j.job, nil
}

func (j *jobs) show(run *runView) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.job.Run = run
}

func (j *jobs) addPicture(path, file string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.pictures[path] = file
}

func (j *jobs) picture(path string) (file string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.pictures[path]
}

func (j *jobs) latest() job {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.job
}

func (j *jobs) stop() job {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.cancel != nil {
		j.cancel()
	}
	return j.job
}

// wait is called once serving has ended. stop takes the lock, so no job can be starting when the wait begins.
func (j *jobs) wait() {
	j.stop()
	j.workers.Wait()
}
