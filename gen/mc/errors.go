package mc

import (
	"errors"
	"fmt"
)

// The kinds of error, for errors.Is.
var (
	// ErrTruncated means that the bytes end inside an instruction.
	ErrTruncated = errors.New("truncated instruction")
	// ErrUnknown means that the target has no such instruction.
	ErrUnknown = errors.New("unknown instruction")
	// ErrUnsupported means that the instruction needs other features.
	ErrUnsupported = errors.New("instruction not supported on this processor")
	// ErrOperand means that an operand is malformed, missing or not allowed.
	ErrOperand = errors.New("invalid operand")
)

// A SyntaxError says where and why [Machine.Parse] refused a text.
type SyntaxError struct {
	Column int // in bytes, from 1
	Err    error
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("column %d: %v", e.Column, e.Err) }

// Unwrap returns the reason.
func (e *SyntaxError) Unwrap() error { return e.Err }

func unsupported(name, requires string) error {
	return fmt.Errorf("%w: %s needs the features %s", ErrUnsupported, name, requires)
}
