#!/bin/bash
# Usage: together.sh TOOLKIT
# All public headers can share a source, in either order, without a warning from the host's compiler or from ours.
set -euo pipefail

toolkit=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# cublas.h excludes cublas_v2.h, and those of MTGP32 only say that they are not supported.
for header in "$toolkit"/include/*.h; do
    echo "#include <${header##*/}>"
done | grep -v -e '<cublas.h>' -e mtgp32 >"$work/forward.cu"
tac "$work/forward.cu" >"$work/backward.cu"

for source in "$work"/*.cu; do
    c++ -x c++ -fsyntax-only -Wall -Wextra -Werror -I"$toolkit/include" -isystem "$toolkit/include/cccl" "$source"
    "$toolkit/bin/nvcc" -c -Werror all-warnings -Xcompiler -Wall "$source" -o "$work/object.o"
done
