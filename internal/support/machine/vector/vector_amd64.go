//go:build !purego

package vector

import (
	"sync"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/tdgen/tdgen/internal/support/lang"
	"github.com/tdgen/tdgen/internal/support/machine/micro"
)

// Every processor with these also has F16C, which package cpu does not report.
// GODEBUG=cpu.avx2=off switches the vector code off.
var available = cpu.X86.HasAVX2 && cpu.X86.HasFMA && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT

// A key says which operations a handler is for.
type key struct {
	form         micro.Form
	name         string // of the primitive or the space
	first, gives string // the types of the first argument and of the result
	size         int32  // of an access that has a handler for each
}

func keyOf(op *micro.Op) key {
	switch op.Form {
	case micro.Lanes, micro.Once:
		return key{form: op.Form, name: op.Name, first: typeNames[op.Params[0]], gives: typeNames[op.Result]}
	case micro.Load, micro.Store:
		return key{form: op.Form, name: op.Space.String(), size: op.Size}
	case micro.LoadOnce:
		return key{form: op.Form, name: op.Space.String(), size: op.Size % 4}
	}
	return key{form: op.Form}
}

var typeNames = map[lang.Type]string{
	lang.Bool: "bool", lang.U32: "u32", lang.I32: "i32", lang.U64: "u64", lang.I64: "i64",
	lang.F16: "f16", lang.BF16: "bf16", lang.F32: "f32", lang.F64: "f64",
}

// handlers returns the handlers' addresses. The zero key has the one that gives up at once.
var handlers = sync.OnceValue(func() map[key]uintptr {
	var addresses [len(handlerKeys)]uintptr
	listHandlers(&addresses[0])
	byKey := map[key]uintptr{}
	for i, keys := range handlerKeys {
		for _, k := range keys {
			byKey[k] = addresses[i]
		}
	}
	return byKey
})

// Bind gives each operation its Handler.
func Bind(ops []micro.Op) {
	byKey := handlers()
	for i := range ops {
		op := &ops[i]
		if op.Handler = byKey[keyOf(op)]; op.Handler == 0 {
			op.Handler = byKey[key{}]
		}
	}
}

// Run runs ops from first for as long as it can, but not the one at end. It returns
// the first that it has not finished, and the lanes of that which are done.
func Run(f *micro.Frame, ops []micro.Op, first, end int) (stop int, done uint64) {
	if !available {
		return first, 0
	}
	const size = unsafe.Sizeof(micro.Op{})
	base := uintptr(unsafe.Pointer(unsafe.SliceData(ops)))
	f.End = base + uintptr(end)*size
	at, done := run(f, &ops[first])
	return int((at - base) / size), done
}

//go:noescape
func run(f *micro.Frame, op *micro.Op) (stop uintptr, done uint64)

//go:noescape
func listHandlers(addresses *uintptr)
