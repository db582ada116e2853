"""The formats that `bifold knn` reads, as bytes."""

import io
import struct

import numpy as np


def npy(rows, dtype="<f4", order="C", version=(1, 0)):
    file = io.BytesIO()
    np.lib.format.write_array(file, np.array(rows, dtype, order=order), version)
    return file.getvalue()


def npy_with_header(header, body=b""):
    """For the headers that NumPy would not write."""
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header.encode() + body


def fvecs(rows):
    return b"".join(struct.pack(f"<i{len(row)}f", len(row), *row) for row in rows)


def libsvm(rows):
    """Each row maps columns to values."""
    lines = (" ".join(["1", *(f"{i}:{value}" for i, value in row.items())]) for row in rows)
    return "".join(f"{line}\n" for line in lines).encode()
