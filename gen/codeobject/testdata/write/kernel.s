; Only built-in instructions, so that Go alone can assemble it. The two .txt files
; describe what llvm-mc and ld.lld make of it.
.amdgcn_target "amdgcn-amd-amdhsa--gfx942:xnack-"
.macro address reg, symbol, kind=rel32
	s_mov_b32 s[\reg], \symbol@\kind@lo+4
	s_mov_b32 s[\reg + 1], \symbol@\kind@hi+12
.endm

.globl k
.p2align 8
.type k,@function
k:
	address 0, table
	address 2, shared, kind=gotpcrel32
	address 4, elsewhere gotpcrel32
	address 6, hidden, gotpcrel32
.irp v, 1, 2
	v_mov_b32 v\v, \v
.endr
	s_endpgm
.size k, . - k

.rodata
.p2align 6
.amdhsa_kernel k
	.amdhsa_next_free_vgpr .amdgcn.next_free_vgpr
	.amdhsa_next_free_sgpr .amdgcn.next_free_sgpr
	.amdhsa_accum_offset 4
.end_amdhsa_kernel
table: .long k - table, .Lend - table
.Lend:

.data
.globl shared, hidden, alias
.hidden hidden
.type shared,@object
shared: .quad table + 4, shared, elsewhere + 8
.size shared, 24
hidden: .quad absent
.weak absent
.set alias, shared + 8
.comm zeros, 12, 3
.lcomm own, 5
.section .init_array.5,"aw"
	.quad k
.section .data.rel.ro,"aw"
	.quad hidden

.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: k ; a comment
    .symbol: k.kd
    .kernarg_segment_size: 0x100
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 70000
    .wavefront_size: 64
    .sgpr_count: 8
    .vgpr_count: 3
    .max_flat_workgroup_size: 256
    .uses_dynamic_stack: false
    .extra: [-1, 1.5, "7", seven]
...
.end_amdgpu_metadata
