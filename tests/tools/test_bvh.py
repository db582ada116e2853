"""`bifold bvh`: the summary, the answers to queries, the files that it reads, and its pictures."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support import mesh_files
from support.mesh_files import FACES, NEAREST, POINTS, VERTICES, obj
from support.pictures import columns, rgb, rows, shows_mesh, shows_shadow
from support.programs import assert_says, write


@pytest.fixture(scope="module")
def bvh(bifold):
    return bifold.subcommand("bvh")


@pytest.fixture(autouse=True)
def inputs(folder):
    write("steps.obj", mesh_files.OBJ)
    write("points.txt", POINTS)


def cast(bvh, mesh, *rays):
    return bvh.output("--rays /dev/stdin", mesh, input="\n".join(rays) + "\n").splitlines()


def closest(bvh, mesh, points):
    return bvh.output("--closest /dev/stdin", mesh, input=points)


def flat_polygon(*corners):
    return obj([(x, y, 0) for x, y in corners], [range(len(corners))])


class TestSummary:
    def test_it_has_the_documented_lines(self, bvh):
        form = "^triangles: 3 bounds: 0 0 -2 to 4 4 0 tree: [0-9]+ bytes build: [0-9.]+ ms on "
        assert_says(bvh.output("steps.obj"), form)

    def test_json_has_the_documented_fields(self, bvh):
        summary = json.loads(bvh.output("steps.obj --json"))
        assert summary.pop("build_ms") > 0
        assert summary == {"triangles": 3, "bounds_min": [0, 0, -2], "bounds_max": [4, 4, 0]}

    def test_the_bounds_are_those_of_the_file_even_if_no_float_holds_them(self, bvh):
        write("exact.obj", "v 1.2345678e-5 3.4567e-3 7.654321e10\nf 1 1 1\n")
        assert_says(bvh.output("exact.obj"), "bounds: 1.2345678e-05 0.0034567 76543210000 to")


class TestQueries:
    def test_each_ray_gets_its_first_hit_or_a_miss(self, bvh):
        write("rays.txt", "0.75 0.25 1 0 0 -3\n2 1 1 0 0 -1\n2 1 1 0 0 1\n2 1 1 0 0 0\n")
        assert bvh.output("steps.obj --rays rays.txt") == "0 0.33333334\n2 3\n-1 inf\n-1 inf\n"

    def test_a_point_that_is_not_finite_is_near_nothing(self, bvh):
        assert closest(bvh, "steps.obj", POINTS + "nan 0 0\n") == NEAREST + "-1 inf\n"

    def test_a_header_alone_gets_no_answers(self, bvh):
        assert bvh.output("steps.obj --closest", write("none.txt", "x,y,z\n")) == ""

    def test_the_notch_of_an_l_is_empty(self, bvh):
        mesh = write("l.obj", flat_polygon((0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2)))
        assert cast(bvh, mesh, "1.2 1.2 1 0 0 -1") == ["-1 inf"]
        assert_says(closest(bvh, mesh, "1.25 1.5 0\n"), "^[0-3] 0.25$")

    def test_triangles_with_no_area_keep_their_numbers_before_a_notched_polygon(self, bvh):
        corners = [(0, 0, 0), (4, 0, 0), (4, 4, 0), (2, 1, 0), (0, 4, 0)]
        mesh = write("notched.obj", obj(corners, [(0, 0, 0, 0), range(5)]))
        left, right, notch = cast(bvh, mesh, *(f"{place} 1 0 0 -1" for place in ("0.25 3", "3.75 3", "2 2")))
        assert {left, right} <= {"2 1", "3 1", "4 1"}
        assert notch == "-1 inf"

    def test_a_small_wall_far_from_the_origin_keeps_its_precision(self, bvh):
        # The wall is 0.2 m wide, where floats are 0.5 m apart.
        corners = [(5400000, 0), (5400000.2, 0), (5400000.2, 0.2), (5400000, 0.2)]
        mesh = write("far.obj", obj([(500000, y, z) for y, z in corners], [range(4)]))
        rays = (f"499999 {y} 0.05 1 0 0" for y in (5400000.1, 5400000.21))
        assert cast(bvh, mesh, *rays) == ["0 1", "-1 inf"]
        triangle, distance = closest(bvh, mesh, "500000 5400000.325 0.1\n").split()
        assert (triangle, float(distance)) == ("0", pytest.approx(0.125, abs=1e-7))
        assert json.loads(bvh.output("--json", mesh))["bounds_max"] == [500000, 5400000.2, 0.2]


def untidy(text):
    """The text with a byte-order mark, capitals, tabs, blank lines, CRLF and an exponent from Fortran."""
    lines = text.replace(" -2\n", " -.2d+1\n").upper().splitlines()
    return "\ufeff" + "\n".join(f"  {line} \r\n\r" for line in lines).replace(" ", " \t")


def with_notes(text):
    return text.replace("\n", " # a note\n#\n")


def scanned_ply():
    """PLY's own comments stand in the body, and no face uses the vertex that is not finite."""
    header, body = mesh_files.PLY.replace("vertex 7", "vertex 8").split("end_header\n")
    body = body.replace("0 4 -2\n", "0 4 -2\nnan 0 0\n").replace("\n", "\nComment 1 2\n")
    return f"{header}end_header\n{body}"


