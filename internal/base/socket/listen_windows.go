package socket

import (
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/user"

	"github.com/Microsoft/go-winio"
)

const (
	pipePrefix = `\\.\pipe\leanbrowser-`
	// pipeBuffer lets a short message be written before the other side reads, as on a socket.
	pipeBuffer = 64 << 10
)

// Listen opens a pipe that only this user can, whatever the folder's permissions. Its name, which
// no other user can then have taken, is random, and replaces whatever is at the path.
func Listen(path string) (net.Listener, error) {
	owner, err := user.Current()
	if err != nil {
		return nil, err
	}
	name := rand.Text()
	listener, err := winio.ListenPipe(pipePrefix+name, &winio.PipeConfig{SecurityDescriptor: "D:P(A;;GA;;;" + owner.Uid + ")", InputBufferSize: pipeBuffer, OutputBufferSize: pipeBuffer})
	if err != nil {
		return nil, fmt.Errorf("no named pipe could be made: %w", err)
	}
	// The library holds the name with an instance that it never serves. Wine would give that to the first client, so this is the first.
	if unserved, err := os.OpenFile(pipePrefix+name, os.O_RDWR, 0); err == nil {
		_ = unserved.Close()
	}
	if err := os.WriteFile(path, []byte(name), 0o600); err != nil {
		_ = listener.Close()
		return nil, err
	}
	return listener, nil
}

// Dial connects to a listener.
func Dial(path string) (net.Conn, error) {
	name, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return winio.DialPipe(pipePrefix+string(name), nil)
}
