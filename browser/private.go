package browser

import "github.com/leanbrowser/leanbrowser-mcp/internal/base/private"

// Flows and shell sessions need these methods, and no other module does.
func init() {
	private.Register(func(b *Browser) private.Methods[Browser, Step, StorageState] {
		return private.Methods[Browser, Step, StorageState]{
			AskAddress:       b.askAddressAhead,
			CloseFor:         b.closeFor,
			Finds:            b.finds,
			Shows:            b.shows,
			SignedOut:        b.signedOut,
			TakeStoppedWrite: b.takeStoppedWrite,
			UseLogin:         b.useLogin,
		}
	})
}
