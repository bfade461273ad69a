package main

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tiktoken-go/tokenizer/codec"
)

// writtenWeight is what a token that a model writes costs, in tokens that it reads.
const writtenWeight = 5

var o200k = codec.NewO200kBase()

func countTokens(text string) (float64, error) {
	n, err := o200k.Count(text)
	return float64(n), err
}

func compactJSON(value any) (string, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return strings.TrimSuffix(text.String(), "\n"), err
}

// exchange is a call and its reply.
type exchange struct {
	call
	reply string
}

// bill is what some exchanges take of a model.
type bill struct{ calls, read, written float64 }

func (b bill) cost() float64 { return b.read + writtenWeight*b.written }

// billFor also returns the exchanges as text, each with its own counts.
func billFor(exchanges []exchange) (total bill, transcript string, err error) {
	var text strings.Builder
	for _, e := range exchanges {
		arguments, err := compactJSON(e.arguments)
		if err != nil {
			return bill{}, "", err
		}
		written, err := countTokens(e.tool + arguments)
		if err != nil {
			return bill{}, "", err
		}
		read, err := countTokens(e.reply)
		if err != nil {
			return bill{}, "", err
		}
		total = bill{total.calls + 1, total.read + read, total.written + written}
		fmt.Fprintf(&text, "> %s%s\n> %.0f tokens written, %.0f read\n%s\n\n", e.tool, arguments, written, read, e.reply)
	}
	return total, text.String(), nil
}
