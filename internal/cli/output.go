package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lines"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/ordered"
)

// output is the choice between text and JSON on standard output.
type output struct {
	JSON bool `name:"json" env:"LEANBROWSER_JSON" help:"Print JSON."`
}

// stdout does not keep an interrupted command waiting for its reader.
var stdout io.Writer = os.Stdout

// printed means that the command's result is out, so that no second document may follow for an error.
var printed bool

func (o output) print(value any, text string) error {
	printed = true
	if o.JSON {
		return lines.NewWriter(stdout).Write(value)
	}
	_, err := io.WriteString(stdout, text)
	return err
}

// report prints a result that may have come with a failure, which it returns. In JSON the failure is the object's "error".
func (o output) report(object any, text string, failure error) error {
	if failure == nil || !o.JSON {
		return errors.Join(failure, o.print(object, text))
	}
	var members ordered.Object
	encoded, err := lines.Marshal(object)
	if err == nil {
		err = json.Unmarshal(encoded, &members)
	}
	if err == nil {
		err = o.print(append(members, ordered.Field{Name: "error", Value: failureOf(failure)}), "")
	}
	return errors.Join(failure, err)
}

// tell puts a line for the person on standard error.
func tell(format string, args ...any) {
	fmt.Fprintf(os.Stderr, format+"\n", args...)
}

// roughDuration writes a length of time in its largest unit.
func roughDuration(d time.Duration) string {
	count, unit := int(d.Minutes()), "minute"
	if d >= 48*time.Hour {
		count, unit = int(d.Round(24*time.Hour).Hours()/24), "day"
	} else if d >= 2*time.Hour {
		count, unit = int(d.Round(time.Hour).Hours()), "hour"
	}
	return figures.Counted(count, unit)
}

// withoutCode drops the code from an error that a person will read. An error that wraps another has words of its own.
func withoutCode(err error) error {
	if failure, ok := errors.AsType[*code.Error](err); ok && failure.Error() == err.Error() {
		return errors.New(failure.Message)
	}
	return err
}
