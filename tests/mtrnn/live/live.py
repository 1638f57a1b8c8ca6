#!/usr/bin/env python3
"""Holds network.h, network.onnx and generate --stream to what generate computes.

Usage: live.py PLATEAU_CLI. Reports in TAP. The ONNX tests are skipped without ONNX Runtime.
"""

import csv
import functools
import io
import math
import os
import subprocess
import sys
import tempfile
import traceback
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

PROGRAM = Path(sys.argv[1]).resolve()
DRIVER = Path(__file__).resolve().with_name("driver.c")
WARNINGS = ["-Wall", "-Wextra", "-Wconversion", "-Wdouble-promotion", "-pedantic", "-Werror"]
TOLERANCE = 0.002  # Of a channel's range.
N_STEPS = 16
STATE = 1
NAN = math.nan


def arm(take, time):
    return [100 + 30 * math.sin(3 * time + take), -0.002 * take * time**2, 7]


def shares(take, time):
    a, b = 0.5 + 0.4 * math.sin(4 * time + take), 0.1 + 0.6 * time
    return [a, 1 - a, b, 0.7 * (1 - b), 0.3 * (1 - b)]


def turns(take, time):
    """Both angles wrap, and the quaternion flips."""
    half, sign = 0.3 * take + time, -1 if 0.3 * take < time < 0.8 else 1
    quaternion = [math.cos(half), 0.6 * math.sin(half), 0.8 * math.sin(half), 0]
    yaw, roll = 172 + 6 * take + 40 * time, 3 + 0.1 * take + time
    return [
        math.remainder(yaw, 360),
        math.remainder(roll, math.tau),
        *(sign * q for q in quaternion),
    ]


CHANNELS = {
    arm: ['x*/"\\??/', "=é,%s\\", "still"],
    shares: ["a", "b", "c", "d", "e"],
    turns: ["yaw", "roll", "qw", "qx", "qy", "qz"],
}


class Model(NamedTuple):
    name: str
    flags: str
    data: object = arm
    delay: int = 1


MODELS = [
    Model("tanh", "--after-end hold"),
    Model("population", "--coding population --activation swish --after-end hold", delay=3),
    Model("sigmoid", "--output sigmoid --activation sigmoid --learn-tau --after-end run"),
    Model("groups", "--output softmax --groups 2,3 --activation relu", shares),
    Model("activities", "--init-mode activity --activation leaky-relu --alpha 0.2"),
    Model("delay", "--init-mode activity --activation elu --precision float64", delay=2),
    Model("angles", "--angles * --activation hard-swish --alpha 0.9", turns),
    Model("both", "--angles * --coding population --activation hard-sigmoid --alpha 2", turns, 2),
]


def run(*command, text="", status=0):
    done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == status, f"{command}: status {done.returncode}\n{done.stderr}"
    return done


def cli(*arguments, **options):
    return run(PROGRAM, *arguments, "--history=history.db", **options)


