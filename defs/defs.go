// Package defs holds tdgen's built-in TableGen definitions.
//
// AMDGPU.td is the root. The files use LLVM's class and field names, so a
// fragment written for LLVM's AMDGPU target loads over them, and llvm-tblgen
// reads them too.
package defs

import "embed"

// The build tag leaves out the commands that import what these lines write.
//go:generate go run -tags bootstrap ../cmd/tdgen -llvm= -i AMDGPU.td -o ../generated/amdgpu
//go:generate go run ../cmd/internal/gensemantics -o ../generated/semantics

// FS holds the .td files.
//
//go:embed *.td semantics/*.td meanings/*.td
var FS embed.FS
