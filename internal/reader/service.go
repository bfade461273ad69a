package reader

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/countdown"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools"
)

const (
	// callTime keeps a call within the 50 s that hosts allow, and no page is begun after defaultPagingTime.
	callTime          = 48 * time.Second
	defaultPagingTime = 35 * time.Second
	// keptRuns is how many results a cursor can continue.
	keptRuns = 8
)

// Service answers requests for records. It is safe for concurrent use.
type Service struct {
	readers Store
	// pagingTime is shorter in tests.
	pagingTime time.Duration

	// mu guards the list. A run on it is used only in a turn that has the whole browser.
	mu   sync.Mutex
	runs map[int]*run
	last int
}

// New returns a service, and touches no file.
func New(readers Store) *Service {
	return &Service{readers: readers, pagingTime: defaultPagingTime, runs: map[int]*run{}}
}

// Extend returns browser_extract with the records format. Only with listed does its definition tell of that.
func (s *Service) Extend(tool tools.Tool, listed bool) tools.Tool {
	if listed {
		tool.Description += " records: every row of a list or table, from example or fields; a saved reader opens its own URL."
		// next clicks, reader navigates and save_as writes.
		tool.ReadOnly, tool.Idempotent, tool.Destructive = false, false, true
	}
	var params []tools.Param
	for _, p := range tool.Params {
		if p.Name == "format" && listed {
			p.Enum = append(p.Enum, formatRecords)
		}
		params = append(params, p)
	}
	for _, p := range []tools.Param{
		{Name: "example", About: `one row as shown: {"title":"Blue mug","price":12.5}; a number gives numbers, a list lists`},
		{Name: "fields", About: "name to CSS, or CSS@attribute"},
		{Name: "next", About: "name of the next-page control"},
		{Name: "max_pages"},
		{Name: "save_as", About: "store as a reader"},
		{Name: "reader"},
		{Name: "params", About: "name to value: with save_as, parts of the URL to vary (query keys always can); with reader, the values to use"},
	} {
		p.Group = tools.Flows
		params = append(params, p)
	}
	tool.Params = params
	return tools.Define(tool, func(ctx context.Context, env tools.Env, r Request) (any, error) {
		if !r.wantsRecords() {
			return env.Browser.Extract(ctx, r.ExtractRequest)
		}
		// A host that was told that the tool only reads does not ask its user.
		if !listed && r.Next+r.SaveAs+r.Reader != "" {
			return nil, code.Fail(code.NotPermitted, "next, save_as and reader do more than read, so they need a server started with --tools flows")
		}
		return s.answer(ctx, env.Browser, r)
	})
}

// answer is one call of the tool, bounded in time and size. After a failure on a later page it has the rows so far.
func (s *Service) answer(ctx context.Context, b *browser.Browser, request Request) (result *Result, err error) {
	if err := request.Check(); err != nil {
		return nil, err
	}
	until := time.Now().Add(s.pagingTime)
	ctx, cancel := countdown.WithTimeout(ctx, callTime)
	defer cancel()
	tabID := request.TabID
	if request.Cursor != "" {
		// Its run may be in another tab.
		tabID = ""
	}
	err = b.ExclusivelyIn(ctx, tabID, func(ctx context.Context) (err error) {
		var r *run
		id, from := 0, 0
		if request.Cursor == "" {
			r, err = s.read(ctx, b, request, until)
		} else if r, id, from = s.find(request.Cursor); r == nil {
			return errStaleCursor
		} else if from == len(r.Records) {
			err = r.resume(ctx, until)
		}
		if r == nil || (from == len(r.Records) && err != nil) {
			return err
		}
		result = r.reply(from, cmp.Or(request.MaxChars, r.budget))
		if next := from + len(result.Records); next < len(r.Records) || r.Stopped == stopTime {
			result.Cursor, result.Truncated = fmt.Sprintf("r%d:%d", s.keep(id, r), next), true
		}
		return err
	})
	return result, err
}

