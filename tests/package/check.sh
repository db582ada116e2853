#!/usr/bin/env bash
# check.sh PREFIX: CHECK fails a build with the report, and runs again only after a change. The
# installation has what editors need.
# shellcheck source=../check.sh
source "$(dirname "$0")/../check.sh"

fails() {
  output=$("$CMAKE" --build tree 2>&1) && fail "the build passed"
  says "$1"
}

rm -rf 'a project'
cp -r "$SOURCE/tests/package/embed" 'a project'
mkdir 'a project/more kernels'
helper='a project/more kernels/helper.kernel'
echo 'DEVICE f32 helper(f32 x) { return x * SCALE; }' >"$helper"
printf '%s\n' '#include "helper.kernel"' 'KERNEL void k(GLOBAL f32* x) { *x = helper(*x); }' >'a project/text.kernel'
build 'a project' tree -DCMAKE_PREFIX_PATH="$1" \
  -DCHECK_ARGUMENTS='CHECK;CHECK_DEFINES;SCALE=(1 + 2);CHECK_OPTIONS;-I;more kernels'
says 'Checking the kernels'

exits 0 "$CMAKE" --build tree
[[ $output != *Checking* ]] || fail "the check ran again with no change"

sleep 0.1 # so that the file is newer than the check by any clock's tick
echo 'DEVICE f32 helper(f32 x) { return tgamma(x); }' >"$helper"
fails "helper.kernel:1:35: 'tgamma' comes from the driver"
fails "helper.kernel:1:35"

exits 1 "$1/bin/bifold" check -I 'a project/more kernels' 'a project/text.kernel'
says tgamma

exits 0 diff -r "$1/share/bifold/kernels" "$BUILD/share/bifold/kernels"