def to_csv(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def from_csv(text, n_labels=0):
    rows = list(csv.reader(io.StringIO(text)))[1:]
    return [[float(cell) for cell in row[n_labels:]] for row in rows]


def record(data, take):
    return [data(take, step / N_STEPS) for step in range(N_STEPS)]


def train(name, data, *flags):
    rows = [[f"take{take}", *row] for take in range(3) for row in record(data, take)]
    Path(f"{name}.csv").write_text(to_csv([["sequence", *CHANNELS[data]], *rows]), encoding="utf-8")
    small = ["--fast=7", "--slow=3", "--tau-slow=8", "--iterations=30", "--weight-range=0.6"]
    cli("mtrnn", f"{name}.csv", *small, *flags, f"--out={name}", "--figures=none")
    return f"{name}/network.safetensors"


def generate(name, header, rows, *flags):
    if rows:
        Path("given.csv").write_text(to_csv([header, *rows]), encoding="utf-8")
        flags = [*flags, "--data=given.csv", "--keep-outliers"]
    network = f"{name}/network.safetensors"
    cli("generate", network, f"--state=take{STATE}", *flags, "--out=made", "--figures=none")
    return from_csv(Path("made/generated.csv").read_text(encoding="utf-8"), 1)


@functools.cache
def trials(model):
    """Return pairs of the rows to give, and the predictions that generate makes of them."""
    train(model.name, model.data, f"--delay={model.delay}", *model.flags.split())
    header, delay = CHANNELS[model.data], model.delay
    nothing = [NAN] * len(header)
    sensed = record(model.data, 1.4)
    sensed[5][0], sensed[8], sensed[9] = NAN, nothing, nothing
    pose, n_long = sensed[:1], 2 * N_STEPS
    given = [
        (sensed[:-delay], generate(model.name, header, sensed, "--loop=open")),
        ([nothing] * (n_long - delay), generate(model.name, header, None, f"--steps={n_long}")),
        (
            pose * delay + [nothing] * (N_STEPS - 2 * delay),
            generate(model.name, header, pose),
        ),
    ]
    return [(rows, made[delay:]) for rows, made in given]


def assert_agree(got, want):
    assert len(got) == len(want) > 0, f"{len(got)} rows against {len(want)}"
    for mine, theirs in zip(zip(*got, strict=True), zip(*want, strict=True), strict=True):
        limit = TOLERANCE * (max(theirs) - min(theirs)) + 1e-6 * abs(theirs[0])
        assert all(abs(a - b) <= limit for a, b in zip(mine, theirs, strict=True)), (mine, theirs)


def stream(network, text, *flags, status=0):
    return cli("generate", network, "--stream", *flags, text=text, status=status)


def the_stream_agrees(model):
    for rows, want in trials(model):
        text = to_csv([row[::-1] for row in [CHANNELS[model.data], *rows]])
        answer = stream(f"{model.name}/network.safetensors", text, f"--state=take{STATE}")
        assert_agree(from_csv(answer.stdout), want)


def the_header_agrees(model):
    pairs = trials(model)
    source = [*WARNINGS, f"-I{model.name}", DRIVER]
    run("c++", "-std=c++11", "-fsyntax-only", "-xc++", *source)
    run("cc", "-std=c99", *source, "-lm", "-odriver")
    for rows, want in pairs:
        text = " ".join(str(value) for row in rows for value in row)
        *names, numbers = run("./driver", str(STATE), text=text).stdout.split("\0")
        assert names == CHANNELS[model.data]
        assert_agree([list(map(float, line.split())) for line in numbers.splitlines()], want)


def run_onnx(name, inputs):
    """Run every state as a batch, and return the predictions of one."""
    import numpy as np
    import onnx
    import onnxruntime

    onnx.checker.check_model(f"{name}/network.onnx", full_check=True)
    session = onnxruntime.InferenceSession(f"{name}/network.onnx")
    state = np.float32(from_csv(Path(name, "states.csv").read_text(encoding="utf-8"), 1))
    for step in inputs:
        batch = {key: np.float32([value] * len(state)) for key, value in step.items()}
        prediction, state = session.run(["prediction", "next_state"], batch | {"state": state})
        yield prediction[STATE].tolist()


def onnx_agrees(model):
    for rows, want in trials(model):
        assert_agree(list(run_onnx(model.name, [{"x": row} for row in rows])), want)


def onnx_encodes_frames(pooling):
    import numpy as np

    frames = np.random.default_rng(1).integers(0, 256, (3 * N_STEPS, 13, 10, 3), np.uint8)
    own = frames[STATE * N_STEPS :][:N_STEPS]
    np.save("all.npy", frames)
    np.save("own.npy", own)
    camera = ["--code-size=2", "--frame-filters=3", "--frame-iterations=5", "--frames=all.npy"]
    network = train("camera", arm, *camera, f"--frame-pooling={pooling}")
    rows = record(arm, STATE)

    steps = [{"x": row, "frame": frame / 255} for row, frame in zip(rows, own, strict=True)][:-1]
    want = generate("camera", CHANNELS[arm], rows, "--frames=own.npy", "--loop=open")
    assert_agree(list(run_onnx("camera", steps)), want[1:])

    blind = [{"x": [NAN] * 3, "frame": own[0] * NAN}] * (N_STEPS - 1)
    assert_agree(list(run_onnx("camera", blind)), generate("camera", None, None)[1:])
    assert "code of a camera frame" in Path("camera/network.h").read_text(encoding="utf-8")
    assert "code_1 to code_2" in stream(network, "", "--state=take0").stderr


def a_bad_row_keeps_the_state():
    network = train("rows", shares, "--derive=twice = 2 * a")
    good = [to_csv([[*row, "word"]]) for row in record(shares, 0)[:3]]
    bad = ["1,2\n", "0.5,oops,1,1,1,w\n", "\n", "inf,1,1,1,1,w\n", "1,1,1,1,1,w,1\n"]
    header, state = "a,b,c,d,e,note\n", "--state=take0"

    clean = stream(network, header + "".join(good), state, "--strict").stdout.splitlines()
    text = header + good[0] + "".join(bad) + "".join(good[1:]).rstrip()
    mixed = stream(network, text, state, "--strict", status=3)
    assert clean[0] == "a,b,c,d,e,twice"
    assert mixed.stdout.splitlines() == clean[:2] + [""] * len(bad) + clean[2:]
    assert all(f"line {3 + i}: " in mixed.stderr for i in range(len(bad))), mixed.stderr
    assert "“oops” in column “b”" in mixed.stderr

    want = generate("rows", CHANNELS[shares], record(shares, 0)[:4], "--loop=open", state)
    assert_agree(from_csv("\n".join(clean)), want[1:])
    assert "no column “e”" in stream(network, "a,b,c,d\n", state, status=2).stderr
    assert "--state" in stream(network, header, status=2).stderr
    assert "--steps" in stream(network, header, state, "--steps=9", status=2).stderr


def each_row_is_answered_before_the_next_is_sent():
    rows, want = trials(MODELS[0])[0]
    command = [PROGRAM, "generate", "tanh/network.safetensors", "--stream", f"--state=take{STATE}"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    answers = ""
    with subprocess.Popen(command, encoding="utf-8", **pipes) as process:
        for row in [CHANNELS[arm], *rows]:
            process.stdin.write(to_csv([row]))
            process.stdin.flush()
            answers += process.stdout.readline()
    assert answers.startswith('"x*/""\\??/","\'=é,%s\\",still\n')
    assert_agree(from_csv(answers), want)


def list_tests():
    has_onnx = find_spec("onnx") and find_spec("onnxruntime")
    skip = "" if has_onnx else " # SKIP onnx or onnxruntime is absent"
    for model in MODELS:
        yield the_stream_agrees, [model], model.name, ""
        yield the_header_agrees, [model], model.name, ""
        yield onnx_agrees, [model], model.name, skip
    for pooling in ["strided", "average", "max", "global-average"]:
        yield onnx_encodes_frames, [pooling], pooling, skip
    yield a_bad_row_keeps_the_state, [], "", ""
    yield each_row_is_answered_before_the_next_is_sent, [], "", ""


def main():
    tests = list(list_tests())
    print(f"1..{len(tests)}")
    for number, (test, arguments, case, skip) in enumerate(tests, 1):
        name = f"{number} - {test.__name__} {case}".rstrip()
        try:
            if not skip:
                test(*arguments)
            print(f"ok {name}{skip}")
        except Exception:
            print(f"not ok {name}", *traceback.format_exc().splitlines(), sep="\n# ")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
