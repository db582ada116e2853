#!/usr/bin/env bash
# bench.sh PROGRAM_FOLDER: the filter picks cases, and mistakes are refused before any is timed.
# shellcheck source=../check.sh
source "$(dirname "$0")/../check.sh"

need_device "$1/bifold"
exits 0 "$1/bifold-bench" --list --filter scan_u32/2^16
[[ $output == scan_u32/2^16 ]] || fail "the list is: $output"
exits 0 "$1/bifold-bench" --filter reduce_u32/2^16
says 'Bifold us .* reduce_u32/2\^16 [0-9.]+ '

exits 1 "$1/bifold-bench" --filter absent
says 'no case contains "absent"; --list shows them'
exits 1 "$1/bifold-bench" --filter reduce_u32/2^16 --json absent/rows.json
says '^bifold-bench: cannot write absent/rows.json'
