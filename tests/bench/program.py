"""Runs the programs that time themselves and report in JSON."""

import json
import subprocess
import sys


def run_for_report(command):
    try:
        process = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    except OSError as error:
        sys.exit(f"Cannot run {command[0]}: {error.strerror}.")
    try:
        return json.loads(process.stdout)
    except json.JSONDecodeError:
        sys.exit(f"{command[0]} ended with status {process.returncode} and no report.")


def time_workloads(options, device, keys, *flags):
    """Return the device's model, and what plateau-bench says of each key."""
    toy = ["--toy"] if options.toy else []
    report = run_for_report([options.program, "--device", device, *toy, *flags, *keys])
    return report["model"], {workload["key"]: workload for workload in report["workloads"]}
