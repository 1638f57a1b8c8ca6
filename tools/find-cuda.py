#!/usr/bin/env python3
"""Finds a CUDA Toolkit that can build the module: find-cuda.py [ARCHITECTURE...]

It prints a line `KEY=VALUE` for nvcc, each `flag` that nvcc needs here, and each `library` to link.
Otherwise it prints why there is none, as the end of a sentence, and exits with 1, or with 2 if
there is no nvcc at all.
"""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

OLDEST = (11, 8)
LIBRARIES = ("cudart", "cublas", "cufft")

# nvcc refuses a host compiler newer than itself, and distributions keep older ones beside it.
OTHER_COMPILERS = [f"g++-{version}" for version in range(15, 8, -1)]

PROBE = """
#include <cublas_v2.h>
#include <cufft.h>
#include <cub/version.cuh>
#include <vector>
__global__ void probe () {}
"""


class UnusableError(Exception):
    pass


def run(*command: str | Path) -> tuple[bool, str]:
    """Whether the command succeeded, and all that it printed."""
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    except OSError as error:
        return False, str(error)
    return done.returncode == 0, done.stdout + done.stderr


def find_nvcc() -> Path | None:
    homes = [os.environ.get("CUDA_HOME"), os.environ.get("CUDA_PATH"), "/usr/local/cuda"]
    folders = [*os.get_exec_path(), *(f"{home}/bin" for home in homes if home)]
    found = shutil.which("nvcc", path=os.pathsep.join(folders))
    if found is None:
        return None

    # Through a link nvcc misses its own files. A link to a compiler cache must keep its name.
    real = Path(found).resolve()
    return real if real.name == "nvcc" else Path(found)


def read_version(nvcc: Path) -> str:
    release = re.search(r"release (\d+)\.(\d+)", run(nvcc, "--version")[1])
    if release is None:
        raise UnusableError(f"{nvcc} does not run; install the CUDA Toolkit again")

    version = f"{release[1]}.{release[2]}"
    if (int(release[1]), int(release[2])) < OLDEST:
        raise UnusableError(
            f"{nvcc} is of CUDA {version}, and {OLDEST[0]}.{OLDEST[1]} or later is needed"
        )
    return version


def list_homes(nvcc: Path, version: str) -> list[Path]:
    """The folders that may have the toolkit's `include` and `lib`, most likely first."""
    plan = run(nvcc, "--dryrun", "-c", "-x", "cu", os.devnull)[1]
    here = re.search(r"_HERE_=(.*)", plan)  # Of the real nvcc, behind any wrapper.
    top = Path(here[1] if here else nvcc.parent).resolve().parent

    # The HPC SDK keeps cuBLAS and cuFFT apart.
    homes = [top, top.parent.parent / "math_libs" / version]
    return [*(target for home in homes for target in sorted(home.glob("targets/*-linux"))), *homes]


def find_library(name: str, homes: list[Path], nvcc: Path) -> Path:
    file = f"lib{name}.so"
    places = [home / folder / file for home in homes for folder in ("lib64", "lib")]

    # A distribution's toolkit has its libraries among the system's.
    places.append(Path(run("cc", f"-print-file-name={file}")[1].strip()))
    for place in places:
        if place.is_absolute() and place.exists():
            return place.parent.resolve() / file
    raise UnusableError(f"{file} was not found with {nvcc}; install the whole CUDA Toolkit")


def first_error(output: str) -> str:
    lines = output.strip().splitlines() or ["no message"]
    line = next((line for line in lines if re.search("error|fatal", line, re.I)), lines[0])
    return " ".join(line.split())


def choose_compiler(nvcc: Path, version: str, flags: list[str]) -> list[str]:
    """The flags that choose a host compiler with which a small kernel compiles."""
    choices = [[], *([f"-ccbin={path}"] for path in map(shutil.which, OTHER_COMPILERS) if path)]
    failures = []
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "probe.cu")
        source.write_text(PROBE)
        for choice in choices:
            ok, output = run(nvcc, *flags, *choice, "-c", source, "-o", source.with_suffix(".o"))
            if ok:
                return choice
            failures.append(output)

    if "unsupported GNU version" in failures[0]:
        raise UnusableError(f"CUDA {version} needs an older g++ than any here; install one")
    raise UnusableError(f"{nvcc} cannot compile here ({first_error(failures[0])})")


def describe(nvcc: Path, architectures: list[str]) -> list[str]:
    version = read_version(nvcc)
    homes = list_homes(nvcc, version)
    libraries = [find_library(name, homes, nvcc) for name in LIBRARIES]
    headers = [home / "include" for home in homes if "math_libs" in home.parts]
    flags = [f"-I{folder}" for folder in headers if folder.is_dir()]
    targets = [f"-gencode=arch=compute_{number},code=sm_{number}" for number in architectures]

    flags += choose_compiler(nvcc, version, ["-std=c++17", *flags, *targets])
    return [
        f"nvcc={nvcc}",
        *(f"flag={flag}" for flag in flags),
        *(f"library={library}" for library in libraries),
    ]


def main() -> int:
    nvcc = find_nvcc()
    if nvcc is None:
        print("there is no nvcc; install the CUDA Toolkit")
        return 2
    try:
        print(*describe(nvcc, sys.argv[1:]), sep="\n")
    except UnusableError as reason:
        print(reason)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