def ply_with_a_line_feed():
    """The first coordinate becomes a denormal whose first byte is a line feed."""
    content = mesh_files.LITTLE_ENDIAN_PLY
    first = content.index(b"end_header\n") + len(b"end_header\n") + 5
    return content[:first] + b"\n" + content[first + 1 :]


GROUPED_OBJ = """\
# Objects and materials come back, one face precedes its vertices, and the last is unused.
mtllib absent.mtl
v 0 0 0 1
v 1 0 0 0.5 0.5 0.5
v 1 1 0 # a corner
v 0 1 \\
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
"""

SAME_MESH = {
    **{f"plain.{kind}": text for kind, text in mesh_files.TEXTS.items()},
    **{f"pièce jointe.{kind.upper()}": untidy(text) for kind, text in mesh_files.TEXTS.items()},
    "little.ply": mesh_files.LITTLE_ENDIAN_PLY,
    "big.ply": mesh_files.BIG_ENDIAN_PLY,
    "line_feed.ply": ply_with_a_line_feed(),
    "binary.stl": mesh_files.BINARY_STL,
    "noted.ply": with_notes(mesh_files.PLY),
    "noted.stl": with_notes(mesh_files.STL),
    "scanned.ply": scanned_ply(),
    "grouped.obj": GROUPED_OBJ,
}


class TestFiles:
    @pytest.mark.parametrize("name", SAME_MESH)
    def test_the_answers_are_the_same_however_the_mesh_is_saved(self, bvh, name):
        assert bvh.output("--closest points.txt", write(name, SAME_MESH[name])) == NEAREST

    def test_points_may_come_from_a_spreadsheet(self, bvh):
        lines = ['\ufeff"x","y","z"', "", "# first", "7.5D-1, +.25 ,1,", "0.25\t0.75\t-5e-1 # second"]
        points = write("mes repères.CSV", "\r\n".join([*lines, '"2";"1.";"-5"']))
        assert bvh.output("steps.obj --closest", points) == NEAREST

    def test_the_header_of_the_points_may_give_units(self, bvh):
        assert closest(bvh, "steps.obj", "P.x [m], P.y [m], P.z [m]\n" + POINTS) == NEAREST


BOX_SIDES = np.array([4, 2, 1])
BOX_CORNERS = np.array([(i & 1, i >> 1 & 1, i >> 2) for i in range(8)]) * BOX_SIDES
BOX_FACES = [(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)]


def as_stl(faces):
    text = "solid box\n"
    for a, b, c, d in faces:
        for triangle in (a, b, c), (a, c, d):
            corners = "".join(mesh_files.line("vertex", *BOX_CORNERS[index]) for index in triangle)
            text += f"facet normal 0 0 0\nouter loop\n{corners}endloop\nendfacet\n"
    return text + "endsolid box\n"


def distance_to_box(points):
    beyond = np.abs(points - BOX_SIDES / 2) - BOX_SIDES / 2
    return np.linalg.norm(np.maximum(beyond, 0), axis=-1) + np.minimum(beyond.max(axis=-1), 0)


def places(summary):
    steps = np.moveaxis(np.indices(summary["sdf_shape"]), 0, -1)
    return np.array(summary["sdf_origin"]) + summary["sdf_spacing"] * steps


