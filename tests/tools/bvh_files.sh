#!/usr/bin/env bash
# bvh_files.sh PROGRAM_FOLDER: however a mesh or a list of points is saved, the answers are the same.
# shellcheck source=../check.sh
source "$(dirname "$0")/../check.sh"
# shellcheck source=steps.sh
source "$(dirname "$0")/steps.sh"

need_device "$1/bifold"
bvh=("$1/bifold" bvh)

# answers MESH [POINTS]
answers() {
  exits 0 "${bvh[@]}" "$1" --closest "${2-points.txt}"
  prints "$nearest"
}

"$PYTHON" "$(dirname "$0")/binary_meshes.py"
for mesh in steps.{obj,ply,stl} {little,big,line_feed}.ply binary.stl; do answers "$mesh"; done

for format in obj ply stl; do
  messy="pièce jointe.${format^^}"
  printf '\xEF\xBB\xBF%s' "$(sed 's/ -2$/ -.2d+1/; s/.*/\U  & \r\n\r/; s/ / \t/g' steps.$format)" >"$messy"
  answers "$messy"
done

for format in ply stl; do
  sed 's/$/ # a note\n#/' steps.$format >noted.$format
  answers noted.$format
done

# PLY's own comments are in the body, and no face uses the vertex that is not finite.
sed 's/vertex 7/vertex 8/; 16s/$/\nnan 0 0/; 10,$s/$/\nComment 1 2/' steps.ply >scan.ply
answers scan.ply

cat >grouped.obj <<'OBJ'
# Objects and materials come back, one face precedes its vertices, and the last is unused.
mtllib absent.mtl
v 0 0 0 1
v 1 0 0 0.5 0.5 0.5
v 1 1 0 # a corner
v 0 1 \
  0
vt 0 0
o first
usemtl red
f 1/1 2/1 3/1
o second
l 1 2
f -4//1 -2//1 -1//1
o first
usemtl blue
f 5 6 7
v 0 0 -2
v 4 0 -2
v 0 4 -2
v nan 0 0
OBJ
answers grouped.obj

# Two triangles with no area come first, and then a square with a notch where the last point is.
printf 'v %s 0\n' '0 0' '4 0' '4 4' '2 1' '0 4' >notched.obj
printf 'f %s\n' '1 1 1 1' '1 2 3 4 5' >>notched.obj
exits 0 "${bvh[@]}" notched.obj --rays <(printf '%s 1 0 0 -1\n' '0.25 3' '3.75 3' '2 2')
says '^[2-4] 1 [2-4] 1 -1 inf $'

printf '\xEF\xBB\xBF"x","y","z"\r\n\r\n# first\r\n7.5D-1, +.25 ,1,\r\n%s\r\n%s' \
  $'0.25\t0.75\t-5e-1 # second' '"2";"1.";"-5"' >'mes repères.CSV'
answers steps.obj 'mes repères.CSV'
answers steps.obj <(echo 'P.x [m], P.y [m], P.z [m]' && cat points.txt)

head -c -3 little.ply >short.ply
exits 1 "${bvh[@]}" short.ply
says '^bifold: short.ply: the file holds less than its header claims'
head -c -3 binary.stl >short.stl
exits 1 "${bvh[@]}" short.stl
says '^bifold: short.stl: the header claims 3 triangles, but the file holds 2'
