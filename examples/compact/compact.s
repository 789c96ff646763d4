; Copies the positive numbers of an array to another, in order, and counts them.
;
;   go run ./cmd/tdgen launch -grid 1 -block 128 examples/compact/compact.s \
;     'i32[3,-1*40,4,0*90,5]' u32:133 'i32[0*3]' 'u32[0]'
;
; Four waves of 32 lanes take 128 numbers at a time. A number's place in the
; output is how many before it are kept, which is an exclusive scan: one scan
; counts within each wave, and a second counts across the waves.

        .amdgcn_target "amdgcn-amd-amdhsa--gfx1310"
        .set WAVES, 4

        .text
        .p2align 8
compact:                                        ; v0 is the work-item, from 0 to 127
        s_load_b128 s[4:7], s[0:1], 0           ; s[4:5] is in, and s6 is count_in
        s_load_b128 s[8:11], s[0:1], 16         ; s[8:9] is out, and s[10:11] is count_out
        v_lshrrev_b32 v1, 5, v0
        v_readfirstlane_b32 s12, v1             ; s12 is the wave
        v_lshlrev_b32 v1, 2, v1                 ; v1 is the wave's word of LDS
        v_and_b32 v2, 31, v0
        v_lshlrev_b32 v2, 2, v2                 ; v2 is the lane's word of LDS
        s_mov_b32 s13, 0                        ; s13 is how many have been read
        s_mov_b32 s14, 0                        ; s14 is how many have been kept
        s_wait_kmcnt 0

.Lnext:
        ; Load a number into v4. Past the end it is 0, which is not kept.
        v_mov_b32 v4, 0
        v_add_nc_u32 v3, s13, v0
        v_cmp_gt_u32 vcc_lo, s6, v3
        v_lshlrev_b32 v3, 2, v3
        s_and_saveexec_b32 s15, vcc_lo
        global_load_b32 v4, v3, s[4:5]
        s_mov_b32 exec_lo, s15
        s_wait_loadcnt 0

        ; Count within the wave, and leave its total in LDS.
        v_cmp_lt_i32 vcc_lo, 0, v4              ; vcc_lo is the lanes that keep theirs
        v_cndmask_b32 v5, 0, 1, vcc_lo
        v_exclusive_scan_sum_u32 v6, v5, -1     ; v6 is how many earlier lanes do
        v_add_nc_u32 v5, v5, v6
        v_readlane_b32 s16, v5, 31
        v_mov_b32 v5, s16
        ds_store_b32 v1, v5
        s_wait_dscnt 0
        s_barrier_signal -1
        s_barrier_wait -1

        ; Count across the waves: lane i takes the total of wave i.
        ds_load_b32 v5, v2
        s_wait_dscnt 0
        s_barrier_signal -1                     ; this wave has finished with LDS
        v_exclusive_scan_sum_u32 v5, v5, -1
        v_add_nc_u32 v5, s14, v5
        v_readlane_b32 s16, v5, s12             ; s16 is where this wave's numbers start
        v_readlane_b32 s14, v5, WAVES

        v_add_nc_u32 v6, s16, v6
        v_lshlrev_b32 v6, 2, v6
        s_and_saveexec_b32 s15, vcc_lo
        global_store_b32 v6, v4, s[8:9]
        s_mov_b32 exec_lo, s15

        s_barrier_wait -1
        s_add_co_u32 s13, s13, 32 * WAVES
        s_cmp_lt_u32 s13, s6
        s_cbranch_scc1 .Lnext

        v_mov_b32 v3, 0
        v_mov_b32 v4, s14
        global_store_b32 v3, v4, s[10:11]
        s_endpgm

        .rodata
        .p2align 6
        .amdhsa_kernel compact
          .amdhsa_user_sgpr_kernarg_segment_ptr 1       ; in s[0:1]
          .amdhsa_group_segment_fixed_size 32 * 4       ; every lane reads a word
          .amdhsa_next_free_vgpr .amdgcn.next_free_vgpr
          .amdhsa_next_free_sgpr .amdgcn.next_free_sgpr
        .end_amdhsa_kernel

; The metadata is optional. With it, launch checks the arguments and the block.
        .amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: compact
    .symbol: compact.kd
    .reqd_workgroup_size: [128, 1, 1]
    .args:
      - {.name: in, .offset: 0, .size: 8, .value_kind: global_buffer}
      - {.name: count_in, .offset: 8, .size: 4, .value_kind: by_value}
      - {.name: out, .offset: 16, .size: 8, .value_kind: global_buffer}
      - {.name: count_out, .offset: 24, .size: 8, .value_kind: global_buffer}
        .end_amdgpu_metadata
