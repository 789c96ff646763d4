; stencil(in, out) sets out[i] to in[i] + in[i+1] + in[i+32], with 64 work-items to a workgroup.
.amdgcn_target "amdgcn-amd-amdhsa--gfx1310"
stencil:
  s_load_b128 s[4:7], s[0:1], 0
  v_lshlrev_b32 v1, 6, ttmp9
  v_add_nc_u32 v0, v1, v0
  v_lshlrev_b32 v0, 2, v0
  s_wait_kmcnt 0
  global_load_b32 v1, v0, s[4:5]
  global_load_b32 v2, v0, s[4:5] offset:4
  global_load_b32 v3, v0, s[4:5] offset:128
  s_wait_loadcnt 0
  v_add_nc_u32 v1, v1, v2
  v_add_nc_u32 v1, v1, v3
  global_store_b32 v0, v1, s[6:7]
  s_endpgm

.rodata
.p2align 6
.amdhsa_kernel stencil
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_kernarg_size 16
  .amdhsa_next_free_vgpr 4
  .amdhsa_next_free_sgpr 8
.end_amdhsa_kernel
