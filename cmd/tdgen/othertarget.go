package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/mc"
	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/internal/extract/mcset"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/load"
)

// otherTarget returns the target that some definitions describe, or nil if it is AMDGPU.
func (e *env) otherTarget(req load.Request, choice targetChoice) (*mcset.Set, error) {
	// Where the flags leave no doubt, AMDGPU's commands need not wait for the answer.
	named := slices.DeleteFunc(append([]string{req.Root}, req.Files...), func(path string) bool { return path == "" })
	isAMDGPU := func(path string) bool { return filepath.Base(path) == "AMDGPU.td" }
	if len(named) == 0 || strings.HasPrefix(choice.cpu, "gfx") || slices.ContainsFunc(named, isAMDGPU) {
		return nil, nil
	}
	req.Instructions = true
	return cached(e, req, "other target", func(e *env, in *load.Input) (*mcset.Set, error) {
		set, err := otherTargetSet(in, nil)
		if set != nil {
			if err := model.Refuse(slices.Concat(set.Skipped, set.Collisions)); err != nil {
				return nil, err
			}
			e.reportGaps(set)
			set.Skipped, set.Inexact, set.Collisions = nil, nil, nil
		}
		return set, err
	})
}

// reportGaps says in a line what generate would list.
func (e *env) reportGaps(set *mcset.Set) {
	inexact := len(set.Inexact)
	var gaps []string
	if len(set.Skipped) > 0 {
		gaps = append(gaps, "skipped "+spell.Count(len(set.Skipped), "instruction"))
	}
	if inexact > 0 {
		gaps = append(gaps, "knows "+spell.Count(inexact, "record")+" only in part")
	}
	if len(gaps) > 0 {
		fmt.Fprintf(e.stderr, "tdgen: %s: %s; generate -v says why\n", set.Tables.Name, strings.Join(gaps, ", and "))
	}
}

// newMachine chooses a processor. Without one, it takes "generic" if that is all that the name could mean.
func newMachine(set *mcset.Set, cpu string, attrs []string) (*mc.Machine, error) {
	if set.NoByteOrder != nil && !slices.ContainsFunc(attrs, choosesByteOrder) {
		unstated := *set.NoByteOrder
		unstated.Message += ", or give -mattr +big-endian or +little-endian"
		return nil, &unstated
	}
	var generic []string
	for _, p := range set.Tables.Processors {
		if strings.HasPrefix(p.Name, "generic") || len(set.Tables.Processors) == 1 {
			generic = append(generic, p.Name)
		}
	}
	if cpu == "" && len(generic) != 1 {
		return nil, usagef("-mcpu is required; `tdgen list processors` with the same -i names those of %s", set.Tables.Name)
	} else if cpu == "" {
		cpu = generic[0]
	}
	return mc.NewMachine(&set.Tables, cpu, strings.Join(attrs, ","))
}

func choosesByteOrder(attr string) bool { return attr == "+big-endian" || attr == "+little-endian" }

func (e *env) newMachinePrinter(set *mcset.Set, file string, showEncoding bool) *instPrinter {
	p := e.newInstPrinter(file, showEncoding)
	p.comment = set.Comment()
	return p
}

func (p *instPrinter) printInst(in mc.Inst) {
	var code [16]byte
	p.printLine(in.Append(append(p.line[:0], '\t')), in.Encode(code[:0]))
}
