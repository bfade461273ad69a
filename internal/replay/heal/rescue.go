package heal

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

const (
	maxOffered    = 20
	maxAnswer     = 64 << 10
	rescueTimeout = 30 * time.Second
	// actionReserve is the part of a call's time that is kept for acting on the answer.
	actionReserve = 3 * time.Second
)

// question is what the rescue command reads.
type question struct {
	Schema     string      `json:"schema"`
	URL        string      `json:"url"`
	Target     Fingerprint `json:"target"`
	Candidates []offer     `json:"candidates"`
	Untrusted  bool        `json:"untrusted"`
}

type offer struct {
	Index int `json:"index"`
	Fingerprint
	Doubt string `json:"doubt,omitempty"`
}

var (
	errNoChoice = errors.New("chose none")
	errTooLong  = fmt.Errorf("wrote more than %d KiB", maxAnswer>>10)
)

// capped keeps the start of what is written to it, and calls full if there is more.
type capped struct {
	kept []byte
	full func()
}

func (c *capped) Write(data []byte) (int, error) {
	room := maxAnswer - len(c.kept)
	if c.kept = append(c.kept, data[:min(room, len(data))]...); len(data) > room {
		c.full()
	}
	return len(data), nil
}

// rescue asks the command to choose, and returns the index of an element. Its error continues a sentence about the command.
func (finder Finder) rescue(ctx context.Context, url string, offered []candidate) (int, error) {
	q := question{Schema: "leanbrowser-rescue/1", URL: url, Target: offered[0].f, Untrusted: true}
	for i, c := range offered {
		q.Candidates = append(q.Candidates, offer{i, Of(c.e), c.why})
	}
	input, err := json.Marshal(q)
	if err != nil {
		return 0, err
	}
	limit := rescueTimeout
	if deadline, ok := ctx.Deadline(); ok {
		limit = min(limit, max(time.Until(deadline)-actionReserve, time.Until(deadline)/2))
	}
	ctx, expire := context.WithTimeoutCause(ctx, limit, fmt.Errorf("gave no answer in %s", limit.Round(time.Second)))
	defer expire()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)

	stdout, stderr := &capped{full: func() { cancel(errTooLong) }}, &capped{full: func() {}}
	command := exec.CommandContext(ctx, finder.Rescue[0], finder.Rescue[1:]...)
	command.Stdin, command.Stdout, command.Stderr = bytes.NewReader(append(input, '\n')), stdout, stderr
	// A child that it leaves behind may hold its output open.
	command.WaitDelay = time.Second
	endWithChildren(command)
	switch err := command.Run(); {
	case ctx.Err() != nil:
		return 0, context.Cause(ctx)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		if said := bytes.TrimSpace(stderr.kept); len(said) > 0 {
			return 0, fmt.Errorf("failed (%w): %s", err, quote(string(said[bytes.LastIndexByte(said, '\n')+1:])))
		}
		return 0, fmt.Errorf("failed (%w)", err)
	}
	at, err := readAnswer(string(stdout.kept), len(offered))
	if err != nil {
		return 0, err
	}
	return offered[at].index, nil
}

// readAnswer reads {"choice":N} or a bare N; null, none and nothing are no choice.
func readAnswer(text string, offered int) (int, error) {
	text = strings.TrimSpace(strings.TrimPrefix(text, "\uFEFF"))
	word := text
	var object map[string]json.RawMessage
	if json.Unmarshal([]byte(text), &object) == nil && object["choice"] != nil {
		word = string(object["choice"])
	}
	switch word = strings.ToLower(strings.Trim(word, `"`)); word {
	case "", "null", "none", "-1":
		return 0, errNoChoice
	}
	at, err := strconv.Atoi(word)
	if err != nil || at < 0 || at >= offered {
		return 0, fmt.Errorf(`answered %s, not {"choice":N} with N from 0 to %d, or {"choice":null}`, quote(text), offered-1)
	}
	return at, nil
}
