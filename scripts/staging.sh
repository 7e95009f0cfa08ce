# shellcheck shell=bash
# What scripts/package and scripts/wheel both use to lay out their files.

version=$(cargo pkgid ocl-opt | sed 's/.*[#@]//')

# Usage: put PATH. Writes standard input there, and makes the folders.
put() { install -D -m 644 /dev/stdin "$1"; }

# Usage: fill TEMPLATE NAME=VALUE... Replaces each @NAME@, and @VERSION@.
fill() {
  local text pair
  text=$(<"$1")
  for pair in "VERSION=$version" "${@:2}"; do
    text=${text//"@${pair%%=*}@"/"${pair#*=}"}
  done
  printf '%s\n' "$text"
}

# Usage: stage BUILT PREFIX LIBRARY_FOLDER. The last is relative to the prefix.
stage() {
  local built=$1 prefix=$2 libraries=$3 name
  install -D -s -t "$prefix/bin" "$built"/{ocl-opt,ocl-clspv,ocl-clspv-reflection,ocl-run}
  install -D -s -m 644 -t "$prefix/$libraries" "$built/libocl_opt.so"
  install -D -m 644 -t "$prefix/include" include/ocl_opt.h
  install -D -m 644 -t "$prefix/include/clspv" include/clspv/Compiler.h
  install -D -m 644 -t "$prefix/share/ocl-opt" packaging/clvk.conf

  gzip -9n <packaging/ocl-clspv.1 | put "$prefix/share/man/man1/ocl-clspv.1.gz"
  gzip -9n <packaging/ocl-clspv.1 | put "$prefix/share/man/man1/ocl-clspv-reflection.1.gz"
  for name in ocl-opt ocl-run; do
    "$prefix/bin/$name" --print-man-page | gzip -9n | put "$prefix/share/man/man1/$name.1.gz"
    "$prefix/bin/$name" --print-completions=bash | put "$prefix/share/bash-completion/completions/$name"
    "$prefix/bin/$name" --print-completions=zsh | put "$prefix/share/zsh/vendor-completions/_$name"
    "$prefix/bin/$name" --print-completions=fish | put "$prefix/share/fish/vendor_completions.d/$name.fish"
  done
}
