package cdp

import (
	"bufio"
	"context"
	"io"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/chromedp"
)

// pipe is chromedp's, with a Write that does not copy a command's parameters. Each document is
// sent the page script, and chromedp would keep a buffer of twice that size for good.
type pipe struct {
	*chromedp.PipeConn
	out *bufio.Writer
}

// NewPipe is the transport of --remote-debugging-pipe. Only one goroutine may write.
func NewPipe(r io.ReadCloser, w io.WriteCloser) chromedp.Transport {
	return pipe{chromedp.NewPipeConn(r, w), bufio.NewWriter(w)}
}

func (p pipe) Write(_ context.Context, msg *cdproto.Message) error {
	head, err := jsonv2.Marshal(cdproto.Message{ID: msg.ID, SessionID: msg.SessionID, Method: msg.Method})
	if err != nil {
		return err
	}
	// Flush reports the error of any of these.
	_, _ = p.out.Write(head[:len(head)-1])
	_, _ = p.out.WriteString(`,"params":`)
	_, _ = p.out.Write(msg.Params)
	_, _ = p.out.WriteString("}\x00")
	return p.out.Flush()
}
