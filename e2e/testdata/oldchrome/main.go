// Oldchrome stands in for chrome.exe, which Wine cannot run. It keeps its arguments
// in the file "arguments" beside it, and answers each command on its pipe as Chrome 100.
package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

func main() {
	_ = os.WriteFile(filepath.Join(filepath.Dir(os.Args[0]), "arguments"), []byte(strings.Join(os.Args, "\n")), 0o600)
	var in, out uintptr
	for _, arg := range os.Args {
		_, _ = fmt.Sscanf(arg, "--remote-debugging-io-pipes=%d,%d", &in, &out)
	}
	commands, answers := bufio.NewReader(os.NewFile(in, "in")), os.NewFile(out, "out")
	for {
		var command struct{ ID int }
		if text, err := commands.ReadBytes(0); err != nil || json.Unmarshal(text[:len(text)-1], &command) != nil {
			return
		}
		fmt.Fprintf(answers, `{"id":%d,"result":{"product":"Chrome/100.0.1.1"}}`+"\x00", command.ID)
	}
}
