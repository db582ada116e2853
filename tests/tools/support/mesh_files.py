"""One small mesh in every format: a unit square at z = 0, and a triangle at z = -2."""

import struct

VERTICES = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (0, 0, -2), (4, 0, -2), (0, 4, -2)]
FACES = [(0, 1, 2, 3), (4, 5, 6)]
TRIANGLES = [(0, 1, 2), (0, 2, 3), (4, 5, 6)]

# Three points, and the triangle nearest to each with its distance, as `bifold bvh --closest` prints them.
POINTS = "0.75 0.25 1\n0.25 0.75 -0.5\n2 1 -5\n"
NEAREST = "0 1\n1 0.5\n2 3\n"


def line(*words):
    return " ".join(map(str, words)) + "\n"


def obj(vertices, faces):
    """The faces count vertices from 0."""
    lines = [line("v", *vertex) for vertex in vertices]
    lines += [line("f", *(index + 1 for index in face)) for face in faces]
    return "".join(lines)


def text_ply():
    header = f"""ply
format ascii 1.0
element vertex {len(VERTICES)}
property float x
property float y
property float z
element face {len(FACES)}
property list uchar int vertex_indices
end_header
"""
    lines = [line(*vertex) for vertex in VERTICES] + [line(len(face), *face) for face in FACES]
    return header + "".join(lines)


def text_stl():
    text = "solid steps\n"
    for triangle in TRIANGLES:
        corners = "".join(line("vertex", *VERTICES[index]) for index in triangle)
        text += f"facet normal 0 0 1\nouter loop\n{corners}endloop\nendfacet\n"
    return text + "endsolid steps\n"


def binary_ply(encoding, order, real, code):
    """The file also has an element and properties that a reader must pass over."""
    header = f"""ply
format {encoding} 1.0
element camera 1
property list uchar short lens
element vertex {len(VERTICES)}
property {real} x
property {real} y
property uchar red
property {real} z
element face {len(FACES)}
property list uchar int vertex_indices
property float quality
end_header
"""
    body = struct.pack(order + "B2h", 2, 10, 10)
    for x, y, z in VERTICES:
        body += struct.pack(f"{order}2{code}B{code}", x, y, 255, z)
    for face in FACES:
        body += struct.pack(f"{order}B{len(face)}if", len(face), *face, 0.5)
    return header.encode() + body


def binary_stl():
    body = b"solid, but binary".ljust(80) + struct.pack("<I", len(TRIANGLES))
    for triangle in TRIANGLES:
        body += struct.pack("<12fH", 0, 0, 1, *(c for i in triangle for c in VERTICES[i]), 0)
    return body


OBJ = obj(VERTICES, FACES)
PLY = text_ply()
STL = text_stl()
TEXTS = {"obj": OBJ, "ply": PLY, "stl": STL}
LITTLE_ENDIAN_PLY = binary_ply("binary_little_endian", "<", "float", "f")
BIG_ENDIAN_PLY = binary_ply("binary_big_endian", ">", "double", "d")
BINARY_STL = binary_stl()

# A mesh with no extent.
DOT = obj([(1, 1, 1)], [(0, 0, 0)])
