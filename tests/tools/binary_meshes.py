"""Writes the mesh of steps.sh in the binary formats, into the current folder."""

import struct
from pathlib import Path

VERTICES = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (0, 0, -2), (4, 0, -2), (0, 4, -2)]
FACES = [(0, 1, 2, 3), (4, 5, 6)]
TRIANGLES = [(0, 1, 2), (0, 2, 3), (4, 5, 6)]


def ply(encoding, order, real, code):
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


def stl():
    body = b"solid, but binary".ljust(80) + struct.pack("<I", len(TRIANGLES))
    for triangle in TRIANGLES:
        body += struct.pack("<12fH", 0, 0, 1, *(c for i in triangle for c in VERTICES[i]), 0)
    return body


little = ply("binary_little_endian", "<", "float", "f")
Path("little.ply").write_bytes(little)
Path("big.ply").write_bytes(ply("binary_big_endian", ">", "double", "d"))
Path("binary.stl").write_bytes(stl())

# The first coordinate becomes a denormal whose first byte is a line feed.
first = little.index(b"end_header\n") + len(b"end_header\n") + 5
Path("line_feed.ply").write_bytes(little[:first] + b"\n" + little[first + 1 :])
