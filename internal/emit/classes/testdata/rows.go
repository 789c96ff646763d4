// This program prints generated enums and tables much as llvm-tblgen
// --gen-searchable-tables does. The test adds a file with main.
package main

import (
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strings"
)

type lookup struct {
	name     string
	function any
	key      []int
}

func printTable[Row any](name string, all iter.Seq[*Row], lookups ...lookup) {
	rows := slices.Collect(all)
	for _, row := range rows {
		var cells []string
		for v, i := reflect.ValueOf(*row), 0; i < v.NumField(); i++ {
			if cell := v.Field(i); cell.CanUint() {
				cells = append(cells, fmt.Sprintf("0x%X", cell))
			} else {
				cells = append(cells, strings.TrimPrefix(fmt.Sprint(cell), "int_"))
			}
		}
		fmt.Printf("%s\t%s\n", name, strings.Join(cells, ", "))
	}
	for _, l := range lookups {
		for _, row := range rows {
			var key []reflect.Value
			for _, column := range l.key {
				key = append(key, reflect.ValueOf(*row).Field(column))
			}
			found := reflect.ValueOf(l.function).Call(key)[0]
			if found.Kind() == reflect.Slice {
				found = found.Index(0)
			}
			fmt.Printf("%s\t%d\n", l.name, slices.Index(rows, found.Interface().(*Row)))
		}
	}
}

func printEntry[Enum ~int64](enum, entry string, value Enum) {
	fmt.Printf("%s.%s\t%d\n", enum, entry, value)
}
