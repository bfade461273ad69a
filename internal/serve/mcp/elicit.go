package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/person"
)

// answerField is the one field of a form.
const answerField = "answer"

var errCannotAsk = errors.New("the client could not ask its user")

// elicitations are the questions that the client has, by their ids.
//
// In the older revisions each is a request of ours, which stays open when its call's request has run out of time.
// mcp-go's own bridge to them would wait without a limit. In 2026-07-28 it is the result of that request, which
// the client then sends again with the answer.
type elicitations struct {
	send func(message any)

	mu      sync.Mutex
	pending map[string]func(*protocol.ElicitationResult)
	// inputEnded means that no answer can come.
	inputEnded bool
}

// client is what a client has said of itself, in its handshake or with a request.
type client struct {
	name, revision string
	elicitation    *protocol.ElicitationCapability
}

// showsForms also holds for a capability that names no mode, as in 2025-06-18.
func (c client) showsForms() bool {
	return c.elicitation != nil && (c.elicitation.Form != nil || c.elicitation.URL == nil)
}

// acceptsEmptyForms holds for Codex, which with full access accepts a form that has no field without showing it.
func (c client) acceptsEmptyForms() bool { return strings.Contains(strings.ToLower(c.name), "codex") }

// host returns the host of one request. If that is to end with a question, its result is put in asking.
func (e *elicitations) host(ctx context.Context, from client, params protocol.MultiRoundTripParams, asking **protocol.CallToolResult) person.Host {
	var host person.Host
	if info := server.RequestProtocolInfoFromContext(ctx); info != nil && info.Modern {
		from, host.Returns, host.Returned = client{elicitation: info.ClientCapabilities.Elicitation}, true, params.RequestState != ""
		if info.ClientInfo != nil {
			from.name = info.ClientInfo.Name
		}
		// Without an answer the question is shown again.
		if result := server.ElicitationResponse(params.InputResponses, answerField); result != nil {
			e.resolve(params.RequestState, result)
		}
	}
	if !from.showsForms() {
		return host
	}
	host.Show = func(open context.Context, q person.Open, reply func(browser.Answer, error)) {
		form := formFor(q.Question, from)
		fresh := e.expect(q.ID, func(result *protocol.ElicitationResult) { reply(form.answer(result)) })
		if host.Returns {
			*asking = server.NewInputRequestBuilder(q.ID).Elicit(answerField, form.params()).ToolResult()
		} else if fresh {
			e.send(map[string]any{"jsonrpc": "2.0", "id": q.ID, "method": protocol.MethodElicitationCreate, "params": form.params()})
		}
		context.AfterFunc(open, func() {
			if e.take(q.ID) != nil && !host.Returns {
				e.send(map[string]any{"jsonrpc": "2.0", "method": "notifications/cancelled", "params": map[string]any{"requestId": q.ID}})
			}
		})
	}
	return host
}

// expect reports whether the client has yet to be sent the question.
func (e *elicitations) expect(id string, answered func(*protocol.ElicitationResult)) bool {
	e.mu.Lock()
	ended, known := e.inputEnded, e.pending[id] != nil
	if !ended {
		e.pending[id] = answered
	}
	e.mu.Unlock()
	if ended {
		answered(nil)
	}
	return !ended && !known
}

func (e *elicitations) take(id string) func(*protocol.ElicitationResult) {
	e.mu.Lock()
	defer e.mu.Unlock()
	defer delete(e.pending, id)
	return e.pending[id]
}

// resolve takes nil for a client's error.
func (e *elicitations) resolve(id string, result *protocol.ElicitationResult) {
	if answered := e.take(id); answered != nil {
		answered(result)
	}
}

// receive takes a client's response, whose result is missing if it is an error.
func (e *elicitations) receive(rawID, rawResult json.RawMessage) {
	var id string
	var result *protocol.ElicitationResult
	if json.Unmarshal(rawResult, &result) != nil {
		result = nil
	}
	if json.Unmarshal(rawID, &id) == nil {
		e.resolve(id, result)
	}
}

// endInput fails the questions that are open, and all later ones.
func (e *elicitations) endInput() {
	e.mu.Lock()
	pending := e.pending
	e.pending, e.inputEnded = nil, true
	e.mu.Unlock()
	for _, answered := range pending {
		answered(nil)
	}
}

// form is a question as the client shows it.
type form struct {
	browser.Question
	// options are those of its field, if it has one.
	options []string
}

func formFor(q browser.Question, to client) form {
	if len(q.Choices) == 0 && to.acceptsEmptyForms() {
		return form{q, []string{"yes", "no"}}
	}
	return form{q, q.Choices}
}

func (f form) params() protocol.ElicitationParams {
	schema := map[string]any{"type": "object", "properties": map[string]any{}}
	if len(f.options) > 0 {
		schema["properties"] = map[string]any{answerField: map[string]any{"type": "string", "title": "Answer", "enum": f.options}}
		schema["required"] = []string{answerField}
	}
	return protocol.ElicitationParams{Message: f.Text, RequestedSchema: schema}
}

// answer takes all but a plain yes for no.
func (f form) answer(result *protocol.ElicitationResult) (browser.Answer, error) {
	if result == nil {
		return browser.Answer{}, errCannotAsk
	}
	content, _ := result.Content.(map[string]any)
	chosen, _ := content[answerField].(string)
	accepted := result.Action == protocol.ElicitationResponseActionAccept
	if len(f.Choices) > 0 {
		return browser.Answer{Yes: accepted, Choice: chosen}, nil
	}
	return browser.Answer{Yes: accepted && (len(f.options) == 0 || chosen == "yes")}, nil
}
