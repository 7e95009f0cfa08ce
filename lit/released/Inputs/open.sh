#!/usr/bin/env bash
# Runs a stored suite, and runs it again with code that is made from its stored IR.
# Usage: open.sh SUITE SCRATCH OCL_RUN_ON_POCL PTXAS
set -euo pipefail
read -ra on_pocl <<<"$3"
read -ra ptxas <<<"$4"
run() {
  ocl-run --validate --suite . --target vulkan
  "${on_pocl[@]}" --suite . --target spirv
  for code in {cuda,nvcl}/k.ptx; do
    ocl-run "$code" --describe
    "${ptxas[@]}" "$code"
  done
}

rm -rf "$2" && cp -r "$1" "$2" && cd "$2"
run 2>&1
for code in {vulkan,spirv}/k.spv {cuda,nvcl}/k.ptx; do
  target=${code%/*}
  ocl-opt --target="$target" "lowered/$target.bc" -o "$code"
  cp "lowered/$target.json" "$target/k.json"
done
run 2>&1
ocl-opt --emit=obj lowered/r600.bc -o r600.o
ocl-opt --emit=asm lowered/r600.bc
