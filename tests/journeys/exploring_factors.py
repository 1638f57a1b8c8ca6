"""Looking at the components, samples and ranks of a factorisation."""

import math
import random
from pathlib import Path

from user import read_csv

N_GENES, N_SAMPLES = 120, 12
NAME = "<b>Smoking & $x$"


def count(gene, sample):
    """Three programmes, of falling size, each with its own genes and its own samples."""
    own = (300, 120, 40)[gene % 3] * (gene % 3 == sample % 3)
    return round(own * (1 + gene / N_GENES) + random.Random(gene * 100 + sample).uniform(1, 9))


def open_fit(user, *options):
    """The file is gone by the time that the run is looked at."""
    lines = [["gene", *(f"tumour{j}" for j in range(N_SAMPLES))]]
    lines += [[f"g{i}x", *(str(count(i, j)) for j in range(N_SAMPLES))] for i in range(N_GENES)]
    path = user.write("counts.csv", "".join(",".join(line) + "\n" for line in lines))
    user.cli("nmf", path, "--out", "out", "--threads", 1, *options)
    path.unlink()
    user.launch()
    user.resize(1366, 768)
    user.open_run("^counts")


def find_table(user, heading):
    def look():
        tables = user.application.search("tree table")
        return next((table for table in tables if heading in table.labels()), None)

    return user.wait_for(look, f"the table with “{heading}”")


def test_a_component_is_searched_renamed_and_found_again(user):
    open_fit(user, "--rank", 3)
    user.find("image", "^Profile of C1")
    user.press("ctrl+f")  # The first press goes to the features, and the next to the components.
    user.pick_item("C2")
    user.find("image", "^Profile of C2")
    user.find("label", "^Features of C2$")

    user.pick_item("g46x")
    weights = next(row for row in read_csv(user.home / "out/W.csv") if row["gene"] == "g46x")
    features = find_table(user, "Specificity")
    user.wait_for(lambda: f"{float(weights['C2']):.5f}" in features.labels(), "its weight")
    user.wait_for(lambda: "g46x" in user.find("image", "^Profile of C2").description, "its mark")

    user.push("^Rename")
    user.focus("^Rename Component$")
    user.press("ctrl+a")
    user.type(NAME)
    user.press("Return")
    user.return_from("^Rename Component$")
    user.find("image", "^Profile of <b>Smoking")
    user.quit()

    user.launch()
    user.open_run("^counts")
    assert "g46x" in user.find("image", "^Profile of <b>Smoking").description
    assert NAME in find_table(user, "Share").labels()
    shares = read_csv(user.export_plot("shares.csv", "Share of each sample"))
    assert {row["series"] for row in shares} == {NAME}
    results = user.export_results()
    assert list(read_csv(results / "W.csv")[0]) == ["gene", "C1", NAME, "C3"]
    assert [next(iter(row.values())) for row in read_csv(results / "H.csv")] == ["C1", NAME, "C3"]


def test_a_rank_changes_the_headline_and_the_fit_of_a_sample(user):
    open_fit(user, "--rank", "2:4", "--restarts", 3)
    ranks = read_csv(user.home / "out/ranks.csv")
    errors = {int(row["rank"]): float(row["relative_error"]) for row in ranks}

    def wait_for_headline(rank):
        user.find("image", f"^Components \\(W\\), rank {rank}")
        user.wait_for(lambda: user.metric("Rank") == rank, f"rank {rank} in the headline")
        assert math.isclose(user.metric("Relative error"), errors[rank], rel_tol=1e-3)

    user.find("image", "^Choice of rank")
    user.pick_item("2")
    wait_for_headline(2)
    # The last point of the objective is somewhere on this line.
    left, top, width, height = user.find("image", "^Choice of rank").box
    for y in range(height // 2, height, 8):
        user.click_at(left + 0.95 * width, top + y)
    wait_for_headline(4)

    user.find(".* button", "^Samples$").activate()
    user.find("image", "^tumour0: observed and fitted, rank 4")
    user.pick_item("tumour7")
    user.find("image", "^tumour7: observed and fitted, rank 4")
    rows = read_csv(user.export_plot("fit.csv", "Observed and fitted"))
    points = [row for row in rows if row["series"] == "Features"]
    assert [float(row["y"]) for row in points] == [count(i, 7) for i in range(N_GENES)]
    assert all(abs(float(row["x"]) - float(row["y"])) < 9 for row in points)


def test_cells_go_from_anndata_to_a_named_share_by_type(user):
    """Each of the three types has a programme of its own."""
    user.launch(Path(__file__).resolve().parents[1] / "reference/array-files/annotated.h5ad.gz")
    user.resize(1366, 768)
    user.fill("Rank", "2:4")
    user.expand("Reading")
    user.pick(user.find("combo box", "^Preset"), 1)
    user.find("label", "Kept 12 of 12 features: the most variable")
    user.screenshot("preset")
    user.start()
    user.wait_for_status("Finished")
    user.find("image", "^Choice of rank")
    assert user.metric("Rank") == 3
    user.screenshot("cross-validation")
    user.find(".* button", "^Components$").activate()
    user.find("image", "^Share of C1 by cell_type")
    find_table(user, "Stability")
    user.press("ctrl+f")
    user.pick_item("C2")
    user.find("image", "^Share of C2 by cell_type")
    user.push("^Rename")
    user.focus("^Rename Component$")
    user.press("ctrl+a")
    user.type("Lineage")
    user.press("Return")
    user.return_from("^Rename Component$")
    user.find("image", "^Share of Lineage by cell_type")
    user.screenshot("share-by-type")

    user.find(".* button", "^Groups$").activate()
    user.find("image", "^Shares by cell_type")
    user.pick_item("batch")
    user.find("image", "^Shares by batch")
    rows = read_csv(user.export_results() / "groups.csv")
    shares = {row["group"]: float(row["share"]) for row in rows if row["component"] == "Lineage"}
    assert sorted(round(shares[kind], 2) for kind in ("B", "NK", "T")) == [0, 0, 1]


def test_the_second_of_two_samples_of_one_name_stays_picked(user):
    path = user.write("twins.csv", "gene,twin,other,twin\na,1,2,30\nb,4,5,60\nc,7,9,80\n")
    user.cli("nmf", path, "--rank", 2, "--threads", 1)
    user.launch()
    user.open_run("^twins")
    user.find(".* button", "^Samples$").activate()
    samples = find_table(user, "Sample")
    user.click(user.wait_for(lambda: samples.search("label", "^twin$")[1:], "the second")[0])
    user.quit()

    user.launch()
    user.open_run("^twins")
    user.find("image", "^twin: observed and fitted")
    rows = read_csv(user.export_plot("fit.csv", "Observed and fitted"))
    assert {30, 60, 80} <= {float(row["y"]) for row in rows}
