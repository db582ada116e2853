#!/usr/bin/env bash
# devices.sh PROGRAM_FOLDER: the list marks the device that BIFOLD_DEVICE chooses.
# shellcheck source=../check.sh
source "$(dirname "$0")/../check.sh"

need_device "$1/bifold"
exits 0 "$1/bifold" devices
says '^0: .* memory: [1-9][0-9]* MiB'
[[ $(grep -c '(default)$' <<<"$output") == 1 ]] || fail "not one default in: $output"

BIFOLD_DEVICE=0 exits 0 "$1/bifold" devices
grep -q '^0: .*(default)$' <<<"$output" || fail "device 0 is not the default in: $output"

for choice in 99 'no such name'; do
  BIFOLD_DEVICE=$choice exits 1 "$1/bifold" devices
  says "BIFOLD_DEVICE: no .* device matches \"$choice\"; give an index or part of a name"
  says 'compute units'
  [[ $output != *'(default)'* ]] || fail "a default in: $output"
done

exits 1 bash -c '"$@" >/dev/full' - "$1/bifold" devices
says 'cannot write'
