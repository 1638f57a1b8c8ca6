"""Small data that the journeys share."""

import math

ENDLESS = 100_000_000
MATRIX = "gene,a,b,c\ng1,1,2,3\ng2,2,4,7\ng3,5,1,1\ng4,0,3,2\n"
WAVES = "sequence,x,y\n" + "".join(
    f"s{k},{math.sin(k * t / 5):.4f},{math.cos(t / 4):.4f}\n" for k in (1, 2) for t in range(20)
)


def start_training(user, iterations=ENDLESS, **settings):
    path = user.write("waves.csv", WAVES)
    user.launch("--job", "mtrnn", path, iterations=iterations, fast=8, slow=4, **settings)
    user.start()


def fit_on_the_command_line(user, *options):
    user.cli("nmf", user.write("m.csv", MATRIX), *options)
