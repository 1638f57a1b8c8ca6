"""Whole commands at their defaults, from a file to the files of --out, beside scripts that give
the same answer. Both sides run in fresh processes, by the wall clock."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import command_answers
import command_inputs
from command_targets import BY_DEVICE, MOST_BUSY_SLOWDOWN, ON_A_BUSY_MACHINE, Command, Input
from program import Job, run_job
from table import Column, Table, judge

Row = dict[str, Any]

SCRIPTS = Path(__file__).parent / "peers" / "scripts"
REAL_FILES = Path(os.environ.get("PLATEAU_SHARED", Path(__file__).parents[3] / "shared"))
SAME_OBJECTIVE = 1.001

COLUMNS = [
    Column("", "key"),
    Column("Ours, s", "seconds", "{:.2f}"),
    Column("Read", "read", "{:.2f}"),
    Column("Compute", "compute", "{:.2f}"),
    Column("Write", "write", "{:.2f}"),
    Column("Start, exit", "rest", "{:.2f}"),
    Column("On", "device"),
    Column("Peer, s", "peer_seconds", "{:.2f}"),
    Column("Less imports", "peer_work_seconds", "{:.2f}"),
    Column("Ratio", "ratio", "{:.2f}x"),
    Column("Reach", "reach"),
    Column("", "verdict"),
    Column("Our answer", "answer", "{:.6g}"),
    Column("Peer's", "peer_answer", "{:.6g}"),
    Column("Fastest peer", "peer"),
]


@contextmanager
def every_core_busy() -> Iterator[None]:
    spin = [sys.executable, "-c", "while True: pass"]
    others = [subprocess.Popen(spin) for _ in os.sched_getaffinity(0)]
    try:
        yield
    finally:
        for other in others:
            other.kill()
            other.wait()


class Commands:
    def __init__(self, options: Namespace, device: str, folder: Path) -> None:
        self.options, self.device, self.folder = options, device, folder
        self.out = folder / "out"

    def find_input(self, wanted: Input) -> Path:
        if not wanted.writer:
            return REAL_FILES / wanted.name
        path: Path = (self.options.inputs or self.folder) / wanted.name
        if not path.exists():
            sizes = [min(n, 2000) // 4 + 1 if self.options.toy else n for n in wanted.sizes]
            getattr(command_inputs, wanted.writer)(path, *sizes, *wanted.settings)
        return path

    def run_ours(self, command: Command, *flags: str) -> Job:
        """Return the run of median time. The last one's files stay."""
        path = self.find_input(command.input)
        arguments = [command.kind, path, f"--out={self.out}", *flags]
        arguments += [flag.format(input=path) for flag in command.flags]
        if command.kind == "nmf":
            arguments += [f"--rank={command.rank}", f"--loss={command.loss}"]
            if ":" in command.rank:  # The peer's survey is by consensus.
                arguments.append("--rank-by=consensus")
        if self.device == "cpu":
            arguments.append("--device=cpu")
        jobs = []
        for _ in range(self.options.repeats):
            shutil.rmtree(self.out, ignore_errors=True)
            jobs.append(run_job(self.options, self.folder, *arguments))
        return sorted(jobs, key=lambda job: job.seconds)[len(jobs) // 2]

    def run_script(self, name: str, *arguments: object) -> Row:
        program = [sys.executable, "-W", "ignore"] if name.endswith(".py") else ["Rscript"]
        line = [*program, str(SCRIPTS / name), *map(str, arguments)]
        on_cpu = {"JAX_PLATFORMS": "cpu"} if self.device == "cpu" else {}
        start = time.perf_counter()
        output = subprocess.check_output(line, cwd=self.folder, env=os.environ | on_cpu)
        return {"name": name, "seconds": time.perf_counter() - start, **json.loads(output)}

    def run_peer(self, command: Command, name: str, answer: float) -> Row:
        """A peer that cannot watch for the goal first finds its iterations, off the clock."""
        goal = command.goal or answer * (SAME_OBJECTIVE if command.kind == "nmf" else 1)
        task = (self.find_input(command.input), command.rank, command.loss, goal)
        peer = self.run_script(name, *task, 0)
        if "needed_iterations" in peer:
            peer |= self.run_script(name, *task, peer["needed_iterations"])
        if not command.counts_imports:
            peer["seconds"] = peer["work_seconds"]
        return peer

    def compare(self, command: Command, row: Row) -> None:
        row["peers"] = [self.run_peer(command, name, row["answer"]) for name in command.peers]
        peer = min(row["peers"], key=lambda peer: peer["seconds"])
        row |= {f"peer_{key}": peer[key] for key in ("seconds", "work_seconds", "answer")}
        row |= {"peer": peer["name"], "ratio": peer["seconds"] / row["seconds"]}

    def measure(self, command: Command) -> Row:
        path = self.find_input(command.input)
        if not path.exists():
            return {"key": command.key, "verdict": f"skipped: no {path.name}"}

        job = self.run_ours(command)
        written = json.loads((self.out / "run.json").read_text(encoding="utf-8"))
        phases = {key: job.run["seconds"].get(key, 0) for key in ("read", "compute", "write")}
        row = {"key": command.key, "seconds": job.seconds, "device": job.run["device"], **phases}
        row["rest"] = job.seconds - sum(phases.values())
        row["reach"] = (
            f"{command.least_ratio:g}x" if command.least_ratio else f"{command.most_seconds:g} s"
        )
        try:
            row["answer"] = command_answers.BY_KIND[command.kind](path, self.out, written)
            if command.peers and not self.options.no_peers:
                self.compare(command, row)
        except (command_answers.WrongAnswerError, subprocess.CalledProcessError) as error:
            return dict(judge(row | {"error": str(error)}, False))

        if command.least_ratio and "ratio" not in row:
            return dict(judge(row, None))
        is_met = (
            row.get("ratio", 0) >= (command.least_ratio or 0)
            and job.seconds <= (command.most_seconds or job.seconds)
            and row["answer"] <= (command.goal or row["answer"])
        )
        return dict(judge(row, is_met))

    def measure_busy(self, key: str, command: Command) -> Row:
        if not self.find_input(command.input).exists():
            return {"key": key, "verdict": "skipped"}
        with every_core_busy():
            usual = self.run_ours(command).seconds
            alone = self.run_ours(command, "--threads=1").seconds
        row = {"key": key, "seconds": usual, "peer_seconds": alone, "ratio": alone / usual}
        row |= {"peer": "--threads 1", "reach": f"{1 / MOST_BUSY_SLOWDOWN:g}x"}
        return dict(judge(row, usual <= MOST_BUSY_SLOWDOWN * alone))


def measure(options: Namespace, device: str, keys: list[str]) -> Table:
    """With no @keys, every command of the device."""
    by_key = {command.key: command for command in BY_DEVICE[device]}
    busy = ON_A_BUSY_MACHINE if device == "cpu" else {}
    with tempfile.TemporaryDirectory() as folder:
        commands = Commands(options, device, Path(folder))
        rows = [
            commands.measure_busy(key, by_key[busy[key]])
            if key in busy
            else commands.measure(by_key[key])
            for key in [*by_key, *busy]
            if key in keys or not keys
        ]
    n_cores = len(os.sched_getaffinity(0))
    return Table(f"Whole commands on {device}, with {n_cores} cores", COLUMNS, rows, {})
