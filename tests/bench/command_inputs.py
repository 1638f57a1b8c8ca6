"""Writes the files on which whole commands are timed. Each is of a kind that scientists have."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import numpy as np
import scipy.io
import scipy.signal
import scipy.sparse
from numpy.random import Generator, default_rng
from numpy.typing import NDArray

N_BLOCKS = 100
Block = TypeVar("Block")


def in_blocks(n_blocks: int, draw: Callable[[Generator], Block]) -> list[Block]:
    """Each block has a seed of its own, so the threads change nothing."""
    with ThreadPoolExecutor() as threads:
        return list(threads.map(draw, default_rng(2).spawn(n_blocks)))


def write_dense_counts(path: Path, n_rows: int, n_columns: int, rank: int) -> None:
    h = default_rng(1).gamma(0.5, size=(rank, n_columns))

    def draw(random: Generator) -> NDArray[np.float32]:
        w = random.gamma(0.5, size=(max(n_rows // N_BLOCKS, 1), rank))
        return np.asarray(random.poisson(w @ h), np.float32)

    np.save(path, np.vstack(in_blocks(N_BLOCKS, draw)))


def draw_sparse_counts(
    n_rows: int, n_columns: int, rank: int, depth: float
) -> scipy.sparse.csr_matrix:
    random = default_rng(1)
    h = random.gamma(0.3, size=(rank, n_columns)) * random.gamma(0.4, size=n_columns) * depth

    def draw(random: Generator) -> scipy.sparse.csr_matrix:
        w = random.gamma(0.3, size=(max(n_rows // N_BLOCKS, 1), rank))
        return scipy.sparse.csr_matrix(random.poisson(w @ h), dtype=np.float32)

    return scipy.sparse.vstack(in_blocks(N_BLOCKS, draw))


def write_sparse_counts(path: Path, n_rows: int, n_columns: int, rank: int, depth: float) -> None:
    counts = draw_sparse_counts(n_rows, n_columns, rank, depth)
    if path.suffix == ".csv":
        np.savetxt(path, counts.toarray(), "%d", ",")
    else:
        scipy.sparse.save_npz(path, counts, compressed=False)


def write_single_cells(path: Path, n_genes: int, n_cells: int, rank: int) -> None:
    """Genes by cells, each cell scaled to 10,000 counts, and then log(1 + x)."""
    cells = draw_sparse_counts(n_cells, n_genes, rank, depth=0.24)
    depths = np.maximum(np.asarray(cells.sum(axis=1)), 1)
    scipy.io.mmwrite(path, cells.multiply(1e4 / depths).log1p().T, precision=6)


def write_spectra(path: Path, n_bands: int, n_pixels: int, rank: int) -> None:
    """Mixtures of smooth spectra that are much alike, which is what makes NMF crawl."""
    random, bands = default_rng(1), np.linspace(0, 1, n_bands)[:, None, None]
    centres, widths = random.random((rank, 4)), random.uniform(0.1, 0.4, (rank, 4))
    spectra = 0.1 + np.exp(-(((bands - centres) / widths) ** 2)).mean(axis=2)
    mixed = spectra @ random.dirichlet(np.full(rank, 0.5), n_pixels).T
    np.savetxt(path, np.abs(mixed + random.normal(0, 0.005, mixed.shape)), "%.5f", ",")


def write_labelled(path: Path, values: NDArray[np.float64], noun: str) -> None:
    lines = [["class", *(f"{noun}{j + 1}" for j in range(values.shape[1]))]]
    lines += [[f"class{i + 1}", *(f"{value:.9g}" for value in row)] for i, row in enumerate(values)]
    path.write_text("".join("\t".join(line) + "\n" for line in lines), encoding="utf-8")


def draw_cohort(
    n_classes: int, n_samples: int, n_signatures: int, seed: int = 1
) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.float64]]:
    """Counts, signatures and exposures. As in real catalogues, most signatures are peaked, and
    every tenth is flat and like the other flat ones. Tumours have 300 to 30,000 mutations."""
    random = default_rng(seed)
    w = random.gamma(random.uniform(0.05, 0.5, n_signatures), size=(n_classes, n_signatures))
    w[:, ::10] = random.gamma(3, size=(n_classes, 1)) * random.gamma(6, size=w[:, ::10].shape)
    w /= w.sum(axis=0)
    prevalence = np.zeros(n_signatures)
    prevalence[:20] = 0.9 / np.arange(1, 21) ** 0.6
    h = random.gamma(1, size=(n_signatures, n_samples))
    h[1:] *= random.random(h[1:].shape) < prevalence[1:, None]
    h *= 300 * 100 ** random.random(n_samples) / h.sum(axis=0)
    return random.poisson(w @ h).astype(float), w, h


def write_cohort(path: Path, n_classes: int, n_samples: int, n_signatures: int) -> None:
    counts, signatures, _ = draw_cohort(n_classes, n_samples, n_signatures)
    write_labelled(path, counts, "tumour")
    write_labelled(Path(f"{path}.catalogue.tsv"), signatures, "signature")


def write_chains(path: Path, n_variables: int, n_draws: int, n_chains: int) -> None:
    """Chain by draw by variable, with an autocorrelation of 0.5 at the first lag."""

    def draw(random: Generator) -> NDArray[np.float64]:
        noise = random.standard_normal((n_chains, n_draws))
        return np.asarray(scipy.signal.lfilter([1], [1, -0.5], noise))

    np.save(path, np.ascontiguousarray(np.moveaxis(np.array(in_blocks(n_variables, draw)), 0, 2)))
