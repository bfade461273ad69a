package model

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
)

// stallTime is how long a download may get no data.
const stallTime = time.Minute

// Hub is Hugging Face, or a mirror of it.
type Hub struct {
	// URL defaults to Hugging Face's own.
	URL    string
	Client *http.Client
}

func (m Model) partFile() string { return m.File + ".part" }

// Download fetches what is missing of a model, and tells progress how many bytes are there.
// The file gets its name only once its hash is right. A transfer that breaks is taken up again for as long as that gains ground.
func (h Hub) Download(ctx context.Context, m Model, progress func(got int64)) error {
	part, err := os.OpenFile(m.partFile(), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer part.Close()
	for got, _ := sizeOf(part.Name()); got < m.Bytes; {
		err := h.fetch(ctx, m, part, got, progress)
		before := got
		if got, _ = sizeOf(part.Name()); got <= before || ctx.Err() != nil {
			return fmt.Errorf("the download of %s stopped at %s of %s: %w; run 'model setup %s' again to go on from there",
				m.Name, figures.Bytes(got), figures.Bytes(m.Bytes), cmp.Or(context.Cause(ctx), err, io.ErrUnexpectedEOF), m.Name)
		}
	}
	sum := sha256.New()
	if _, err := io.Copy(sum, io.NewSectionReader(part, 0, m.Bytes+1)); cmp.Or(err, part.Close()) != nil {
		return fmt.Errorf("%s could not be read back; check the disk", part.Name())
	}
	if got := hex.EncodeToString(sum.Sum(nil)); got != m.sha256 {
		return errors.Join(fmt.Errorf("the download of %s is not that model: its SHA-256 is %s, and should be %s. It is deleted; try again, and check HF_ENDPOINT and any proxy",
			m.Name, got, m.sha256), os.Remove(part.Name()))
	}
	return os.Rename(part.Name(), m.File)
}

// fetch makes one request, for the bytes from an offset on.
func (h Hub) fetch(ctx context.Context, m Model, part *os.File, from int64, progress func(int64)) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallTime, func() { cancel(fmt.Errorf("no data came for %s", stallTime)) })
	defer stall.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimRight(cmp.Or(h.URL, "https://huggingface.co"), "/")+"/"+m.source, nil)
	if err != nil {
		return errors.New("HF_ENDPOINT is not a URL")
	}
	request.Header.Set("Range", fmt.Sprintf("bytes=%d-", from))
	response, err := h.Client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		// The address may hold a signature or a password.
		return failure.Err
	} else if err != nil {
		return err
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusPartialContent:
	case http.StatusOK:
		// The server knows no ranges.
		from = 0
	default:
		return fmt.Errorf("%s answered HTTP %d", response.Request.URL.Host, response.StatusCode)
	}
	if size := from + response.ContentLength; response.ContentLength >= 0 && size != m.Bytes {
		return fmt.Errorf("%s offers a file of %d bytes, where the model has %d", response.Request.URL.Host, size, m.Bytes)
	}
	body := io.TeeReader(io.LimitReader(response.Body, m.Bytes-from), &counter{from, func(got int64) { stall.Reset(stallTime); progress(got) }})
	_, err = io.Copy(io.NewOffsetWriter(part, from), body)
	return err
}

// counter tells how many bytes have passed.
type counter struct {
	bytes int64
	tell  func(int64)
}

func (c *counter) Write(data []byte) (int, error) {
	c.bytes += int64(len(data))
	c.tell(c.bytes)
	return len(data), nil
}
