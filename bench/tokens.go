package main

import (
	"github.com/tiktoken-go/tokenizer/codec"
)

var o200k = codec.NewO200kBase()

func countTokens(text string) (float64, error) {
	n, err := o200k.Count(text)
	return float64(n), err
}
