"""Checks that opt with the plugin does what ocl-opt does, for every pass and every target.

Usage: every_pass.py PLUGIN SOURCE [IR...]

A pass gets the IR that it meets in each target's pipeline for SOURCE. One that is in no
pipeline gets the IR files.
"""

import re
import subprocess
import sys
from pathlib import Path

EMPTY_KERNEL = 'target triple = "spirv32-unknown-vulkan" define spir_kernel void @k() { ret void }'

plugin, source, *spare = sys.argv[1:]


def run(*command: str, stdin: str | None = None) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, input=stdin, capture_output=True, text=True, check=False)


def agree(ir: str, ours: list[str], theirs: str) -> bool:
    """Fails unless both tools give one result. Returns whether they accepted the IR."""
    driver = run("ocl-opt", "-S", *ours, stdin=ir)
    opt = run("opt", f"-load-pass-plugin={plugin}", "-S", f"-passes={theirs}", stdin=ir)
    assert (driver.returncode, driver.stdout) == (opt.returncode, opt.stdout), (
        f"{theirs} differs\n{driver.stderr}\n{opt.stderr}"
    )
    return driver.returncode == 0


table = run("ocl-opt", "-print-passes").stdout.split("\nModule passes:")[0]
passes = dict(re.findall(r"^  ([\w-]+)(?:<(\S+)>)?", table, re.MULTILINE))
targets = re.findall(r"possible values: (.*)\]", run("ocl-opt", "--target=?").stderr)[0].split(", ")

inputs: dict[str, list[str]] = {name: [] for name in passes}
for target in targets:
    flags = [f"--target={target}", f"-print-before={','.join(passes)}", "-disable-output"]
    trace = run("ocl-opt", "-w", source, *flags)
    assert trace.returncode == 0, trace.stderr
    dumps = re.split(r"^; \*\*\* IR Dump Before (\S+) .*\n", trace.stderr, flags=re.MULTILINE)
    for name, ir in zip(dumps[1::2], dumps[2::2]):
        inputs[name].append(ir)
    for level in ["O0", "O2"]:
        assert agree(dumps[2], [f"--target={target}", f"-{level}"], f"ocl-lower<{target};{level}>")
    print("target", target)

for name, parameters in passes.items():
    words = parameters.replace("=N", "=256").split(";") if parameters else []
    for text in [name, *(f"{name}<{word}>" for word in words)]:
        modules = inputs[name] or [Path(file).read_text() for file in spare]
        accepted = [agree(ir, [f"-passes={text}"], text) for ir in modules]
        if not any(accepted):
            # It needs the layout, which a dump of the IR does not hold.
            both = f"vulkan-lower-arguments,{text}"
            modules = [*inputs["vulkan-lower-arguments"], EMPTY_KERNEL]
            accepted = [agree(ir, [f"-passes={both}"], both) for ir in modules]
        assert any(accepted), f"{text} accepts none of its inputs"
        print("pass", text)
