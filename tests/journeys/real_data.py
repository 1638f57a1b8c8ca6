"""With its defaults, the window reaches on real files what others reach."""

import math

from user import read_csv, shared

PATIENCE_SECONDS = 900
SUMMARY_TOLERANCE = 1e-8
ACF_TOLERANCE = 1e-10


def run(user, *arguments, **settings):
    """Returns the run object."""
    user.launch(*arguments, **settings)
    user.start()
    user.wait_for_status("Finished", patience=PATIENCE_SECONDS)
    return user.stored_runs()[0]


def check_recall(user, name):
    metrics = run(user, shared(f"data/mtrnn/{name}"))["metrics"]
    user.screenshot(name)
    assert user.metric("Closed-loop error") <= 1
    assert metrics["closed_loop_error"] <= 1  # The headline is rounded.
    assert metrics["worst_sequence_error"] <= 1.5


def test_letters(user):
    check_recall(user, "letters.csv")


def test_robot_tasks(user):
    check_recall(user, "robot_tasks.csv")


def check_fits(user, name, rank, squared, divergence):
    """The bounds are scikit-learn's objectives at tolerances of 1e-8 and 1e-7."""
    path = shared(f"data/nmf/{name}")
    fit = run(user, path, rank=rank, loss="frobenius")
    assert fit["metrics"]["objective"] <= 1.01 * squared
    user.screenshot(name)
    user.press("alt+2")
    user.screenshot(f"{name}-results")
    user.quit()
    fit = run(user, path, rank=rank, solver="mu", loss="kl")
    assert fit["metrics"]["objective"] <= 1.01 * divergence


def test_leukaemia(user):
    check_fits(user, "all_aml.gct", 3, 2.8026329e10, 13814067)


def test_breast_cancers(user):
    check_fits(user, "breast21_sbs96.tsv", 4, 95237.23, 1567.9457)


def compare_rows(got, expected, **tolerance):
    assert len(got) >= len(expected)
    for got_row, expected_row in zip(got, expected, strict=False):
        for column, text in list(expected_row.items())[1:]:
            a, b = float(got_row[column]), float(text)
            assert math.isclose(a, b, **tolerance) or (math.isnan(a) and math.isnan(b)), column


def test_stan_cases(user):
    cases = [
        c for c in read_csv(shared("reference/mcmc/cases.csv")) if c["case"].startswith("stan-")
    ]
    assert cases
    for case in cases:
        run(user, *map(shared, case["files"].split()))
        results, reference = user.export_results(), shared(f"reference/mcmc/{case['case']}")
        user.screenshot(case["case"])
        user.quit()
        summary = {row["variable"]: row for row in read_csv(results / "summary.csv")}
        expected = read_csv(reference / "summary.csv")
        compare_rows(
            [summary[row["variable"]] for row in expected], expected, rel_tol=SUMMARY_TOLERANCE
        )
        first_chain = [row for row in read_csv(results / "acf.csv") if row["chain"] == "1"]
        compare_rows(first_chain, read_csv(reference / "acf.csv"), abs_tol=ACF_TOLERANCE)
