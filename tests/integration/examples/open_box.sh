#!/usr/bin/env bash
# open_box.sh PROGRAM: the box holds the water, and with the example's stages it falls freely.
# shellcheck source=../../check.sh
source "$(dirname "$0")/../../check.sh"

status=0
output=$("$1" 2>&1) || status=$?
[[ $output != *"device found"* ]] || skip "$output"
((status == 0)) || fail "$1 exited $status:"$'\n'"$output"
says "Bifold's stages: 0 of 216 particles are below the floor"
# From 0.15 m, by 9.81 * 0.5^2 / 2.
says "our stages: 216 of 216 particles are below the floor, and the mean height is -1\.08 m"
