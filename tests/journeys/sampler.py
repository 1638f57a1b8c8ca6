"""Is my sampler done?"""

import math
import random
import statistics

from user import pdf_text, read_csv

N_CHAINS = 4


def draws(chain, first, last):
    """Rows of mu and tau. The last chain is stuck in tau, far from the others."""
    rows = []
    for draw in range(first, last):
        source = random.Random(1_000_000 * chain + draw)
        tau = source.gauss(9, 0.01) if chain == N_CHAINS else source.gauss(0, 1)
        rows.append((source.gauss(3, 1), tau))
    return rows


def write_chains(user, n_draws):
    """Brings each file up to that many draws and half a line, as a sampler at work leaves it."""
    for chain in range(1, N_CHAINS + 1):
        lines = ["lp__,mu,tau"] + [
            f"{-a * a!r},{a!r},{b!r}" for a, b in draws(chain, 0, n_draws + 1)
        ]
        text = "\n".join(lines)
        path = user.home / f"chain_{chain}.csv"
        with path.open("a") as file:
            file.write(text[path.stat().st_size : -len(lines[-1]) + 5])


def mean_of_mu(first, last, n_chains=N_CHAINS):
    chains = range(1, n_chains + 1)
    return statistics.fmean(mu for chain in chains for mu, _ in draws(chain, first, last))


def wait_for_mean(user, mean):
    """Needs the whole table."""

    def is_shown():
        cells = user.table().labels()
        shown = cells[cells.index("mu") + 2] if "mu" in cells[:-2] else ""
        return "." in shown and shown == f"{mean:.{len(shown.partition('.')[2])}f}"

    user.wait_for(is_shown, f"the mean of mu to be {mean}")


def is_largest(user, title):
    plots = user.application.search("image", " of ")
    areas = {plot.name: plot.box[2] * plot.box[3] for plot in plots}
    return len(areas) == 3 and max(areas, key=areas.get).startswith(title)


def test_a_growing_sampler_is_followed(user):
    write_chains(user, 200)
    user.launch(user.home / "chain_2.csv")
    user.find("label", "^chain_1.csv, chain_3.csv, chain_4.csv$")
    user.screenshot("siblings")
    user.push("Add Them")
    user.find("label", "4 chains of 200 draws")
    user.find("check box", "Follow Files").activate()
    user.start()
    user.find("label", "^Not converged.*tau")
    user.wait_for(lambda: is_largest(user, "Autocorrelation"), "the autocorrelation to lead")
    user.screenshot("following")
    text = pdf_text(user.export_plot("acf.pdf", "Autocorrelation"))
    assert "Lag" in text and "tau" in text, text
    user.push("^Whole Table")
    wait_for_mean(user, mean_of_mu(0, 200))

    write_chains(user, 400)
    wait_for_mean(user, mean_of_mu(0, 400))
    user.enabled("(push|toggle) button", "^More").activate()
    user.fill("Burn-in", 0.25)
    wait_for_mean(user, mean_of_mu(100, 400))
    user.wait_for_status("Running · following")
    user.press("Escape")

    summary = {row["variable"]: row for row in read_csv(user.export_results() / "summary.csv")}
    assert math.isclose(float(summary["mu"]["mean"]), mean_of_mu(100, 400), rel_tol=1e-12)
    assert len(user.stored_runs()) == 1


def test_the_burn_in_is_moved_on_the_trace(user):
    write_chains(user, 200)
    user.launch(*sorted(user.home.glob("chain_*")), burn_in=0.5)
    user.start()
    user.wait_for_status("Finished")
    user.click(user.find("image", "Trace"))
    user.press("bracketleft")
    user.wait_for(lambda: user.stored_runs()[0]["parameters"]["burn-in"] < 0.5, "a shorter burn-in")
    burn_in = user.stored_runs()[0]["parameters"]["burn-in"]
    user.push("^Whole Table")
    wait_for_mean(user, mean_of_mu(round(200 * burn_in), 200))


def test_a_chain_and_a_variable_are_left_out(user):
    write_chains(user, 200)
    user.launch(*sorted(user.home.glob("chain_*")))
    user.start()
    user.find("label", "^Not converged.*tau")
    user.click(user.find("check box", f"^Chains: {N_CHAINS}$"))
    user.push("^Whole Table")
    wait_for_mean(user, mean_of_mu(0, 200, N_CHAINS - 1))
    user.wait_until_gone("label", "^Not converged.*tau")
    user.enabled("(push|toggle) button", "^More").activate()
    user.fill("Variables to leave out", "tau")
    user.wait_for(lambda: "tau" not in user.table().labels(), "tau to go")
    user.screenshot("left-out")


def test_one_of_50000_variables_is_found(user):
    source = random.Random(1)
    names = [f"theta.{i}" for i in range(50_000)]
    rows = [",".join(str(source.randrange(1000)) for _ in names) for _ in range(12)]
    user.launch("--job", "mcmc", user.write("wide.csv", "\n".join([",".join(names), *rows, ""])))
    user.start()
    user.wait_for_status("Finished")
    user.pick_item("theta.43210")
    user.find("label", "^1 of 50,000$")
    for plot in "Trace", "Autocorrelation", "Density":
        user.find("image", rf"^{plot} of theta\.43210")
    user.pick_item("theta.49999", keeps_others=True)
    user.find("image", r"^theta\.49999 against theta\.43210")
    user.pick_item("theta.12345", keeps_others=True)
    user.find("image", "^Credible regions")
    user.screenshot("wide")
    assert "at least 50 draws" in pdf_text(user.export_plot("corner.pdf", "Corner plot"))
