#!/usr/bin/env bash
# embed.sh PREFIX: bifold_embed_kernels keeps any bytes, and follows edits.
# shellcheck source=../check.sh
source "$(dirname "$0")/../check.sh"

embeds() {
  exits 0 "$CMAKE" --build tree
  tree/embed >got
  cmp got <(echo text.kernel && cat 'a project/text.kernel') || fail "$1 came out changed"
}

rm -rf 'a project'
cp -r "$SOURCE/tests/package/embed" 'a project'
echo '// odd name' >'a project/2 odd-name.v1.kernel'
echo '// a keyword' >'a project/union.kernel'
build 'a project' tree -DCMAKE_PREFIX_PATH="$1" -DMORE_FILES='2 odd-name.v1.kernel;union.kernel'
embeds "plain text"

{
  for byte in {0..255}; do printf '%b' "\\x$(printf %02x "$byte")a"; done
  # shellcheck disable=SC2016  # CMake must not expand it either
  printf '%s\r\n' ')" ??/ ${X} @X@ ;[' $'\\'
  head -c 100000 /dev/zero
} >'a project/text.kernel'
embeds "every byte"

: >'a project/text.kernel'
embeds "an empty file"

touch 'a project/text.cl'
exits 0 "$CMAKE" tree -DMORE_FILES=text.cl
output=$("$CMAKE" --build tree 2>&1) && fail "two files of one stem were accepted"
says 'two files would both be named text'
