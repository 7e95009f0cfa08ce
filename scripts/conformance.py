"""Runs the Khronos OpenCL CTS, or any application, on ocl-clspv under clvk and lavapipe."""

import argparse
import collections
import fnmatch
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

PROJECT = Path(__file__).resolve().parent.parent
EXPECTED = PROJECT / "tests/conformance/expected.txt"


class Suite(NamedTuple):
    folder: str
    program: str
    flags: tuple[str, ...] = ()


# The suites that exercise the compiler. `-w` picks their shorter, "wimpy" form.
SUITES = {
    **{
        name: Suite(name, name)
        for name in (
            "api atomics basic c11_atomics commonfns compiler contractions geometrics "
            "integer_ops printf relationals spirv_new subgroups vectors"
        ).split()
    },
    **{name: Suite(name, name, ("-w",)) for name in ("conversions", "half", "select")},
    "math": Suite("math_brute_force", "bruteforce", ("-1", "-w")),
    "non_uniform": Suite("non_uniform_work_group", "non_uniform_work_group"),
    "image_kernels": Suite("images/kernel_read_write", "image_streams", ("CL_FILTER_NEAREST",)),
    "image_methods": Suite("images/kernel_image_methods", "kernel_image_methods"),
    "image_samplerless": Suite("images/samplerlessReads", "samplerless_reads"),
}


def environment(arguments: argparse.Namespace) -> dict[str, str]:
    lavapipe = PROJECT / "target/tools/vulkan"
    # lavapipe needs newer versions of these than an application on Debian 12 has loaded.
    newer = "libstdc++.so.6 libxcb.so.1 libxcb-dri3.so.0 libxcb-present.so.0 libdrm.so.2".split()
    return os.environ | {
        "CLVK_CLSPV_PATH": str(arguments.compiler),
        "OCL_ICD_VENDORS": arguments.vendors,
        "VK_DRIVER_FILES": str(lavapipe / "share/vulkan/icd.d"),
        "LD_PRELOAD": " ".join(str(lavapipe / "lib" / library) for library in newer),
    }


def execute(arguments: argparse.Namespace) -> int:
    return subprocess.run(arguments.command, env=environment(arguments), check=False).returncode


def program_of(suite: str, cts: Path) -> Path:
    program = cts / "test_conformance" / SUITES[suite].folder / f"test_{SUITES[suite].program}"
    if not program.exists():
        sys.exit(f"error: {program} is missing; --cts names the folder in which the CTS was built")
    return program


def chosen_tests(arguments: argparse.Namespace) -> Iterable[str]:
    for choice in arguments.tests or SUITES:
        suite, _, pattern = choice.partition(":")
        if suite not in SUITES:
            sys.exit(f"error: there is no suite '{suite}'; choose from {', '.join(SUITES)}")
        command = [str(program_of(suite, arguments.cts)), "--list"]
        listing = subprocess.check_output(command, env=environment(arguments), text=True)
        names = [line.strip() for line in listing.splitlines() if line.startswith("\t")]
        if not (matches := fnmatch.filter(names, pattern or "*")):
            sys.exit(f"error: no test matches '{choice}'")
        yield from (f"{suite}:{name}" for name in matches)


def run_test(test: str, arguments: argparse.Namespace) -> str:
    """Returns pass, fail, skip or timeout. A test has a process to itself, as some crash."""
    suite, name = test.split(":")
    log: Path = arguments.folder / "logs" / suite / f"{name}.log"
    verdict, report = log.with_suffix(".result"), log.with_suffix(".json")
    if verdict.exists():
        known = verdict.read_text().split()[0]
        if known in ("pass", "skip") or not arguments.again:
            return known
    log.parent.mkdir(parents=True, exist_ok=True)
    report.unlink(missing_ok=True)
    program = program_of(suite, arguments.cts)
    env = environment(arguments) | {"CLVK_LOG": "1", "CL_CONFORMANCE_RESULTS_FILENAME": str(report)}
    # That program reads a name as one conversion, and passes without work if it knows none such.
    selection = [] if suite == "conversions" else [name]
    command = [str(program), *SUITES[suite].flags, *selection]
    with log.open("w") as output:
        child = subprocess.Popen(
            command, cwd=program.parent, env=env, stdout=output, stderr=output, process_group=0
        )
    try:
        status = child.wait(arguments.seconds)
        # A suite that the device has no use for ends early, without a report.
        fallback = "fail" if status else "skip"
        results = json.loads(report.read_text())["results"] if report.exists() else {}
        result: str = results.get(name, fallback)
    except subprocess.TimeoutExpired:
        os.killpg(child.pid, signal.SIGKILL)
        child.wait()
        result = "timeout"
    verdict.write_text(f"{result}\n")
    return result


