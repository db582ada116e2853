#!/usr/bin/env bash
# installed.sh VERSION PREFIX: that release's project builds against an installation, and runs.
# shellcheck source=../check.sh
source "$(dirname "$0")/../check.sh"

settings=(-DCMAKE_PREFIX_PATH="$2" -DBIFOLD_BACKEND="$BACKEND" -DCMAKE_BUILD_TYPE=None)
# shellcheck disable=SC2154  # CTest sets it
[[ $BACKEND != cuda ]] ||
  settings+=(-DCMAKE_CUDA_COMPILER="$CUDAToolkit_ROOT/bin/nvcc" -DCMAKE_CUDA_ARCHITECTURES="${ARCHITECTURES// /;}")
build "$SOURCE/tests/compat/$1" tree "${settings[@]}"
"tree/compat-$1" "$SOURCE/tests/compat/$1/stored"
[[ ! -e tree/compat-$1-fortran ]] || "tree/compat-$1-fortran"
