#!/usr/bin/env bash
# same_solutions.sh CG ON_DRIVER...: cg solves each real matrix with the same digest when it is run
# through that command as it does on the system's driver.
# shellcheck source=../../check.sh
source "$(dirname "$0")/../../check.sh"

[[ -d ${BIFOLD_TEST_DATA-}/mtx ]] || skip "BIFOLD_TEST_DATA has no folder mtx"
"${@:2}" true
for matrix in "$BIFOLD_TEST_DATA"/mtx/*.mtx; do
  exits 0 env -u BIFOLD_DEVICE "$1" "$matrix"
  digest=$(grep '^digest: ' <<<"$output")
  exits 0 "${@:2}" "$1" "$matrix"
  says "$digest"
  echo "${matrix##*/}: $digest"
done
