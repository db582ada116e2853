#!/usr/bin/env bash
# weak_symbols.sh BUILD_FOLDER: an unoptimised library takes no floating-point test from the user's
# objects, though the linker keeps only one copy of each inline function.
# shellcheck source=../check.sh
source "$(dirname "$0")/../check.sh"

mapfile -t objects < <(find "$1/bifold/CMakeFiles/bifold.dir" -name '*.o')
mapfile -t includes < <(find "$SOURCE"/{hal,algorithms} -type d -name include -printf '-I%p\n')
read -ra flags <<<"$CXXFLAGS"
exits 0 "$CXX" -std=c++20 -ffast-math "${includes[@]}" -c "$SOURCE/tests/package/fast_math/results.cpp"
exits 0 "$CXX" "${flags[@]}" -ffast-math results.o "${objects[@]}" -o results -pthread -lOpenCL -ldl
./results

exits 0 nm --demangle --print-file-name "${objects[@]}"
if grep -E ' W (\w+ )?std::(is(nan|inf|finite|normal|unordered)|fpclassify|signbit)[(<]' <<<"$output"; then
  fail "the linker may replace those; use hal/arithmetic.hpp"
fi
