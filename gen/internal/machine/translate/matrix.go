package translate

import (
	"slices"

	"github.com/tdgen/tdgen/gen/internal/machine/matrix"
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// A heldMatrix is the registers of a matrix, and how it lies in them.
type heldMatrix struct {
	matrix.Storage
	words []word
}

// A matrixValue is a matrix as the statements describe it, or only a layout.
// They know it by a constant: its position in run.matrices, plus one.
type matrixValue struct{ elements, indexes, scales heldMatrix }

// describeMatrix returns the result of one of the primitives that lead up to a product.
func (t *run) describeMatrix(n *lang.Node) value {
	var m matrixValue
	switch n.Primitive.Op {
	case lang.OpMatrixLayout:
		m.elements.Layout = n.Args[0].Name
	case lang.OpMatrix:
		element, ok := lang.ParseType(n.Args[1].Name)
		if !ok || !lang.Numbers.Has(element) {
			refuse("%q is not a type for the elements of a matrix", n.Args[1].Name)
		}
		words := t.pack(t.expression(n.Args[0]))
		layout := t.matrixValue(n.Args[2]).elements.Layout
		m.elements = heldMatrix{matrix.Storage{Element: element, Layout: layout, Words: len(words)}, words}
	case lang.OpSparseMatrix:
		m = t.matrixValue(n.Args[0])
		m.indexes = t.matrixValue(n.Args[1]).elements
	case lang.OpScaledMatrix:
		m = t.matrixValue(n.Args[0])
		m.scales = t.matrixValue(n.Args[1]).elements
	}
	t.matrices = append(t.matrices, m)
	return t.u32(len(t.matrices))
}

func (t *run) matrixValue(n *lang.Node) matrixValue {
	number := t.fixed(n, "the choice of a matrix")
	if number == 0 || number > uint64(len(t.matrices)) {
		refuse("the number %d stands where a matrix or a layout is needed", number)
	}
	return t.matrices[number-1]
}

// matrixProduct records a product, which reads and writes every lane.
func (t *run) matrixProduct(n *lang.Node) value {
	a, b, sum := t.matrixValue(n.Args[0]), t.matrixValue(n.Args[1]), t.matrixValue(n.Args[2])
	saturates := t.expression(n.Args[3])
	switch {
	case saturates.varies():
		refuse("the lanes would differ on whether a matrix product saturates")
	case b.indexes.words != nil || sum.indexes.words != nil || sum.scales.words != nil:
		refuse("only the first factor can be sparse, and only factors have scales")
	}
	parts := [matrix.Parts]heldMatrix{
		matrix.A: a.elements, matrix.B: b.elements, matrix.Sum: sum.elements,
		matrix.Indexes: a.indexes, matrix.AScales: a.scales, matrix.BScales: b.scales,
	}
	spec := matrix.Spec{Lanes: t.lanes}
	for i, part := range parts {
		spec.Parts[i] = part.Storage
	}
	product, err := matrix.Plan(spec)
	if err != nil {
		refuse("%w", err)
	}
	size := product.Words(matrix.Sum)
	if n.Type.Size() < 32*size {
		refuse("a product of %d registers does not fit %s", size, n.Type)
	}
	s := step{Detail: &micro.Detail{Form: micro.Native, Native: product.Run}, mask: t.truth(true).words}
	s.in[0], s.Params[0] = saturates.words, lang.Bool
	for i, part := range parts {
		s.lists = append(s.lists, t.inEveryLane(part.words[:product.Words(matrix.Part(i))])...)
	}
	// Every native operation also has a mask for a result.
	s.out = slices.Concat(t.newTemporary(micro.VectorTemporaries, size), t.newTemporary(micro.ScalarTemporaries, t.lanes/32))
	t.add(s, 0, 0)
	words := t.consecutive(literalWord(0), n.Type.Words())
	copy(words, s.out[:size])
	return t.unpack(n.Type, words, 0, false)
}
