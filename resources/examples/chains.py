#!/usr/bin/env python3
"""Makes chains.csv beside this script: four Metropolis chains on a synthetic problem.

The model is one peak on a sloping background. The made-up spectrum has a second, lesser peak, and
the fourth chain starts near it and never leaves.
"""

import math
import random
from collections.abc import Iterator
from pathlib import Path

NAMES = ["position", "width", "height", "background", "slope"]
STEPS = [0.06, 0.1, 0.8, 0.25, 0.09]
STARTS = [
    [2.2, 1.4, 1.0, 6.0, 0.6],
    [4.6, 0.3, 9.0, -1.0, -0.5],
    [3.4, 0.9, 8.0, 4.5, -0.9],
    [7.8, 0.4, 3.0, 0.5, 0.4],
]
N_DRAWS = 2000
NOISE = 1.0

Spectrum = list[tuple[float, float]]


def peak(x: float, position: float, width: float, height: float) -> float:
    return height * math.exp(-0.5 * ((x - position) / width) ** 2)


def make_spectrum(rng: random.Random) -> Spectrum:
    places = [i / 8 for i in range(81)]
    return [
        (x, 2 + peak(x, 4, 0.5, 4.5) + peak(x, 7.5, 0.35, 3.8) + rng.gauss(0, NOISE))
        for x in places
    ]


def log_posterior(state: list[float], spectrum: Spectrum) -> float:
    position, width, height, background, slope = state
    if not (0 < position < 10 and 0.1 < width < 1.5 and height > 0):
        return -math.inf
    misfit = sum(
        (y - background - slope * (x - 5) - peak(x, position, width, height)) ** 2
        for x, y in spectrum
    )
    return -0.5 * misfit / NOISE**2


def sample(start: list[float], spectrum: Spectrum, rng: random.Random) -> Iterator[list[float]]:
    state, density = start, log_posterior(start, spectrum)
    for _ in range(N_DRAWS):
        yield [*state, density]
        for i, step in enumerate(STEPS):
            proposal = state.copy()
            proposal[i] += rng.gauss(0, step)
            proposed = log_posterior(proposal, spectrum)
            if proposed - density > -rng.expovariate(1):
                state, density = proposal, proposed


def main() -> None:
    rng = random.Random(1)
    spectrum = make_spectrum(rng)
    lines = [",".join(["chain", "draw", *NAMES, "lp__"])]
    for chain, start in enumerate(STARTS, 1):
        for draw, values in enumerate(sample(start, spectrum, rng), 1):
            lines.append(",".join([str(chain), str(draw), *(f"{v:.5g}" for v in values)]))
    Path(__file__).with_suffix(".csv").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
