package lower_test

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/internal/testkit/lanetest"
)

// This file says what LLVM IR means. It uses none of the code under test.

// A node is an IR value: a call or an instruction, or else a word such as a name or a number.
type node struct {
	word string
	typ  string // as in an intrinsic's name
	args []*node
}

// String returns the node as a call for Lower.
func (n *node) String() string {
	if n.args == nil {
		return n.word
	}
	var args []string
	for _, arg := range n.args {
		args = append(args, arg.String())
	}
	return n.word + "(" + strings.Join(args, ", ") + ")"
}

var typeSyntax = regexp.MustCompile(`^(?:v(\d+))?(\D+)(\d+)$`)

// shape returns a type's element, the element's size, and their number.
func shape(typ string) (element string, bits, count int) {
	m := typeSyntax.FindStringSubmatch(typ)
	count, _ = strconv.Atoi(m[1])
	bits, _ = strconv.Atoi(m[3])
	if m[2] == "p" {
		bits = map[int]int{0: 64, 1: 64, 3: 32}[bits]
	}
	return m[2] + m[3], bits, max(count, 1)
}

// lanes holds the elements of a value in each lane. A lane's poison is nil.
type lanes [64][]uint64

type environment struct {
	arguments map[string]*lanes
	exec      uint64
}

func (e environment) eval(n *node) *lanes {
	if known := e.arguments[n.word]; known != nil {
		return known
	}
	var args []*lanes
	for _, arg := range n.args {
		args = append(args, e.eval(arg))
	}
	result := new(lanes)
	_, _, count := shape(n.typ)
	for lane := range result {
		switch {
		case n.word == "poison":
		case n.args == nil && lane > 0:
			result[lane] = result[0]
		case n.args == nil:
			result[lane] = slices.Repeat([]uint64{literal(n)}, count)
		case strings.Contains(n.word, "dpp"):
			result[lane] = e.updateDPP(args, lane)
		case strings.Contains(n.word, "scan"):
			name := strings.ReplaceAll(n.word[strings.Index(n.word, "scan")+len("scan."):], ".", "_")
			src := func(lane int) uint64 { return args[0][lane][0] }
			result[lane] = []uint64{lanetest.Scan(name, len(args) == 3 && args[2][0][0] == 1, lane, src, args[1][lane][0], e.exec)}
		case n.word == "extractelement":
			result[lane] = args[0][lane][args[1][lane][0]:][:1]
		default:
			for i := range count {
				result[lane] = append(result[lane], elementwise(n, args[0][lane][i], args[len(args)-1][lane][i]))
			}
		}
	}
	return result
}

func literal(n *node) uint64 {
	element, bits, _ := shape(n.typ)
	x, err := strconv.ParseFloat(strings.NewReplacer("true", "1", "false", "0").Replace(n.word), 64)
	if err != nil {
		panic(err)
	}
	if f, ok := lanetest.Formats[element]; ok {
		return f.Of(x)
	}
	return uint64(int64(x)) << (64 - bits) >> (64 - bits)
}

func elementwise(n *node, a, b uint64) (result uint64) {
	element, bits, _ := shape(n.typ)
	f := lanetest.Formats[element]
	switch name := strings.TrimSuffix(strings.TrimPrefix(n.word, "llvm."), "."+n.typ); name {
	case "bitcast":
		return a
	case "fpext": // from bfloat
		return a << 16
	case "fneg":
		return a ^ f.Sign()
	case "fabs":
		return a &^ f.Sign()
	case "bitreverse":
		for i := range bits {
			result = 2*result + a>>i&1
		}
		return result
	case "maximumnum", "maxnum", "minnum":
		less := f.Value(a) < f.Value(b) || f.Value(a) == f.Value(b) && a > b // -0 has the larger bits
		if f.IsNaN(a) || !f.IsNaN(b) && less != (name == "minnum") {
			return b
		}
		return a
	case "sqrt", "exp2", "log2":
		x := map[string]float64{"sqrt": math.Sqrt(f.Value(a)), "exp2": math.Pow(2, f.Value(a)), "log2": math.Log(f.Value(a)) / math.Ln2}[name]
		if math.IsNaN(x) {
			return f.Infinity() | f.Quiet()
		}
		return f.Of(x)
	}
	panic(fmt.Sprintf("no meaning for %s", n.word))
}

var controls = slices.Concat(lanetest.Controls(9, true), lanetest.Controls(10, false))

func (e environment) updateDPP(args []*lanes, lane int) []uint64 {
	old, src := args[0], args[1]
	code, rows, banks, zeroes := args[2][0][0], args[3][0][0], args[4][0][0], args[5][0][0] == 1
	from := controls[slices.IndexFunc(controls, func(c lanetest.Control) bool { return c.Code == int(code) })].From(lane)
	switch {
	case rows>>(lane/16)&1 == 0 || banks>>(lane%16/4)&1 == 0:
		return old[lane]
	case from >= 0 && e.exec>>from&1 == 1:
		return src[from]
	case zeroes:
		return make([]uint64, len(src[lane]))
	}
	return old[lane]
}
