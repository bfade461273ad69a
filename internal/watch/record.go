package watch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/live"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
	"github.com/leanbrowser/leanbrowser-mcp/internal/watch/animation"
)

const (
	// recordEvery makes at most ten pictures a second.
	recordEvery = 100 * time.Millisecond
	// maxRecording is the size in bytes at which a recording ends.
	maxRecording = 50_000_000
	// captureWait bounds the wait for the last picture, by which the browser's closing is put off.
	captureWait = 2 * time.Second
)

// Recorder keeps the pictures of one browser after another in one file, which it makes for the first picture.
// Of those that run side by side, it stays with one until that is closed.
type Recorder struct {
	path string
	tell func(format string, args ...any)

	// turn is held for the browser that is being recorded, and guards the rest.
	turn sync.Mutex
	file *os.File
	gif  *animation.GIF
	last *live.Picture
	// ended means that it has told why it records no more.
	ended bool
}

// NewRecorder checks the file's name and folder. tell is given what the operator should know of the file later.
func NewRecorder(path string, tell func(format string, args ...any)) (*Recorder, error) {
	full, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if !strings.EqualFold(filepath.Ext(full), ".gif") {
		return nil, fmt.Errorf("--record %s: the recording is a GIF, so give a name that ends in .gif", path)
	}
	if info, err := os.Stat(filepath.Dir(full)); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("--record %s: %s is not a folder; create it, or name another", path, filepath.Dir(full))
	}
	return &Recorder{path: full, tell: tell}, nil
}

// Record follows the tab that the agent is in, until stop is called.
func (r *Recorder) Record(screen live.Screen) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var recording sync.WaitGroup
	recording.Go(func() {
		tick := time.Tick(recordEvery)
		for !isRecorded(screen.Scene("")) || !r.turn.TryLock() {
			if ctx.Err() != nil {
				return
			}
			select {
			case <-tick:
			case <-ctx.Done():
			}
		}
		defer r.turn.Unlock()
		r.follow(ctx, screen, tick)
	})
	return func() { cancel(); recording.Wait() }
}

func (r *Recorder) follow(ctx context.Context, screen live.Screen, tick <-chan time.Time) {
	camera := screen.Camera()
	defer camera.Close()
	for !r.ended {
		if scene, picture := camera.Look(""); isRecorded(scene) {
			r.add(picture)
		}
		select {
		case <-tick:
		case <-ctx.Done():
			r.addLast(camera)
			return
		}
	}
}

// isRecorded leaves out a new tab, and all that a person does.
func isRecorded(scene live.Scene) bool {
	return scene.Tab != nil && scene.Tab.URL != "about:blank" && !scene.Tab.Lent
}

// addLast makes sure of how the page ended, which a short run may not have given Chrome the time to send.
func (r *Recorder) addLast(camera live.Camera) {
	ctx, cancel := context.WithTimeout(context.Background(), captureWait)
	defer cancel()
	if scene, _ := camera.Look(""); isRecorded(scene) {
		r.add(camera.Capture(ctx))
	}
}

func (r *Recorder) add(picture *live.Picture) {
	if picture == nil || picture == r.last {
		return
	}
	r.last = picture
	err := r.write(picture)
	if r.ended = err != nil; errors.Is(err, animation.ErrFull) {
		r.tell("the recording %s has reached its limit of %d MB, and ends here", r.path, maxRecording/1_000_000)
	} else if err != nil {
		r.tell("the recording %s ends here: %v", r.path, err)
	}
}

func (r *Recorder) write(picture *live.Picture) error {
	decoded, err := png.Decode(bytes.NewReader(picture.PNG))
	if err != nil {
		return err
	}
	if r.file == nil {
		if r.file, err = store.CreateAs(filepath.Split(r.path)); err != nil {
			return err
		}
		if made := r.file.Name(); made != r.path {
			r.tell("%s exists, so the recording is %s", r.path, made)
			r.path = made
		}
		r.gif = animation.New(r.file, maxRecording)
	}
	return r.gif.Add(decoded, time.Now())
}

// Close is called once every Record has stopped. The file is whole without it.
func (r *Recorder) Close() {
	if r.file != nil {
		_ = r.file.Close()
	}
}
