#!/usr/bin/env python3
"""Writes strokes.csv beside this script: six synthetic pen strokes, in centimetres."""

from cmath import exp
from collections.abc import Callable
from math import cos, pi, sin
from pathlib import Path

STEPS = 120
HALF_SIZE_CM = 5.0


def turn(share: float) -> complex:
    return exp(2j * pi * share)


def heart(s: float) -> complex:
    a = 2 * pi * s
    return complex(16 * sin(a) ** 3, 13 * cos(a) - 5 * cos(2 * a) - 2 * cos(3 * a) - cos(4 * a))


STROKES: dict[str, Callable[[float], complex]] = {
    "heart": heart,
    "star": lambda s: 1j * (3 * turn(2 * s) + 2 * turn(-3 * s)),
    "spiral": lambda s: (1 - 0.9 * s) * turn(3 * s),
    "clover": lambda s: 1j * (turn(s) + turn(-2 * s)),
    "eight": lambda s: complex(0.55 * sin(4 * pi * s), cos(2 * pi * s)),
    "loops": lambda s: complex(3 * s + 0.45 * sin(6 * pi * s), -0.9 * cos(6 * pi * s)),
}


def draw(stroke: Callable[[float], complex]) -> list[complex]:
    """The pen starts and ends slowly, as a hand does. Each figure fills the same square."""
    times = [t / (STEPS - 1) for t in range(STEPS)]
    points = [stroke(t - 0.7 * sin(2 * pi * t) / (2 * pi)) for t in times]
    low = complex(min(p.real for p in points), min(p.imag for p in points))
    high = complex(max(p.real for p in points), max(p.imag for p in points))
    scale = 2 * HALF_SIZE_CM / max((high - low).real, (high - low).imag)
    return [(p - (low + high) / 2) * scale for p in points]


def main() -> None:
    lines = ["sequence,x (cm),y (cm)"]
    for name, stroke in STROKES.items():
        lines += [f"{name},{p.real:z.3f},{p.imag:z.3f}" for p in draw(stroke)]
    Path(__file__).with_suffix(".csv").write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
