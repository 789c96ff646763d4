//go:build !amd64 || !unix || purego

package jit

import "errors"

var available = false

func mapCode([]byte) ([]byte, error) { return nil, errors.ErrUnsupported }

func unmapCode([]byte) {}
