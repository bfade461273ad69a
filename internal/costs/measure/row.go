package measure

import (
	"cmp"
	"math"
	"strings"
	"time"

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

func (u usage) largest(v usage) usage {
	return usage{max(u.input, v.input), max(u.written, v.written), max(u.writtenForHour, v.writtenForHour), max(u.reread, v.reread), max(u.output, v.output)}
}

// row is what one line tells of a model call.
type row struct {
	id, model string
	at        time.Time
	sidechain bool
	server    uint8
	usage     usage
}

// verdict is what a line turned out to be.
type verdict int

const (
	modelCall verdict = iota
	otherRow
	damaged
)

// rowReader decodes lines, and reuses its buffers.
type rowReader struct {
	// The rows of other types have these fields in other shapes.
	head struct {
		Type      jsontext.Value `json:"type"`
		Timestamp jsontext.Value `json:"timestamp"`
		Sidechain jsontext.Value `json:"isSidechain"`
		RequestID jsontext.Value `json:"requestId"`
		UUID      jsontext.Value `json:"uuid"`
		Message   jsontext.Value `json:"message"`
	}
}

type wireMessage struct {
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
}

// decode takes what JavaScript writes, which may be half of a surrogate pair.
func decode(text []byte, into any) bool {
	return json.Unmarshal(text, into, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)) == nil
}

func (r *rowReader) read(text []byte) (row, verdict) {
	h := &r.head
	h.Type, h.Timestamp, h.Sidechain, h.RequestID, h.UUID, h.Message = h.Type[:0], h.Timestamp[:0], h.Sidechain[:0], h.RequestID[:0], h.UUID[:0], h.Message[:0]
	if len(text) == 0 || text[0] != '{' || !decode(text, h) {
		return row{}, damaged
	}
	if string(h.Type) != `"assistant"` {
		return row{}, otherRow
	}
	var m wireMessage
	if h.Message.Kind() != '{' || !decode(h.Message, &m) {
		return row{}, damaged
	}
	if m.Model == "<synthetic>" {
		return row{}, otherRow
	}
	u := m.Usage
	u.Written = max(u.Written, u.Split.Minutes+u.Split.Hour)
	if min(u.Input, m.Usage.Written, u.Split.Minutes, u.Split.Hour, u.Reread, u.Output) < 0 || u.Input+u.Written+u.Reread+u.Output > math.MaxUint32 {
		return row{}, damaged
	}
	call := row{id: m.ID, model: m.Model, at: timeIn(h.Timestamp), sidechain: string(h.Sidechain) == "true", server: serverIn(m.Content),
		usage: usage{uint32(u.Input), uint32(u.Written), uint32(u.Split.Hour), uint32(u.Reread), uint32(u.Output)}}
	if call.id == "" {
		var request, uuid string
		decode(h.RequestID, &request)
		decode(h.UUID, &uuid)
		call.id = cmp.Or(request, uuid)
	}
	return call, modelCall
}

// timeIn also reads the forms that a tool leaves which has written a transcript again. Any other is the zero time.
func timeIn(timestamp jsontext.Value) time.Time {
	text := strings.Replace(strings.Trim(string(timestamp), `"`), " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05"} {
		if at, err := time.Parse(layout, text); err == nil && figures.Plausible(at) {
			return at
		}
	}
	return time.Time{}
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
