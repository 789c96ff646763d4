package model

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/gen/catalog"
)

const (
	maxPrototype = 4096 // bytes
	maxPointers  = 8    // in a row
)

var prototypeToken = regexp.MustCompile(`unsigned|\w+|\.\.\.|\S`) // clang has an unsigned__int128_t

// namedCTypes are the types that are one word which takes no sign, with their sizes on amdgcn.
var namedCTypes = map[string]catalog.CType{
	"void": {Kind: catalog.CVoid}, "bool": {Kind: catalog.CBool, Bits: 8},

	"__fp16": {Kind: catalog.CFloat, Bits: 16}, "_Float16": {Kind: catalog.CFloat, Bits: 16},
	"__bf16": {Kind: catalog.CFloat, Bits: 16}, "float": {Kind: catalog.CFloat, Bits: 32},
	"double": {Kind: catalog.CFloat, Bits: 64}, "long double": {Kind: catalog.CFloat, Bits: 64},
	"__float128": {Kind: catalog.CFloat, Bits: 128},

	"uint8_t": {Kind: catalog.CUnsigned, Bits: 8}, "uint16_t": {Kind: catalog.CUnsigned, Bits: 16},
	"uint32_t": {Kind: catalog.CUnsigned, Bits: 32}, "uint64_t": {Kind: catalog.CUnsigned, Bits: 64},
	"__uint128_t": {Kind: catalog.CUnsigned, Bits: 128}, "size_t": {Kind: catalog.CUnsigned, Bits: 64},
	"msuint32_t": {Kind: catalog.CUnsigned, Bits: 32},
}

// integerBits are the sizes on amdgcn of the types that take a sign. The names leave
// out the sign, and the "int" that goes with "short" or "long".
var integerBits = map[string]int{
	"char": 8, "short": 16, "int": 32, "": 32, "long": 64, "long long": 64,
	"int8_t": 8, "int16_t": 16, "int32_t": 32, "int64_t": 64, "__int128_t": 128,
	"msint32_t": 32, "ptrdiff_t": 64, "wchar_t": 32, "pid_t": 32,
}

var opaqueCTypes = []string{
	"FILE", "SEL", "id", "objc_super", "constant_CFString", "jmp_buf", "sigjmp_buf", "ucontext_t",
	"__builtin_va_list", "__builtin_va_list_ref", "__hlsl_resource_t", "__mfp8",
	"__amdgpu_buffer_rsrc_t", "__amdgpu_feature_predicate_t",
	"__amdgpu_named_workgroup_barrier_t", "__amdgpu_texture_t",
}

// An unknownTypeError is a well-formed prototype that names a type tdgen has
// not heard of, as a newer clang's may.
type unknownTypeError string

func (name unknownTypeError) Error() string { return fmt.Sprintf("unknown type %q", string(name)) }

// parsePrototype fills in the result and the parameters of b.
func parsePrototype(text string, b *catalog.Builtin) error {
	if len(text) > maxPrototype {
		return fmt.Errorf("longer than the limit of %d bytes", maxPrototype)
	}
	p := prototypeParser{tokens: prototypeToken.FindAllString(text, -1)}
	b.Result = p.cType()
	p.expect("(")
	for more := p.peek() != ")"; more && p.err == nil; more = p.accept(",") {
		if b.Variadic = p.accept("..."); b.Variadic {
			break
		}
		p.constant = p.accept("_Constant")
		t := p.cType()
		b.Params = append(b.Params, catalog.BuiltinParam{Type: t, Constant: p.constant})
	}
	p.expect(")")
	if len(p.tokens) > 0 {
		p.fail("the end")
	}
	if len(b.Params) == 1 && b.Params[0].Type.Kind == catalog.CVoid {
		b.Params = nil
	}
	if p.err != nil {
		return p.err
	}
	return p.unknown
}

type prototypeParser struct {
	tokens       []string
	constant     bool // the current parameter has had a _Constant
	err, unknown error
}

func (p *prototypeParser) peek() string {
	if len(p.tokens) == 0 || p.err != nil {
		return ""
	}
	return p.tokens[0]
}

func (p *prototypeParser) accept(token string) bool {
	if token == "" || p.peek() != token {
		return false
	}
	p.tokens = p.tokens[1:]
	return true
}

func (p *prototypeParser) expect(token string) {
	if !p.accept(token) {
		p.fail("'" + token + "'")
	}
}

func (p *prototypeParser) fail(want string) {
	switch {
	case p.err != nil:
	case len(p.tokens) == 0:
		p.err = errors.New("expected " + want + " at the end")
	default:
		p.err = fmt.Errorf("expected %s, not %q", want, p.tokens[0])
	}
}

