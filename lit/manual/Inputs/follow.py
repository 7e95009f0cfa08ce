"""Follows a page of the manual as a reader would, in a new folder that stands in for the checkout.

| Block     | What happens                                                                     |
| `sh`      | Its commands run, and must succeed                                               |
| `console` | Each `$ ` command must print the lines after it, and fail only if they say error |
| `c`       | It is saved as the last file that the text before it names                       |
| `json`    | It must appear in that file, apart from white space                              |
"""

import argparse
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from shlex import quote

CHECKOUT = Path(__file__).resolve().parents[3]


def commands(block: str, builds: bool) -> Iterator[str]:
    for line in block.splitlines():
        # scripts/test would run this script again, and scripts/try-wheel tries the wheel.
        if line.startswith(("scripts/test", "scripts/wheel", "pip install")):
            continue
        if not line.startswith(("scripts/", "cargo ")):
            yield line
        elif builds:
            yield f"(cd {quote(str(CHECKOUT))}\n{line}\n)"


def session(block: str) -> Iterator[str]:
    for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        command, _, expected = step.partition("\n")
        yield f"status=0; output=$(set +x; {{ {command}; }} 2>&1) || status=$?"
        yield f'diff <(echo {quote(expected.rstrip())}) <(echo "$output")'
        yield f"test $status = {int(expected.startswith('error'))}"


def script(page: str, builds: bool) -> Iterator[str]:
    for block in re.finditer(r"^```(\w*)\n(.*?)^```$", page, re.MULTILINE | re.DOTALL):
        kind, text = block.groups()
        files = re.findall(r"`(\w+\.\w+)`", page[: block.start()])
        if kind == "sh":
            yield from commands(text, builds)
        elif kind == "console":
            yield from session(text)
        elif kind == "c":
            yield f"printf %s {quote(text)} > {files[-1]}"
        elif kind == "json":
            excerpt = quote("".join(text.split()))
            yield f"[[ $(tr -d ' \\n' < {files[-1]}) == *{excerpt}* ]]"
        else:
            sys.exit(f"cannot check a block of kind '{kind}'")


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("page", type=Path)
    parser.add_argument("folder", type=Path, help="emptied first")
    parser.add_argument(
        "--build",
        action="store_true",
        help="also install and build as the page says, instead of using the programs on the PATH",
    )
    arguments = parser.parse_args()

    shutil.rmtree(arguments.folder, ignore_errors=True)
    for name in ("docs", "examples"):
        shutil.copytree(CHECKOUT / name, arguments.folder / name)
    if arguments.build:
        (arguments.folder / "target").symlink_to(CHECKOUT / "target")
    lines = script(arguments.page.read_text(encoding="utf-8"), arguments.build)
    bash = ["bash", "-euxo", "pipefail", "-c", "\n".join(lines)]
    return subprocess.run(bash, cwd=arguments.folder).returncode


if __name__ == "__main__":
    sys.exit(main())
