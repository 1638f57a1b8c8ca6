"""What follows the training of a network."""

from samples import start_training
from user import pdf_text, read_csv


def test_a_run_goes_further(user):
    start_training(user, iterations=50)
    user.wait_for_status("Finished")
    user.push("Run Further")
    user.focus("^Run Further$")
    user.fill("Iterations", 80)
    user.screenshot("resume")
    user.press("ctrl+Return")
    user.return_from("^Run Further$")
    user.wait_for(lambda: user.stored_runs()[-1]["metrics"].get("iterations") == 80, "80 of them")
    user.wait_for_status("Finished")
    user.find("label", r"^waves.*\(earlier result\)$")
    assert [run["metrics"]["iterations"] for run in user.stored_runs()] == [50, 80]


def test_a_network_generates_for_longer(user):
    start_training(user, iterations=500)
    user.wait_for_status("Finished")
    user.screenshot("mtrnn-results")
    user.push("Use Result")
    user.find("label", "^A run in the history$")
    user.screenshot("generate-form")
    user.start()
    user.wait_for_status("Finished")
    user.click(user.find("label", "^More$"))
    user.fill("Steps", 75)
    user.wait_for(lambda: user.stored_runs()[0]["parameters"]["steps"] == 75, "75 steps")
    user.press("Escape")
    user.wait_for_status("Finished")
    user.find("image", "Output|Closed loop")
    user.screenshot("generate")
    assert len(read_csv(user.export_results() / "generated.csv")) == 2 * 75
    assert [run["kind"] for run in user.stored_runs()] == ["generate", "mtrnn"]

    user.open_run("^waves")
    user.press("Delete")
    user.find("label", "Run 2 was made from a deleted run")
    user.screenshot("deleted-source")


def test_frames_follow_the_playhead(user):
    user.launch()
    user.click(user.find("label", "More Examples"))
    user.open_example("Synthetic arm")
    user.fill("Iterations", 20)
    user.expand("Advanced")
    user.fill("Autoencoder iterations", 20)
    user.start()
    user.wait_for_status("Finished")
    user.find("image", "^Step 0 of")
    user.tab_to(user.find("slider", "^Playhead$"))
    user.press(*["Right"] * 6)
    user.find("image", "^Step 6 of")
    user.screenshot("frames")
    assert "Step 6" in pdf_text(user.export_plot("frames.pdf", "Frame"))
