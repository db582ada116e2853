#!/usr/bin/env bash
# The library and the mixed work, under ThreadSanitizer.
# shellcheck source=../../check.sh
source "$(dirname "$0")/../../check.sh"

architectures=${ARCHITECTURES-}
exits 0 "$CMAKE" -S "$SOURCE" -B tree -DBIFOLD_BACKEND="$BACKEND" -DBIFOLD_BUILD_TESTS=ON \
  -DBIFOLD_BUILD_TOOLS=OFF -DBIFOLD_CUDA_ARCHITECTURES="${architectures// /;}" \
  -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS='-g1 -fsanitize=thread'
exits 0 "$CMAKE" --build tree --target soak

# The drivers are not instrumented, so it cannot see how they order their own threads.
export TSAN_OPTIONS=halt_on_error=1:ignore_noninstrumented_modules=1
BIFOLD_CACHE=$PWD/cache setarch -R tree/bin/soak 20 4 6000
