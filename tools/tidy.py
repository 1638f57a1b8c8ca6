"""Runs clang-tidy on C and C++ files, side by side: tidy.py BUILD FILE..."""

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path


def one_command_each(build: Path) -> dict[Path, dict[str, str]]:
    """A kernel is compiled for each precision and instruction set; checking one is enough."""
    commands = json.loads((build / "compile_commands.json").read_text())
    return {Path(entry["directory"], entry["file"]).resolve(): entry for entry in commands}


def findings(database: str, source: Path) -> str:
    command = ["clang-tidy", "--quiet", "-p", database, str(source)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    return "" if result.returncode == 0 else result.stdout or f"{source}: {result.stderr}"


def main() -> int:
    commands = one_command_each(Path(sys.argv[1]))
    sources = [path for name in sys.argv[2:] if (path := Path(name).resolve()) in commands]
    failed = False
    with tempfile.TemporaryDirectory() as database, ThreadPoolExecutor(os.cpu_count()) as pool:
        Path(database, "compile_commands.json").write_text(json.dumps(list(commands.values())))
        for report in pool.map(partial(findings, database), sources):
            print(report, end="", flush=True)
            failed = failed or report != ""
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
