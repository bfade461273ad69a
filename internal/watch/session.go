// Package watch lets a person see a running browser, take it over and answer its questions from another
// process, and records the same pictures. Each browser listens on a socket in the state folder. A
// connection carries one Request, and then lines of JSON back; nothing runs while there is none.
package watch

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/live"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/socket"
	"github.com/leanbrowser/leanbrowser-mcp/internal/person"
)

// lookEvery is how often a watcher is told what has changed.
const lookEvery = 50 * time.Millisecond

// Op is what a Request asks for.
type Op string

// The ops. Those that last end with their connection.
const (
	// Describe gets a Session.
	Describe Op = "describe"
	// Follow lasts, and gets an Update for each change.
	Follow Op = "follow"
	// TakeOver lasts for as long as the person has the tab. An empty Update comes once they do.
	TakeOver Op = "take_over"
	Send     Op = "send"
	Answer   Op = "answer"
)

// Request is all that a watcher sends.
type Request struct {
	Op     Op           `json:"op"`
	TabID  string       `json:"tab_id"`
	Inputs []live.Input `json:"inputs"`
	// Question is the id of the one that Answer is for.
	Question string         `json:"question"`
	Answer   browser.Answer `json:"answer"`
}

// Update is a line that a watcher gets. What it leaves out has not changed.
type Update struct {
	Session *Session      `json:"session,omitempty"`
	State   *State        `json:"state,omitempty"`
	Picture *live.Picture `json:"picture,omitempty"`
	Error   string        `json:"error,omitempty"`
}

// State is all that a watcher shows beside the picture.
type State struct {
	live.Scene
	Questions []person.Open `json:"questions"`
}

// Session is a running browser, as a list shows it.
type Session struct {
	ID      string    `json:"id"`
	Command string    `json:"command"`
	Folder  string    `json:"folder"`
	PID     int       `json:"pid"`
	Began   time.Time `json:"began"`
	// URL is the address of the tab in view, and Questions counts the open ones.
	URL       string `json:"url"`
	Questions int    `json:"questions"`
}

type server struct {
	session Session
	screen  live.Screen
	desk    *person.Desk
}

// Offer lets the watchers of a state folder find a browser, which a command runs, until stop is called.
func Offer(home, command string, screen live.Screen, desk *person.Desk) (stop func(), _ error) {
	sweep(home)
	folder, _ := os.Getwd()
	s := &server{Session{ID: rand.Text()[:idLength], Command: command, Folder: folder, PID: os.Getpid(), Began: time.Now()}, screen, desk}
	// The lock comes before the socket, so that no sweep can find the socket without it.
	path := pathOf(home, s.session.ID)
	withdraw, err := live.Announce(path + lockSuffix)
	if err != nil {
		return nil, err
	}
	listener, err := socket.Listen(path + socketSuffix)
	if err != nil {
		withdraw()
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	var workers sync.WaitGroup
	workers.Go(func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			workers.Go(func() { s.serve(ctx, conn) })
		}
	})
	return func() {
		cancel()
		_, _ = listener.Close(), os.Remove(path+socketSuffix)
		workers.Wait()
		withdraw()
	}, nil
}

func (s *server) serve(ctx context.Context, conn net.Conn) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { conn.Close() })
	var request Request
	if json.NewDecoder(conn).Decode(&request) != nil {
		return
	}
	go func() {
		// It ends when either side closes the connection.
		_, _ = io.Copy(io.Discard, conn)
		cancel()
	}()
	out := json.NewEncoder(conn)
	if err := s.do(ctx, request, func(u Update) error { return out.Encode(u) }); err != nil && ctx.Err() == nil {
		_ = out.Encode(Update{Error: code.Message(err)})
	}
}

func (s *server) do(ctx context.Context, r Request, tell func(Update) error) error {
	switch r.Op {
	case Describe:
		session := s.session
		if tab := s.screen.Scene("").Tab; tab != nil {
			session.URL = tab.URL
		}
		session.Questions = len(s.questions())
		return tell(Update{Session: &session})
	case Follow:
		return s.follow(ctx, r.TabID, tell)
	case TakeOver:
		return s.screen.TakeOver(ctx, r.TabID, func() { _ = tell(Update{}) })
	case Send:
		return s.screen.Send(ctx, r.TabID, r.Inputs)
	case Answer:
		return s.desk.Answer(r.Question, r.Answer)
	}
	return errors.New("this session does not know that request; it may be of another version")
}

// questions are this browser's own.
func (s *server) questions() []person.Open {
	return slices.DeleteFunc(s.desk.Questions(), func(q person.Open) bool { return q.Asker != s.screen })
}

// follow skips the pictures that a slow watcher has no time for.
func (s *server) follow(ctx context.Context, tabID string, tell func(Update) error) error {
	camera := s.screen.Camera()
	defer camera.Close()
	asked := s.desk.Watch(ctx)
	var told Update
	for tick := time.Tick(lookEvery); ; {
		scene, picture := camera.Look(tabID)
		now := Update{State: &State{scene, s.questions()}, Picture: picture}
		news := now
		if reflect.DeepEqual(now.State, told.State) {
			news.State = nil
		}
		if picture == told.Picture {
			news.Picture = nil
		}
		if told = now; news != (Update{}) {
			if err := tell(news); err != nil {
				return err
			}
		}
		select {
		case <-ctx.Done():
			return nil
		case <-asked:
		case <-tick:
		}
	}
}
