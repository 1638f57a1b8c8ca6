"""Fills in the manual page from the program's own help: manual-page.py PROGRAM TEMPLATE PAGE"""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

COMMAND = re.compile(r"^  ([a-z]+) ", re.MULTILINE)
SYNOPSIS = re.compile(r"Usage:\n  plateau-cli (.*)\n\n(.*)")
OPTION = re.compile(r"^  (--[\w-]+)(=\S+)? +(.*)", re.MULTILINE)


def read_help(*command: str) -> str:
    environment = {**os.environ, "LC_ALL": "C.UTF-8"}
    return subprocess.check_output([*command, "--help"], env=environment, encoding="utf-8")


def roff(text: str) -> str:
    escaped = text.replace("\\", r"\e").replace("-", r"\-")
    return r"\&" + "".join(c if c.isascii() else rf"\[u{ord(c):04X}]" for c in escaped)


def describe(program: str, command: str) -> Iterator[str]:
    text = read_help(program, command)
    ((usage, summary),) = SYNOPSIS.findall(text)
    yield f'.SS "{roff(usage.strip())}"\n{roff(summary)}.'
    for flag, value, meaning in OPTION.findall(text):
        yield f".TP\n\\fB{roff(flag)}\\fI{roff(value)}\\fR\n{roff(meaning)}"


def main(program: str, template: Path, page: Path) -> None:
    commands = COMMAND.findall(read_help(program))
    body = "\n".join(part for command in commands for part in describe(program, command))
    page.write_text(template.read_text("utf-8").replace("@COMMANDS@", body), "utf-8")


if __name__ == "__main__":
    main(str(Path(sys.argv[1]).resolve()), Path(sys.argv[2]), Path(sys.argv[3]))
