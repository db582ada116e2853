#!/usr/bin/env bash
# process.sh PROGRAM: what Bifold writes to standard error, and what it does in a forked child.
# shellcheck source=../../check.sh
source "$(dirname "$0")/../../check.sh"

output=$(POCL_KERNEL_CACHE=0 CUDA_CACHE_DISABLE=1 "$1" warning 2>&1) || (($? != 77)) || skip "$output"
[[ $output == built ]] || fail "a warning was not kept quiet: $output"

fault='gather: .* \(first at index 1\)'
exits 0 "$1" dropped_fault
says "^bifold: no call waited for this error: $fault"
exits 0 "$1" caught_fault
says "^thrown: $fault $"

exits 0 "$1" fork
says '^(thrown: this process was made by fork [^:]*){4}device: 0, host: 3 child: 0, parent: 4 $'

touch file
BIFOLD_CACHE=file/cache exits 0 "$1" dropped_fault
says '^bifold: compiled kernels are not kept in file/cache, which BIFOLD_CACHE names: Not a directory bifold: no call'
