#!/usr/bin/env python3
"""Derives the version of the modules' interface: hash-interface.py ROOT OUTPUT DEPFILE HEADER...

It is a hash of the headers and of all that they include from ROOT, less comments and spacing.
"""

import hashlib
import re
import sys
from pathlib import Path


def gather(root: Path, name: str, texts: dict[str, str]) -> None:
    if name not in texts:
        texts[name] = re.sub(r"/\*.*?\*/", " ", (root / name).read_text("utf-8"), flags=re.S)
        for included in re.findall(r'#\s*include "([^"]+)"', texts[name]):
            gather(root, included, texts)


def main(root: Path, output: Path, depfile: Path, headers: list[str]) -> None:
    texts: dict[str, str] = {}
    for header in headers:
        gather(root, header, texts)

    code = " ".join(word for name in sorted(texts) for word in texts[name].split())
    digest = hashlib.sha256(code.encode()).hexdigest()
    definition = f"#pragma once\n#define PLT_BACKEND_ABI 0x{digest[:8]}u\n"
    paths = " ".join(str(root / name).replace(" ", "\\ ") for name in texts)
    depfile.write_text(f"{output}: {paths}\n", "utf-8")

    # An unchanged file spares compiling what includes it.
    if not output.exists() or output.read_text() != definition:
        output.write_text(definition)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), Path(sys.argv[3]), sys.argv[4:])
