package cli

import "context"

// readUnlessInterrupted runs a read of standard input, and returns errInterrupted if ctx ends first.
// Such a read cannot be cancelled, so it then ends with the process.
func readUnlessInterrupted(ctx context.Context, read func() ([]byte, error)) ([]byte, error) {
	var data []byte
	done := make(chan error, 1)
	go func() {
		var err error
		data, err = read()
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil, errInterrupted
	case err := <-done:
		return data, err
	}
}
