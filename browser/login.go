package browser

import (
	"cmp"
	"context"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
)

// signedOut returns a Browser to sign in with, so that its StorageState is that login alone. It has this one's options,
// but no saved login, kept profile or owner's cookies, and tells no listener of its steps. Close it, and cancel ctx, afterwards.
func (b *Browser) signedOut(ctx context.Context) (*Browser, error) {
	b.mu.Lock()
	options := b.options
	b.mu.Unlock()
	options.Storage, options.Jars, options.Profile, options.Idle, options.OnAttempt, options.OnSave = &StorageState{}, nil, "", 0, nil, nil
	if options.Attach != nil {
		options.Attach = new(*options.Attach)
		options.Attach.ShareTabs = false
	}
	other, err := Launch(ctx, options)
	if err != nil {
		return nil, err
	}
	other.policy = b.policy
	other.borrowLease(b)
	return other, nil
}

// useLogin puts a state into the default jar, over what that holds, and has each later Chrome start from it in place of
// Options.Storage, which must be set. It does nothing if that state is the one in use.
func (b *Browser) useLogin(ctx context.Context, state *StorageState) error {
	b.starting.Lock()
	defer b.starting.Unlock()
	if state == cmp.Or(b.login, b.options.Storage) {
		return nil
	}
	if s := b.running(); s != nil && s.chrome.Err() == nil {
		if err := restore(ctx, s.chrome, chrome.Jar{}, state); err != nil {
			return err
		}
	}
	b.login = state
	return nil
}
