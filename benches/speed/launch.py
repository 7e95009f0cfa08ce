"""Times workloads on the first OpenCL device. Usage: launch.py DARKTABLE GGML FOLDER

It prints a line with the name of each, after its project's. Then it answers each name that it reads
with the processor time of ten launches. The results are kept in FOLDER, and must agree with any that an
earlier run left there.
"""

import os
import sys
import time
from pathlib import Path

import numpy as np
import pyopencl as cl
from workloads import Workload, clblast, darktable, ggml

LAUNCHES = 10


def check(workload: Workload, queue: cl.CommandQueue, kept: Path) -> None:
    workload.launch()
    queue.finish()
    result = workload.result()
    if kept.exists():
        tolerance = 2e-2 if result.itemsize == 2 else 2e-3
        np.testing.assert_allclose(result, np.load(kept), tolerance, tolerance, err_msg=kept.stem)
    np.save(kept, result)


def main(darktable_folder: Path, ggml_folder: Path, folder: Path) -> None:
    queue = cl.CommandQueue(cl.create_some_context(interactive=False))
    projects = {
        "CLBlast": clblast(queue),
        "darktable": darktable(queue, darktable_folder),
        "ggml": ggml(queue, ggml_folder),
    }
    workloads = {f"{project}:{it.name}": it for project, some in projects.items() for it in some}
    for workload in workloads.values():
        check(workload, queue, folder / f"{workload.name}.npy")
    print(*workloads, flush=True)
    for line in sys.stdin:
        start = time.process_time()
        for _ in range(LAUNCHES):
            workloads[line.strip()].launch()
        queue.finish()
        print(time.process_time() - start, flush=True)
    # clvk crashes when CLBlast releases its programs at exit.
    os._exit(0)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:4]))
