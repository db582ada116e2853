#!/usr/bin/env bash
# case.sh BIFOLD PYTHON SCRIPT: a release's script that runs its fluid case.
# shellcheck source=../check.sh
source "$(dirname "$0")/../check.sh"

exits 0 "$1" --help
grep -qE '^ +fluid ' <<<"$output" || skip "bifold was built without fluid"
need_device "$1"
"$2" "$3" "$1"
