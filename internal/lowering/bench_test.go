package lowering

import "testing"

// BenchmarkTables measures what lowering adds to generating a package from LLVM's tree.
func BenchmarkTables(b *testing.B) {
	m := loadLLVM(b, "llvm-22", "gfx942")
	for b.Loop() {
		if _, err := Tables(b.Context(), m); err != nil {
			b.Fatal(err)
		}
	}
}