class TestSigns:
    @pytest.fixture(autouse=True)
    def box(self, folder):
        write("box.obj", obj(BOX_CORNERS, BOX_FACES))

    @pytest.mark.parametrize(
        ("name", "content"),
        [
            ("closed.obj", obj(BOX_CORNERS, BOX_FACES)),
            ("inside_out.obj", obj(BOX_CORNERS, [face[::-1] for face in BOX_FACES])),
            ("open.obj", obj(BOX_CORNERS, BOX_FACES[:-1])),
            ("soup.stl", as_stl(BOX_FACES)),
        ],
        ids=["closed", "inside out", "open", "soup"],
    )
    def test_signed_distances_are_negative_inside_and_otherwise_unchanged(self, bvh, name, content):
        write("points.txt", "2 1 0.25\n2 1 -3\n1 1 1\nnan 0 0\n")
        signed = bvh.output("--closest points.txt --signed", write(name, content))
        assert [row.split()[1] for row in signed.splitlines()] == ["-0.25", "3", "0", "inf"]
        assert signed.replace(" -", " ") == bvh.output("--closest points.txt", name)

    def test_a_grid_may_line_up_with_the_faces_edges_and_corners_of_a_box(self, bvh):
        said = bvh.output("box.obj --sdf box.npy --resolution 25 --margin 0.25")
        assert said == "shape:   25 17 13\norigin:  -1 -1 -1\nspacing: 0.25\n"
        field = np.load("box.npy")
        assert field.dtype == np.float32
        wanted = distance_to_box(np.moveaxis(np.indices(field.shape), 0, -1) * 0.25 - 1)
        assert_array_equal(np.sign(field[wanted != 0]), np.sign(wanted[wanted != 0]))
        assert_allclose(field, wanted, atol=1e-6)

    def test_the_default_grid_surrounds_a_mesh_in_survey_coordinates(self, bvh):
        shift = np.array([5e6, -7e5, 300.125])
        write("far.obj", obj(BOX_CORNERS + shift, BOX_FACES))
        summary = json.loads(bvh.output("far.obj --sdf far.NPY --json"))
        points = places(summary) - shift
        assert summary["triangles"] == 12 and summary["sdf_shape"][0] == 64
        assert (points[0, 0, 0] < -0.399).all() and (points[-1, -1, -1] > BOX_SIDES + 0.399).all()
        assert_allclose(np.load("far.NPY"), distance_to_box(points), atol=2e-6)

    def test_a_flat_mesh_with_no_margin_gets_one_layer(self, bvh):
        write("flat.obj", obj(BOX_CORNERS, BOX_FACES[:1]))
        bvh.output("flat.obj --sdf flat.npy --resolution 3 --margin 0")
        assert_array_equal(np.load("flat.npy"), np.zeros((3, 2, 1)))

    def test_a_full_disk_is_reported_and_no_grid_is_printed(self, bvh):
        os.symlink("/dev/full", "full.npy")
        assert "cannot write it: No space left" in bvh.failure("box.obj --sdf full.npy --resolution 2")


class TestRender:
    @pytest.fixture(scope="class")
    def picture(self, bvh, tmp_path_factory):
        """The run also answers a query, which drawing must not disturb."""
        folder = tmp_path_factory.mktemp("render")
        write(folder / "steps.obj", mesh_files.OBJ)
        line = "steps.obj --render out.png --size 40x30 --closest /dev/stdin"
        assert bvh.output(line, input=POINTS, cwd=folder) == NEAREST
        return rgb(folder / "out.png")

    def test_the_picture_has_the_size_asked_for(self, picture):
        assert picture.shape == (30, 40, 3)

    def test_the_mesh_is_large_but_touches_no_edge(self, picture):
        mesh = shows_mesh(picture)
        assert len(columns(mesh)) >= 12 and len(rows(mesh)) >= 12
        assert mesh[1:-1, 1:-1].sum() == mesh.sum()

    def test_the_large_triangle_stands_on_its_base(self, picture):
        mesh = shows_mesh(picture)
        widths = mesh.sum(axis=1)[rows(mesh)]
        half = len(widths) // 2
        assert widths[-half:].sum() > 1.5 * widths[:half].sum()

    def test_the_mesh_casts_a_shadow(self, picture):
        assert shows_shadow(picture).sum() >= 3

    def test_a_vast_mesh_gives_the_same_picture_and_a_link_is_followed(self, bvh, picture):
        # Scaling by a power of two changes no rounding.
        write("vast.obj", obj([[value * 2.0**100 for value in vertex] for vertex in VERTICES], FACES))
        os.symlink(write("out.png", "an earlier picture"), "link.png")
        assert bvh.output("vast.obj --render link.png --size 40x30") == ""
        assert Path("link.png").is_symlink()
        assert_allclose(rgb("out.png"), picture, atol=1)

    def test_a_single_point_gives_a_blank_picture(self, bvh):
        write("dot.obj", mesh_files.DOT)
        bvh.output("dot.obj --render 'une pièce.PNG' --size 3x1 --up z --turn -90")
        picture = rgb("une pièce.PNG")
        assert picture.shape == (1, 3, 3)
        assert picture.min() > 200
        assert not shows_mesh(picture).any() and not shows_shadow(picture).any()

    def test_a_picture_that_cannot_be_written_gets_no_summary(self, bvh):
        said = bvh.failure("steps.obj --render absent/out.png --size 4x4 --json")
        assert said == "bifold: absent/out.png: cannot write it: No such file or directory\n"

    def test_a_full_disk_is_reported(self, bvh):
        os.symlink("/dev/full", "full.png")
        assert "cannot write it: No space left" in bvh.failure("steps.obj --render full.png --size 4x4")
