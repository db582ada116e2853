#!/usr/bin/env bash
# subproject.sh STRICT: through FetchContent, Bifold builds its library alone and leaks nothing.
# shellcheck source=../check.sh
source "$(dirname "$0")/../check.sh"

# Optimising would double the time, and check nothing more.
export CMAKE_BUILD_TYPE=None
architectures=${ARCHITECTURES-}
project=("$SOURCE/tests/package/consumer" tree -DBIFOLD_SOURCE="$SOURCE" -DBIFOLD_BACKEND="$BACKEND")
rm -rf tree
exits 0 "$CMAKE" -S "${project[0]}" -B "${project[@]:1}" -DBIFOLD_STRICT="$1" \
  -DBIFOLD_CUDA_ARCHITECTURES="${architectures// /;}"
# sanitized.build always builds a subproject, though a shared one.
if thorough; then
  exits 0 "$CMAKE" --build tree
  tree/consumer
fi

targets=$(find tree -name '*.dir' ! -name '*-populate.dir' -printf '%f\n' | sort | xargs)
[[ $targets == 'bifold.dir consumer.dir' ]] || fail "the targets are: $targets"
rm -rf prefix
exits 0 "$CMAKE" --install tree --prefix "$PWD/prefix"
[[ ! -e prefix ]] || fail "Bifold installed itself with its parent"

# Only public include folders and the language standard may reach the parent.
CMAKE_BUILD_TYPE='' exits 0 "$CMAKE" tree -DCMAKE_BUILD_TYPE= -DBIFOLD_STRICT=ON \
  -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
output=$(grep '"command".*consumer\.dir' tree/compile_commands.json)
says ' -std=(c|gnu)\+\+20 '
own=${output//"$SOURCE"/SOURCE}
if grep -E ' -[DWOfg]|-I(\\")?SOURCE(\\")? |bifold_embedded' <<<"$own"; then fail "a flag leaked"; fi
