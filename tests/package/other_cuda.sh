#!/usr/bin/env bash
# other_cuda.sh PREFIX: a project whose CUDA toolkit cannot link the static library is refused.
# shellcheck source=../check.sh
source "$(dirname "$0")/../check.sh"

compgen -G "$1/lib*/libbifold-cuda.a" >/dev/null || skip "the library is shared"

# with_toolkit MAJOR_STEP MINOR_STEP
with_toolkit() {
  "$CMAKE" -S "$SOURCE/tests/package/consumer" -B tree -DCMAKE_PREFIX_PATH="$prefix" \
    -DCMAKE_MODULE_PATH="$SOURCE/tests/package/other_cuda" -DMAJOR_STEP="$1" -DMINOR_STEP="$2"
}

prefix=$1
# shellcheck disable=SC2154  # CTest sets it
[[ $("$CUDAToolkit_ROOT/bin/nvcc" --version) =~ release\ ([0-9]+)\.([0-9]+) ]]
major=${BASH_REMATCH[1]} minor=${BASH_REMATCH[2]}
rm -rf tree
exits 0 with_toolkit 0 1
for step in -1 1; do
  exits 1 with_toolkit $step 8
  says "built with CUDA $major.$minor, but the project has CUDA $((major + step)).$((minor + 8)), .*misread"
done
exits 1 with_toolkit 0 -1
says 'whose runtime is older.*Build Bifold with the project.s toolkit'
