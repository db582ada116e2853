#!/usr/bin/env bash
# boost_1_86.sh PREFIX: Bifold and its users compile with Boost 1.86, whose Boost.Compute does not.
# shellcheck source=../check.sh
source "$(dirname "$0")/../check.sh"
# shellcheck source=conda.sh
source "$(dirname "$0")/conda.sh"

from_conda_forge boost libboost-{headers,devel}=1.86
export CMAKE_BUILD_TYPE=None
boost=-DBoost_DIR=$PWD/boost/lib/cmake/Boost-1.86.0

rm -rf library
exits 0 "$CMAKE" -S "$SOURCE" -B library "$boost" -DBIFOLD_BUILD_TOOLS=OFF -DBIFOLD_BUILD_MPI=OFF \
  -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
vendor=$SOURCE/backends/opencl/vendor/vendor.cpp
compile=$(grep -F -- "-c $vendor" library/compile_commands.json | cut -d '"' -f 4)
[[ $compile == *"$PWD/boost/include"* ]] || fail "another Boost was found: $compile"
exits 0 sh -c "${compile%% -o *} -fsyntax-only \"\$0\"" "$vendor"

# Through Bifold's header, the hash must still tell kernels apart: Boost.Compute caches by it.
cat >user.cpp <<'CODE'
#include <bifold/interop/boost_compute.hpp>
using boost::compute::detail::sha1;
int main() { return std::string{sha1{"a"}} == std::string{sha1{"a"}} && std::string{sha1{"a"}} != std::string{sha1{"b"}} ? 0 : 1; }
CODE
exits 0 "$CXX" -std=c++20 -isystem boost/include -I"$1/include" user.cpp -o user -lOpenCL
exits 0 ./user
