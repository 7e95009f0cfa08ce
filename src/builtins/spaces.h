// The functions that ask where a generic pointer points. A target first defines the macros IS_GLOBAL,
// IS_LOCAL and IS_PRIVATE.

global void *__to_global(generic void *at) { return IS_GLOBAL(at) ? (global void *)at : 0; }
local void *__to_local(generic void *at) { return IS_LOCAL(at) ? (local void *)at : 0; }
private void *__to_private(generic void *at) { return IS_PRIVATE(at) ? (private void *)at : 0; }

BUILTIN cl_mem_fence_flags get_fence(const generic void *at) {
  return IS_LOCAL(at) ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE;
}
BUILTIN cl_mem_fence_flags get_fence(generic void *at) {
  return get_fence((const generic void *)at);
}
