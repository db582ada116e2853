#!/usr/bin/env bash
# fluid_arithmetic.sh PROGRAM_FOLDER MODULE: the summary claims no strict arithmetic of a device that lacks it.
# shellcheck source=../check.sh
source "$(dirname "$0")/../check.sh"

need_device "$1/bifold"
run=(env LD_PRELOAD="$2" "$1/bifold" fluid tank --particles 8 --steps 0)
exits 0 "${run[@]}"
says 'in device-specific arithmetic'
exits 0 "${run[@]}" --json
says '"arithmetic": "device-specific"'
