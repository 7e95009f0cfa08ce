; The built-ins that libclc lacks on R600.

define void @_Z9mem_fencej(i32 %flags) {
  fence syncscope("workgroup") acq_rel
  ret void
}

define void @_Z14read_mem_fencej(i32 %flags) {
  fence syncscope("workgroup") acquire
  ret void
}

define void @_Z15write_mem_fencej(i32 %flags) {
  fence syncscope("workgroup") release
  ret void
}
