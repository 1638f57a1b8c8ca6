"""Whole jobs on the CPU, through plateau-cli: what surrounds a solver, in time and in memory."""

import math
import os
import statistics
import tempfile
from pathlib import Path

from inputs import draw_counts, draw_noise, write_dense, write_sparse
from program import run_job, time_workloads
from table import Column, Table, judge

EXAMPLES = Path(__file__).parents[2] / "resources" / "examples"
MEGABYTE = 1e6
FLOAT_BYTES = 4

COLUMNS = [
    Column("", "key"),
    Column("Ours", "value", "{:,.2f}"),
    Column("At most", "limit", "{:,.2f}"),
    Column("", "unit"),
    Column("", "verdict"),
    Column("What", "description"),
]


def make_row(key, value, limit, unit, description):
    row = {"key": key, "value": value, "limit": limit, "unit": unit, "description": description}
    return judge(row, value <= limit)


class Jobs:
    def __init__(self, options, folder):
        self.options, self.folder = options, folder
        self.input = folder / "input"
        self.empty_bytes = self.run(
            "nmf", write_dense(self.input, (8, 8), draw_counts)[0]
        ).peak_bytes

    def run(self, *arguments):
        return run_job(self.options, self.folder, *arguments, "--device=cpu")

    def size(self, n):
        return max(n // 200, 8) if self.options.toy else n

    def start_up(self):
        """The loader's own log tells whether CUDA's module was touched."""
        for kind, file in {"mtrnn": "strokes", "nmf": "faces", "mcmc": "chains"}.items():
            brief = ["--iterations=20"] if kind == "mtrnn" else []
            arguments = (self.options, self.folder, kind, EXAMPLES / f"{file}.csv", *brief)
            jobs = [run_job(*arguments) for _ in range(1 if self.options.toy else 5)]
            beyond = statistics.median(job.seconds - job.run["seconds"]["compute"] for job in jobs)
            row = make_row(f"J1/{kind}", beyond, 0.2, "s", "Start to exit, beyond computing")

            run_job(*arguments, environment=os.environ | {"LD_DEBUG": "files"})
            if "plateau-cuda" in (self.folder / "messages").read_text():
                row |= {"error": "A small job started CUDA.", "verdict": "FAILED"}
            yield row

    def storing(self):
        n_iterations = self.size(4000)
        path, _ = write_dense(self.input, (7, 101, 2), draw_noise)
        job = self.run("mtrnn", path, f"--iterations={n_iterations}", "--optimizer=adam")
        bare = time_workloads(self.options, "cpu", ["M0"])[1]["M0"]["milliseconds"]
        ratio = job.run["seconds"]["compute"] * 1000 / n_iterations / bare
        yield make_row("J2", ratio, 1.05, "x", "M0 as a run that stores every point, over M0")

    def plots(self):
        limits = {"P1": 1000 / 30, "P2": 1000, "P3": 100}
        for key, result in time_workloads(self.options, "cpu", limits)[1].items():
            time = result.get("milliseconds", math.inf)
            yield result | make_row(key, time, limits[key], "ms", result["description"])

    def run_nmf(self, n_rows, *flags):
        path, n_bytes = write_dense(self.input, (self.size(n_rows), self.size(4000)), draw_counts)
        return self.run("nmf", path, "--max-iterations=10", *flags), n_bytes

    def run_mcmc(self, n_draws):
        path, n_bytes = write_dense(self.input, (4, self.size(n_draws), 64), draw_noise)
        return self.run("mcmc", path, "--draw-axis=1"), n_bytes

    def run_mtrnn(self, n_sequences):
        shape = (self.size(n_sequences), self.size(1000), 32)
        path, n_bytes = write_dense(self.input, shape, draw_noise)
        return self.run("mtrnn", path, "--iterations=2"), n_bytes

    def growth(self, kind, small, large):
        """Memory is counted whole here, since a small job may fit the slack of an empty one."""
        for what, field in {"time": "seconds", "memory": "peak_bytes"}.items():
            ratio = getattr(large, field) / getattr(small, field)
            yield make_row(f"J3/{kind}-{what}", ratio, 12, "x", f"The {what} of ten times the data")

    def memory(self, name, job, n_bytes, allowed_bytes):
        used = (job.peak_bytes - self.empty_bytes) / MEGABYTE
        what = f"Peak memory above an empty run, for {n_bytes / MEGABYTE:.0f} MB of input"
        return make_row(f"J4/{name}", used, allowed_bytes / MEGABYTE, "MB", what)

    def nmf(self):
        def factor_bytes(n_rows, n_columns, rank):
            return (8 + FLOAT_BYTES) * (n_rows + n_columns) * rank

        small, _ = self.run_nmf(1600, "--loss=frobenius")
        large, n_bytes = self.run_nmf(16_000, "--loss=frobenius")
        yield from self.growth("nmf", small, large)
        yield self.memory("nmf", large, n_bytes, 1.5 * n_bytes + factor_bytes(16_000, 4000, 5))

        job, n_bytes = self.run_nmf(16_000, "--solver=bld-mult", "--rank=2")
        allocation = n_bytes / 8 * 2 * FLOAT_BYTES
        allowed = 1.5 * n_bytes + factor_bytes(16_000, 4000, 2) + allocation
        yield self.memory("bld", job, n_bytes, allowed)

        shape = (self.size(110_000), self.size(20_000))
        path, n_bytes = write_sparse(self.input, shape, spacing=50)
        job = self.run("nmf", path, "--max-iterations=10", "--loss=frobenius")
        yield self.memory("nmf-sparse", job, n_bytes, 2.5 * n_bytes + factor_bytes(*shape, 5))

    def mcmc(self):
        small, _ = self.run_mcmc(25_000)
        large, n_bytes = self.run_mcmc(250_000)
        workspace = 8 * n_bytes / 64 * large.run["parameters"]["threads"]
        yield from self.growth("mcmc", small, large)
        yield self.memory("mcmc", large, n_bytes, 1.3 * n_bytes + workspace)

    def mtrnn(self):
        n_units = 32 + 60 + 20
        small, _ = self.run_mtrnn(200)
        large, n_bytes = self.run_mtrnn(2000)
        n_values = 4 * (n_bytes / 8 / 32) * n_units + 4 * n_units * (n_units + 2000)
        yield from self.growth("mtrnn", small, large)
        yield self.memory("mtrnn", large, n_bytes, FLOAT_BYTES * n_values)


def measure(options):
    with tempfile.TemporaryDirectory() as folder:
        jobs = Jobs(options, Path(folder))
        parts = [jobs.start_up, jobs.storing, jobs.nmf, jobs.mcmc, jobs.mtrnn, jobs.plots]
        rows = [row for part in parts for row in part()]
    return Table("Whole jobs on the CPU", COLUMNS, rows, {})
