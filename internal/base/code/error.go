package code

import (
	"errors"
	"fmt"
	"slices"
)

// Error is a failed call.
type Error struct {
	Code string `json:"code"`
	// Message says what happened and what to try next.
	Message string `json:"message"`
	// Step is the index, from 0, of the step at which a batch stopped.
	Step *int `json:"step,omitempty"`
}

func (e *Error) Error() string { return e.Code + ": " + e.Message }

// Fail returns a failure with a code.
func Fail(code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Invalid is the failure of a call whose arguments are wrong.
func Invalid(format string, args ...any) error { return Fail(InvalidParams, format, args...) }

// Of returns an error's code, or "" if it has none.
func Of(err error) string {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Code
	}
	return ""
}

// Is tells whether an error has one of some codes.
func Is(err error, codes ...string) bool { return slices.Contains(codes, Of(err)) }

// Message returns an error's words, without its code.
func Message(err error) string {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Message
	}
	return err.Error()
}
