package cli

import (
	"fmt"
	"slices"

	"github.com/alecthomas/kong"
)

// words are a command's arguments, with those after --, which kong would refuse once it has read a list.
type words []string

func (w *words) Decode(ctx *kong.DecodeContext) error {
	tokens := ctx.Scan.PopWhile(func(token kong.Token) bool { return !token.IsEOL() })
	lead := slices.IndexFunc(append(tokens, kong.Token{Type: kong.FlagToken}), func(token kong.Token) bool { return !token.IsValue() })
	dashes := slices.IndexFunc(tokens[lead:], func(token kong.Token) bool { return token.Value == "--" })
	others, tail := tokens[lead:], []kong.Token(nil)
	if dashes >= 0 {
		others, tail = others[:dashes], others[dashes+1:]
	}
	for _, token := range slices.Concat(tokens[:lead], tail) {
		*w = append(*w, fmt.Sprint(token.Value))
	}
	for _, token := range slices.Backward(others) {
		ctx.Scan.PushToken(token)
	}
	return nil
}

// cut tells the words before -- from those after it.
func (w words) cut(line *kong.Context) (before, after []string) {
	if at := slices.Index(line.Args, "--"); at >= 0 {
		after = line.Args[at+1:]
	}
	return w[:max(0, len(w)-len(after))], after
}
