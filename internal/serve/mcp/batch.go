package mcp

import (
	"context"
	"encoding/json"
	"sync"

	protocol "github.com/mark3labs/mcp-go/mcp"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lines"
)

// batchRevision is the one revision that has JSON-RPC batches.
const batchRevision = "2025-03-26"

// receiveBatch starts a batch's messages in their order, and sends the replies together.
func (d *door) receiveBatch(ctx context.Context, messages []json.RawMessage) {
	if len(messages) == 0 || len(messages) > maxRunning || d.client().revision != batchRevision {
		d.send(refusal(nil, protocol.INVALID_REQUEST, "a batch needs the revision %s, and from 1 to %d messages; send one message a line", batchRevision, maxRunning))
		return
	}
	var unanswered sync.WaitGroup
	all := make([]any, len(messages))
	unanswered.Add(len(messages))
	for i, message := range messages {
		answer := func(response any) {
			all[i] = response
			unanswered.Done()
		}
		if message[0] != '{' || headOf(message).Method == protocol.MethodInitialize {
			answer(refusal(lines.ID(message), protocol.INVALID_REQUEST, "a batch holds only objects, and no initialize"))
		} else {
			d.dispatch(ctx, message, answer)
		}
	}
	d.requests.Go(func() {
		unanswered.Wait()
		var responses []any
		for _, response := range all {
			if response != nil {
				responses = append(responses, response)
			}
		}
		if responses != nil {
			d.send(responses)
		}
	})
}
