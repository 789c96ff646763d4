// What all matrix products share: D = A × B + C, with each matrix spread over
// the wave. An instruction is a shape, element types and layouts.
// docs/reference/matrices.md has the rules.

// The element D[b,i,j] of block b is C[b,i,j] plus the sum of A[b,i,k] × B[b,k,j].
class MatrixShape<int m, int n, int k, int blocks = 1> {
  int M = m;
  int N = n;
  int K = k;
  int Blocks = blocks;
  string Text = m # "x" # n # "x" # k;
}

// The type of a factor's elements.
class MatrixElement<string name, int width, string type = name> {
  string Name = name; // in an operation's name
  int Bits = width;
  string Type = type; // in the statements

  // If the condition Otherwise holds, the type is OtherType.
  string Otherwise = "";
  string OtherType = "";
}

// The bits of a coordinate that count from one power of two up to another:
// CoordinateBits<"k", 4, 16> is " k[3:2]".
class CoordinateBits<string axis, int from, int to> {
  defvar low = !logtwo(from);
  defvar high = !sub(!logtwo(to), 1);
  string Text = !cond(!lt(high, low): "",
                      !eq(high, low): " " # axis # "[" # low # "]",
                      true: " " # axis # "[" # high # ":" # low # "]");
}

// The numbers of an element's lane, and of its item within that lane, as bits of its coordinates.
class MatrixLayout<string lane, string item> {
  string Text = "matrix_layout(\"lane" # lane # !if(!empty(item), "", ", item" # item) # "\")";
}

// The usual layout of a factor. A row of A, whose axis is i, is cut into runs
// of k, which are dealt out to groups of lanes in turn. So is a column of B, whose axis is j.
class DealtLayout<string axis, int size, int depth, int groups, int run = !div(depth, groups), int blocks = 1>
    : MatrixLayout<CoordinateBits<"k", run, !mul(run, groups)>.Text # CoordinateBits<"b", 1, blocks>.Text #
                       CoordinateBits<axis, 1, size>.Text,
                   CoordinateBits<"k", !mul(run, groups), depth>.Text # CoordinateBits<"k", 1, run>.Text>;

// The expression for a factor that is held in words.
class MatrixFactor<string words, MatrixElement element, string layout> {
  defvar usual = "matrix(" # words # ", \"" # element.Type # "\", " # layout # ")";
  defvar other = "matrix(" # words # ", \"" # element.OtherType # "\", " # layout # ")";
  string Text = !if(!empty(element.Otherwise), usual, element.Otherwise # " ? " # other # " : " # usual);
}

// The type of an operand that holds a lane's share of some elements.
class MatrixRegisters<int elements, int width, int lanes> {
  string Type = "[" # !div(!add(!div(!mul(elements, width), lanes), 31), 32) # "]u32";
}

defvar MatrixRounding = [
  "the products are added to the sum in the order of k, and each addition rounds to nearest even",
  "a NaN result has no payload",
];

// Empty lines are left out. An exact product of integers assumes nothing of MatrixRounding.
class MatrixProduct<string signature, list<string> lines, bit isFloat, list<string> assumed = []>
    : VectorOp<signature, !interleave(!filter(line, lines, !not(!empty(line))), "\n")> {
  let IgnoresExec = true;
  let Inexact = isFloat;
  let Assumed = !listconcat(!if(isFloat, MatrixRounding, []<string>), assumed);
}

def : Functions<[{
  func matrix_overflow_saturates() { return mode[23] }

  // A modifier that the statements never ask for is refused.
  func matrix_ignore(modifier: i32) { }

  // The factor of an f8f6f4 operation, whose format is a modifier.
  func matrix_of_format(words, format: i32, byte_layout: u32, narrow_layout: u32) {
    if format == 0 { return matrix(words, "fp8", byte_layout) }
    if format == 1 { return matrix(words, "bf8", byte_layout) }
    if format == 2 { return matrix(words, "fp6", narrow_layout) }
    if format == 3 { return matrix(words, "bf6", narrow_layout) }
    if format != 4 { unsupported("the format of a matrix is reserved") }
    return matrix(words, "fp4", narrow_layout)
  }

  // A register holds as many sets of sparse indexes as fit, and a key picks one.
  func matrix_index_set(key: i32, set_bits: u32) { return index >> (u32(key) * set_bits % 32) }
}]>;
