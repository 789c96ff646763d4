package micro

// Constants are the values that a body of micro-operations refers to. The zero
// value holds none.
type Constants struct {
	vectors []Register
	scalars []uint32

	vectorRefs map[Register]Ref
	filledRefs map[uint32]Ref
	scalarRefs map[uint64]Ref
}

// Full reports whether so many constants are held that no further instruction should add to them.
func (c *Constants) Full() bool {
	return len(c.vectors)*len(Register{})*4+len(c.scalars)*4 > MaxBankBytes/4
}

// Vector returns a register that holds the given lanes.
func (c *Constants) Vector(lanes *Register) Ref {
	return intern(&c.vectorRefs, *lanes, func() Ref {
		c.vectors = append(c.vectors, *lanes)
		return At(VectorConstants, len(c.vectors)-1)
	})
}

// Filled returns a register that holds v in every lane.
func (c *Constants) Filled(v uint32) Ref {
	return intern(&c.filledRefs, v, func() Ref {
		var lanes Register
		for i := range lanes {
			lanes[i] = v
		}
		c.vectors = append(c.vectors, lanes)
		return At(VectorConstants, len(c.vectors)-1)
	})
}

// Scalar returns the first of two neighbouring words that hold v.
func (c *Constants) Scalar(v uint64) Ref {
	return intern(&c.scalarRefs, v, func() Ref {
		c.scalars = append(c.scalars, uint32(v), uint32(v>>32))
		return At(ScalarConstants, len(c.scalars)-2)
	})
}

// Seal frees what is needed only to add constants.
func (c *Constants) Seal() { c.vectorRefs, c.filledRefs, c.scalarRefs = nil, nil, nil }

func intern[K comparable](refs *map[K]Ref, key K, add func() Ref) Ref {
	ref, known := (*refs)[key]
	if !known {
		if *refs == nil {
			*refs = map[K]Ref{}
		}
		ref = add()
		(*refs)[key] = ref
	}
	return ref
}
