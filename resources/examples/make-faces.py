#!/usr/bin/env python3
"""Writes faces.csv: synthetic faces, each a noisy sum of a few of twelve parts.

A row is a pixel and a column a face. The noise is that of counting photons. At rank 12 the
components of NMF are the parts.
"""

import math
import random
from itertools import pairwise
from pathlib import Path

Point = tuple[float, float]
Stroke = list[Point]

SIDE = 24
N_FACES = 160
BRIGHTNESS = 40
BACKGROUND = 0.5
PEN_RADIUS = 1.1


def arc(centre: Point, radii: Point, first_degrees: float = 0, last_degrees: float = 360) -> Stroke:
    """Part of an ellipse, clockwise from three o'clock."""
    step = (last_degrees - first_degrees) / 24
    angles = [math.radians(first_degrees + i * step) for i in range(25)]
    return [
        (centre[0] + radii[0] * math.cos(a), centre[1] + radii[1] * math.sin(a)) for a in angles
    ]


def paired(stroke: Stroke) -> list[Stroke]:
    """The stroke and its mirror image."""
    return [stroke, [(SIDE - 1 - x, y) for x, y in stroke]]


# A face has one part from each group, or none.
GROUPS: list[list[list[Stroke]]] = [
    [  # Hair: a fringe, spikes.
        [arc((11.5, 8), (10, 7), 195, 345)],
        [[(3.5 + 2 * i, 0.3 + 3 * (i % 2 == 0)) for i in range(9)]],
    ],
    [  # Eyes: dots, spectacles, narrowed.
        paired(arc((7, 9), (0.7, 0.7))),
        [*paired(arc((7, 9), (3, 3))), [(10, 9), (13, 9)]],
        paired([(4.5, 7), (9, 9), (4.5, 11)]),
    ],
    [  # Noses: long, round.
        [[(11.5, 9), (11.5, 14), (13.5, 14)]],
        [arc((11.5, 13.5), (1.7, 1.5))],
    ],
    [  # Mouths: smiling, sad, open.
        [arc((11.5, 15.5), (6, 4.5), 15, 165)],
        [arc((11.5, 21.5), (5.5, 4), 195, 345)],
        [arc((11.5, 19), (2.5, 2.3))],
    ],
    [paired(arc((2.5, 11), (2, 3), 90, 270))],  # Ears.
    [[arc((11.5, 12), (10, 11), 15, 165)]],  # A chin.
]


def distance(point: Point, start: Point, end: Point) -> float:
    along = (end[0] - start[0], end[1] - start[1])
    offset = (point[0] - start[0], point[1] - start[1])
    share = (offset[0] * along[0] + offset[1] * along[1]) / (along[0] ** 2 + along[1] ** 2)
    share = min(max(share, 0), 1)
    return math.dist(offset, (share * along[0], share * along[1]))


def paint(strokes: list[Stroke]) -> list[float]:
    segments = [segment for stroke in strokes for segment in pairwise(stroke)]
    return [
        max(0, 1 - (min(distance((x, y), *segment) for segment in segments) / PEN_RADIUS) ** 2)
        for y in range(SIDE)
        for x in range(SIDE)
    ]


def poisson(mean: float, draws: random.Random) -> int:
    count, waited = 0, draws.expovariate(1)
    while waited < mean:
        count, waited = count + 1, waited + draws.expovariate(1)
    return count


def make_face(groups: list[list[list[float]]], draws: random.Random) -> list[int]:
    parts = [draws.choice(group) for group in groups if draws.random() < 0.75]
    weights = [BRIGHTNESS * draws.uniform(0.4, 1) for _ in parts]
    means = [
        BACKGROUND + sum(w * part[pixel] for w, part in zip(weights, parts, strict=True))
        for pixel in range(SIDE * SIDE)
    ]
    return [poisson(mean, draws) for mean in means]


def main() -> None:
    draws = random.Random(1)
    groups = [[paint(part) for part in group] for group in GROUPS]
    faces = [make_face(groups, draws) for _ in range(N_FACES)]
    lines = [",".join(["pixel", *(f"face {j + 1}" for j in range(N_FACES))])]
    for pixel in range(SIDE * SIDE):
        label = f"pixel_{pixel // SIDE}_{pixel % SIDE}"
        lines.append(",".join([label, *(str(face[pixel]) for face in faces)]))
    Path(__file__).with_name("faces.csv").write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
