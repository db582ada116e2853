#!/usr/bin/env bash
# interop.sh PROGRAM [EXAMPLE PREFIX]: an interop example gives its answer. With a prefix, it is
# first built against that.
# shellcheck source=../../check.sh
source "$(dirname "$0")/../../check.sh"

# shellcheck disable=SC2154  # CTest sets it
if (($# > 1)); then
  build "$SOURCE/examples/$2" tree -DCMAKE_PREFIX_PATH="$3" \
    -DCMAKE_CUDA_COMPILER="$CUDAToolkit_ROOT/bin/nvcc" -DCMAKE_CUDA_ARCHITECTURES="${ARCHITECTURES// /;}"
fi
output=$("$1" 2>&1) || [[ $output != *"device found"* ]] || skip "$output"
exits 0 "$1"
says '^4 distinct values, with a sum of 17 $'
