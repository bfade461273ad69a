// Package private lends this module the methods of a browser.Browser that are no part of the public API.
package private

import "context"

// Methods are those of one Browser, which package browser documents.
// The type parameters stand for the types of package browser, which imports this one.
type Methods[Browser, Step, StorageState any] struct {
	AskAddress       func(ctx context.Context, url string) error
	CloseFor         func(reason string)
	Finds            func(ctx context.Context, tabID string, step Step) (bool, error)
	Shows            func(ctx context.Context, tabID, text string, timeoutMS int) (bool, error)
	SignedOut        func(ctx context.Context) (*Browser, error)
	TakeStoppedWrite func() error
	UseLogin         func(ctx context.Context, state *StorageState) error
}

var methodsOf any

// Register is called by package browser, as it is initialised.
func Register[Browser, Step, StorageState any](of func(*Browser) Methods[Browser, Step, StorageState]) {
	methodsOf = of
}

// Of returns a Browser's Methods.
func Of[Browser, Step, StorageState any](b *Browser) Methods[Browser, Step, StorageState] {
	return methodsOf.(func(*Browser) Methods[Browser, Step, StorageState])(b)
}
