// Command leanbrowser-mcp gives an AI agent, or a script, a real Chrome.
package main

import (
	"os"

	"github.com/leanbrowser/leanbrowser-mcp/internal/cli"
)

func main() { os.Exit(cli.Run(os.Args[1:])) }
