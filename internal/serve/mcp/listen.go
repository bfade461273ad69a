package mcp

import (
	"context"

	protocol "github.com/mark3labs/mcp-go/mcp"
)

// listener is the session that mcp-go needs in order to acknowledge a subscription.
type listener chan protocol.JSONRPCNotification

func (listener) Initialize()       {}
func (listener) Initialized() bool { return true }
func (listener) SessionID() string { return "" }

func (l listener) NotificationChannel() chan<- protocol.JSONRPCNotification { return l }

// listen answers subscriptions/listen. The tools never change, so it is acknowledged with nothing, and ends at once.
func (d *door) listen(ctx context.Context, message []byte) protocol.JSONRPCMessage {
	acknowledged := make(listener, 1)
	response := d.server.HandleMessage(d.server.WithContext(ctx, acknowledged), message)
	if len(acknowledged) > 0 {
		d.send(<-acknowledged)
	}
	return response
}
