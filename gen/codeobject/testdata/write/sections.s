.file 1 "src/a.c"
.file 2 "/include" "b.h"
.section .text.f,"axG",@progbits,f,comdat
.weak f
.type f,@function
f:
.cfi_startproc
	.loc 1 10 3
	s_nop 0
.cfi_def_cfa 64, 16
.cfi_offset 2560, 256
.cfi_rel_offset 17, 4
	.loc 2 900 1 prologue_end discriminator 3
	s_nop 1
	.fill 300, 4, 0xbf800000
.cfi_undefined 33
.cfi_escape 0x0f, 1, 0x30
	.loc 1 2 0 is_stmt 0
	s_branch local
.cfi_endproc

.text
.pushsection .text, 2
.p2align 4
second: s_nop 2
.subsection 1
first: s_branch second
.popsection
local: s_mov_b32 s0, end - start
	s_mov_b32 s2, first@rel32@lo
	s_mov_b32 s3, first
.protected visible
.globl visible
visible: s_branch visible
size = end - start

.section .rodata.sizes,"a",@progbits,unique,3
start: .uleb128 end - start
	.zero 126
	.org start + 200, 1
	.octa 0x0123456789abcdef0011223344556677
	.float nan, -inf, 1e50, 0x1.8p1, 3
	.double -nan
end:
.previous
	s_endpgm
.ident "one"
.ident "two"
