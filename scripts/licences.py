"""Gathers the licences of all that is inside the standalone build.

Usage: licences.py FOLDER
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

DEBIAN_PACKAGES = {
    "llvm": "libllvm22",
    "clang": "clang-22",
    "libclc": "libclc-22",
    "libstdc++": "libstdc++6",
    "zlib": "zlib1g",
    "zstd": "libzstd1",
}
# Debian's copyright files refer to these.
COMMON_LICENCES = ["Apache-2.0", "GPL-3"]
LICENCE_FILES = ("LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE", "UNLICENSE")


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], text=True)


def crate_licences() -> str:
    """Each crate that is linked, with the texts that it has. A shared text stands once."""
    tree = cargo("tree", "--workspace", "--edges=normal,no-proc-macro", "--prefix=none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    listing = ["The Rust standard library: MIT OR Apache-2.0"]
    users: dict[str, list[str]] = {}
    for crate in json.loads(cargo("metadata", "--format-version=1"))["packages"]:
        if crate["source"] and (crate["name"], "v" + crate["version"]) in linked:
            name = f"{crate['name']} {crate['version']}"
            listing.append(f"{name}: {crate['license']} ({', '.join(crate['authors'])})")
            for file in sorted(Path(crate["manifest_path"]).parent.iterdir()):
                if file.is_file() and file.name.upper().startswith(LICENCE_FILES):
                    users.setdefault(file.read_text(errors="replace").strip(), []).append(name)
    texts = [f"{'=' * 80}\n{', '.join(names)}\n\n{text}" for text, names in users.items()]
    return "\n".join(listing + texts).replace(" ()\n", "\n") + "\n"


def main(folder: Path) -> None:
    folder.mkdir(parents=True)
    shutil.copyfile("LICENSE", folder / "ocl-opt.txt")
    for name, package in DEBIAN_PACKAGES.items():
        shutil.copyfile(f"/usr/share/doc/{package}/copyright", folder / f"{name}.txt")
    for name in COMMON_LICENCES:
        shutil.copyfile(f"/usr/share/common-licenses/{name}", folder / f"{name}.txt")
    (folder / "rust-crates.txt").write_text(crate_licences())


main(Path(sys.argv[1]))
