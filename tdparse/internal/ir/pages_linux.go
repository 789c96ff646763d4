package ir

import (
	"syscall"
	"unsafe"
)

// useHugePages asks for large pages behind memory that is about to be filled. A big load
// would otherwise spend a quarter of its time on page faults and on translating addresses.
func useHugePages[T any](s []T) {
	if size := len(s) * int(unsafe.Sizeof(s[0])); size >= hugePage {
		// It is only advice, which a kernel may refuse.
		_ = syscall.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), size), syscall.MADV_HUGEPAGE)
	}
}

const hugePage = 2 << 20