// Read returns all the rows that a request asks for, however many and however long it takes.
func (s *Service) Read(ctx context.Context, b *browser.Browser, request Request) (result *Result, err error) {
	if err := request.Check(); err != nil {
		return nil, err
	}
	err = b.Exclusively(ctx, func(ctx context.Context) error {
		r, err := s.read(ctx, b, request, time.Time{})
		if err == nil {
			result = r.reply(0, 0)
		}
		return err
	})
	return result, err
}

// read returns no run if not even the first page gave rows.
func (s *Service) read(ctx context.Context, b *browser.Browser, request Request, until time.Time) (*run, error) {
	params, err := request.Params.Strings("params")
	if err != nil {
		return nil, err
	}
	r := newRun(b, request)
	if request.Reader != "" {
		err = s.reuse(ctx, r, request, params)
	} else if err = r.learn(ctx, request); err == nil && request.SaveAs != "" {
		r.reader.Template, err = templateOf(r.URL, params)
	}
	if err != nil {
		return nil, err
	}
	// A reader is kept only once its next has been seen to work.
	if err = r.follow(ctx, until); err == nil && request.SaveAs != "" {
		err = s.save(r, request.SaveAs)
	} else if request.SaveAs != "" {
		r.notice("saved", "no reader was saved")
	}
	if r.Stopped != stopTime {
		r.shown = nil
	}
	return r, err
}

func (s *Service) save(r *run, name string) error {
	replaced, err := s.readers.save(name, r.reader)
	if err != nil {
		return unusable(err)
	}
	if r.Reader = name; replaced {
		name += " (in place of the earlier one)"
	}
	r.notice("saved", "reader %s opens %s", name, r.reader.describe())
	return nil
}

func (s *Service) reuse(ctx context.Context, r *run, request Request, params map[string]string) (err error) {
	if r.reader, err = s.readers.load(request.Reader); err != nil {
		return err
	}
	r.Reader, r.reader.Next = request.Reader, cmp.Or(request.Next, r.reader.Next)
	if r.limit = cmp.Or(request.MaxPages, r.reader.MaxPages, defaultPages); request.MaxPages > 1 && r.reader.Next == "" {
		return code.Invalid("this reader was saved without next, so it reads one page; give next too")
	}
	address, err := r.reader.expand(params)
	if err != nil {
		return err
	}
	if err := r.open(ctx, address); err != nil || !r.Rebuilt {
		return err
	}
	if err := s.readers.saveRebuilt(request.Reader, r.reader); err != nil {
		r.notice("rebuilt", "the rebuilt reader was not stored: %v", err)
	}
	return nil
}

var errStaleCursor = code.Fail(code.StaleSnapshot, "the cursor is outdated; read again without it")

// resume goes on pagingTime the pages of a run that ran out of time, if the tab is still where it stopped.
func (r *run) resume(ctx context.Context, until time.Time) error {
	if r.Stopped != stopTime {
		return errStaleCursor
	}
	v, err := r.captureRows(ctx)
	if err != nil {
		return err
	}
	if v.URL != r.shown.URL || len(v.reading.Records) != len(r.shown.reading.Records) {
		return errStaleCursor
	}
	r.shown = v
	return r.follow(ctx, until)
}

// keep returns the id under which a run can be found: id itself, unless that is zero.
func (s *Service) keep(id int, r *run) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	if id == 0 {
		s.last++
		id, s.runs[s.last] = s.last, r
		delete(s.runs, id-keptRuns)
	}
	return id
}

func (s *Service) find(cursor string) (r *run, id, from int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	name, place, _ := strings.Cut(cursor[1:], ":")
	id, _ = strconv.Atoi(name)
	from, err := strconv.Atoi(place)
	if r = s.runs[id]; r == nil || err != nil || from < 0 || from > len(r.Records) {
		return nil, 0, 0
	}
	return r, id, from
}
