#!/usr/bin/env bash
# build.sh FLAGS TARGET...: builds those in ./tree, as a shared library so that its exports are
# tested too. The folder is kept, for the next run to build only what has changed.
# shellcheck source=../check.sh
source "$(dirname "$0")/../check.sh"

architectures=${ARCHITECTURES-}
exits 0 "$CMAKE" -S "$SOURCE" -B tree -DBIFOLD_BACKEND="$BACKEND" -DBIFOLD_BUILD_TESTS=ON \
  -DBIFOLD_CUDA_ARCHITECTURES="${architectures// /;}" -DBUILD_SHARED_LIBS=ON \
  -DCMAKE_UNITY_BUILD="$UNITY" -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS="$1" -DCMAKE_C_FLAGS="$1"
exits 0 "$CMAKE" --build tree --target "${@:2}"
