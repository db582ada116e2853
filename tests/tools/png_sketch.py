"""png_sketch.py FILE: prints an RGB picture with # for colour, + for shadow and . for white."""

import struct
import sys
import zlib
from pathlib import Path


def predicted(method, left, up, corner):
    paeth = min((left, up, corner), key=lambda byte: abs(left + up - corner - byte))
    return (0, left, up, (left + up) // 2, paeth)[method]


def mark(red, _, blue):
    return "#" if red > blue + 20 else "+" if red < 245 else "."


rest, chunks = Path(sys.argv[1]).read_bytes()[8:], {}
while rest:
    size, name = struct.unpack_from(">I4s", rest)
    chunks[name] = chunks.get(name, b"") + rest[8 : 8 + size]
    rest = rest[12 + size :]
width, height = struct.unpack_from(">II", chunks[b"IHDR"])
data, stride = zlib.decompress(chunks[b"IDAT"]), 1 + 3 * width

above = [0] * (3 + 3 * width)
for y in range(height):
    row = [0, 0, 0]
    for x, byte in enumerate(data[y * stride + 1 : (y + 1) * stride]):
        row.append((byte + predicted(data[y * stride], row[x], above[x + 3], above[x])) % 256)
    print("".join(mark(*row[x : x + 3]) for x in range(3, len(row), 3)))
    above = row
