"""Save one set of synthetic draws in the ways that NumPy's and MATLAB's users do, and as CSV.

Usage: draw_arrays.py tests/reference/draw-arrays. Needs numpy, scipy, h5py and pandas.
"""

import gzip
import io
import itertools
import sys
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
from scipy import io as matlab

RANDOM = np.random.default_rng(1)
DRAWS = (RANDOM.normal(size=(4, 100, 3)) + np.array([0, 10, -5])).round(1)  # chain, draw, variable


def save_tables(out):
    table = pd.DataFrame(DRAWS.reshape(-1, 3), columns=list("abc"))
    table[:100].to_csv(out / "first.csv", index=False)
    table.assign(chain=np.repeat(range(4), 100)).to_csv(out / "all.csv", index=False)


def save_matlab(out):
    cells = np.empty((1, 4), object)
    cells[0, :] = list(DRAWS)
    files = {
        "".join("cdv"[axis] for axis in axes): {"x": DRAWS.transpose(axes)}
        for axes in itertools.permutations(range(3))
    } | {
        "alike": {"x": (DRAWS - DRAWS.mean(axis=(0, 1)).round()).transpose(1, 2, 0)},
        "wide": {"x": DRAWS[0].T},
        "cells": {"x": cells},
        "struct": {"samples": {"mu": DRAWS[..., 0], "theta": DRAWS[..., 1:]}},
        "vectors": {"mu": DRAWS[0, :, 0], "theta": DRAWS[0, :, 1:]},
        "columns": {name: DRAWS[..., i].T for i, name in enumerate("abc")},
    }
    for name, variables in files.items():
        matlab.savemat(out / f"{name}.mat", variables, do_compression=True)


def save_numpy(out):
    flat = {"mu": DRAWS[0, :, 0], "theta": DRAWS[0, :, 1:]}
    walks = RANDOM.normal(size=(16, 20, 2)).cumsum(axis=0) + 9 * RANDOM.normal(size=(20, 2))
    for name, arrays in {
        "numpyro": {"mu": DRAWS[..., 0], "theta": DRAWS[..., 1:], "diverging": DRAWS[..., 0] > 2},
        "flat": flat | {"y": np.arange(7.0), "iteration": np.arange(100)},
        "chains": {f"chain{i + 1}": chain for i, chain in enumerate(DRAWS)},
        "many": {f"v{i}": DRAWS[0, :, i % 3] for i in range(18)},
        "runs": {f"fit{i + 1}": chain for i, chain in enumerate(DRAWS)},
        "weight": {"mu": DRAWS[0, :, 0], "weight": DRAWS[0, :, 1], "nu": DRAWS[0, :, 2]},
        "turing": {"x": DRAWS.transpose(1, 2, 0)},
        "walkers": {"x": (walks + np.array([0, 100])).round(1)},
    }.items():
        np.savez_compressed(out / f"{name}.npz", **arrays)


def save_sequences(out):
    steps = np.arange(12.0).reshape(6, 2) ** 2
    np.savez(out / "episodes.npz", episode_10=steps[3:], episode_2=steps[:3], lengths=[3, 3])
    np.savez(out / "unnamed.npz", steps[:2], steps[2:])
    np.savez(out / "sensors.npz", imu1=steps[:3], imu2=steps[3:])
    matlab.savemat(out / "trials.mat", {"a1": steps[:2].T, "a2": steps[2:].T})
    waves = np.sin(np.arange(40)[:, None, None] / 9 + 6 * RANDOM.random((2, 3))).round(2)
    matlab.savemat(out / "stack.mat", {"x": waves}, do_compression=True)


def save_bilby(out):
    """The layout of Result.save_to_file(extension="hdf5"), less what is not read."""
    for sampler in ["emcee", "dynesty"]:
        contents = io.BytesIO()
        with h5py.File(contents, "w") as file:
            file.update(sampler=sampler, search_parameter_keys=list("abc"))
            draws = DRAWS.reshape(-1, 3) if sampler == "emcee" else DRAWS[0]
            file.update({f"posterior/{name}": draws[:, i] for i, name in enumerate("abc")})
            if sampler == "emcee":
                file["walkers"] = np.zeros((4, 120, 3))
            else:
                file["nested_samples/a"] = np.zeros(300)
        (out / f"bilby-{sampler}.hdf5.gz").write_bytes(gzip.compress(contents.getvalue(), mtime=0))


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(exist_ok=True)
    for save in [save_tables, save_matlab, save_numpy, save_sequences, save_bilby]:
        save(folder)
