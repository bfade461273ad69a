package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
)

const (
	replyTimeout = 90 * time.Second
	exitTimeout  = 8 * time.Second
)

type object = map[string]any

// message is what a JSON-RPC message and a CDP message have in common.
type message struct {
	ID     json.RawMessage
	Method string
	Result json.RawMessage
	Error  json.RawMessage
}

// child is a process that exchanges JSON messages over two pipes.
type child struct {
	cmd       *exec.Cmd
	to, from  *os.File
	reader    *bufio.Reader
	delimiter byte
	lastID    int
}

// startChild has attach give the command its ends of the pipes.
func startChild(cmd *exec.Cmd, delimiter byte, attach func(in, out *os.File)) (*child, error) {
	// A file, since a daemon that inherited a pipe would hold up Wait.
	stderr, err := os.Create(filepath.Join(cmd.Dir, "stderr"))
	if err != nil {
		return nil, err
	}
	defer stderr.Close()
	in, to, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer in.Close()
	from, out, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, to.Close())
	}
	defer out.Close()
	cmd.Stderr = stderr
	attach(in, out)
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(err, to.Close(), from.Close())
	}
	return &child{cmd: cmd, to: to, from: from, reader: bufio.NewReaderSize(from, 1<<16), delimiter: delimiter}, nil
}

func (c *child) send(m object) error {
	data, err := json.Marshal(m)
	if err != nil {
		return err
	}
	_, err = c.to.Write(append(data, c.delimiter))
	return err
}

// request adds an id to m, sends it, and decodes the reply's result unless result is nil.
func (c *child) request(ctx context.Context, m object, result any) error {
	c.lastID++
	m["id"] = c.lastID
	if err := c.send(m); err != nil {
		return err
	}
	id := fmt.Sprint(c.lastID)
	reply, err := c.await(ctx, func(m message) bool { return m.Method == "" && string(m.ID) == id })
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", m["method"], err)
	case reply.Error != nil:
		return fmt.Errorf("%s: %s", m["method"], reply.Error)
	case result == nil:
		return nil
	}
	return json.Unmarshal(reply.Result, result)
}

// await drops messages until one is wanted.
func (c *child) await(ctx context.Context, wanted func(message) bool) (message, error) {
	if err := c.from.SetReadDeadline(time.Now().Add(replyTimeout)); err != nil {
		return message{}, err
	}
	defer context.AfterFunc(ctx, func() { _ = c.from.SetReadDeadline(time.Now()) })()
	for {
		data, err := c.reader.ReadBytes(c.delimiter)
		if ctx.Err() != nil {
			return message{}, context.Cause(ctx)
		}
		if err != nil {
			stderr, _ := os.ReadFile(filepath.Join(c.cmd.Dir, "stderr"))
			return message{}, fmt.Errorf("no reply (%w); standard error ends with %q", err, stderr[max(0, len(stderr)-400):])
		}
		var m message
		if json.Unmarshal(data[:len(data)-1], &m) == nil && wanted(m) {
			return m, nil
		}
	}
}

// close ends the child's input, and kills its process group if that is not enough.
func (c *child) close() {
	c.to.Close()
	kill := time.AfterFunc(exitTimeout, func() { _ = syscall.Kill(-c.cmd.Process.Pid, syscall.SIGKILL) })
	_ = c.cmd.Wait() // how it exits is not measured
	kill.Stop()
	c.from.Close()
}
