package config

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
)

var approvedFormat = store.Format{Name: "approved", Version: 1}

// Approved is the file of the addresses that a person has allowed for always. It is apart from
// the settings, whose lists replace each other, and which an older release must go on reading.
type Approved string

type approvedFile struct {
	Approved []policy.Approval `json:"approved"`
}

// ApprovedIn returns a state folder's.
func ApprovedIn(home string) Approved { return Approved(filepath.Join(home, "approved.json")) }

// Load returns none for a missing file.
func (f Approved) Load() ([]policy.Approval, error) {
	var stored approvedFile
	err := approvedFormat.Load(string(f), &stored)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return stored.Approved, nil
}

// Add replaces what was approved for the same destination.
func (f Approved) Add(approval policy.Approval) error {
	return store.Update(approvedFormat, string(f), func(stored *approvedFile) error {
		stored.Approved = append(without(stored.Approved, approval.Destination()), approval)
		return nil
	})
}

// Remove takes out some destinations, each written HOST:PORT, or with none all.
func (f Approved) Remove(destinations []string) error {
	return store.Update(approvedFormat, string(f), func(stored *approvedFile) error {
		if len(destinations) == 0 {
			stored.Approved = []policy.Approval{}
		}
		for _, destination := range destinations {
			before := len(stored.Approved)
			if stored.Approved = without(stored.Approved, destination); len(stored.Approved) == before {
				return fmt.Errorf("%.80q is not approved, so nothing was removed; 'config show' lists what is, as HOST:PORT", destination)
			}
		}
		return nil
	})
}

func without(list []policy.Approval, destination string) []policy.Approval {
	return slices.DeleteFunc(list, func(a policy.Approval) bool { return a.Destination() == destination })
}
