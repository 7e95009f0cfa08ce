"""Takes the steps that its arguments name, in order: `load`, `pocl` and `ours`."""

import ctypes
import sys
from ctypes import byref, c_char_p, c_int, c_size_t, c_uint64, c_void_p

import ocl_opt

SOURCE = b"kernel void k(global int *out) { *out = 2 * sqrt(441.0f + *out); }"
ALL_DEVICES, COPY_HOST_POINTER = c_uint64(0xFFFFFFFF), c_uint64(32)
TARGETS: list[ocl_opt.Target] = ["vulkan", "cuda", "spirv"]
opencl = ctypes.CDLL("libOpenCL.so.1")


def call(name: str, *arguments: object) -> None:
    assert getattr(opencl, name)(*arguments) == 0, name


def create(name: str, *arguments: object) -> c_void_p:
    function = getattr(opencl, "clCreate" + name)
    function.restype = c_void_p
    return c_void_p(function(*arguments, None))


def run(spirv: bytes = b"") -> int:
    platform, device, result = c_void_p(), c_void_p(), c_int()
    call("clGetPlatformIDs", 1, byref(platform), None)
    call("clGetDeviceIDs", platform, ALL_DEVICES, 1, byref(device), None)
    context = create("Context", None, 1, byref(device), None, None)
    if spirv:
        program = create("ProgramWithIL", context, spirv, c_size_t(len(spirv)))
    else:
        program = create("ProgramWithSource", context, 1, byref(c_char_p(SOURCE)), None)
    call("clBuildProgram", program, 0, None, b"", None, None)
    kernel = create("Kernel", program, b"k")
    out = create("Buffer", context, COPY_HOST_POINTER, c_size_t(4), byref(result))
    queue = create("CommandQueueWithProperties", context, device, None)
    call("clSetKernelArg", kernel, 0, c_size_t(8), byref(out))
    call("clEnqueueNDRangeKernel", queue, kernel, 1, None, byref(c_size_t(1)), None, 0, None, None)
    place = c_size_t(0), c_size_t(4)
    call("clEnqueueReadBuffer", queue, out, 1, *place, byref(result), 0, None, None)
    return result.value


for step in sys.argv[1:]:
    if step == "load":
        ocl_opt.version()
    elif step == "pocl":
        print("pocl:", run())
    else:
        codes = [ocl_opt.compile(SOURCE, target)[0] for target in TARGETS]
        print("ours:", run(codes[-1]))
