package store

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

var tally = Format{Name: "tally", Version: 2}

type counted struct {
	Count   int    `json:"count"`
	Ballast string `json:"ballast,omitempty"`
}

func increment(c *counted) error { c.Count++; return nil }

func TestWritersTakeTurns(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "a.json")
	var writers sync.WaitGroup
	for range 20 {
		writers.Go(func() {
			if err := Update(tally, path, increment); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if data, _ := os.ReadFile(path); string(data) != "{\n  \"schema\": \"leanbrowser-tally/2\",\n  \"count\": 20\n}\n" {
		t.Errorf("got %q", data)
	}
	if names, err := Names(filepath.Dir(path), ".json"); err != nil || fmt.Sprint(names) != "[a]" {
		t.Error(names, err)
	}
}

func TestAFileThatCannotBeReadIsLeftAlone(t *testing.T) {
	for content, c := range map[string]struct {
		want error
		says string
	}{
		`{"schema":"leanbrowser-tally/3","count":"new shape"}`:   {ErrNewer, "version 3"},
		"{\"schema\":\"leanbrowser-tally/2\",\n\"count\":\"x\"}": {errDamaged, "line 2"},
		"{\n\n\"schema\": hunter2}":                              {errDamaged, "line 3"},
		`{"schema":"leanbrowser-other/1"}`:                       {errDamaged, "leanbrowser-tally/2"},
		`{"count":1}`:                                            {errDamaged, "schema"},
		"":                                                       {errDamaged, "line 1"},
		"\x00\x00\x00":                                           {errDamaged, "not text"},
	} {
		path := filepath.Join(t.TempDir(), "a.json")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		err := Save(tally, path, counted{})
		if !errors.Is(err, c.want) || !strings.Contains(err.Error(), c.says) || !strings.Contains(err.Error(), path) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: %v", content, err)
		}
		if after, _ := os.ReadFile(path); string(after) != content {
			t.Errorf("%q became %q", content, after)
		}
	}
	if err := tally.Load(filepath.Join(t.TempDir(), "absent"), new(counted)); !errors.Is(err, fs.ErrNotExist) {
		t.Error(err)
	}
}

// The child writes for ever, so that each kill finds it somewhere in a write, with the lock held.
func TestAKillInMidWriteLosesNothing(t *testing.T) {
	ballast := strings.Repeat("x", 1<<17)
	if path := os.Getenv("STORE_TEST_PATH"); path != "" {
		for Update(tally, path, func(c *counted) error { fmt.Println(c.Count); c.Ballast = ballast; return increment(c) }) == nil {
		}
		return
	}
	path := filepath.Join(t.TempDir(), "a.json")
	for range 8 {
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "STORE_TEST_PATH="+path)
		output, err := child.StdoutPipe()
		if err = errors.Join(err, child.Start()); err != nil {
			t.Fatal(err)
		}
		var before int
		if _, err := fmt.Fscan(bufio.NewReader(output), &before, &before); err != nil {
			t.Fatal(err)
		}
		_, _ = child.Process.Kill(), child.Wait()
		var after counted
		if err := tally.Load(path, &after); err != nil || after.Count < before || after.Ballast != ballast {
			t.Fatalf("the count was %d, and is %d (%v)", before, after.Count, err)
		}
	}
	if err := Update(tally, path, increment); err != nil {
		t.Fatal(err)
	}
	if left, _ := os.ReadDir(filepath.Dir(path)); len(left) != 2 {
		t.Errorf("beside the file and the lock, the folder holds %v", left)
	}
}

func TestText(t *testing.T) {
	for given, want := range map[string]string{
		"é\nb": "é\nb", "\uFEFFé\r\nb": "é\nb", "é\rb": "é\nb", "\xff\xfe\xe9\x00\n\x00b\x00": "é\nb", "\xfe\xff\x00\xe9\x00\n\x00b": "é\nb", "\uFFFD": "\uFFFD",
		"a\n\xe9": "line 2", "\uFEFFa\n\n\xe9": "line 3", "a\x00b\x00": "line 1",
	} {
		got, err := Text([]byte(given))
		if err != nil {
			got, _, _ = strings.Cut(err.Error(), " is ")
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", given, got, want)
		}
	}
}

func TestCheckName(t *testing.T) {
	for name, ok := range map[string]bool{"shop": true, "ada+1@example.test": true, "büro_2": true, "console": true,
		"": false, "..": false, ".lock": false, "-x": false, "a/b": false, `a\b`: false, "a b": false, "NUL": false, "com1.x": false, strings.Repeat("a", 61): false} {
		if err := CheckName("site", name); (err == nil) != ok {
			t.Errorf("%q: %v", name, err)
		}
	}
}
