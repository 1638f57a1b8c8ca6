"""Save synthetic arrays in MATLAB files, NumPy archives and other containers, with real writers.

Usage: array_files.py tests/reference/array-files. Needs numpy, scipy, h5py, hdf5storage, pandas and
anndata. tests/io/array-files.c holds the same numbers. Octave saved two more files of X, with
"save -v7 octave.mat X" and "save -hdf5 octave.h5 X".
"""

import gzip
import io
import sys
import tarfile
import zipfile
from pathlib import Path

import anndata
import h5py
import hdf5storage
import numpy as np
import pandas as pd
from scipy import io as matlab
from scipy import sparse

X = np.array([[1.0, 0, 7], [0, 4, 0], [0, 100, 3], [5, 2, 0]])
CUBE = np.arange(1.0, 25).reshape(2, 3, 4)
CSV = b"a,b,c\n1,0,7\n0,4,0\n0,100,3\n5,2,0\n"


def compress(path):
    path.with_name(path.name + ".gz").write_bytes(gzip.compress(path.read_bytes(), mtime=0))
    path.unlink()


def cells(*matrices):
    array = np.empty((1, len(matrices)), object)
    for i, matrix in enumerate(matrices):
        array[0, i] = matrix
    return array


def save_mat(out):
    for name, variables in {
        "double": {"X": X, "rate": 50.0, "title": "text"},
        "int16": {"X": X.astype("i2")},
        "single": {"X": X.astype("f4")},
        "logical": {"X": X > 2},
        "sparse": {"X": sparse.csc_matrix(X)},
        "sparse-logical": {"X": sparse.csc_matrix(X > 2)},
        "struct": {"data": {"name": "text", "X": X}},
        "two": {"X": X, "Y": 2 * X},
        "with-vector": {"t": np.arange(4.0), "X": X},
        "wide": {"X": X.T},
        "cube": {"X": CUBE},
        "cells": {"trials": cells(X[:2].T, X.T)},
        "complex": {"X": X * 1j},
    }.items():
        matlab.savemat(out / f"{name}.mat", variables, do_compression=name != "double")
    matlab.savemat(out / "version-4.mat", {"X": X}, format="4")
    for name, variables in {
        "struct": {"data": {"name": "text", "X": X.astype("f4")}},
        "cube": {"X": CUBE},
        "cells": {"trials": cells(X[:2].T, X.T)},
        "sparse": {},
    }.items():
        path = out / f"hdf5-{name}.mat"
        hdf5storage.savemat(str(path), variables | {"rate": 50.0}, store_python_metadata=False)
        if name == "sparse":  # hdf5storage writes none, so this follows MATLAB's layout.
            with h5py.File(path, "a") as file:
                group, matrix = file.create_group("X"), sparse.csc_matrix(X)
                group.attrs.update(MATLAB_class=np.bytes_("double"), MATLAB_sparse=np.uint64(4))
                group.update(data=matrix.data, ir=matrix.indices, jc=matrix.indptr)
        compress(path)


def save_numpy(out):
    np.savez(out / "one.npz", X=X, names=np.array(["a", "b", "c"]), rate=50)
    np.savez_compressed(out / "two.npz", X=X, Y=2 * X)
    np.savez(out / "log-prob.npz", samples=X, log_prob=np.arange(4.0))
    np.savez(out / "weights.npz", samples=X, weights=np.arange(4.0))
    np.save(out / "cube.npy", CUBE)
    np.save(out / "stack.npy", np.asfortranarray(CUBE.transpose(2, 0, 1)))
    np.save(out / "steps.npy", X)
    compress(out / "steps.npy")


