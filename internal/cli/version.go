package cli

import (
	"fmt"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/version"
)

type versionCommand struct{}

func (versionCommand) Run() error {
	_, err := fmt.Println("leanbrowser-mcp", version.String())
	return err
}
