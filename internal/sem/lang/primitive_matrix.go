package lang

// All but the last describe a matrix that is spread over the wave. Each gives a
// constant that stands for the description, and means nothing to other primitives.
var matrixPrimitives = []*Primitive{
	{Op: OpMatrixLayout, Name: "matrix_layout", Reach: OfLanes, Params: []Param{tString}, Result: tU32},
	{Op: OpMatrix, Name: "matrix", Reach: OfLanes, Over: Integers | Arrays, Params: []Param{tT, tString, tU32}, Result: tU32}, // its bits, an element's type, a layout
	{Op: OpSparseMatrix, Name: "sparse_matrix", Reach: OfLanes, Params: []Param{tU32, tU32}, Result: tU32},                    // a first factor, and its indexes
	{Op: OpScaledMatrix, Name: "scaled_matrix", Reach: OfLanes, Params: []Param{tU32, tU32}, Result: tU32},                    // a factor, and its scales

	// Two factors, the sum that their product is added to, and whether overflow saturates.
	// The result has the sum's layout.
	{Op: OpMatrixProduct, Name: "matrix_product", Reach: OfLanes, Params: []Param{tU32, tU32, tU32, tBool}, Result: tNamed},
}
