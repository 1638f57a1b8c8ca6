"""Checks the shape of the source: check-layers.py [ROOT]

Folders use each other in the order of layers.txt, no files call each other in a circle, and the
engine's messages know nothing of the command line.

It reads the sources as text, so it sees CUDA's on any machine. It relies on the layout that
clang-format gives: a function's name starts a line where it is defined.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from pathlib import Path

INCLUDE_ROOTS = ("app", "ui", "engine", "kernels")
SOURCES = (".c", ".cpp", ".cu")
HEADERS = (".h", ".cuh")

COMMENT_OR_STRING = re.compile(r'/\*.*?\*/|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])\'', re.S)
INCLUDE = re.compile(r'^#\s*include "([^"]+)"', re.M)
DEFINITION = re.compile(r"^(?!static)\w.*\n(plt_\w+) \([^;{]*\)\n\{", re.M)
NAME = re.compile(r"\bplt_\w+")
MESSAGE = re.compile(r'(?:_|gettext) \(((?:\s*"(?:\\.|[^"\\])*",?)+)')
BARE_FLAG = re.compile(r"(?<![⟦\w-])--[a-z%]")

Uses = dict[Path, dict[Path, str]]  # A file, to each file that it uses and how.


def read_levels(path: Path) -> dict[Path, int]:
    lines = [line.partition("#")[0].split() for line in path.read_text().splitlines()]
    return {Path(folder): level for level, folders in enumerate(lines) for folder in folders}


def read_files(root: Path) -> dict[Path, str]:
    paths = (path for top in INCLUDE_ROOTS for path in sorted((root / top).rglob("*")))
    return {
        path.relative_to(root): path.read_text()
        for path in paths
        if path.suffix in SOURCES + HEADERS
    }


def find_includes(texts: dict[Path, str]) -> Uses:
    uses: Uses = defaultdict(dict)
    for file, text in texts.items():
        for name in INCLUDE.findall(text):
            places = [file.parent / name, *(Path(top, name) for top in INCLUDE_ROOTS)]
            if header := next((place for place in places if place in texts), None):
                uses[file][header] = "includes"
    return uses


def find_calls(texts: dict[Path, str]) -> Uses:
    """The CPU and CUDA may each define a name, for themselves and for shared code."""
    code = {
        file: COMMENT_OR_STRING.sub("", text)
        for file, text in texts.items()
        if file.suffix in SOURCES
    }
    definers = defaultdict(list)
    for file, text in code.items():
        for name in DEFINITION.findall(text):
            definers[name].append(file)

    uses: Uses = defaultdict(dict)
    for file, text in code.items():
        for name in sorted(set(NAME.findall(text))):
            files = definers[name]
            if len(files) > 1:
                files = [other for other in files if other.parts[:2] == file.parts[:2]]
            if len(files) == 1 and files != [file]:
                uses[file].setdefault(files[0], f"calls {name}() of")
    return uses


def upward_uses(uses: Uses, levels: dict[Path, int]) -> Iterator[str]:
    for file, used in uses.items():
        for other, how in used.items():
            if other.parent != file.parent and levels[other.parent] >= levels[file.parent]:
                yield f"{file} {how} {other}, whose folder is not below its own"


def circles(uses: Uses) -> Iterator[str]:
    graph = {file: set(used) for file, used in uses.items()}
    while True:
        try:
            TopologicalSorter(graph).prepare()
            return
        except CycleError as error:
            circle: list[Path] = error.args[1][::-1]
            steps = pairwise(circle)
            yield f"A circle: {circle[0]} " + ", which ".join(f"{uses[a][b]} {b}" for a, b in steps)
            graph[circle[0]].remove(circle[1])


def bare_flags(texts: dict[Path, str]) -> Iterator[str]:
    for file, text in texts.items():
        for message in MESSAGE.findall(text) if file.parts[0] in ("engine", "kernels") else []:
            if BARE_FLAG.search(re.sub(r'"\s*"', "", message)):
                yield f"{file} names a flag, which the window lacks. Write it as ⟦--key⟧: {message}"


def find_faults(root: Path) -> list[str]:
    levels = read_levels(root / "tools" / "layers.txt")
    texts = read_files(root)
    if unlisted := sorted({file.parent for file in texts} - levels.keys()):
        return [f"{folder} has no place in tools/layers.txt" for folder in unlisted]

    faults = list(bare_flags(texts))
    for uses in find_includes(texts), find_calls(texts):
        faults += [*upward_uses(uses, levels), *circles(uses)]
    return faults


def main() -> int:
    faults = find_faults(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent.parent)
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
