package builder

import (
	"reflect"
	"slices"
	"testing"

	"github.com/tdgen/tdgen/gen/asm"
)

func TestNoInstructionHidesAMethodOfTheRunTime(t *testing.T) {
	for m := range reflect.TypeFor[*asm.Kernel]().Methods() {
		if !slices.Contains(embeddedNames, m.Name) {
			t.Errorf("embeddedNames lacks %s", m.Name)
		}
	}
}
