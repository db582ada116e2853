#!/usr/bin/env bash
# oclgrind.sh OCLGRIND [ARG]...: the program passes and Oclgrind, which exits 0 regardless, is silent.
# shellcheck source=../check.sh
source "$(dirname "$0")/../check.sh"

rm -f findings
BIFOLD_DEVICE=Oclgrind "$1" --log findings --max-errors 20 "${@:2}"
[[ -e findings ]] || fail "Oclgrind did not run"
[[ ! -s findings ]] || fail "Oclgrind found:"$'\n'"$(<findings)"