def save_zip(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in members.items():
            archive.writestr(zipfile.ZipInfo(name), contents)


def save_tar(path, members):
    with tarfile.open(path, "w") as archive:
        for name, contents in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(contents)
            archive.addfile(member, io.BytesIO(contents))
    compress(path)


def save_archives(out):
    save_zip(out / "mac.zip", {"d/": b"", "d/x.csv": CSV, "__MACOSX/d/._x.csv": b"\0\5\26\7"})
    save_zip(out / "two.zip", {"x.csv": CSV, "y.csv": CSV})
    save_zip(out / "mat.zip", {"README.txt": b"text", "x.mat": (out / "int16.mat").read_bytes()})
    save_zip(out / "zarr.zip", {"X/0.0": b"", "X/.zarray": b"{}"})
    save_tar(out / "mac.tar", {"._x.csv": b"\0\5\26\7", "../x.csv": CSV})
    matrix = io.BytesIO()
    matlab.mmwrite(matrix, sparse.coo_matrix(X))
    features = "".join(f"{i}\t{s}\t{t}\n" for i, s, t in zip("1234", SYMBOLS, TYPES, strict=True))
    members = {"m/features.tsv": features.encode(), "m/matrix.mtx": matrix.getvalue()}
    save_tar(out / "tenx.tar", members | {"m/barcodes.tsv": b"a\nb\nc\n"})


SYMBOLS = ["CD4", "CD4", "ACTB", "sg1"]
TYPES = ["Gene Expression", "Antibody Capture", "Gene Expression", "CRISPR Guide Capture"]


def save_hdf5(out):
    with h5py.File(out / "tenx.h5", "w") as file:
        matrix = sparse.csc_matrix(X)
        for part in ["data", "indices", "indptr", "shape"]:
            file[f"matrix/{part}"] = getattr(matrix, part)
        file["matrix/barcodes"] = np.array(list("abc"), "S")
        for part, texts in {"id": list("1234"), "name": SYMBOLS, "feature_type": TYPES}.items():
            file[f"matrix/features/{part}"] = np.array(texts, "S")
    compress(out / "tenx.h5")

    cells = anndata.AnnData(X.T, obs=pd.DataFrame(index=list("abc")))
    cells.var.index = pd.CategoricalIndex(["z", "y", "z", "w"])
    cells.write_h5ad(out / "categorical.h5ad", compression="lzf")
    compress(out / "categorical.h5ad")

    types = pd.DataFrame({"feature_types": pd.Categorical(TYPES)}, index=list("wxyz"))
    anndata.AnnData(X.T, var=types).write_h5ad(out / "antibodies.h5ad")
    compress(out / "antibodies.h5ad")

    # Long enough for LZF to pay, or h5py would store the chunks as they are.
    names = pd.DataFrame(index=[f"cell {i}" for i in range(300)])
    anndata.AnnData(np.tile(X.T, (100, 1)), obs=names).write_h5ad(
        out / "lzf.h5ad", compression="lzf"
    )
    compress(out / "lzf.h5ad")

    with h5py.File(out / "latest.h5", "w", libver="latest") as file:
        file.create_dataset("X", data=X, compression="gzip")
    with h5py.File(out / "cells.loom", "w") as file:
        file["matrix"] = X
        file.create_group("row_attrs")


def save_annotated(out):
    """Cell j is of type j % 3, and has only that type's genes. tests/nmf/meaning.c reads it."""
    cell, gene = np.ogrid[:30, :12]
    counts = (cell % 3 == gene % 3) * (12 - gene) * (1 + cell // 3) * (3 - cell % 3)
    kinds = [["T", "B", "NK"][j % 3] for j in range(29)] + [None]
    obs = {
        "cell_type": pd.Categorical(kinds, ["B", "unseen", "NK", "T"]),
        "depth": counts.sum(axis=1) / 7,
        "batch": pd.array([None] + [2] * 14 + [1] * 15, "Int64"),
        "barcode": [f"AC{j}" for j in range(30)],
    }
    anndata.AnnData(
        sparse.csr_matrix(counts, dtype="f4"),
        obs=pd.DataFrame(obs, index=[f"cell{j}" for j in range(30)]),
        var=pd.DataFrame(index=[f"gene{i}" for i in range(12)]),
    ).write_h5ad(out / "annotated.h5ad")
    compress(out / "annotated.h5ad")


def save_swollen(out):
    hdf5storage.savemat(str(out / "vast.mat"), {"rate": 50.0}, store_python_metadata=False)
    with h5py.File(out / "vast.mat", "a") as file:
        vast = file.create_dataset("X", (20000, 20000), "f8", chunks=(100, 100))
        vast.attrs["MATLAB_class"] = np.bytes_("double")
    compress(out / "vast.mat")

    header = io.BytesIO()
    description = {"descr": "<f8", "fortran_order": False, "shape": (2000000, 2000000)}
    np.lib.format.write_array_header_1_0(header, description)
    save_zip(out / "vast.npz", {"X.npy": header.getvalue()})

    with tarfile.open(out / "bomb.tar.bz2", "w:bz2") as archive, open("/dev/zero", "rb") as zeros:
        member = tarfile.TarInfo("x.csv")
        member.size = 260 << 20
        archive.addfile(member, zeros)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(exist_ok=True)
    for save in [save_mat, save_numpy, save_archives, save_hdf5, save_annotated, save_swollen]:
        save(folder)
    pd.DataFrame(X).to_pickle(folder / "frame.pkl")
    pd.DataFrame(X, columns=list("abc")).to_stata(folder / "frame.dta")
