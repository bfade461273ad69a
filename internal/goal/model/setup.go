package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/gofrs/flock"
)

// Stage is a part of setting a model up.
type Stage string

// The stages, in order.
const (
	Downloading Stage = "downloading"
	Loading     Stage = "loading"
	Testing     Stage = "testing"
)

// Progress is how far a setup has come. Done and Total are bytes while it is downloading, and otherwise 0.
type Progress struct {
	Stage Stage `json:"stage"`
	Done  int64 `json:"done"`
	Total int64 `json:"total"`
}

// Setup has what setting a model up needs from outside.
type Setup struct {
	Hub      Hub
	Progress func(Progress)
	// Test tries a server that has just started, and returns its bar, or 0 for none.
	Test func(context.Context, Server) (float64, error)
}

// SetUp downloads a model if need be, and serves it in place of any other.
// If that fails, no server is left running, and the model before stays the one that was last set up.
func (f Folder) SetUp(ctx context.Context, m Model, with Setup) (Server, error) {
	program, err := program()
	if err != nil {
		return Server{}, err
	}
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return Server{}, err
	}
	lock := flock.New(f.path("setup.lock"))
	defer lock.Close()
	if free, err := lock.TryLock(); !free {
		return Server{}, cmp.Or(err, errors.New("another 'model setup' is running; wait for it, or end it"))
	}
	before, err := f.Server()
	if err != nil || (before.Running && before.File == m.File && before.Bar > 0) {
		return before, err
	}
	if !m.Present {
		with.Progress(Progress{Downloading, m.Bytes - m.ToDownload, m.Bytes})
		if err := with.Hub.Download(ctx, m, func(got int64) { with.Progress(Progress{Downloading, got, m.Bytes}) }); err != nil {
			return Server{}, err
		}
	}
	if _, err := f.Stop(); err != nil {
		return Server{}, err
	}
	with.Progress(Progress{Stage: Loading})
	s, err := f.start(ctx, program, m, before)
	if err == nil {
		with.Progress(Progress{Stage: Testing})
		s.Bar, err = with.Test(ctx, s)
	}
	if err == nil {
		return s, f.save(s)
	}
	if _, stopErr := f.Stop(); stopErr != nil {
		return Server{}, errors.Join(err, stopErr)
	}
	if before.Running {
		err = fmt.Errorf("%w. %s was stopped for it, and 'model setup' starts that again", err, before.Model)
	}
	before.PID = 0
	return Server{}, errors.Join(err, f.save(before))
}