def read_expected() -> tuple[list[str], dict[str, list[str]]]:
    """Returns the opening comments, and for each test its result and any reason."""
    lines = EXPECTED.read_text().splitlines()
    entries = [line.split(maxsplit=2) for line in lines if line and not line.startswith("#")]
    return [line for line in lines if line.startswith("#")], {test: rest for test, *rest in entries}


def run(arguments: argparse.Namespace) -> int:
    if arguments.fresh:
        shutil.rmtree(arguments.folder / "logs", ignore_errors=True)
    comments, expected = read_expected()
    tests = list(chosen_tests(arguments))
    counts: dict[str, collections.Counter[str]] = collections.defaultdict(collections.Counter)
    surprises = 0
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for test, result in zip(tests, pool.map(lambda test: run_test(test, arguments), tests)):
            counts[test.partition(":")[0]][result] += 1
            wanted = expected.get(test, ["nothing"])[0]
            if result != wanted:
                print(f"{test}: {result}, where {wanted} was expected", flush=True)
                surprises += 1
                expected[test] = [result]
    columns = ("pass", "fail", "timeout", "skip")
    print(f"{'suite':18}", *(f"{column:>7}" for column in columns))
    for suite, count in [*counts.items(), ("all", sum(counts.values(), collections.Counter()))]:
        print(f"{suite:18}", *(f"{count[column]:7}" for column in columns))
    if arguments.update:
        lines = [" ".join([test, *rest]) for test, rest in sorted(expected.items())]
        EXPECTED.write_text("\n".join([*comments, *lines, ""]))
        return 0
    print(f"{surprises} results differ from {EXPECTED.relative_to(PROJECT)}")
    return int(surprises > 0)


def parse_arguments() -> argparse.Namespace:
    def absolute(path: str) -> Path:
        return Path(path).absolute()

    parser = argparse.ArgumentParser(prog="scripts/conformance", description=__doc__)
    parser.add_argument(
        "--folder",
        type=absolute,
        default=PROJECT / "target/conformance",
        help="where the logs are kept (default: target/conformance)",
    )
    parser.add_argument(
        "--compiler",
        type=absolute,
        default=PROJECT / "target/release/ocl-clspv",
        help="a program with clspv's command line (default: target/release/ocl-clspv)",
    )
    parser.add_argument(
        "--clvk",
        type=absolute,
        default=os.environ.get("OCL_OPT_CLVK"),
        metavar="FILE",
        help="your build of clvk's library, libOpenCL.so (default: $OCL_OPT_CLVK)",
    )
    parser.add_argument(
        "--cts",
        type=absolute,
        default=os.environ.get("OCL_OPT_CTS"),
        metavar="DIR",
        help="for `run`, the folder in which you built the CTS (default: $OCL_OPT_CTS)",
    )
    actions = parser.add_subparsers(required=True)

    action = actions.add_parser("run", help="run the tests that have no result yet, and compare")
    action.set_defaults(act=run)
    action.add_argument("tests", nargs="*", metavar="SUITE[:PATTERN]", help="default: all")
    action.add_argument("--again", action="store_true", help="repeat the tests that failed")
    action.add_argument("--fresh", action="store_true", help="forget all earlier results")
    action.add_argument("--update", action="store_true", help="make these the expected results")
    action.add_argument("--jobs", type=int, default=1, help="the tests to run at once")
    action.add_argument("--seconds", type=int, default=3600, help="the most that one may take")

    action = actions.add_parser("exec", help="run an OpenCL application")
    action.set_defaults(act=execute)
    action.add_argument("command", nargs=argparse.REMAINDER)

    arguments = parser.parse_args()
    if not arguments.clvk or not arguments.clvk.is_file():
        parser.error("--clvk or OCL_OPT_CLVK must name the file of clvk's library; see docs/clvk.md")
    if arguments.act is run and not arguments.cts:
        parser.error("--cts or OCL_OPT_CTS must name a build of the CTS; see docs/conformance.md")
    if arguments.act is execute and not arguments.command:
        parser.error("exec needs a command")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    if not arguments.compiler.exists():
        sys.exit(f"error: {arguments.compiler} is missing; run `cargo build --release`")
    try:
        # The OpenCL loader takes its drivers from such a folder, and so finds only clvk.
        with tempfile.TemporaryDirectory() as arguments.vendors:
            Path(arguments.vendors, "clvk.icd").write_text(f"{arguments.clvk}\n")
            status: int = arguments.act(arguments)
    except (subprocess.CalledProcessError, OSError) as error:
        sys.exit(f"error: {error}")
    return status


if __name__ == "__main__":
    sys.exit(main())
