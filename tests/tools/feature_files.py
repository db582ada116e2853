"""Writes the inputs of the tests of bifold knn into the current folder."""

import random
import struct
from pathlib import Path

CODES = dict(
    zip(["f2", "f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "b1"], "efdbhiqBHIQ?", strict=True)
)


def npy_file(header, body, version=1):
    length = struct.pack("<H" if version == 1 else "<I", len(header))
    return b"\x93NUMPY" + bytes([version, 0]) + length + header.encode() + body


def npy(rows, descr="<f4", fortran=False, version=1, shape=None):
    values = [value for line in (zip(*rows, strict=True) if fortran else rows) for value in line]
    order = ">" if descr[0] == ">" else "<"
    fields = {"descr": descr, "fortran_order": fortran, "shape": shape or (len(rows), len(rows[0]))}
    body = struct.pack(f"{order}{len(values)}{CODES[descr[1:]]}", *values)
    return npy_file(f"{fields}   \n", body, version)


def fvecs(rows):
    return b"".join(struct.pack(f"<i{len(row)}f", len(row), *row) for row in rows)


def libsvm(rows):
    lines = (" ".join(["1", *(f"{i}:{value}" for i, value in row.items())]) for row in rows)
    return "".join(f"{line}\n" for line in lines).encode()


def clustered(generator, count):
    """Groups of ten, each row with most of its group's columns. Row 3 is empty."""
    rows = []
    for row in range(count):
        if row % 10 == 0:
            centre = {i: generator.uniform(-1, 1) for i in generator.sample(range(5000), 20)}
        kept = generator.sample(sorted(centre), 0 if row == 3 else 18)
        rows.append({i: round(centre[i] + generator.uniform(-0.1, 0.1), 4) for i in kept})
    return rows


def scattered(generator, count, width):
    """A third of the values are zero."""
    return [
        [generator.gauss(0, 1) * (generator.random() > 1 / 3) for _ in range(width)] for _ in range(count)
    ]


def searched_files():
    generator = random.Random(1)
    sparse = clustered(generator, 300)
    return {
        "clusters.svm": libsvm(sparse),
        "some.svm": libsvm(sparse[::7]),
        "noise.fvecs": fvecs(scattered(generator, 300, 24)),
        "other.fvecs": fvecs(scattered(generator, 20, 24)),
    }


def alike_files():
    """The names that start alike hold the same rows."""
    signed = [[1, -2, 0], [100, 3, -7], [0, 5, 9], [-4, -4, 1]]
    unsigned = [[200, 2, 0], [1, 3, 7], [0, 5, 255], [4, 4, 1]]
    bits = [[1, 1, 0], [1, 1, 1], [0, 1, 1], [0, 0, 1]]
    # As float16, some of each row are subnormal.
    tiny = [[value * 2.0**-16 for value in row] for row in signed]
    python_2 = '{"shape":(4L,3L,),"fortran_order":False,"descr":"=f4",}'
    return {
        "signed.fvecs": fvecs(signed),
        "signed à part.FVECS": fvecs(signed),
        "signed_f2.npy": npy(tiny, ">f2"),
        "signed_f4": npy(signed, ">f4", fortran=True, version=2),
        "signed_f8.NPY": npy(signed, "<f8", version=3),
        "signed_i1.npy": npy(signed, "|i1", fortran=True),
        "signed_i2.npy": npy(signed, ">i2"),
        "signed_i4.npy": npy(signed, "<i4"),
        "signed_i8.npy": npy(signed, ">i8"),
        "signed_old.npy": npy_file(python_2, struct.pack("=12f", *sum(signed, []))),
        "unsigned.fvecs": fvecs(unsigned),
        "unsigned_u1.npy": npy(unsigned, "|u1"),
        "unsigned_u8.npy": npy([[value << 56 for value in row] for row in unsigned], ">u8"),
        "bits.fvecs": fvecs(bits),
        "bits_b1.npy": npy(bits, "|b1"),
    }


def damaged_files():
    rows = [[1, 2, 3], [4, 5, 6]]
    start = "{'fortran_order': False, 'shape': (2, 3), "
    return {
        "good.npy": npy(rows),
        "narrow.fvecs": fvecs([[1, 2]]),
        "cut.fvecs": fvecs(rows)[:-2],
        "stub.fvecs": fvecs(rows) + b"\3",
        "ragged.fvecs": fvecs([[1, 2, 3], [4, 5]]),
        "vast.fvecs": struct.pack("<if", 2**31 - 1, 1),
        "negative.fvecs": struct.pack("<if", -1, 1),
        "nan.fvecs": fvecs([[1, 2], [3, float("nan")]]),
        "fvecs.bin": fvecs(rows),
        "cut.npy": npy(rows)[:-1],
        "cut_header.npy": npy(rows)[:30],
        "twice.npy": npy(rows) * 2,
        "vast.npy": npy(rows, shape=(2**62, 4)),
        "flat.npy": npy(rows, shape=(6,)),
        "no_columns.npy": npy([[]], shape=(2**62, 0)),
        "no_rows.npy": npy([], shape=(0, 3)),
        "large.npy": npy([[1, 2], [1e300, 3]], "<f8", fortran=True),
        "infinite.npy": npy([[1, float("-inf")]], "<f2"),
        "future.npy": npy(rows, version=4),
        "complex.npy": npy_file(start + "'descr': '<c8'}", bytes(48)),
        "records.npy": npy_file(start + "'descr': [('x', '<f4')]}", bytes(24)),
        "no_type.npy": npy_file(start + "}", bytes(24)),
        "unclosed.npy": npy_file(start + "'descr': '<f4", bytes(24)),
        "text.npy": b"1 2 3\n",
        "packed.bz2": b"BZh91AY&SY",
    }


if __name__ == "__main__":
    for name, content in (searched_files() | alike_files() | damaged_files()).items():
        Path(name).write_bytes(content)
