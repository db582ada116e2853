#!/usr/bin/env bash
# bvh.sh PROGRAM_FOLDER: the summary and the answers have the documented form.
# shellcheck source=../check.sh
source "$(dirname "$0")/../check.sh"
# shellcheck source=steps.sh
source "$(dirname "$0")/steps.sh"

need_device "$1/bifold"
bvh=("$1/bifold" bvh)

exits 0 "${bvh[@]}" steps.obj
says '^triangles: 3 bounds: 0 0 -2 to 4 4 0 tree: [0-9]+ bytes build: [0-9.]+ ms on '
"${bvh[@]}" steps.obj --json >summary.json
holds summary.json 'del(.build_ms) == {triangles: 3, bounds_min: [0, 0, -2], bounds_max: [4, 4, 0]}'
holds summary.json '.build_ms | type == "number" and . > 0'

printf '%s\n' '0.75 0.25 1 0 0 -3' '2 1 1 0 0 -1' '2 1 1 0 0 1' '2 1 1 0 0 0' >rays.txt
exits 0 "${bvh[@]}" steps.obj --rays rays.txt
prints $'0 0.33333334\n2 3\n-1 inf\n-1 inf'

exits 0 "${bvh[@]}" steps.obj --closest <(cat points.txt - <<<'nan 0 0')
prints "$nearest"$'\n-1 inf'
echo 'x,y,z' >none.txt
exits 0 "${bvh[@]}" steps.obj --closest none.txt
prints ''

# Left to itself, Assimp reads the first two as neighbouring floats.
printf 'v %s\n' '1.2345678e-5 3.4567e-3 7.654321e10' >exact.obj
echo 'f 1 1 1' >>exact.obj
exits 0 "${bvh[@]}" exact.obj
says 'bounds: 1.2345678e-05 0.0034567 76543213568 to'
