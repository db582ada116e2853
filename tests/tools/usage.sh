#!/usr/bin/env bash
# usage.sh PROGRAM_FOLDER: help and misuse are answered with no device.
# shellcheck source=../check.sh
source "$(dirname "$0")/../check.sh"

exits 0 without_devices "$1/bifold" --version
says '^[0-9]+\.[0-9]+\.[0-9]+ $'
exits 2 without_devices "$1/bifold"
says 'subcommand is required'
exits 2 without_devices "$1/bifold" devices --fast
says '--fast'

exits 0 without_devices "$1/bifold-bench" --help
says '--filter'
exits 2 without_devices "$1/bifold-bench" --filter
says '--filter'

exits 0 without_devices "$1/bifold-conformance" --help
says '--digest FILE'
exits 2 without_devices "$1/bifold-conformance" --digest
says '--digest needs a value'
for size in 0 -1 1x 99999999999999999999; do
  exits 2 without_devices "$1/bifold-conformance" --max-size $size
  says "takes a positive number, not $size"
done
