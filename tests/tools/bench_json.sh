#!/usr/bin/env bash
# bench_json.sh PROGRAM_FOLDER: --json replaces the file with one row for each peer of each case.
# shellcheck source=../check.sh
source "$(dirname "$0")/../check.sh"

need_device "$1/bifold"
echo 'an earlier run' >rows.json
exits 0 "$1/bifold-bench" --filter reduce_u32/2^16 --json rows.json
holds rows.json 'length > 0 and all(.case | startswith("reduce_u32")) and all(.n == 65536)'
holds rows.json 'all(.[] | .backend, .device, .peer; type == "string" and length > 0)'
holds rows.json 'all(.[] | .bifold_us, .peer_us, .copy_us; type == "number")'
