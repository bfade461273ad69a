package socket

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestASocketIsReachedByAPathOfAnyLength(t *testing.T) {
	for _, folder := range []string{"a", strings.Repeat("b", 200)} {
		path := filepath.Join(t.TempDir(), folder, "socket")
		if err := os.Mkdir(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		listener, err := Listen(path)
		if err != nil {
			t.Fatal(err)
		}
		go func() {
			if conn, err := listener.Accept(); err == nil {
				io.WriteString(conn, "hello")
				conn.Close()
			}
		}()
		conn, err := Dial(path)
		if err != nil {
			t.Fatal(err)
		}
		if said, err := io.ReadAll(conn); string(said) != "hello" {
			t.Errorf("%q, %v", said, err)
		}
		conn.Close()
		listener.Close()
	}
}

func TestALockIsHeldUntilItIsClosed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	held := Held(path)
	if _, err := os.Stat(path); held || err == nil {
		t.Fatal("asking has made a lock")
	}
	lock, err := Lock(path, time.Minute)
	if err != nil || !Held(path) {
		t.Fatalf("it is not held: %v", err)
	}
	if lock.Close(); Held(path) {
		t.Error("it is still held")
	}
}
