"""Changing a run with controls, and being told of a mistake where it was made."""

import random
import struct

from samples import MATRIX, WAVES, start_training


def write_draws(user, n_chains):
    source = random.Random(1)
    rows = (
        f"{chain},{source.gauss(0, 1)},{source.gauss(3, 1)},{source.gauss(9, 1)}\n"
        for chain in range(1, n_chains + 1)
        for _ in range(60)
    )
    return user.write("draws.csv", "chain,mu,tau,nu\n" + "".join(rows))


def check_chains(user, n_chains):
    user.launch("--job", "mcmc", write_draws(user, n_chains))
    user.start()
    user.wait_for_status("Finished")


def wait_for_run(user, **wanted):
    """Waits for the newest run to have finished with these parameters and metrics."""

    def has_them():
        run = user.stored_runs()[0]
        facts = run["parameters"] | run["metrics"]
        return run["status"] == "finished" and all(
            facts.get(key.replace("_", "-")) == value for key, value in wanted.items()
        )

    user.wait_for(has_them, f"a run with {wanted}")


def pick(user, button, *names, stays_open=False):
    user.tab_to(user.find("(push|toggle) button", button))
    user.press("space")
    user.find("text|entry", "^Search the names$")
    for name in names:
        user.type(name)
        user.press("Return")
    if stays_open:
        user.screenshot("pick-list")
        user.press("Escape")
    user.wait_until_gone("text|entry", "^Search the names$")


def tick(user, *names):
    for name in names:
        user.tab_to(user.find("check box", f"^{name}$"))
        user.press("space")


def train(user):
    user.cli("mtrnn", user.write("waves.csv", WAVES), "--iterations", 5, "--out", "trained")
    return user.home / "trained/network.safetensors"


def test_chains_are_ticked_and_a_refusal_stays_with_them(user):
    check_chains(user, 3)
    tick(user, "Chains: 3")
    wait_for_run(user, skip_chains="3", chains=2)
    tick(user, "Chains: 1", "Chains: 2")
    user.find("label", "^“Chains to leave out” leaves no chain")
    assert not user.sees("label", "is as it was")
    user.screenshot("refused-chains")
    tick(user, "Chains: 3")
    user.wait_until_gone("label", "leaves no chain")
    wait_for_run(user, skip_chains="1,2", chains=1)


def test_the_burn_in_slides_and_goes_back_to_automatic(user):
    check_chains(user, 2)
    user.find("label", r"^automatic: 0\s%$")
    user.tab_to(user.find("slider", "^Burn-in$"))
    user.press(*["Right"] * 25)
    user.find("label", r"^25\s%$")
    wait_for_run(user, burn_in=0.25, draws=90)
    user.push("^Make “Burn-in” automatic$")
    wait_for_run(user, draws=120)
    user.push("^More")
    user.fill("Variables", "sigma")
    user.find("label", "^No variable is called “sigma”. Give one of mu, tau, nu.$")
    user.screenshot("more")
    user.fill("Variables", "mu")
    wait_for_run(user, variables=1)
    user.wait_until_gone("label", "sigma")
    user.press("Escape")
    user.press("alt+3")
    user.find("label", "^Draws to Check$")
    user.find("label", "^automatic: 100$")
    assert [text.name[:11] for text in user.application.search("label", " --")] == ["plateau-cli"]


def test_walkers_and_variables_are_picked_from_lists(user):
    check_chains(user, 100)
    pick(user, "^Chains: All 100$", "7", "42", stays_open=True)
    wait_for_run(user, skip_chains="7,42", chains=98)
    pick(user, "^Chains: 98 of 100$", "7", stays_open=True)
    wait_for_run(user, skip_chains="42", chains=99)
    pick(user, "^Leave out: No variable$", "tau", stays_open=True)
    wait_for_run(user, skip_variables="tau", variables=2)
    pick(user, "^Leave out: tau$", "tau", stays_open=True)
    wait_for_run(user, variables=3)


