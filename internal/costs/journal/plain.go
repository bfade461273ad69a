package journal

import (
	"strconv"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

// plain reads lines as they are written here, with known fields, no escapes and whole numbers.
// It is several times as fast as a JSON decoder, to which it leaves any other line.
type plain struct {
	rest   string
	failed bool
}

func readPlain(text string, l *line) bool {
	p := plain{rest: text}
	p.object(func(key string) {
		switch key {
		case "schema":
			l.Schema = p.text()
		case "time":
			p.need(l.Time.UnmarshalText([]byte(p.text())) == nil)
		case "trace_id":
			l.TraceID = p.text()
		case "span_id":
			l.SpanID = p.text()
		case "gen_ai_operation_name":
			l.Operation = p.text()
		case "gen_ai_tool_name":
			l.Tool = p.text()
		case "bytes_in":
			l.BytesIn = p.number()
		case "bytes_out":
			l.BytesOut = p.number()
		case "steps":
			p.need(l.Steps == nil)
			p.list('[', ']', func() {
				var step facts
				p.object(func(key string) { p.fact(key, &step) })
				l.Steps = append(l.Steps, step)
			})
		default:
			p.fact(key, &l.facts)
		}
	})
	return !p.failed && p.rest == ""
}

func (p *plain) fact(key string, f *facts) {
	switch key {
	case "step_kind":
		f.Kind = p.text()
	case "host":
		f.Host = p.text()
	case "target_kind":
		f.Target = p.text()
	case "duration_ms":
		f.DurationMS = p.number()
	case "outcome":
		f.Outcome = receipts.Outcome(p.text())
	case "effect":
		f.Effect = receipts.Effect(p.text())
	case "failure_mode":
		f.Failure = p.text()
	case "expect_held":
		f.ExpectHeld = new(p.flag())
	case "healed":
		f.Healed = p.flag()
	default:
		p.failed = true
	}
}

func (p *plain) need(ok bool) { p.failed = p.failed || !ok }

// takes passes a mark, and a space after it, if it comes next.
func (p *plain) takes(mark byte) bool {
	if p.rest == "" || p.rest[0] != mark {
		return false
	}
	p.rest = strings.TrimPrefix(p.rest[1:], " ")
	return true
}

func (p *plain) list(opening, closing byte, item func()) {
	for more := p.takes(opening); ; more = p.takes(',') {
		if p.need(more); p.failed {
			return
		}
		if item(); p.takes(closing) {
			return
		}
	}
}

func (p *plain) object(value func(key string)) {
	p.list('{', '}', func() {
		key := p.text()
		p.need(p.takes(':'))
		value(key)
	})
}

func (p *plain) text() string {
	rest, quoted := strings.CutPrefix(p.rest, `"`)
	for i := 0; quoted && i < len(rest) && rest[i] >= ' ' && rest[i] <= '~' && rest[i] != '\\'; i++ {
		if rest[i] == '"' {
			p.rest = rest[i+1:]
			return rest[:i]
		}
	}
	p.failed = true
	return ""
}

func (p *plain) number() int64 {
	end := 0
	for end < len(p.rest) && p.rest[end] >= '0' && p.rest[end] <= '9' {
		end++
	}
	n, err := strconv.ParseInt(p.rest[:end], 10, 64)
	p.need(err == nil && (end == 1 || p.rest[0] != '0'))
	p.rest = p.rest[end:]
	return n
}

func (p *plain) flag() (set bool) {
	var unset bool
	if p.rest, set = strings.CutPrefix(p.rest, "true"); !set {
		p.rest, unset = strings.CutPrefix(p.rest, "false")
	}
	p.need(set || unset)
	return set
}
