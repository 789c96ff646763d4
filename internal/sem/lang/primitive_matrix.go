package lang

// All but the last describe a matrix that is spread over the wave. Each gives a
// constant that stands for the description, and means nothing to other primitives.
var matrixPrimitives = []*Primitive{
	{Name: "matrix_layout", Params: []Param{tString}, Result: tU32},
	{Name: "matrix", Over: Integers | Arrays, Params: []Param{tT, tString, tU32}, Result: tU32}, // its bits, an element's type, a layout
	{Name: "sparse_matrix", Params: []Param{tU32, tU32}, Result: tU32},                          // a first factor, and its indexes
	{Name: "scaled_matrix", Params: []Param{tU32, tU32}, Result: tU32},                          // a factor, and its scales

	// Two factors, the sum that their product is added to, and whether overflow saturates.
	// The result has the sum's layout.
	{Name: "matrix_product", Params: []Param{tU32, tU32, tU32, tBool}, Result: tNamed},
}
