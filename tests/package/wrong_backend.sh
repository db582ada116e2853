#!/usr/bin/env bash
# wrong_backend.sh PREFIX: a backend that cannot be had stops CMake with the remedy.
# shellcheck source=../check.sh
source "$(dirname "$0")/../check.sh"

rm -rf source consumer
exits 1 "$CMAKE" -S "$SOURCE" -B source -DBIFOLD_BACKEND=Metal
says 'BIFOLD_BACKEND is "Metal"; use OPENCL or CUDA'
exits 1 "$CMAKE" source -DBIFOLD_BACKEND=Cuda -DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON
says 'needs the CUDA toolkit.*-DBIFOLD_BACKEND=OPENCL'
exits 1 "$CMAKE" source -DBIFOLD_BACKEND=OpenCL -DCMAKE_DISABLE_FIND_PACKAGE_OpenCL=ON
says 'apt install ocl-icd-opencl-dev'

exits 1 "$CMAKE" -S "$SOURCE/tests/package/consumer" -B consumer -DCMAKE_PREFIX_PATH="$1" \
  -DBIFOLD_BACKEND=Metal
says "BIFOLD_BACKEND is \"Metal\", but this installation has only $BACKEND"
