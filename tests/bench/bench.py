#!/usr/bin/env python3
"""Time Plateau and its peers on the same machine. See docs/performance.md."""

import argparse
import json
import sys
from pathlib import Path

import auto
import command_targets
import jobs
import live
import ranks
import solvers
import sweep
import window
from program import run_for_report

PARTS = ["commands", "solvers", "jobs", "live", "sweep", "auto", "ranks", "long-chain", "window"]
USUAL_PARTS = ["jobs", "commands", "solvers"]


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", required=True, help="plateau-bench, or a script that runs it")
    parser.add_argument("--cli", default="plateau-cli", help="the same for plateau-cli")
    parser.add_argument("--device", choices=["cpu", "cuda"], help="default: each that there is")
    parser.add_argument("--toy", action="store_true", help="use tiny sizes, which measure nothing")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write every figure here")
    parser.add_argument("--no-peers", action="store_true", help="time Plateau alone")
    parser.add_argument("--repeats", type=int, default=3, help="of each whole command")
    parser.add_argument("--inputs", type=Path, metavar="DIR", help="keep the commands' inputs here")
    parser.add_argument(
        "names",
        nargs="*",
        metavar="PART|KEY",
        help=f"{', '.join(PARTS)}, or single workloads (default: {' '.join(USUAL_PARTS)})",
    )
    return parser.parse_intermixed_args()


def find_devices(options):
    if options.device:
        return [options.device]
    best = run_for_report([options.program, "--toy", "M0"])["device"]
    return ["cpu"] if best == "cpu" else ["cuda", "cpu"]


def measure(options):
    devices = find_devices(options)
    names = options.names or USUAL_PARTS
    keys = [name for name in names if name not in {*PARTS, *command_targets.KEYS}]
    command_keys = [name for name in names if name in command_targets.KEYS]

    if "jobs" in names and "cpu" in devices:
        yield jobs.measure(options)
    if "live" in names:
        yield live.measure(options)
    if "ranks" in names and not ranks.can_run():
        print("There are no ranks to time without mpirun.\n")
    elif "ranks" in names:
        yield ranks.measure(options)
    if "window" in names:
        yield window.measure(options)
    if "long-chain" in names:
        yield ranks.measure_long_chain(options)
    if "auto" in names and "cuda" not in devices:
        print("There is no choice of device to check without a GPU.\n")
    elif "auto" in names:
        yield auto.measure(options)
    if command_keys or "commands" in names:
        import commands  # Only this part needs NumPy.

        for device in devices:
            yield commands.measure(options, device, command_keys)
    if keys:
        yield solvers.measure(options, devices[0], keys)
    for device in devices:
        if "solvers" in names:
            yield solvers.measure(options, device)
        if "sweep" in names:
            yield sweep.measure(options, device)


def main():
    options = parse_options()
    report = {"toy": options.toy, "tables": []}
    if options.toy:
        print("These are toy sizes, so the figures mean nothing.\n")

    # Each table is shown and saved as it comes, so that a run cut short keeps what it has.
    for table in measure(options):
        print(table.format(), flush=True)
        report["tables"].append({"title": table.title, **table.facts, "rows": table.rows})
        if options.json:
            options.json.write_text(json.dumps(report, indent=2) + "\n", encoding="utf-8")

    rows = [row for table in report["tables"] for row in table["rows"]]
    if failures := [f"{row['key']}: {row['error']}" for row in rows if "error" in row]:
        sys.exit("\n".join(failures))


if __name__ == "__main__":
    main()
