"""Real kernels, with inputs large enough to time: CLBlast's, darktable's and ggml's."""

import ctypes
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyopencl as cl

FLOAT4 = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.FLOAT)
COPIED = cl.mem_flags.COPY_HOST_PTR


class Workload(NamedTuple):
    name: str
    launch: Callable[[], object]
    # The numbers that it has written.
    result: Callable[[], np.ndarray]


def numbers(count: int, element: str) -> np.ndarray:
    random = np.random.default_rng(count)
    return (random.random(count) * (1 if element[0] == "f" else 127)).astype(element)


def buffer(queue: cl.CommandQueue, count: int, element: str = "f4") -> cl.Buffer:
    return cl.Buffer(queue.context, COPIED, hostbuf=numbers(count, element))


def reader(queue: cl.CommandQueue, memory: Any, element: str = "f4") -> Callable[[], np.ndarray]:
    def read() -> np.ndarray:
        is_image = isinstance(memory, cl.Image)
        size = 16 * memory.width * memory.height if is_image else memory.size
        result = np.empty(size, "u1").view(element)
        region = {"origin": (0, 0), "region": memory.shape} if is_image else {}
        cl.enqueue_copy(queue, result, memory, **region)
        return result

    return read


def clblast(queue: cl.CommandQueue) -> Iterator[Workload]:
    """Products of matrices are left out, because with clspv their results are wrong."""
    library = ctypes.CDLL("libclblast.so.1")
    handle = ctypes.c_void_p(queue.int_ptr)
    by_rows, plain, transposed = 101, 111, 112

    def routine(name: str, output: Any, element: str, *arguments: Any) -> Workload:
        def native(value: Any) -> Any:
            if isinstance(value, cl.Buffer):
                return ctypes.c_void_p(value.int_ptr)
            if isinstance(value, float) and element == "f2":
                return ctypes.c_uint16(int(np.float16(value).view("u2")))
            return ctypes.c_float(value) if isinstance(value, float) else ctypes.c_size_t(value)

        def launch() -> None:
            function = getattr(library, f"CLBlast{name}")
            assert function(*map(native, arguments), ctypes.byref(handle), None) == 0, name

        return Workload(name, launch, reader(queue, output, element))

    for letter, element in [("S", "f4"), ("H", "f2")]:
        rows = 2048
        a, b, c = (buffer(queue, rows * rows + extra, element) for extra in range(3))
        outer = (by_rows, rows, rows // 4, 0.5, a, 0, 1, b, 0, 1, c, 0, rows)
        yield routine(f"{letter}ger", c, element, *outer)
        image = (by_rows, plain, rows, rows // 8, 1.0, a, 0, rows, b, 0, 1, 0.0, c, 0, 1)
        yield routine(f"{letter}gemv", c, element, *image)
        copy = (by_rows, transposed, rows, rows, 0.5, a, 0, rows, c, 0, rows)
        yield routine(f"{letter}omatcopy", c, element, *copy)
    x, y, total = buffer(queue, 1 << 21), buffer(queue, (1 << 21) + 1), buffer(queue, 1)
    yield routine("Sdot", total, "f4", 1 << 21, total, 0, x, 0, 1, y, 0, 1)


# The file, the kernel, and the arguments after its two images and their size.
MODULES: list[tuple[str, str, list[Any]]] = [
    ("extended.cl", "relight", [0.5, 0.3, 0.8]),
    ("extended.cl", "velvia", [0.5, 0.7]),
    ("extended.cl", "vibrance", [0.4]),
    ("extended.cl", "splittoning", [0.3, 0.5, 0.1, 0.5, 0.6, 0.4]),
    ("extended.cl", "colorize", [0.5, 40.0, 10.0, -10.0]),
    ("bspline.cl", "blur_2D_Bspline_horizontal", [1]),
    ("bspline.cl", "blur_2D_Bspline_vertical", [2]),
    ("demosaic_ppg.cl", "ppg_demosaic_redblue", [0x94949494 - (1 << 32), cl.LocalMemory(1 << 12)]),
]


def darktable(queue: cl.CommandQueue, folder: Path) -> Iterator[Workload]:
    side = 768
    texels = numbers(4 * side * side, "f4")
    source, target = (
        cl.create_image(queue.context, COPIED, FLOAT4, (side, side), hostbuf=texels) for _ in "st"
    )
    options = f"-w -cl-fast-relaxed-math -I{folder}"
    files = {file for file, _, _ in MODULES}
    programs = {it: cl.Program(queue.context, (folder / it).read_text()).build(options) for it in files}
    for file, name, rest in MODULES:
        kernel = cl.Kernel(programs[file], name)
        kernel.set_args(source, target, *map(scalar, [side, side, *rest]))
        launch = launcher(queue, kernel, (side, side), (8, 8), source)
        yield Workload(name, launch, reader(queue, target))


def ggml(queue: cl.CommandQueue, folder: Path) -> Iterator[Workload]:
    n, start = 256, np.uint64(0)
    right, product = buffer(queue, n * n), buffer(queue, n * n + 1)
    scales = buffer(queue, n * n // 32, "f2")
    for weights, left in [
        ("f32", [buffer(queue, n * n + 2), start]),
        ("f16", [buffer(queue, n * n, "f2"), start]),
        ("q8_0", [buffer(queue, n * n, "i1"), scales]),
        ("q4_0", [buffer(queue, n * n // 2, "u1"), scales]),
    ]:
        name = f"mul_mm_{weights}_f32_l4_lm"
        program = cl.Program(queue.context, (folder / f"{name}.cl").read_text())
        kernel = cl.Kernel(program.build("-w -cl-mad-enable -cl-fast-relaxed-math"), f"kernel_{name}")
        sizes = [n, n, 1, n, 1, n, n, n, n * n, n * n, n * n, 1, 1]
        kernel.set_args(*left, right, start, product, start, *map(scalar, sizes))
        launch = launcher(queue, kernel, (2 * n, n // 64, 1), (128, 1, 1), [left, right])
        yield Workload(name, launch, reader(queue, product))


def scalar(value: Any) -> Any:
    return {int: np.int32, float: np.float32}.get(type(value), lambda other: other)(value)


def launcher(
    queue: cl.CommandQueue, kernel: cl.Kernel, size: Any, group: Any, kept: object
) -> Callable[[], object]:
    """A kernel does not keep its buffers alive, so the launcher holds on to `kept`."""
    return lambda: (cl.enqueue_nd_range_kernel(queue, kernel, size, group), kept)
