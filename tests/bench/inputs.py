"""Writes inputs of any size with the standard library, and in little memory."""

import array
import math
import random
import zipfile

# A prime, so that no two rows, chains or sequences are alike.
PERIOD = 100_003


def write_array(file, code, shape, blocks):
    """Write @blocks of bytes in NumPy's format."""
    header = repr({"descr": code, "fortran_order": False, "shape": shape}).encode()
    file.write(b"\x93NUMPY\1\0\x76\0" + header.ljust(0x75) + b"\n")
    for block in blocks:
        file.write(block)


def draw_counts(n_values):
    draw = random.Random(1)
    block = array.array("d", (1 + math.floor(15 * draw.random()) for _ in range(PERIOD)))
    return repeat(block, n_values)


def draw_noise(n_values):
    draw = random.Random(1)
    return repeat(array.array("d", (draw.gauss() for _ in range(PERIOD))), n_values)


def repeat(block, n_values):
    return (block[: n_values - start] for start in range(0, n_values, len(block)))


def write_dense(path, shape, draw):
    """Return the path, and the bytes that its numbers take."""
    path = path.with_suffix(".npy")
    with path.open("wb") as file:
        write_array(file, "<f8", shape, draw(math.prod(shape)))
    return path, 8 * math.prod(shape)


def write_sparse(path, shape, spacing):
    """The same for SciPy's compressed rows, with counts in one column of every @spacing."""
    n_rows, n_columns = shape
    per_row = n_columns // spacing
    n_values = n_rows * per_row
    columns = [array.array("i", range(i, per_row * spacing, spacing)) for i in range(spacing)]
    members = {
        "format": ("|S3", (), [b"csr"]),
        "shape": ("<i8", (2,), [array.array("q", shape)]),
        "indptr": ("<i4", (n_rows + 1,), [array.array("i", range(0, n_values + 1, per_row))]),
        "indices": ("<i4", (n_values,), (columns[row % spacing] for row in range(n_rows))),
        "data": ("<f8", (n_values,), draw_counts(n_values)),
    }
    path = path.with_suffix(".npz")
    with zipfile.ZipFile(path, "w") as archive:
        for name, member in members.items():
            with archive.open(f"{name}.npy", "w") as file:
                write_array(file, *member)
    return path, 12 * n_values
