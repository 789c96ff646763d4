package element

import (
	"regexp"
	"strings"
)

// cNames has the names of OpenCL, of demangled C++ and of DWARF.
var cNames = map[string]Type{
	"char": "i8", "signed char": "i8", "unsigned char": "u8", "uchar": "u8", "bool": "u8", "_Bool": "u8",
	"short": "i16", "unsigned short": "u16", "ushort": "u16",
	"int": "i32", "unsigned int": "u32", "uint": "u32",
	"long": "i64", "long long": "i64", "unsigned long": "u64", "unsigned long long": "u64", "ulong": "u64",
	"half": "f16", "_Float16": "f16", "__fp16": "f16", "__half": "f16", "__half2": "f16",
	"__bf16": "bf16", "std::bfloat16_t": "bf16", "__hip_bfloat16": "bf16", "hip_bfloat16": "bf16",
	"float": "f32", "double": "f64",
}

var (
	decoration   = regexp.MustCompile(`[*&]|\b(?:const|volatile|(?:__)?restrict|AS\d+|CL[a-z]+)\b|__vector\(\d+\)`)
	vectorOfType = regexp.MustCompile(`^(?:(u?(?:char|short|int|long)|half|float|double)(?:2|3|4|8|16)|HIP_vector_type<([\w ]+), \w+>)$`)
)

// OfC reads a C type such as "float4 const*". It returns the type of its numbers,
// or "" for a struct or a typedef, and how many pointers lead to them.
func OfC(name string) (t Type, pointers int) {
	base := strings.Join(strings.Fields(decoration.ReplaceAllString(name, " ")), " ")
	if m := vectorOfType.FindStringSubmatch(base); m != nil {
		base = m[1] + m[2]
	}
	return cNames[base], strings.Count(name, "*") + strings.Count(name, "&")
}
