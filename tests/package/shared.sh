#!/usr/bin/env bash
# shared.sh BUILD_FOLDER: a shared library is found from a moved prefix, and hides its insides.
# shellcheck source=../check.sh
source "$(dirname "$0")/../check.sh"

rm -rf staged moved
for component in bifold-library bifold-conformance; do
  exits 0 "$CMAKE" --install "$1" --prefix "$PWD/staged" --component $component
done
mv staged moved

exits 0 moved/bin/bifold-conformance --help
build "$SOURCE/tests/package/consumer" tree -DCMAKE_PREFIX_PATH="$PWD/moved"
for program in moved/bin/bifold-conformance tree/consumer; do
  exits 0 ldd $program
  says "libbifold-$BACKEND\.so[.0-9]* => [^>]*/moved/"
done

exits 0 nm --dynamic --defined-only --demangle "$(find moved -name "libbifold-$BACKEND.so")"
says ' T bifold::default_device'
if grep ' T bifold::backend::' <<<"$output"; then fail "the backend is exported"; fi

tree/consumer
