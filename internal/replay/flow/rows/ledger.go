package rows

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/gofrs/flock"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
)

// A ledger is two files. The head, rows.json, has the format and the salt. The log, rows.jsonl, gets a line
// for each mark, and an entry's last line counts. Version 1 had no log, and kept the entries in the head.
var ledgerFormat = store.Format{Name: "flow-rows", Version: 2}

// Outcome is what became of a row.
type Outcome struct {
	Status string `json:"status"`
	Run    string `json:"run,omitempty"`
	// Wrote means that its run sent the site a write.
	Wrote bool        `json:"wrote,omitempty"`
	MS    int64       `json:"ms,omitempty"`
	Error *code.Error `json:"error,omitempty"`
	// Results are what it read into vars, which outlast its run's record.
	Results map[string]string `json:"results,omitempty"`
	// Concealed are the vars that it typed into secret fields.
	Concealed []string `json:"concealed,omitempty"`
}

// Entry is a row in the ledger.
type Entry struct {
	// Number counts the entries from 1, in the order of their first marks. It is zero before that.
	Number int `json:"entry"`
	// Digests stand for the values that the row was run with, by var. The values themselves are not kept.
	Digests map[string]string `json:"digests"`
	Outcome

	// present are the digests of the row that Match gave it to, which may differ outside the key.
	present map[string]string
}

type head struct {
	Salt    string   `json:"salt"`
	Entries []*Entry `json:"rows,omitempty"`
}

// Ledger is the stored statuses of a CSV's rows. It knows a row by its values, not by its place,
// so a CSV may be sorted or added to between runs. Begin and End may be called side by side.
type Ledger struct {
	path string
	lock *flock.Flock
	salt string

	mu      sync.Mutex
	entries []*Entry
	// log is open from the first mark on.
	log *os.File
	// broken is the first failure to write. No line may follow it, since it may have left half of one.
	broken error
}

// Open reads the ledger whose head is at path, which may not be there yet. With hold, no other process can hold it until Close.
func Open(path string, hold bool) (*Ledger, error) {
	l := &Ledger{path: path, lock: flock.New(filepath.Join(filepath.Dir(path), ".running")), salt: rand.Text()}
	if hold {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return nil, err
		}
		if held, err := l.lock.TryLock(); err != nil {
			return nil, err
		} else if !held {
			return nil, errors.New("another process is running this flow for this CSV; wait for it to end")
		}
	}
	if err := l.read(); err != nil {
		l.Close()
		return nil, err
	}
	return l, nil
}

func (l *Ledger) logPath() string { return l.path + "l" }

func (l *Ledger) read() error {
	var stored struct {
		Schema string `json:"schema"`
		head
	}
	if err := ledgerFormat.Load(l.path, &stored); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if l.salt = stored.Salt; stored.Schema == ledgerFormat.String() {
		return l.readLog()
	}
	if slices.Contains(stored.Entries, nil) {
		return store.Damaged(l.path, "a row is null")
	}
	for _, entry := range stored.Entries {
		l.add(entry)
	}
	return nil
}

func (l *Ledger) add(entry *Entry) {
	l.entries = append(l.entries, entry)
	entry.Number = len(l.entries)
}

// readLog passes over a last line that was cut short. If that was a Begin, its row had not begun; if an End, the row stays as it began.
func (l *Ledger) readLog() error {
	data, err := os.ReadFile(l.logPath())
	if errors.Is(err, fs.ErrNotExist) {
		return store.Damaged(l.path, "the rows.jsonl beside it is gone")
	} else if err != nil {
		return err
	}
	number := 0
	for line := range bytes.Lines(bytes.TrimPrefix(data, []byte("\uFEFF"))) {
		number++
		entry := &Entry{}
		switch err := json.Unmarshal(line, entry); {
		case err != nil && (!bytes.HasSuffix(line, []byte("\n")) || len(bytes.TrimSpace(line)) == 0):
		case err != nil || entry.Status == "" || entry.Number < 1 || entry.Number > len(l.entries)+1:
			return store.Damaged(l.logPath(), fmt.Sprintf("line %d is not a row's mark, or one before it is missing", number))
		case entry.Number > len(l.entries):
			l.add(entry)
		default:
			l.entries[entry.Number-1] = entry
		}
	}
	return nil
}

// Close lets another process hold the ledger.
func (l *Ledger) Close() {
	if l.log != nil {
		_, _ = l.log.Sync(), l.log.Close()
	}
	_ = l.lock.Close()
}

// Forget drops all entries, from the next mark on.
func (l *Ledger) Forget() { l.entries = nil }

// Begin stores the status that a row has while it runs, and returns once that is on the disk. The entry is one that Match gave.
func (l *Ledger) Begin(entry *Entry, status string) error {
	if err := l.End(entry, Outcome{Status: status}); err != nil {
		return err
	}
	return l.log.Sync()
}

// End stores what became of a row. It does not wait for the disk: a power cut can only leave the row as it began.
func (l *Ledger) End(entry *Entry, outcome Outcome) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.log == nil && l.broken == nil {
		l.broken = l.openLog()
	}
	if l.broken != nil {
		return l.broken
	}
	if entry.Number == 0 {
		l.add(entry)
	}
	entry.Digests, entry.Outcome = entry.present, outcome
	// The encoder writes a line in one call.
	l.broken = json.NewEncoder(l.log).Encode(entry)
	return l.broken
}

// openLog writes the log anew with a line for each entry, which is the one time that a command pays for them all.
// The head comes last, so that one of version 1 counts until its entries are in the log.
func (l *Ledger) openLog() (err error) {
	var lines bytes.Buffer
	for _, entry := range l.entries {
		_ = json.NewEncoder(&lines).Encode(entry) // no value of it can fail
	}
	if err = store.Replace(l.logPath(), lines.Bytes(), 0o600); err == nil {
		err = store.Save(ledgerFormat, l.path, head{Salt: l.salt})
	}
	if err == nil {
		l.log, err = os.OpenFile(l.logPath(), os.O_WRONLY|os.O_APPEND, 0)
	}
	return err
}
