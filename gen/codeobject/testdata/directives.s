// What people write by hand, and compilers do not.
        .set base, 4
count = base * 2 + 1
        .text
        .p2align 8
kernel: s_load_dwordx2 s[base:base+1], s[0:1], count - 1
        v_mov_b32 v[count], -count
        .set count, count + 1
1:      v_add_u32 v1, count, v2
        s_cbranch_scc0 1b
        s_cbranch_scc1 1f
        .long late
1:      s_call_b64 s[2:3], elsewhere
        ds_read_b32 v0, v1 offset:count
        s_getpc_b64 s[0:1]
.Lafter:
        s_add_u32 s0, s0, (kernel-.Lafter)&4294967295
        s_addc_u32 s1, s1, (kernel-.Lafter)>>32
        s_add_u32 s0, s0, data@rel32@lo+4
        s_add_u32 s0, s0, data+4
        s_mov_b32 s0, data@abs32@lo
        s_mov_b32 s1, data@abs32@hi
        .byte 1, 2, 3, 4
        .p2align 4
        .long 0xbf810000
        .set late, 0x1234
        .pushsection .other,"ax"
        .p2align 2
elsewhere:
        s_branch kernel
        .popsection
        s_endpgm

        .rodata
        .p2align 6
        .amdhsa_kernel kernel
          .amdhsa_user_sgpr_kernarg_segment_ptr 1 ; a comment
          .amdhsa_next_free_vgpr .amdgcn.next_free_vgpr
          .amdhsa_next_free_sgpr .amdgcn.next_free_sgpr
        .end_amdhsa_kernel
data:   .byte 1, -1, 'a', '\n', 1 + 2 * 3 | 8, 3 > 2, !0, 7 % 4 && 1
        .short 0x1234, end - data
        .balign 8, 0xee
        .quad data + 8, -2, .amdgcn.gfx_generation_number
        .float 1.5, -2e-3
        .double 0.1
        .ascii "a;b\x41\101\\", "//"
        .asciz ""
        .uleb128 300
        .sleb128 -300, 64
        .fill 2, 3, 0x010203
        .zero 3
        .space 2, 9
end:
