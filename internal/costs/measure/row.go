package measure

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"
	"unique"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
)

// servers are the browser servers. A message that used several counts for the first of them.
var servers = []string{"leanbrowser", "claude-in-chrome", "Claude_Browser", "Control_Chrome", "playwright", "chrome-devtools"}

// noServer sorts after them all.
const noServer = math.MaxUint8

// serverOf returns the place in servers of a tool's own. A plugin's tools are named mcp__plugin_PLUGIN_SERVER__TOOL.
func serverOf(tool string) uint8 {
	rest, isMCP := strings.CutPrefix(tool, "mcp__")
	name, _, hasTool := strings.Cut(rest, "__")
	if !isMCP || !hasTool {
		return noServer
	}
	name = strings.TrimSuffix(strings.TrimSuffix(name, "-mcp"), "_mcp")
	for i, server := range servers {
		at := len(name) - len(server)
		if at < 0 || (at > 0 && (!strings.HasPrefix(name, "plugin_") || name[at-1] != '_')) {
			continue
		}
		if strings.EqualFold(strings.ReplaceAll(name[at:], "_", "-"), strings.ReplaceAll(server, "_", "-")) {
			return uint8(i)
		}
	}
	return noServer
}

// usage is a model call's tokens. writtenForHour is a part of written.
type usage struct {
	input, written, writtenForHour, reread, output uint32
}

func (u usage) context() int64 { return int64(u.input) + int64(u.written) + int64(u.reread) }

// decode takes what JavaScript writes, which may be half of a surrogate pair.
func decode(text []byte, into any) bool {
	return json.Unmarshal(text, into, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)) == nil
}

// message is what some rows tell of one model call.
type message struct {
	usage
	// at is the Unix time of the earliest row, or 0.
	at     uint32
	model  unique.Handle[string]
	server uint8
	// main means that a row lies outside the subagents', which may hold copies of their parent's.
	main bool
}

var noModel = unique.Make("(unknown)")

// with joins two rows of one message.
func (m message) with(n message) message {
	if m.model == noModel {
		m.model = n.model
	}
	largest := usage{max(m.input, n.input), max(m.written, n.written), max(m.writtenForHour, n.writtenForHour), max(m.reread, n.reread), max(m.output, n.output)}
	return message{largest, min(cmp.Or(m.at, n.at), cmp.Or(n.at, m.at)), m.model, min(m.server, n.server), m.main || n.main}
}

// assistantRow is a line of a model call. The fields that are not typed come in several shapes.
type assistantRow struct {
	Timestamp any `json:"timestamp"`
	Sidechain any `json:"isSidechain"`
	RequestID any `json:"requestId"`
	UUID      any `json:"uuid"`
	Message   *struct {
		ID      string         `json:"id"`
		Model   string         `json:"model"`
		Content jsontext.Value `json:"content"`
		Usage   struct {
			Input   float64 `json:"input_tokens"`
			Written float64 `json:"cache_creation_input_tokens"`
			Reread  float64 `json:"cache_read_input_tokens"`
			Output  float64 `json:"output_tokens"`
			Split   struct {
				Minutes float64 `json:"ephemeral_5m_input_tokens"`
				Hour    float64 `json:"ephemeral_1h_input_tokens"`
			} `json:"cache_creation"`
		} `json:"usage"`
	} `json:"message"`
}

// readRow returns what a line tells of a model call, or nil if it is of another type. ok is false for a line that is damaged.
func readRow(text []byte) (id string, _ *message, ok bool) {
	var head struct {
		Type any `json:"type"`
	}
	if ok = bytes.HasPrefix(text, []byte("{")) && decode(text, &head); !ok || head.Type != "assistant" {
		return "", nil, ok
	}
	var row assistantRow
	if ok = decode(text, &row) && row.Message != nil; !ok || row.Message.Model == "<synthetic>" {
		return "", nil, ok
	}
	u := row.Message.Usage
	written := max(u.Written, u.Split.Minutes+u.Split.Hour)
	if min(u.Input, u.Written, u.Split.Minutes, u.Split.Hour, u.Reread, u.Output) < 0 || u.Input+written+u.Reread+u.Output > math.MaxUint32 {
		return "", nil, false
	}
	request, _ := row.RequestID.(string)
	uuid, _ := row.UUID.(string)
	return cmp.Or(row.Message.ID, request, uuid), &message{
		usage: usage{uint32(u.Input), uint32(written), uint32(u.Split.Hour), uint32(u.Reread), uint32(u.Output)},
		at:    timeIn(row.Timestamp), model: unique.Make(cmp.Or(figures.Name(row.Message.Model), noModel.Value())),
		server: serverIn(row.Message.Content), main: row.Sidechain != true,
	}, true
}

// timeIn also reads the forms that a tool leaves which has written a transcript again. Any other is 0.
func timeIn(timestamp any) uint32 {
	text := strings.Replace(fmt.Sprint(timestamp), " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05"} {
		if at, err := time.Parse(layout, text); err == nil && figures.Plausible(at) {
			return uint32(at.Unix())
		}
	}
	return 0
}

func serverIn(content jsontext.Value) uint8 {
	var blocks []jsontext.Value
	decode(content, &blocks)
	server := uint8(noServer)
	for _, text := range blocks {
		var block struct {
			Type string `json:"type"`
			Name string `json:"name"`
		}
		if decode(text, &block) && block.Type == "tool_use" {
			server = min(server, serverOf(block.Name))
		}
	}
	return server
}
