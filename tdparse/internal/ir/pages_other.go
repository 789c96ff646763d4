//go:build !linux

package ir

func useHugePages[T any]([]T) {}
