package gate

import (
	"errors"
	"io"
	"net/netip"
	"slices"
)

// The part of SOCKS5 (RFC 1928) that Chrome speaks: CONNECT, with no authentication.
const (
	socksVersion = 5

	methodNone         = 0
	methodUnacceptable = 0xff

	commandConnect = 1

	addressIPv4 = 1
	addressName = 3
	addressIPv6 = 4

	replySucceeded   = 0
	replyNotAllowed  = 2
	replyUnreachable = 4
	replyBadCommand  = 7
	replyBadAddress  = 8
)

var errProtocol = errors.New("not a SOCKS5 CONNECT request")

// readRequest greets a client and returns the destination that it asks for,
// which is not validated. It reads no byte past the request. After an error
// the client has had any answer that the protocol owes it.
func readRequest(client io.ReadWriter) (host string, port int, err error) {
	// After a failed read, next returns zeros and err keeps the cause.
	next := func(n byte) []byte {
		b := make([]byte, n)
		if err == nil {
			_, err = io.ReadFull(client, b)
		}
		return b
	}

	hello := next(2)
	if hello[0] != socksVersion {
		return "", 0, errProtocol
	}
	if methods := next(hello[1]); err != nil || !slices.Contains(methods, methodNone) {
		_, _ = client.Write([]byte{socksVersion, methodUnacceptable})
		return "", 0, errProtocol
	}
	_, err = client.Write([]byte{socksVersion, methodNone})

	head := next(4)
	if err != nil || head[0] != socksVersion {
		return "", 0, errProtocol
	}
	switch head[3] {
	case addressIPv4:
		host = netip.AddrFrom4([4]byte(next(4))).String()
	case addressIPv6:
		host = netip.AddrFrom16([16]byte(next(16))).String()
	case addressName: // Chrome sends IP addresses this way too
		host = string(next(next(1)[0]))
	default:
		_ = writeReply(client, replyBadAddress)
		return "", 0, errProtocol
	}
	b := next(2)
	if err != nil {
		return "", 0, err
	}
	if head[1] != commandConnect {
		_ = writeReply(client, replyBadCommand)
		return "", 0, errProtocol
	}
	return host, int(b[0])<<8 | int(b[1]), nil
}

// writeReply answers a request. The bound address, which CONNECT clients ignore, is zero.
func writeReply(client io.Writer, reply byte) error {
	_, err := client.Write([]byte{socksVersion, reply, 0, addressIPv4, 0, 0, 0, 0, 0, 0})
	return err
}
