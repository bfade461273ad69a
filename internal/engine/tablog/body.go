package tablog

import "slices"

// MaxBody is how many bytes of a payload or a reply are kept.
const MaxBody = 16 << 10

// Body is the start of a request's payload or of its reply. The zero value is one that was not kept.
type Body struct {
	// Type is its Content-Type.
	Type, Text string
	Kept       bool
}

// NewBody keeps the start of a text.
func NewBody(contentType, text string) Body {
	return Body{clip(contentType, 200), clip(text, MaxBody), true}
}

// CarriesData tells the requests whose bodies may explain something from those for a page's files.
func (r Request) CarriesData() bool {
	return r.HasPayload || r.Status >= 400 || slices.Contains([]string{"Fetch", "XHR"}, r.Type)
}

// ReplyCame keeps the reply to a request that has not ended.
func (d *Recorder) ReplyCame(id string, reply Body) {
	if r := d.open[id]; r != nil {
		r.Reply = reply
	}
}

func payloadOf(e networkEvent, headers []Header) Body {
	var text []byte
	for _, part := range e.Request.Parts {
		if part.Bytes == nil {
			// A file or a blob, of which Chrome tells nothing.
			break
		}
		text = append(text, part.Bytes...)
	}
	if text == nil {
		return Body{}
	}
	var contentType string
	if i := slices.IndexFunc(headers, func(h Header) bool { return h.Name == "content-type" }); i >= 0 {
		contentType = headers[i].Value
	}
	return NewBody(contentType, string(text))
}