func (p *prototypeParser) number(least uint64) int {
	n, err := strconv.ParseUint(p.peek(), 10, 24)
	if err != nil || n < least {
		p.fail(fmt.Sprintf("a number from %d to %d", least, 1<<24-1))
	}
	p.accept(p.peek())
	return int(n)
}

func (p *prototypeParser) cType() *catalog.CType {
	leadingConst := p.accept("const")
	t := p.unqualified()
	t.Const = t.Const || leadingConst
	return p.suffixes(t)
}

// suffixes applies the qualifiers, stars and ampersands that follow a type.
func (p *prototypeParser) suffixes(t *catalog.CType) *catalog.CType {
	for depth := 0; ; {
		switch {
		case depth > maxPointers:
			p.err = cmp.Or(p.err, fmt.Errorf("pointers nest deeper than the limit of %d", maxPointers))
			return t
		case p.accept("const"):
			t.Const = true
		case p.accept("volatile"):
			t.Volatile = true
		case p.accept("restrict"):
			t.Restrict = true
		case p.accept("address_space"):
			p.expect("<")
			t.HasAddressSpace, t.AddressSpace = true, p.number(0)
			p.expect(">")
		case p.accept("*"):
			t, depth = &catalog.CType{Kind: catalog.CPointer, Elem: t}, depth+1
		case p.accept("&"):
			t, depth = &catalog.CType{Kind: catalog.CReference, Elem: t}, depth+1
		default:
			return t
		}
	}
}

func (p *prototypeParser) unqualified() *catalog.CType {
	switch {
	case p.accept("_Vector"):
		return p.vector(catalog.CVector)
	case p.accept("_ExtVector"):
		return p.vector(catalog.CExtVector)
	case p.accept("_Complex"):
		part := p.named()
		return &catalog.CType{Kind: catalog.CComplex, Bits: 2 * part.Bits, Elem: part}
	}
	return p.named()
}

func (p *prototypeParser) vector(kind catalog.CKind) *catalog.CType {
	p.expect("<")
	lanes := p.number(1)
	p.expect(",")
	elem := p.named()
	// To clang, _Vector<2, char const *> is a pointer to a constant vector.
	t := p.suffixes(&catalog.CType{Kind: kind, Bits: vectorBits(kind, lanes, elem), Lanes: lanes, Elem: elem})
	p.expect(">")
	return t
}

// vectorBits is what sizeof gives: clang pads a vector to a power of two, and
// packs an OpenCL vector of bool.
func vectorBits(kind catalog.CKind, lanes int, elem *catalog.CType) int {
	size := lanes * elem.Bits
	if kind == catalog.CExtVector && elem.Kind == catalog.CBool {
		size = max(lanes, 8)
	}
	if size == 0 {
		return 0
	}
	return 1 << bits.Len(uint(size-1))
}

var typeWord = regexp.MustCompile(`^[A-Za-z_]`)

// named reads a type that is only words. As in C, they come in any order.
func (p *prototypeParser) named() *catalog.CType {
	var words []string
	qualifiers := []string{"const", "volatile", "restrict", "address_space"}
	for word := p.peek(); typeWord.MatchString(word) && !slices.Contains(qualifiers, word); word = p.peek() {
		if p.accept(word); word == "_Constant" {
			p.constant = true
		} else {
			words = append(words, word)
		}
	}
	if len(words) == 0 {
		p.fail("a type")
		return &catalog.CType{}
	}
	name := strings.Join(words, " ")
	t, ok := namedCTypes[name]
	if !ok {
		t, ok = integerType(words)
	}
	if !ok {
		t = catalog.CType{Kind: catalog.COpaque}
		if !slices.Contains(opaqueCTypes, name) {
			p.unknown = unknownTypeError(name)
		}
	}
	t.Name = name
	return &t
}

func integerType(words []string) (t catalog.CType, ok bool) {
	t.Kind = catalog.CSigned
	if slices.Contains(words, "unsigned") {
		t.Kind = catalog.CUnsigned
	}
	size := without(slices.Clone(words), "signed", "unsigned")
	if slices.Contains(size, "long") || slices.Contains(size, "short") {
		size = without(size, "int")
	}
	t.Bits, ok = integerBits[strings.Join(size, " ")]
	return t, ok
}

// without removes the first of the words that is one of some choices.
func without(words []string, choices ...string) []string {
	if at := slices.IndexFunc(words, func(word string) bool { return slices.Contains(choices, word) }); at >= 0 {
		return slices.Delete(words, at, at+1)
	}
	return words
}
