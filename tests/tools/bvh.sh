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

# Bounds are those of the file, whether or not a float can hold them.
printf 'v %s\n' '1.2345678e-5 3.4567e-3 7.654321e10' >exact.obj
echo 'f 1 1 1' >>exact.obj
exits 0 "${bvh[@]}" exact.obj
says 'bounds: 1.2345678e-05 0.0034567 76543210000 to'

# An L, with a ray and a point in its notch.
printf 'v %s 0\n' '0 0' '2 0' '2 1' '1 1' '1 2' '0 2' >l.obj
echo 'f 1 2 3 4 5 6' >>l.obj
exits 0 "${bvh[@]}" l.obj --rays <(echo '1.2 1.2 1 0 0 -1')
prints '-1 inf'
exits 0 "${bvh[@]}" l.obj --closest <(echo '1.25 1.5 0')
says '^[0-3] 0.25 $'

# A wall of 0.2 m, where floats are 0.5 m apart.
printf 'v 500000 %s\n' '5400000 0' '5400000.2 0' '5400000.2 0.2' '5400000 0.2' >far.obj
echo 'f 1 2 3 4' >>far.obj
exits 0 "${bvh[@]}" far.obj --rays <(printf '499999 %s 0.05 1 0 0\n' 5400000.1 5400000.21)
prints $'0 1\n-1 inf'
exits 0 "${bvh[@]}" far.obj --closest <(echo '500000 5400000.325 0.1')
says '^0 0.12(5|49999[0-9]+|50000[0-9]+) $'
"${bvh[@]}" far.obj --json >summary.json
holds summary.json '.bounds_max == [500000, 5400000.2, 0.2]'
