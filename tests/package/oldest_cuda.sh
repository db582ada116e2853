#!/usr/bin/env bash
# oldest_cuda.sh BUILD_FOLDER: the CUDA backend compiles with the headers of CUDA 12.0.
# shellcheck source=../check.sh
source "$(dirname "$0")/../check.sh"
# shellcheck source=conda.sh
source "$(dirname "$0")/conda.sh"

from_conda_forge cuda {cuda-cudart-dev,cuda-nvcc-dev}_linux-64=12.0
mapfile -t includes < <(find "$SOURCE"/{hal,algorithms,backends/cuda} -type d -name include -printf '-I%p\n')
# Those packages have no nvrtc.h, and gl.cpp needs OpenGL's headers.
find "$SOURCE/backends/cuda" -name '*.cpp' ! -name nvrtc.cpp ! -name gl.cpp -printf '#include "%p"\n' >backend.cpp
exits 0 "$CXX" -std=c++20 -Icuda/targets/x86_64-linux/include -I"$SOURCE" -I"$1/bifold_embedded" "${includes[@]}" \
  -c backend.cpp

# These two compile with a library's kernel, but need a later driver to take one.
exits 0 nm --undefined-only backend.o
says ' cudaGetDeviceProperties_v2 '
if grep -wE 'cudaFuncGetAttributes|cudaLaunchKernel' <<<"$output"; then fail "use the driver's call"; fi
