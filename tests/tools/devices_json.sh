#!/usr/bin/env bash
# devices_json.sh PROGRAM_FOLDER: standard output is a JSON list of the devices and nothing else.
# shellcheck source=../check.sh
source "$(dirname "$0")/../check.sh"

need_device "$1/bifold"
"$1/bifold" devices --json >list.json
holds list.json 'map(.index) == [range(length)] and (map(select(.default)) | length) == 1'
holds list.json 'all(.kind | IN("gpu", "cpu", "other")) and all(.backend | IN("OpenCL", "CUDA"))'
holds list.json 'all(.[] | .name, .platform; type == "string" and length > 0)'
holds list.json 'all(.[] | .fp64, .atomics64, .strict_arithmetic; type == "boolean")'
holds list.json 'all(.[] | .memory_bytes, .max_allocation_bytes, .local_memory_bytes, .compute_units,
                           .max_group_size, .max_group_extent[0, 1, 2]; type == "number" and . > 0)'

"$1/bifold" devices --json --bandwidth >list.json
holds list.json 'all(.[].bandwidth; length == 8 and all(.[]; . > 0))'

BIFOLD_DEVICE=99 "$1/bifold" devices --json >list.json && fail "BIFOLD_DEVICE=99 was accepted"
holds list.json 'length > 0 and all(.default == false)'
