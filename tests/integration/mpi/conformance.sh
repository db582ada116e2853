#!/usr/bin/env bash
# conformance.sh PROGRAM_FOLDER: the cases pass on any number of ranks, with the same results.
# shellcheck source=../../check.sh
source "$(dirname "$0")/../../check.sh"

need_device "$1/bifold"
for count in 1 2 3 5; do
  # A fluid's errors add nothing to the digest, and take long.
  left_out=$([[ $count == 3 ]] || echo mpi/fluid_errors)
  on_ranks $count "$1/bifold-mpi-conformance" --digest $count.digest "--test-suite-exclude=${left_out:-none}"
  [[ -s $count.digest ]] || fail "the digest is empty"
  diff 1.digest $count.digest || fail "the results on $count ranks differ from those on one"
done
POCL_DEVICES="pthread pthread" on_ranks 3 "$1/bifold-mpi-conformance" "--test-case=*two devices*,*negative zeros*"
