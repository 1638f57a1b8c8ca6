"""Save one synthetic matrix in every binary format, with the libraries that users save them with.

Usage: arrays.py tests/reference/arrays. Needs numpy, scipy, h5py, pandas and anndata.
tests/io/matrix/arrays.c holds the same matrix and labels.
"""

import gzip
import sys
from pathlib import Path

import anndata
import h5py
import numpy as np
import pandas as pd
from scipy import sparse

X = np.array([[1, 0, 0, 7], [0, 0, 0, 0], [0, 100, 3, 2]])
IDENTIFIERS = ["G1", "G2", "G3"]
SYMBOLS = ["TBCE", "Ünï", "TBCE"]
BARCODES = ["AA-1", "AC-1", "AG-1", "AT-1"]


def save_npy(out):
    for dtype in ["<f2", "<f4", "<f8", ">f8", "i1", "u1", ">i2", "<u4", "<i8"]:
        name = np.dtype(dtype).name + ("-big" if dtype[0] == ">" else "")
        np.save(out / f"{name}.npy", X.astype(dtype))
    np.save(out / "fortran.npy", np.asfortranarray(X.astype(float)))
    np.save(out / "cube.npy", np.asfortranarray(np.arange(-12, 12, dtype="<i2").reshape(2, 3, 4)))
    np.save(out / "halves.npy", np.array([2**-24, -0.333251953125, 65504, np.inf], "<f2"))
    np.save(out / "complex.npy", X.astype(complex))
    np.save(out / "objects.npy", X.astype(object))
    with (out / "version-2.npy").open("wb") as file:
        np.lib.format.write_array(file, X, version=(2, 0))


def save_npz(out):
    for layout in ["csr", "csc", "coo", "bsr"]:
        sparse.save_npz(out / f"{layout}.npz", sparse.csr_matrix(X).asformat(layout))
    untidy = sparse.csr_array(([7, 1, 2, 60, 3, 40], [3, 0, 3, 1, 2, 1], [0, 2, 2, 6]), X.shape)
    sparse.save_npz(out / "untidy.npz", untidy, compressed=False)
    np.savez(
        out / "stray.npz", format="csr", shape=X.shape, data=[1], indices=[4], indptr=[0] + [1] * 3
    )
    np.savez_compressed(out / "one.npz", X)
    np.savez(out / "two.npz", scaled=X - 1, counts=X)


def save_h5ad(out):
    frames = {"obs": pd.DataFrame(index=IDENTIFIERS), "var": pd.DataFrame(index=BARCODES)}
    anndata.settings.allow_write_nullable_strings = True
    anndata.AnnData(X.astype("f4"), **frames).write_h5ad(out / "dense.h5ad")
    anndata.AnnData(sparse.csr_matrix(X), **frames).write_h5ad(out / "csr.h5ad", compression="gzip")
    layered = anndata.AnnData(X - 1.0, layers={"counts": sparse.csc_matrix(X)}, **frames)
    layered.raw = anndata.AnnData(sparse.csr_matrix(X), **frames)
    layered.write_h5ad(out / "layers.h5ad")


def save_tenx(path, genomes, identifiers, symbols):
    """Cell Ranger's layout, after its documentation, with strings of fixed length."""
    columns = sparse.csc_matrix(X)
    with h5py.File(path, "w") as file:
        for group in map(file.create_group, genomes):
            for part in ["data", "indices", "indptr", "shape"]:
                group.create_dataset(part, data=getattr(columns, part), compression="gzip")
            for name, texts in {
                "barcodes": BARCODES,
                identifiers: IDENTIFIERS,
                symbols: SYMBOLS,
            }.items():
                group[name] = np.char.encode(texts, "utf-8")


def main():
    out = Path(sys.argv[1])
    out.mkdir(parents=True, exist_ok=True)
    save_npy(out)
    save_npz(out)
    save_h5ad(out)
    save_tenx(out / "tenx.h5", ["matrix"], "features/id", "features/name")
    save_tenx(out / "tenx-genomes.h5", ["hg19", "mm10"], "genes", "gene_names")
    with h5py.File(out / "other.h5", "w") as file:
        large = file.create_dataset("large", (9000, 1000), "u1", chunks=(700, 10), compression=9)
        large[::1000, 7] = np.arange(1, 10)
        large[-1, -1] = 10

    # Most of a small HDF5 file is padding.
    for path in [*out.glob("*.h5ad"), out / "tenx-genomes.h5", out / "float64.npy"]:
        path.with_name(path.name + ".gz").write_bytes(gzip.compress(path.read_bytes(), mtime=0))
        if path.name not in ["csr.h5ad", "float64.npy"]:
            path.unlink()


if __name__ == "__main__":
    main()
