"""Runs plateau-bench and plateau-cli, and reads their JSON."""

import json
import os
import shlex
import subprocess
import sys
import time
from typing import NamedTuple


def run_for_report(command, environment=None):
    try:
        process = subprocess.run(
            command, stdout=subprocess.PIPE, text=True, check=False, env=environment
        )
    except OSError as error:
        sys.exit(f"Cannot run {command[0]}: {error.strerror}.")
    try:
        return json.loads(process.stdout)
    except json.JSONDecodeError:
        sys.exit(f"{command[0]} ended with status {process.returncode} and no report.")


def time_workloads(options, device, keys, *flags, environment=None):
    """Return the device's model, and what plateau-bench says of each key."""
    toy = ["--toy"] if options.toy else []
    report = run_for_report([options.program, "--device", device, *toy, *flags, *keys], environment)
    return report["model"], {workload["key"]: workload for workload in report["workloads"]}


class Job(NamedTuple):
    run: dict  # As in run.json.
    seconds: float  # From start to exit.
    peak_bytes: int


def run_job(options, folder, *arguments, environment=None, launcher=()):
    """Run plateau-cli with a history of its own.

    Linux counts this process's memory into the peak, so call this before importing the peers.
    """
    history = folder / f"{time.monotonic_ns()}.db"
    command = [*launcher, options.cli, *map(str, arguments), "--json", f"--history={history}"]
    start = time.perf_counter()
    with (
        (folder / "messages").open("w+") as messages,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=messages, env=environment) as job,
    ):
        output = job.stdout.read()
        _, status, usage = os.wait4(job.pid, 0)
        seconds = time.perf_counter() - start
        if status != 0:
            messages.seek(0)
            sys.exit(f"{shlex.join(command)} failed.\n{messages.read()}")
    return Job(json.loads(output), seconds, usage.ru_maxrss * 1024)
