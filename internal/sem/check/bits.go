package check

import (
	"github.com/tdgen/tdgen/internal/sem/lang"
	"github.com/tdgen/tdgen/internal/sem/syntax"
)

// index returns an element of an array, or a bit or a slice of an integer.
func (c *checker) index(x *lang.Node, index *syntax.Index) *lang.Node {
	at := index.Pos.Offset
	if x.Type.Len != 0 {
		return c.element(x, index)
	}
	high, low := c.bounds(x.Type, index)
	if low == nil {
		return c.apply(at, "bit", lang.Bool, x, high)
	}
	x = c.unsigned(at, x)
	t := x.Type
	switch {
	case high.Form != lang.Const || low.Form != lang.Const:
		return c.apply(at, "shr", t, c.apply(at, "and", t, x, c.upTo(at, t, high)), low)
	case low.Value > 0:
		x = c.apply(at, "shr", t, x, low)
	}
	if high.Value == uint64(t.Bits)-1 {
		return x
	}
	return c.apply(at, "and", t, x, c.constant(at, t, 2<<(high.Value-low.Value)-1))
}

func (c *checker) element(array *lang.Node, index *syntax.Index) *lang.Node {
	if index.Low != nil {
		c.fail(index.Pos.Offset, "an array has no slices")
	}
	at := index.High.Pos.Offset
	i := c.integer(c.expr(index.High))
	switch {
	case c.varying[i]:
		c.fail(at, "an array's index must be constant once loops are unrolled")
	case i.Form == lang.Const && i.Value >= uint64(array.Type.Len):
		c.fail(at, "%s has no element %d", array.Type, i.Value)
	}
	return c.build(at, lang.Node{Form: lang.Element, Type: array.Type.Element()}, array, i)
}

// bounds returns a slice's highest and lowest bits, or a single bit and nil.
func (c *checker) bounds(t lang.Type, index *syntax.Index) (high, low *lang.Node) {
	at := index.Pos.Offset
	if !t.IsInteger() {
		c.fail(at, "only an integer has bits to pick, and this is %s", t)
	}
	high = c.integer(c.expr(index.High))
	if high.Form == lang.Const && high.Value >= uint64(t.Bits) {
		c.fail(at, "%s has no bit %d", t, high.Value)
	}
	if index.Low == nil {
		return high, nil
	}
	low = c.integer(c.expr(index.Low))
	if high.Form == lang.Const && low.Form == lang.Const && high.Value < low.Value {
		c.fail(at, "a slice names its highest bit first")
	}
	return high, low
}

// upTo returns a value of type t whose bits are set from 0 to high.
func (c *checker) upTo(at int, t lang.Type, high *lang.Node) *lang.Node {
	return c.apply(at, "sub", t, c.apply(at, "shl", t, c.constant(at, t, 2), high), c.constant(at, t, 1))
}

// withBits returns x with a bit or a slice replaced.
func (c *checker) withBits(x *lang.Node, index *syntax.Index, v value) *lang.Node {
	at, t := index.Pos.Offset, x.Type
	high, low := c.bounds(t, index)
	var field *lang.Node
	if low == nil {
		field, low = c.as(v, lang.Bool), high
	} else {
		field = c.integer(value{at: v.at, node: c.typed(v, t)})
	}
	field = c.apply(at, "shl", t, c.converted(at, field, t), low)

	var mask *lang.Node
	if high.Form == lang.Const && low.Form == lang.Const {
		mask = c.constant(at, t, 2<<high.Value-1<<low.Value)
	} else {
		mask = c.apply(at, "and", t, c.upTo(at, t, high), c.apply(at, "shl", t, c.constant(at, t, t.Mask()), low))
	}
	kept := c.apply(at, "and", t, x, c.apply(at, "not", t, mask))
	return c.apply(at, "or", t, kept, c.apply(at, "and", t, field, mask))
}

// unsigned returns the unsigned integer with the bits of x.
func (c *checker) unsigned(at int, x *lang.Node) *lang.Node {
	if x.Type.Size() > 64 {
		c.fail(at, "no integer holds the %d bits of %s", x.Type.Size(), x.Type)
	}
	return c.reinterpreted(at, x, lang.Uint(x.Type.Size()))
}

func (c *checker) reinterpreted(at int, x *lang.Node, t lang.Type) *lang.Node {
	switch {
	case x.Type == t:
		return x
	case x.Type.Size() != t.Size() || t == lang.Bool:
		c.fail(at, "the %d bits of %s cannot be read as %s", x.Type.Size(), x.Type, t)
	case x.Form == lang.Const && t.Len == 0:
		return c.constant(at, t, x.Value)
	}
	return c.apply(at, "reinterpret", t, x)
}

// converted returns the value of type t that stands for x.
func (c *checker) converted(at int, x *lang.Node, t lang.Type) *lang.Node {
	switch from := x.Type; {
	case from == t:
		return x
	case t.IsInteger() && (from.IsInteger() || from == lang.Bool):
		return c.apply(at, "resize", t, x)
	case !lang.Numbers.Has(from) || !lang.Numbers.Has(t):
		c.fail(at, "there is no conversion from %s to %s", from, t)
	}
	return c.apply(at, "convert", t, x)
}
