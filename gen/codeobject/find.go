package codeobject

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/internal/subtarget"
)

// maxDemangled cuts off the names whose substitutions would expand without end, at 2¹⁶ bytes.
var maxDemangled = demangle.MaxLength(16)

// Demangle returns a C++ symbol as it is written, such as "scale(float*, float)", and any other as it is.
func Demangle(symbol string) string { return demangle.Filter(symbol, maxDemangled) }

// spellings are the ways to name a kernel, the most exact first.
var spellings = []func(symbol string) string{
	func(symbol string) string { return symbol },
	Demangle,
	withoutResult,
	func(symbol string) string { return strings.TrimPrefix(withoutResult(symbol), scopeOf(symbol)) },
	withoutParameters,
	func(symbol string) string { return strings.TrimPrefix(withoutParameters(symbol), scopeOf(symbol)) },
	bareName,
	func(symbol string) string { return bareName(symbol)[len(scopeOf(symbol)):] },
}

// withoutResult leaves out what only a template's name has.
func withoutResult(symbol string) string { return strings.TrimPrefix(Demangle(symbol), "void ") }

func withoutParameters(symbol string) string {
	return demangle.Filter(symbol, maxDemangled, demangle.NoParams)
}

func scopeOf(symbol string) string {
	name := bareName(symbol)
	return name[:strings.LastIndexByte(name, ':')+1]
}

func bareName(symbol string) string {
	return demangle.Filter(symbol, maxDemangled, demangle.NoParams, demangle.NoTemplateParams)
}

// FindKernel returns the kernel that has a name, or for "" the only one. A C++
// kernel may be named by its symbol, or as "ns::scale<float>(float*)",
// "ns::scale<float>", "ns::scale" or "scale" if that leaves one. Otherwise the
// error lists the kernels that there are.
func FindKernel(name string, objects ...*Object) (*Kernel, error) {
	var all []*Kernel
	indexes := map[string]int{} // a kernel may be there for each setting of xnack, and for a generic processor
	for _, o := range objects {
		kernels, err := o.Kernels()
		if err != nil {
			return nil, within(o.Name, err)
		}
		for _, k := range kernels {
			if i, seen := indexes[k.Name]; seen && subtarget.Covers(all[i].Object.Processor, o.Processor) {
				all[i] = k
			} else if !seen && (k.Kind() == "" || k.Name == name) {
				indexes[k.Name], all = len(all), append(all, k)
			}
		}
	}
	switch {
	case len(all) == 0:
		return nil, errors.New("there are no kernels: a kernel needs a descriptor, which in assembly is an .amdhsa_kernel block")
	case name == "" && len(all) == 1:
		return all[0], nil
	case name == "":
		return nil, fmt.Errorf("there are %d kernels, so name one with -kernel:%s", len(all), listOf(all))
	}
	wanted := canonical(name)
	for _, spelling := range spellings {
		matches := slices.DeleteFunc(slices.Clone(all), func(k *Kernel) bool { return canonical(spelling(k.Name)) != wanted })
		if len(matches) == 1 {
			return matches[0], nil
		} else if len(matches) > 1 {
			return nil, fmt.Errorf("%d kernels are called %q, so give more of the name:%s", len(matches), name, listOf(matches))
		}
	}
	var names []string
	for _, k := range all {
		names = append(names, bareName(k.Name))
	}
	return nil, fmt.Errorf("there is no kernel %q%s\nthe kernels are:%s", name, spell.Hint(name, slices.Values(names)), listOf(all))
}

var leadingConst = regexp.MustCompile(`\bconst\s+([\w:\s]+)`)

// canonical makes "const float *" and "float const*" the same text.
func canonical(name string) string {
	return strings.ReplaceAll(leadingConst.ReplaceAllString(name, "${1}const"), " ", "")
}

func listOf(kernels []*Kernel) string {
	var lines []string
	for _, k := range kernels {
		line := Demangle(k.Name)
		if line != k.Name {
			line += "  " + k.Name
		}
		lines = append(lines, "\n\t"+spell.Printable(line))
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}
