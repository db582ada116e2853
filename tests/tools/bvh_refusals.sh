#!/usr/bin/env bash
# bvh_refusals.sh PROGRAM_FOLDER: bad files and wrong usage get their cause, with no device.
# shellcheck source=../check.sh
source "$(dirname "$0")/../check.sh"
# shellcheck source=steps.sh
source "$(dirname "$0")/steps.sh"

bvh=(without_devices "$1/bifold" bvh)

exits 2 "${bvh[@]}"
says 'mesh is required'
exits 2 "${bvh[@]}" steps.obj --json --closest points.txt
says 'excludes'
exits 2 "${bvh[@]}" steps.obj --rays points.txt --closest points.txt
says 'excludes'
exits 1 "${bvh[@]}" steps.obj
says 'device found'

mkdir -p folder.obj
exits 1 "${bvh[@]}" folder.obj
says '^bifold: folder.obj: this is a folder'
exits 1 "${bvh[@]}" absent.obj
says '^bifold: absent.obj: cannot open it: No such file'
exits 1 "${bvh[@]}" points.txt
says '^bifold: points.txt: .* must end in .obj, .ply or .stl'

# refuses FORMAT SED_SCRIPT PATTERN: the mesh, once changed so.
refuses() {
  sed "$2" "steps.$1" >"bad.$1"
  exits 1 "${bvh[@]}" "bad.$1"
  says "^bifold: bad.$1:$3"
}
for format in obj ply stl; do
  refuses $format d ' the file is empty'
  refuses $format 's/4 0 -2/4 0/' '[0-9]+: a (coordinate|value) is missing'
  refuses $format 's/4 0 -2/4,5 0 -2/' '[0-9]+: "4,5" is not a number'
  refuses $format 's/4 0 -2/4e39 0 -2/' '[0-9]+: "4e39" is too large for a float'
  refuses $format 's/4 0 -2/4.x 0 -2/' '[0-9]+: "4.x" is not a number'
  refuses $format 's/4 0 -2/nan 0 -2/' '[0-9]+: a coordinate of vertex [0-9]+ is not finite'
done
refuses obj /^f/d ' the file has no triangles'
refuses obj 's/./&\x00/g' '1: this is not plain text, or it is UTF-16 with no byte-order mark'
refuses obj 's/5 6 7/5 6 8/' '9: there is no vertex 8; the file has 7'
refuses obj 's/5 6 7/0 6 7/' '9: there is no vertex 0'
refuses obj 's/5 6 7/-8 6 7/' '9: there is no vertex -8'
refuses obj 's/4 0 -2/4 0 -inf/; s/5 6 7/-3 -2 -1/' '9: a coordinate of vertex 6 is not finite'
refuses obj 's/4 0 -2/4 0 inf/; 1s/^/f 5 6 7\n/; 9d' '1: a coordinate of vertex 6 is not finite'
refuses obj '2s/v /v/' '2: "v1" is no statement of OBJ'
refuses ply 5q '5: the file ends before "end_header"'
refuses ply 17q '17: the file ends before "face" 1 of 2'
refuses ply 's/face 2/face 1/' '18: the file holds more than its header claims'
refuses ply 's/vertex 7/vertex 4000000000/' '9: the header claims 4000000000 of "vertex"'
refuses ply 's/4 5 6/4 5 7/' '18: there is no vertex 7'
refuses ply 's/ascii/text/' '9: the format "text" is none'
refuses ply 's/float z/float w/' '9: .* one each of x, y and z'
refuses ply 's/face 2/face 0/; 17,18d' ' the file has no triangles'
refuses stl 15q '15: the file ends before "endsolid"'
refuses stl 4d '6: expected "vertex", but found "endloop"'
refuses stl 2,22d ' the file is too short to have a facet'

exits 1 "${bvh[@]}" steps.obj --rays points.txt
says '^bifold: points.txt:1: expected 6 cells, but found 3'
