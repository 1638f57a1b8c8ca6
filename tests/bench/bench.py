#!/usr/bin/env python3
"""Time Plateau and its peers on the same machine, and print each workload's ratio."""

import argparse
import importlib
import json
import subprocess
import sys
import traceback
from pathlib import Path


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", required=True, help="plateau-bench, or a script that runs it")
    parser.add_argument("--device", choices=["cpu", "cuda"], help="default: the GPU, if any")
    parser.add_argument("--toy", action="store_true", help="use tiny sizes, which measure nothing")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write every time here")
    parser.add_argument("--no-peers", action="store_true", help="time Plateau alone")
    parser.add_argument("keys", nargs="*", metavar="KEY", help="workloads (default: all)")
    return parser.parse_intermixed_args()


def time_plateau(arguments):
    command = [arguments.program, *arguments.keys]
    if arguments.device:
        command += ["--device", arguments.device]
    if arguments.toy:
        command.append("--toy")

    try:
        process = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    except OSError as error:
        sys.exit(f"Cannot run {arguments.program}: {error.strerror}.")
    try:
        return json.loads(process.stdout)
    except json.JSONDecodeError:
        sys.exit(f"{arguments.program} ended with status {process.returncode} and no report.")


def time_peers(report):
    """Add the peers' times to the report. One that fails does not cost the others theirs."""
    try:
        peers = importlib.import_module("peers")
    except ImportError as error:
        sys.exit(f"{error}. Install tests/bench/requirements.txt, or pass --no-peers.")

    report["versions"] = peers.versions()
    for workload in report["workloads"]:
        workload["peers"] = []
        for name, peer in peers.BY_WORKLOAD.get(workload["key"], {}).items():
            try:
                outcome = {"milliseconds": peers.measure(peer, report["toy"])}
            except RuntimeError as error:
                traceback.print_exc()
                outcome = {"error": str(error).partition("\n")[0]}
            workload["peers"].append({"name": name, **outcome})


def format_row(workload):
    ours = workload.get("milliseconds")
    timed = [peer for peer in workload.get("peers", []) if "milliseconds" in peer]
    cells = [workload["key"], "failed" if ours is None else f"{ours:.3f}", "", "", ""]
    if timed:
        fastest = min(timed, key=lambda peer: peer["milliseconds"])
        ratio = f"{fastest['milliseconds'] / ours:.2f}x" if ours else ""
        cells[2:] = [f"{fastest['milliseconds']:.3f}", ratio, fastest["name"]]
    return [*cells, workload["description"]]


def print_table(report):
    rows = [["", "Ours, ms", "Peer, ms", "Ratio", "Fastest peer", "Workload"]]
    rows += map(format_row, report["workloads"])
    columns = [
        [f"{cell:{alignment}{max(map(len, column))}}" for cell in column]
        for alignment, column in zip("<>>><<", zip(*rows, strict=True), strict=True)
        if any(column[1:])
    ]

    print(f"{report['device']}: {report['model']}")
    if report["toy"]:
        print("These are toy sizes, so the times mean nothing.")
    for cells in zip(*columns, strict=True):
        print("  ".join(cells).rstrip())


def list_failures(report):
    return [
        f"{workload['key']}, {runner.get('name', 'Plateau')}: {runner['error']}"
        for workload in report["workloads"]
        for runner in [workload, *workload.get("peers", [])]
        if "error" in runner
    ]


def main():
    arguments = parse_arguments()
    report = time_plateau(arguments)
    if report["device"] == "cpu":
        print("The peers run on a GPU, so Plateau's CPU back end is timed alone.")
    elif not arguments.no_peers:
        time_peers(report)

    print_table(report)
    if arguments.json:
        arguments.json.write_text(json.dumps(report, indent=2) + "\n", encoding="utf-8")
    if failures := list_failures(report):
        sys.exit("\n".join(failures))


if __name__ == "__main__":
    main()
