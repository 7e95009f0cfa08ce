// Takes the steps that its arguments name, in order: `pocl`, `lavapipe` and `ours`.

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <assert.h>
#include <dlfcn.h>
#include <ocl_opt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *source = "kernel void k(global int *out) { *out = 2 * sqrt(441.0f + *out); }";

// The few parts of Vulkan that are needed, so that the test does without its headers.
int vkCreateInstance(const void *info, const void *allocator, void **instance);
int vkEnumeratePhysicalDevices(void *instance, uint32_t *count, void **devices);
void vkGetPhysicalDeviceProperties(void *device, void *properties);

// Runs the SPIR-V on PoCL, or the source if there is none.
static int run(const ocl_opt_result *spirv) {
  cl_platform_id platform;
  cl_device_id device;
  assert(!clGetPlatformIDs(1, &platform, NULL));
  assert(!clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_program program = spirv ? clCreateProgramWithIL(context, spirv->code, spirv->code_length, NULL)
                             : clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  assert(!clBuildProgram(program, 0, NULL, "", NULL, NULL));
  cl_kernel kernel = clCreateKernel(program, "k", NULL);
  int result = 0;
  size_t one = 1;
  cl_mem out = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof result, &result, NULL);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  assert(!clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void *)&out));
  assert(!clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL));
  assert(!clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof result, &result, 0, NULL, NULL));
  return result;
}

static void ours(void) {
  void *linked = dlsym(dlopen(NULL, RTLD_LAZY), "ocl_opt_compile");
  __typeof__(ocl_opt_compile) *compile =
      linked ? linked : dlsym(dlopen(getenv("OCL_OPT_LIBRARY"), RTLD_LAZY), "ocl_opt_compile");
  const char *targets[] = {"r600", "cuda", "vulkan", "spirv"};
  ocl_opt_file file = {.name = "k.cl", .text = source};
  ocl_opt_result *result;
  for (int i = 0; i < 4; ++i) {
    result = compile(&(ocl_opt_program){.target = targets[i], .sources = &file, .source_count = 1});
    fputs(result->log, stderr);
    assert(result->status == OCL_OPT_OK);
  }
  printf("ours: %d\n", run(result));
}

static void lavapipe(void) {
  struct { int type; void *rest[7]; } info = {.type = 1};
  struct { uint32_t numbers[5]; char name[256]; uint64_t rest[256]; } properties;
  void *instance, *device;
  uint32_t count = 1;
  assert(!vkCreateInstance(&info, NULL, &instance));
  assert(vkEnumeratePhysicalDevices(instance, &count, &device) >= 0 && count);
  vkGetPhysicalDeviceProperties(device, &properties);
  printf("lavapipe: %s\n", properties.name);
}

int main(int count, char **steps) {
  for (int i = 1; i < count; ++i) {
    if (!strcmp(steps[i], "pocl"))
      printf("pocl: %d\n", run(NULL));
    else if (!strcmp(steps[i], "ours"))
      ours();
    else
      lavapipe();
  }
}
