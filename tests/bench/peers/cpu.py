"""The peers on the CPU, each free to use every core."""

import io
import tempfile
import warnings
from functools import partial
from pathlib import Path

import arviz
import jax
import numpy as np
import pandas as pd
import pyarrow.csv
import scipy.signal
import scipy.sparse
import sklearn.decomposition
import uproot
import xlsxwriter

from . import Work, median_milliseconds, mtrnn

VERSIONS = {
    module.__name__: module.__version__ for module in (arviz, jax, pd, pyarrow, sklearn, uproot)
}
RANK = 16
BAND_ROWS = 64
N_BASKETS = 50


def measure(peer, toy=False, tf32=False):
    with jax.default_device(jax.devices("cpu")[0]), warnings.catch_warnings(action="ignore"):
        return median_milliseconds(peer(toy), jax.block_until_ready, n_batches=5, calls_per_batch=1)


def rates():
    """Return the operations that BLAS does in a millisecond. The data may well fit the cache."""
    square = np.ones((2048, 2048), np.float32)
    return {"exact": 2 * len(square) ** 3 / measure(lambda _: Work(lambda: square @ square))}


def dense_counts(toy):
    return np.random.default_rng(1).poisson(8, (60, 40) if toy else (5000, 2000)).astype(np.float32)


def sparse_counts(toy):
    shape = (200, 100) if toy else (20_000, 5000)
    return scipy.sparse.random_array(shape, density=0.02, format="csr", dtype=np.float32, rng=1)


def nmf_sklearn(make_x, solver, loss, n_iterations, toy):
    x, random = make_x(toy), np.random.default_rng(2)
    w = random.random((x.shape[0], RANK), np.float32)
    h = random.random((RANK, x.shape[1]), np.float32)
    settings = {"solver": solver, "beta_loss": loss, "max_iter": n_iterations, "tol": 0}
    fit = partial(sklearn.decomposition.non_negative_factorization, init="custom", **settings)
    return Work(lambda: fit(x, w.copy(), h.copy(), RANK), n_iterations)


def n4k_numpy(toy):
    """A band of rows at a time, which stays in the cache for the steps of both factors."""
    x, random = dense_counts(toy), np.random.default_rng(2)
    w = random.random((x.shape[0], RANK), np.float32)
    h = random.random((RANK, x.shape[1]), np.float32)
    room = np.empty((BAND_ROWS, x.shape[1]), np.float32)

    def divide_by_fit(band, rows):
        fit = np.matmul(rows, h, out=room[: len(rows)])
        return np.divide(band, fit, out=fit)

    def iterate():
        numerators, totals = np.zeros_like(h), h.sum(axis=1)
        for first in range(0, len(x), BAND_ROWS):
            band, rows = x[first : first + BAND_ROWS], w[first : first + BAND_ROWS]
            rows *= divide_by_fit(band, rows) @ h.T / totals
            numerators += rows.T @ divide_by_fit(band, rows)
        np.multiply(h, numerators / w.sum(axis=0)[:, None], out=h)

    return Work(lambda: [iterate() for _ in range(10)], 10)


def c3_arviz(toy):
    noise = np.random.default_rng(1).normal(size=(4, 100, 3) if toy else (4, 10_000, 100))
    draws = scipy.signal.lfilter([1], [1, -0.9], noise, axis=1)
    posterior = arviz.convert_to_dataset({"x": draws})
    return Work(lambda: arviz.summary(posterior))


def make_columns(toy):
    random = np.random.default_rng(1)
    return {f"x{i}": random.normal(size=200 if toy else 200_000) for i in range(100)}


class Reading:
    """A file that lasts as long as the work of reading it."""

    def __init__(self, name, read):
        self.folder = tempfile.TemporaryDirectory()
        self.path, self.read = Path(self.folder.name, name), read

    def __call__(self):
        self.read(self.path)


def r1_pyarrow(toy):
    columns, block = make_columns(toy), io.BytesIO()
    reading = Reading("table.csv", pyarrow.csv.read_csv)

    # Formatting every row would take far longer than the timing, so a block of them is repeated.
    np.savetxt(block, np.transpose(list(columns.values()))[::N_BASKETS], "%.6g", ",")
    reading.path.write_bytes(f"{','.join(columns)}\n".encode() + block.getvalue() * N_BASKETS)
    return Work(reading)


def r2_uproot(toy):
    def read(path):
        threads = uproot.ThreadPoolExecutor()
        with uproot.open(path, decompression_executor=threads) as file:
            file["posteriors"].arrays(library="np")
        threads.shutdown()

    baskets = {name: np.split(values, N_BASKETS) for name, values in make_columns(toy).items()}
    reading = Reading("table.root", read)
    with uproot.recreate(reading.path) as file:
        tree = file.mktree("posteriors", dict.fromkeys(baskets, "f8"))
        for i in range(N_BASKETS):
            tree.extend({name: parts[i] for name, parts in baskets.items()})
    return Work(reading)


def r3_pandas(toy):
    reading = Reading("table.parquet", pd.read_parquet)
    pd.DataFrame(make_columns(toy)).to_parquet(reading.path)
    return Work(reading)


def r4_pandas(toy):
    values = np.random.default_rng(1).normal(size=(200 if toy else 100_000, 50))
    reading = Reading("table.xlsx", partial(pd.read_excel, engine="calamine"))
    with xlsxwriter.Workbook(reading.path, {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        for index, row in enumerate([[f"x{i}" for i in range(50)], *values.tolist()]):
            sheet.write_row(index, 0, row)
    return Work(reading)


def mtrnn_peers(sizes, n_iterations):
    defaults = {"activate": jax.numpy.tanh, "feedback": 0.9}
    scan = partial(mtrnn.jax_scan, sizes, unroll=1, n_iterations=n_iterations, **defaults)
    return {"JAX, compiled scan": scan}


def nmf_peers(*settings):
    return {"scikit-learn": partial(nmf_sklearn, *settings)}


BY_WORKLOAD = {
    "M0": mtrnn_peers(mtrnn.M0, 100),
    "M1d": mtrnn_peers(mtrnn.M1, 20),
    "N4h": nmf_peers(dense_counts, "cd", "frobenius", 40),
    "N4k": nmf_peers(dense_counts, "mu", "kullback-leibler", 10) | {"NumPy, in bands": n4k_numpy},
    "N5h": nmf_peers(sparse_counts, "cd", "frobenius", 20),
    "N5k": nmf_peers(sparse_counts, "mu", "kullback-leibler", 10),
    "C3": {"ArviZ": c3_arviz},
    "R1": {"pyarrow": r1_pyarrow},
    "R2": {"uproot": r2_uproot},
    "R3": {"pandas": r3_pandas},
    "R4": {"pandas, calamine": r4_pandas},
}
