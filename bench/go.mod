module github.com/leanbrowser/leanbrowser-mcp/bench

go 1.26.8

require (
	github.com/leanbrowser/leanbrowser-mcp v0.0.0
	github.com/tiktoken-go/tokenizer v0.10.0
	golang.org/x/sys v0.51.0
)

require github.com/dlclark/regexp2/v2 v2.5.1 // indirect

replace github.com/leanbrowser/leanbrowser-mcp => ..
