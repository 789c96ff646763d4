// Instmix counts the operations in a gfx942 code object, with a decoder that is
// generated from LLVM's own files. LLVM names a release, which tdgen fetches, or
// a checkout of llvm-project:
//
//	LLVM=22.1.3 go generate
//	clang -target amdgcn-amd-amdhsa -mcpu=gfx942 -nogpulib -O2 -c kernel.cl
//	go run . kernel.o
package main

import (
	"cmp"
	"debug/elf"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"

	"github.com/tdgen/tdgen/gen/isa"

	"instmix/gfx942"
)

//go:generate go tool tdgen -llvm $LLVM -mcpu gfx942 -o gfx942

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: instmix FILE")
	}
	code, err := readText(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	counts, err := countOps(code)
	if err != nil {
		log.Fatal(err)
	}
	commonestFirst := func(a, b isa.Op) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }
	for _, op := range slices.SortedFunc(maps.Keys(counts), commonestFirst) {
		fmt.Printf("%6d %s\n", counts[op], op)
	}
}

func readText(path string) ([]byte, error) {
	object, err := elf.Open(path)
	if err != nil {
		return nil, err
	}
	defer object.Close()
	text := object.Section(".text")
	if text == nil {
		return nil, errors.New(path + " has no .text section")
	}
	return text.Data()
}

func countOps(code []byte) (map[isa.Op]int, error) {
	target, err := gfx942.NewTarget(gfx942.ProcessorGfx942, "")
	if err != nil {
		return nil, err
	}
	counts := map[isa.Op]int{}
	for offset := 0; offset < len(code); {
		inst, err := target.Decode(code[offset:])
		if err != nil {
			return nil, fmt.Errorf("at %#x: %w", offset, err)
		}
		// Most of these only pad the end of a kernel.
		if inst.Op() != gfx942.OpSNop {
			counts[inst.Op()]++
		}
		offset += inst.Len()
	}
	return counts, nil
}