def test_states_are_picked_and_blended(user):
    user.launch(train(user))
    user.start()
    user.wait_for_status("Finished")
    assert not user.sees("slider", "^Blend$")
    pick(user, "^Initial state: ", "s1")
    pick(user, "^Blend with: ", "s2")
    user.tab_to(user.find("slider", "^Blend$"))
    user.press("Left", "Left")
    wait_for_run(user, state="s1", blend_with="s2", blend=0.48)
    user.screenshot("blend")
    user.tab_to(user.find("slider", "^Loop$"))
    user.press("Home")
    user.find("label", "^A loop that is not closed needs sequences")
    user.press("End")
    user.wait_until_gone("label", "needs sequences")


def test_a_wrong_name_is_refused_before_the_start(user):
    user.launch("--job", "mtrnn", user.write("waves.csv", WAVES), iterations=2)
    user.expand("Advanced")
    field = user.field("Feedback by channel")
    user.tab_to(field)
    user.type("z=1")
    user.press("ctrl+Return")
    user.find("label", "^Nothing in the data is called “z”. Give one of x, y.$")
    assert user.stored_runs() == []
    field.set_text("")
    pick(user, "^Pick for “Feedback by channel”", "y")
    user.start()
    wait_for_run(user, channel_feedback="y=1")


def test_a_sweep_of_names_is_checked_in_its_row(user):
    user.launch(train(user))
    user.expand("Sweep")
    user.pick(user.find("combo box", "Parameter to sweep"), 1)
    values = user.find("text", "Values to try")
    values.set_text("s1,S2")
    user.find("label", "^The network has no state “S2”. Did you mean “s2”")
    assert not user.find("push button", "Start").is_sensitive
    user.screenshot("sweep-refused")
    values.set_text("s1")
    pick(user, "^Pick values to try$", "s2", stays_open=True)
    user.start()
    states = [run["parameters"].get("state") for run in user.stored_runs()]
    assert states == ["s2", "s1", None], states


def test_a_question_about_axes_has_buttons(user):
    source = random.Random(1)
    header = "{'descr': '<f8', 'fortran_order': False, 'shape': (40, 30, 2), }".ljust(117) + "\n"
    values = struct.pack("<2400d", *(source.gauss(100 * (i // 2 % 30), 1) for i in range(2400)))
    path = user.write("draws.npy", "")
    path.write_bytes(b"\x93NUMPY\x01\x00" + struct.pack("<H", 118) + header.encode() + values)
    user.launch("--job", "mcmc", path)
    user.find("label", "axes of this 40 × 30 × 2 array are in doubt")
    user.screenshot("axes")
    user.push("Axis of the chains: The third")
    user.find("label", "2 chains of 40 draws, 30 variables")


def test_an_error_goes_with_its_page(user):
    user.launch("--job", "nmf", user.write("m.csv", MATRIX), rnak=2)
    user.find("label", "^“rnak=2” was left out")
    user.press("ctrl+h")
    user.wait_for_title("All Runs")
    user.wait_until_gone("label", "was left out")


def test_return_confirms_a_prompt_from_any_field(user):
    start_training(user, iterations=20)
    for n_iterations, role in (30, "text|spin button"), (40, "toggle button|push button"):
        user.wait_for_status("Finished")
        user.press("ctrl+r")
        user.focus("^Run Further$")
        user.wait_for(lambda: user.field("Iterations").is_focused, "the first field's focus")
        user.fill("Iterations", n_iterations)
        row = "Threads" if n_iterations == 30 else "Device"
        user.tab_to(user.find("list item", f"^{row}").search(role)[0])
        user.press("Return")
        user.return_from("^Run Further$")
        user.wait_for(
            lambda n=n_iterations: user.stored_runs()[-1]["metrics"].get("iterations") == n,
            "more iterations",
        )
