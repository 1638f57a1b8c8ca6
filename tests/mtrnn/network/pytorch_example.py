#!/usr/bin/env python3
"""Runs the manual's PyTorch example on a fresh network, and compares it with closed_loop.csv.

Usage: pytorch_example.py PLATEAU_CLI. Reports in TAP, and is skipped without torch and safetensors.
"""

import csv
import os
import re
import runpy
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
NAME = "the_manuals_example_reproduces_the_closed_loop"
TOLERANCE = 1e-10


def relative_error(program):
    manual = (ROOT / "docs/network-file.md").read_text(encoding="utf-8")
    Path("example.py").write_text(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1])
    command = [program, "mtrnn", ROOT / "resources/examples/strokes.csv", "--out", "results"]
    command += ["--iterations", "300", "--precision", "float64", "--history", "history.db"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

    got = runpy.run_path("example.py")["closed_loop"].flatten(0, 1)
    with open("results/closed_loop.csv", encoding="utf-8", newline="") as file:
        want = got.new_tensor([[float(x) for x in row[1:]] for row in list(csv.reader(file))[1:]])
    return float((got - want).abs().max() / want.abs().max())


def main():
    print("1..1")
    if not (find_spec("torch") and find_spec("safetensors")):
        print(f"ok 1 - {NAME} # SKIP torch or safetensors is absent")
        return
    program = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        error = relative_error(program)
    print(f"{'ok' if error <= TOLERANCE else 'not ok'} 1 - {NAME}\n# relative error {error:.1e}")


if __name__ == "__main__":
    main()
