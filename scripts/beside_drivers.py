"""Uses the Python module in one process with drivers that bring their own LLVM.

The arguments are the steps to take, in order: `ours`, `pocl` and `lavapipe`.
"""

import ctypes
import sys
from ctypes import byref, c_uint32, c_void_p

import numpy as np

import ocl_opt

SOURCE = "kernel void k(global int *out) { *out = 2 * sqrt(441.0f + *out); }"
TARGETS: list[ocl_opt.Target] = ["r600", "nvcl", "cuda", "vulkan", "spirv"]
programs: list[str | bytes] = [SOURCE]


def ours() -> None:
    codes = [ocl_opt.compile(SOURCE, target)[0] for target in TARGETS]
    programs.append(codes[-1])


def pocl() -> None:
    """Runs the source, and all the SPIR-V that we have made of it."""
    import pyopencl as cl

    platform = next(it for it in cl.get_platforms() if "PoCL 7" in it.version)
    context = cl.Context(platform.get_devices())
    queue = cl.CommandQueue(context)
    for program in programs:
        result = np.zeros(1, np.int32)
        out = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=result)
        cl.Kernel(cl.Program(context, program).build(cache_dir=False), "k")(queue, (1,), None, out)
        cl.enqueue_copy(queue, result, out)
        assert result[0] == 42


def lavapipe() -> None:
    vulkan, instance, device = ctypes.CDLL("libvulkan.so.1"), c_void_p(), c_void_p()
    create_info, properties = (c_uint32 * 16)(1), ctypes.create_string_buffer(4096)
    assert vulkan.vkCreateInstance(create_info, None, byref(instance)) == 0
    assert vulkan.vkEnumeratePhysicalDevices(instance, byref(c_uint32(1)), byref(device)) >= 0
    vulkan.vkGetPhysicalDeviceProperties(device, properties)
    assert b"llvmpipe (LLVM" in properties.raw


for step in sys.argv[1:]:
    {"ours": ours, "pocl": pocl, "lavapipe": lavapipe}[step]()
