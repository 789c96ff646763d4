//go:build !purego

package vector

import (
	"sync"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// Every processor with these also has F16C, which package cpu does not report.
// GODEBUG=cpu.avx2=off switches the vector code off.
var available = cpu.X86.HasAVX2 && cpu.X86.HasFMA && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT

// A key says which operations a handler is for.
type key struct {
	form         micro.Form
	name         string // of the primitive or the space
	first, gives string // the types of the first argument and of the result

	// variant is the size of an access, which argument of a primitive in all lanes is
	// a scalar (from 1), or 1 for the other form of something that has two.
	variant int32
}

func keyOf(op *micro.Op) key {
	k, isOtherForm := key{form: op.Form}, op.Inverted
	switch op.Form {
	case micro.Lanes:
		for i, t := range op.Params {
			if t.Kind > lang.Boolean && !op.Args[i].Lo.Bank().IsVector() {
				return primitiveKey(op.Detail, i+1)
			}
		}
		return primitiveKey(op.Detail, 0)
	case micro.Once:
		k, isOtherForm = primitiveKey(op.Detail, 0), !hasWholePairs(op)
	case micro.Shuffle:
		return key{form: op.Form, variant: op.Size}
	case micro.Jump:
		if op.Distance|op.Repeats == 0 {
			return key{}
		}
	case micro.Broadcast:
		isOtherForm = op.Spare != 0
	case micro.Load, micro.Store:
		return key{form: op.Form, name: op.Space.String(), variant: op.Size}
	case micro.LoadOnce:
		return key{form: op.Form, name: op.Space.String(), variant: op.Size % 4}
	}
	k.variant = int32(lang.Bit(isOtherForm))
	return k
}

func primitiveKey(d *micro.Detail, variant int) key {
	return key{d.Form, d.Op.String(), typeName(d.Params[0]), typeName(d.Result), int32(variant)}
}

// TakesScalar reports whether an argument of a primitive in all lanes can be a scalar at no loss.
func TakesScalar(d *micro.Detail, argument int) bool {
	return handlers()[primitiveKey(d, argument+1)] != 0 || handlers()[primitiveKey(d, 0)] == 0
}

// hasWholePairs reports whether each of a scalar operation's values of two words is in neighbouring ones.
func hasWholePairs(op *micro.Op) bool {
	for i, t := range op.Params {
		if t.Bits > 32 && op.Args[i].Hi != op.Args[i].Lo.Plus(1) {
			return false
		}
	}
	return op.Result.Bits <= 32 && op.Result != lang.Bool || op.Dst.Hi == op.Dst.Lo.Plus(1)
}

// typeName is t.String() without the allocation, for the types that have handlers.
func typeName(t lang.Type) string {
	for i, known := range [...]lang.Type{lang.U32, lang.F32, lang.Bool, lang.I32, lang.U64, lang.I64, lang.F16, lang.BF16, lang.F64} {
		if t == known {
			return [...]string{"u32", "f32", "bool", "i32", "u64", "i64", "f16", "bf16", "f64"}[i]
		}
	}
	return ""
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
	if !available {
		return
	}
	byKey := handlers()
	for i := range ops {
		op := &ops[i]
		if op.Handler = byKey[keyOf(op)]; op.Handler == 0 || op.Handler == byKey[key{}] {
			op.Handler, op.Portable = byKey[key{}], true
		}
	}
}

// Run runs ops from first for as long as it can, but not the one at end. It returns
// the first that it has not finished, and the lanes of that which are done.
func Run(f *micro.Frame, ops []micro.Op, first, end int) (stop int, done uint64) {
	if !available || ops[first].Portable {
		return first, 0
	}
	const size = unsafe.Sizeof(micro.Op{})
	base := uintptr(unsafe.Pointer(unsafe.SliceData(ops)))
	f.End = base + uintptr(end)*size
	at, done := run(f, &ops[first])
	if at == f.End {
		return end, 0
	}
	return int((at - base) / size), done
}

//go:noescape
func run(f *micro.Frame, op *micro.Op) (stop uintptr, done uint64)

//go:noescape
func listHandlers(addresses *uintptr)
