"""Jobs shared between two MPI ranks, and a chain larger than its memory limit."""

import os
import shutil
import statistics
import tempfile
from pathlib import Path

from inputs import draw_counts, draw_noise, write_dense
from program import run_job
from table import Column, Table, judge

GIGABYTE = 1e9
# Bound, or the checksum of one rank's input would have the second core to itself.
LAUNCHER = ["mpirun", "--bind-to", "core", "-n"]
AS_ANY_USER = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}

N_REPEATS = 5
LEAST_SPEED_UP = 1.6
MOST_MEMORY_SHARE = 0.6
CHAIN_BYTES, CHAIN_LIMIT_BYTES = 10 * GIGABYTE, 2 * GIGABYTE

COLUMNS = [
    Column("", "key"),
    Column("Ours", "value", "{:,.2f}"),
    Column("Target", "target"),
    Column("", "verdict"),
    Column("What", "description"),
]


class Ranks:
    def __init__(self, options, folder):
        self.options, self.folder = options, folder

    def write(self, shape, draw):
        shape = tuple(max(n // 100, min(n, 8)) if self.options.toy else n for n in shape)
        return write_dense(self.folder / "input", shape, draw)

    def run(self, *arguments, launcher=()):
        return run_job(
            self.options,
            self.folder,
            *arguments,
            "--device=cpu",
            launcher=launcher,
            environment=os.environ | AS_ANY_USER,
        )

    def compare(self, *arguments, splits_data=True):
        kind = arguments[0]
        pairs = [
            [self.run(*arguments, "--threads=1", launcher=[*LAUNCHER, n]) for n in "12"]
            for _ in range(1 if self.options.toy else N_REPEATS)
        ]
        alone, shared = (
            statistics.median(pair[side].run["seconds"]["total"] for pair in pairs)
            for side in range(2)
        )
        row = {
            "key": f"T1/{kind}",
            "value": alone / shared,
            "target": f"at least {LEAST_SPEED_UP}",
            "description": f"Speed of two ranks: {shared:.1f} s, from {alone:.1f} s",
        }
        yield judge(row, row["value"] >= LEAST_SPEED_UP)

        if splits_data:
            whole, each = (job.peak_bytes / GIGABYTE for job in pairs[0])
            row = {
                "key": f"T2/{kind}",
                "value": each / whole,
                "target": f"at most {MOST_MEMORY_SHARE}",
                "description": f"Memory of the larger rank: {each:.2f} GB, from {whole:.2f} GB",
            }
            yield judge(row, row["value"] <= MOST_MEMORY_SHARE)

    def mtrnn(self):
        path, _ = self.write((64, 200, 16), draw_noise)
        flags = ["--fast=400", "--slow=100", "--iterations=40"]
        return self.compare("mtrnn", path, *flags, splits_data=False)

    def nmf(self):
        path, _ = self.write((20_000, 4000), draw_counts)
        flags = ["--rank=16", "--solver=mu", "--loss=kl", "--init=random", "--tolerance=0"]
        return self.compare("nmf", path, *flags, "--max-iterations=40")

    def mcmc(self):
        path, _ = self.write((4, 50_000, 800), draw_noise)
        return self.compare("mcmc", path, "--draw-axis=1")

    def long_chain(self):
        n_variables = 1000
        path, n_bytes = self.write((int(CHAIN_BYTES) // 8 // n_variables, n_variables), draw_noise)
        job = self.run("mcmc", path, f"--memory-limit={CHAIN_LIMIT_BYTES / GIGABYTE}GB")
        row = {
            "key": "T3",
            "value": job.peak_bytes / GIGABYTE,
            "target": f"at most {CHAIN_LIMIT_BYTES / GIGABYTE:g}",
            "description": f"Peak GB for a chain of {n_bytes / GIGABYTE:.0f} GB, "
            f"which took {job.seconds:.0f} s",
        }
        return judge(row, job.peak_bytes <= CHAIN_LIMIT_BYTES)


def can_run():
    return shutil.which(LAUNCHER[0]) is not None


def measure(options):
    with tempfile.TemporaryDirectory() as folder:
        ranks = Ranks(options, Path(folder))
        rows = [*ranks.mtrnn(), *ranks.nmf(), *ranks.mcmc()]
    return Table("Two MPI ranks of one thread, against one", COLUMNS, rows, {})


def measure_long_chain(options):
    with tempfile.TemporaryDirectory() as folder:
        row = Ranks(options, Path(folder)).long_chain()
    return Table("Larger than memory", COLUMNS, [row], {})
