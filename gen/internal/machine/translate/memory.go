package translate

import (
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// access starts the step for the space and the address that a primitive's first arguments name.
func (t *run) access(n *lang.Node, form, formOnce micro.Form) step {
	t.needsMachine("memory")
	space, ok := lang.SpaceOf(n.Args[0].Name)
	if !ok {
		refuse("its code names the unknown space %s", n.Args[0].Name)
	}
	address, base := t.splitAddress(t.expression(n.Args[1]))
	address, base = t.resize(lang.U64, address), t.resize(lang.U64, base)
	s := step{in: [3][]word{address.words, base.words}}
	if t.semantics.Scope != lang.Scalar {
		s.in[0], s.mask = t.inEveryLane(address.words), t.reached().words
	} else if form = formOnce; address.varies() {
		refuse("the lanes would give a scalar access different addresses")
	}
	s.Detail = detailOf(detailKey{form: form, space: space})
	return s
}

// splitAddress takes out of a sum the terms that all lanes share. An access adds them for nothing.
func (t *run) splitAddress(address value) (rest, base value) {
	rest, base = address, t.constant(address.Type, 0)
	for {
		s := t.producer(rest)
		if s == nil || s.Op != lang.OpAdd || !s.Result.IsInteger() || s.Result.Bits != address.Bits {
			return rest, base
		}
		own, shared := s.given[0], s.given[1]
		if shared.varies() {
			own, shared = shared, own
		}
		if shared.varies() || !own.varies() && !base.is(0) {
			return rest, base
		}
		rest, base = own.as(address.Type), t.binary(lang.OpAdd, base, shared.as(address.Type))
	}
}

func bytesOf(typ lang.Type) int {
	if typ.Size()%8 != 0 {
		refuse("memory cannot hold a %s", typ)
	}
	return typ.Size() / 8
}

func (t *run) dataBank() micro.Bank {
	if t.semantics.Scope == lang.Scalar {
		return micro.ScalarTemporaries
	}
	return micro.VectorTemporaries
}

func (t *run) load(n *lang.Node) value {
	s := t.access(n, micro.Load, micro.LoadOnce)
	s.size = bytesOf(n.Type)
	loaded := t.unpack(n.Type, t.add(s, t.dataBank(), n.Type.Words()), 0, true)
	if t.semantics.crossesLanes && s.Form == micro.Load { // other lanes may look at one that loaded nothing
		return t.choose(t.reached(), loaded, t.constant(n.Type, 0))
	}
	return loaded
}

func (t *run) store(n *lang.Node) value {
	s := t.access(n, micro.Store, micro.StoreOnce)
	data := t.expression(n.Args[2])
	if s.Form == micro.StoreOnce && data.varies() {
		refuse("the lanes would give a scalar store different values")
	}
	s.size, s.in[2] = bytesOf(data.Type), t.inOneBlock(t.pack(data), s.Form == micro.Store)
	t.add(s, 0, 0)
	return value{}
}

// atomic records the function of the old value as steps that the machine runs for one lane at a time.
func (t *run) atomic(n *lang.Node) value {
	s := t.access(n, micro.Atomic, micro.Atomic)
	if t.semantics.Scope == lang.Scalar {
		// It is lane 0's access.
		care := t.care
		t.care = t.laneMask(t.u32(1))
		defer func() { t.care = care }()
		s.in[0], s.mask = t.inEveryLane(s.in[0]), t.care.words
	}
	if s.size = bytesOf(n.Type); s.size != 4 && s.size != 8 {
		refuse("an atomic has 32 or 64 bits, and not %d", n.Type.Size())
	}
	s.Detail = &micro.Detail{Form: micro.Atomic, Space: s.Space, Scalar: t.semantics.Scope == lang.Scalar}
	old := t.newTemporary(micro.VectorTemporaries, n.Type.Words())
	oneLane := t.newTemporary(micro.ScalarTemporaries, t.lanes/32)
	s.out = append(append(take(&t.wordPool, len(old)+len(oneLane))[:0], old...), oneLane...)

	head, care := len(t.steps), t.care
	t.covered(s, func() {
		t.care = value{Type: lang.Bool, words: oneLane, perLane: true}
		t.declare(lang.OldName, t.unpack(n.Type, old, 0, true))
		updated := t.inEveryLane(t.pack(t.expression(n.Args[2])))
		t.steps[head].lists = updated
		t.variables = t.variables[:len(t.variables)-1]
	})
	t.care = care
	for _, inner := range t.steps[head+1:] {
		if inner.Detail != nil && !inner.isPure() && inner.Form != micro.Skip {
			refuse("an atomic's function may only compute")
		}
	}
	if t.semantics.Scope == lang.Scalar {
		scalars := take(&t.wordPool, len(old))
		for i, w := range old {
			scalars[i] = t.fromLane(t.valueOf(lang.U32, w), t.u32(0)).words[0]
		}
		old = scalars
	}
	return t.unpack(n.Type, old, 0, true)
}
