"""Draws the synthetic two-link arm: arm.py ANGLES.csv FRAMES.npy

In each sequence the arm reaches for a ball and brings it to the same place. The angles say nothing
of the ball, so only the frames tell where it lies.
"""

import math
import sys
from pathlib import Path

Point = tuple[float, float]
Colour = tuple[int, int, int]
Stroke = tuple[Point, Point, float, Colour]  # Two ends, a radius and a colour.

SIDE = 32  # Pixels. The scene is the unit square, with y upwards.
N_STEPS = 50
SHOULDER = (0.5, 0.1)
UPPER_ARM, FOREARM = 0.42, 0.38
REST, GOAL = (0.36, 0.34), (0.17, 0.2)
BALLS = {"left": (0.14, 0.7), "top": (0.42, 0.85), "right": (0.76, 0.78), "low": (0.84, 0.56)}
WALL, BLUE, SKY = (244, 241, 234), (0, 114, 178), (86, 180, 233)
GREY, ORANGE = (70, 70, 76), (213, 94, 0)


def glide(start: Point, end: Point, progress: float) -> Point:
    """The minimum-jerk path, which is how people move a hand."""
    t = min(max(progress, 0.0), 1.0)
    share = t**3 * (10 - 15 * t + 6 * t * t)
    return start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])


def joint_angles(hand: Point) -> tuple[float, float]:
    x, y = hand[0] - SHOULDER[0], hand[1] - SHOULDER[1]
    elbow = math.acos((x * x + y * y - UPPER_ARM**2 - FOREARM**2) / (2 * UPPER_ARM * FOREARM))
    lean = math.atan2(FOREARM * math.sin(elbow), UPPER_ARM + FOREARM * math.cos(elbow))
    return math.atan2(y, x) - lean, elbow


def coverage(stroke: Stroke, x: float, y: float) -> float:
    (ax, ay), (bx, by), radius, _ = stroke
    dx, dy = bx - ax, by - ay
    along = min(max(((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy or 1), 0.0), 1.0)
    distance = math.hypot(x - ax - along * dx, y - ay - along * dy)
    return min(max((radius - distance) * SIDE + 0.5, 0.0), 1.0)


def draw(strokes: list[Stroke]) -> bytes:
    frame = bytearray()
    for pixel in range(SIDE * SIDE):
        x, y = (pixel % SIDE + 0.5) / SIDE, 1 - (pixel // SIDE + 0.5) / SIDE
        colour = [float(value) for value in WALL]
        for stroke in strokes:
            if share := coverage(stroke, x, y):
                colour = [old + share * (stroke[3][i] - old) for i, old in enumerate(colour)]
        frame += bytes(round(value) for value in colour)
    return bytes(frame)


def scene(shoulder: float, hand: Point, ball: Point) -> list[Stroke]:
    elbow = (
        SHOULDER[0] + UPPER_ARM * math.cos(shoulder),
        SHOULDER[1] + UPPER_ARM * math.sin(shoulder),
    )
    return [
        (SHOULDER, elbow, 0.055, BLUE),
        (elbow, hand, 0.045, SKY),
        ((SHOULDER[0], 0), SHOULDER, 0.08, GREY),
        (ball, ball, 0.08, ORANGE),
    ]


def npy_header(n_frames: int) -> bytes:
    shape = (n_frames, SIDE, SIDE, 3)
    description = f"{{'descr': '|u1', 'fortran_order': False, 'shape': {shape}, }}"
    return b"\x93NUMPY\x01\x00\x76\x00" + f"{description:117}\n".encode()


def main(angles_path: Path, frames_path: Path) -> None:
    lines, frames = ["sequence,shoulder,elbow"], []
    for name, ball in BALLS.items():
        for step in range(N_STEPS):
            time = 2 * step / (N_STEPS - 1)
            hand = glide(REST, ball, time) if time < 1 else glide(ball, GOAL, time - 1)
            shoulder, elbow = joint_angles(hand)
            lines.append(f"{name},{math.degrees(shoulder):.3f},{math.degrees(elbow):.3f}")
            frames.append(draw(scene(shoulder, hand, ball if time < 1 else hand)))
    angles_path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    frames_path.write_bytes(npy_header(len(frames)) + b"".join(frames))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
