#!/usr/bin/env bash
# install.sh BUILD_FOLDER: installs, and moves the prefix for the other tests to use.
# shellcheck source=../check.sh
source "$(dirname "$0")/../check.sh"

rm -rf staged 'moved prefix'
exits 0 "$CMAKE" --install "$1" --prefix "$PWD/staged"
mv staged 'moved prefix'

if grep -rIF -e "$SOURCE" -e "$1" 'moved prefix'; then fail "those name the source or build folder"; fi
for name in bifold bifold-bench bifold-conformance; do
  if [[ -e $1/bin/$name ]]; then exits 0 "moved prefix/bin/$name" --help; fi
done
