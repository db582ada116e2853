#!/usr/bin/env bash
# cg.sh PROGRAM_FOLDER CG CG_WITHOUT_MPI: on any number of ranks it prints, once, what one process does.
# shellcheck source=../../check.sh
source "$(dirname "$0")/../../check.sh"

need_device "$1/bifold"
cg=$2
alone=$3
result() { grep -E '^(size|iterations|relative residual|digest):' <<<"$output"; }

# agrees COUNTS ARGUMENT...
agrees() {
  local count wanted
  exits 0 "$alone" "${@:2}"
  wanted=$(result)
  for count in $1; do
    exits 0 on_ranks "$count" "$cg" "${@:2}"
    [[ $(result) == "$wanted" ]] || fail "on $count ranks:"$'\n'"$output"$'\n'"but alone:"$'\n'"$wanted"
  done
}

# refuses PATTERN ARGUMENT...
refuses() {
  exits 1 on_ranks 3 "$cg" "${@:2}"
  [[ $(grep -c -- "$1" <<<"$output") == 1 ]] || fail "\"$1\" is not said once in:"$'\n'"$output"
}

banner='%%MatrixMarket matrix coordinate real'
agrees "1 2 3 5" --poisson 13
printf '%s\n' "$banner symmetric" '3 3 5' '1 1 4' '3 1 -1' '2 2 7' '3 2 2' '3 3 10' >few.mtx
agrees 5 few.mtx
if [[ -f ${BIFOLD_TEST_DATA-}/mtx/nos4.mtx ]]; then agrees 3 "$BIFOLD_TEST_DATA/mtx/nos4.mtx"; fi

printf '%s\n' "$banner general" '3 3 4' '1 1 4' '2 2 4' '3 3 4' '3 1 1' >lopsided.mtx
refuses 'row 3 .*not symmetric' lopsided.mtx
refuses 'absent.mtx:1: cannot open' absent.mtx
refuses 'standard input reaches only one rank' -
