"""Shows the failures in Meson's test log and counts single tests: count-tests.py LOG

Meson counts programs, and each of ours reports many tests in TAP.
"""

import json
import re
import sys
from collections import Counter
from pathlib import Path

PASSED = re.compile(r"ok\b")
FAILED = re.compile(r"not ok\b")
SKIPPED = re.compile(r"(ok\b.*|1\.\.0\s*)#\s*skip", re.IGNORECASE)


def outcome(line: str) -> str | None:
    if SKIPPED.match(line):
        return "skipped"
    if FAILED.match(line):
        return "failed"
    return "passed" if PASSED.match(line) else None


def count(program: dict[str, str]) -> Counter[str]:
    lines = program.get("stdout", "").splitlines()
    counts = Counter(filter(None, map(outcome, lines)))
    if program["result"] not in ("OK", "SKIP"):
        # A crash, a leak or a timeout leaves no "not ok" line.
        counts["failed"] = max(counts["failed"], 1)
        print(f"\n{program['name']}: {program['result']}, exit status {program['returncode']}")
        print(*(line for line in lines if not PASSED.match(line)), sep="\n")
        print(program.get("stderr", ""))
    elif not counts:
        counts["passed" if program["result"] == "OK" else "skipped"] = 1
    return counts


def main() -> int:
    programs = map(json.loads, Path(sys.argv[1]).read_text().splitlines())
    total = sum(map(count, programs), Counter[str]())
    print(f"{total['passed']} passed, {total['failed']} failed, {total['skipped']} skipped")
    return int(total["failed"] > 0 or total["passed"] == 0)


if __name__ == "__main__":
    sys.exit(main())
