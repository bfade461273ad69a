package watch

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/live"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/socket"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
)

const (
	// idLength leaves room for the state folder in a socket's address.
	idLength                 = 10
	socketSuffix, lockSuffix = ".sock", ".lock"
	// describeWait is how long a session, which may have been suspended, can keep a list waiting.
	describeWait = 3 * time.Second
)

var errEnded = code.Fail(code.NotFound, "That session has ended.")

func pathOf(home, id string) string { return filepath.Join(live.Folder(home), id) }

// sweep removes what killed processes have left, and returns the ids of the others' sessions.
func sweep(home string) []string {
	ids, _ := store.Names(live.Folder(home), socketSuffix)
	return slices.DeleteFunc(ids, func(id string) bool {
		path := pathOf(home, id)
		if socket.Held(path + lockSuffix) {
			return false
		}
		_, _ = os.Remove(path+socketSuffix), os.Remove(path+lockSuffix)
		return true
	})
}

// List returns the sessions of a state folder that answer and have something to show, oldest first.
func List(ctx context.Context, home string) []Session {
	ctx, cancel := context.WithTimeout(ctx, describeWait)
	defer cancel()
	ids := sweep(home)
	updates := make([]Update, len(ids))
	var asking sync.WaitGroup
	for i, id := range ids {
		asking.Go(func() {
			if lines, err := Ask(ctx, home, id, Request{Op: Describe}); err == nil {
				_ = json.NewDecoder(lines).Decode(&updates[i])
			}
		})
	}
	asking.Wait()
	sessions := []Session{}
	for _, u := range updates {
		if u.Session != nil && (u.Session.URL != "" || u.Session.Questions > 0) {
			sessions = append(sessions, *u.Session)
		}
	}
	slices.SortFunc(sessions, func(a, b Session) int { return a.Began.Compare(b.Began) })
	return sessions
}

// Ask sends a session a request, and returns its Updates, one a line. The connection lasts until ctx ends, which it must.
func Ask(ctx context.Context, home, id string, request Request) (io.Reader, error) {
	if store.CheckName("session", id) != nil {
		return nil, errEnded
	}
	conn, err := socket.Dial(pathOf(home, id) + socketSuffix)
	if err != nil {
		return nil, errEnded
	}
	context.AfterFunc(ctx, func() { conn.Close() })
	if json.NewEncoder(conn).Encode(request) != nil {
		return nil, errEnded
	}
	return conn, nil
}
