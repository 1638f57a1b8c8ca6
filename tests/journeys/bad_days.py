"""Whatever goes wrong, and whoever else uses the history, nothing is lost."""

import contextlib
import resource
import sqlite3

from samples import MATRIX, fit_on_the_command_line, start_training
from user import read_csv

N_OTHER_PROCESSES = 8


def test_a_bad_day(user):
    start_training(user)
    user.wait_for_status("Running")
    user.wait_for(lambda: user.stored_runs()[0]["metrics"].get("loss"), "some points to be stored")
    user.press("ctrl+n")
    user.open_example("Check MCMC chains")
    user.start()
    user.wait_for_status("Queued")
    user.kill()

    user.environment["ADW_DEBUG_COLOR_SCHEME"] = "prefer-dark"
    user.launch()
    user.click(user.find("label", "^Four chains"))
    user.wait_for_status("Finished")
    user.screenshot("dark")
    user.click(user.find("label", "^waves"))
    user.wait_for_status("Interrupted")
    user.find("image", "Loss")
    user.press("Delete")
    user.wait_until_gone("label", "^waves")
    user.push("Undo")
    user.wait_for_status("Interrupted")

    user.resize(360, 720)
    user.find("push button", "Back to the Runs")
    user.screenshot("narrow")
    user.press("ctrl+shift+e")
    user.choose_path("^Export Results$", "/proc/")  # Not even root can write there.
    user.return_from("^Export Results$")
    user.find("label", "/proc/waves")
    user.screenshot("narrow-error")

    user.press("Delete", "ctrl+q")
    user.expect_exit()
    assert [run["kind"] for run in user.stored_runs()] == ["mcmc"]


def test_the_queue_keeps_its_order_over_a_restart(user):
    start_training(user)
    user.wait_for_status("Running")
    for name in "First", "Second":
        user.press("ctrl+d")
        user.expand("Advanced")
        user.fill("Name", name)
        user.start()
        user.wait_for_status("Queued")
    user.choose("win.run-next")
    user.find("label", "^This run is next$")
    user.press("ctrl+q")
    user.find("label", "^Stop the Runs and Close")
    user.screenshot("closing")
    user.push("Stop and Close")
    user.expect_exit()

    user.launch()
    user.click(user.find("label", "^Second$"))
    user.wait_for_status("Running")
    assert [run["status"] for run in user.stored_runs()] == ["running", "queued", "stopped"]


def write_text(user, path):
    path.write_text("These are not runs.\n" * 100)


def write_foreign(user, path):
    with contextlib.closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE recipes (name)")


def write_newer(user, path):
    fit_on_the_command_line(user, "--rank", 1, "--history", path)
    with contextlib.closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 9999")


def write_cut(user, path):
    fit_on_the_command_line(user, "--rank", 1, "--history", path)
    path.write_bytes(path.read_bytes()[:5000])


def test_a_refused_history_is_left_alone(user):
    for write in write_text, write_foreign, write_newer, write_cut:
        path = user.home / f"{write.__name__}.db"
        write(user, path)
        before = path.read_bytes()
        user.launch("--history", path)
        user.wait_for_title("No History")
        user.find("label", path.name)
        user.screenshot("no-history")
        user.quit()
        assert path.read_bytes() == before


def test_another_history_is_offered(user):
    refused, other = user.home / "refused.db", user.home / "other.db"
    write_text(user, refused)
    user.launch("--history", refused)
    user.push("New History")
    user.choose_path("^New History$", other)
    user.return_from("^New History$")
    user.open_example("Check MCMC chains")
    user.start()
    user.wait_for_status("Finished")
    assert b"Four chains" in user.cli("runs", "--history", other)


def test_a_result_that_was_not_stored_is_exported(user):
    start_training(user)
    user.wait_for_status("Running · iteration")
    unlimited = resource.RLIM_INFINITY
    resource.prlimit(user.process.pid, resource.RLIMIT_FSIZE, (4096, unlimited))
    user.press("ctrl+period")
    user.wait_for_status("Failed")
    user.find("push button", "^Export Results")
    user.screenshot("unstored")
    resource.prlimit(user.process.pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))

    user.press("ctrl+n")
    user.wait_for_title("Plateau")
    user.click(user.find("list", "^Runs$").search("label", "^waves")[0])
    user.find("image", "Loss")
    results = user.export_results()
    assert read_csv(results / "loss.csv") and (results / "network.safetensors").exists()
    user.press("ctrl+q")
    user.push("Close Anyway")
    user.expect_exit()


def test_a_run_starts_on_a_full_disk(user):
    user.launch()
    user.open_example("Check MCMC chains")
    unlimited = resource.RLIM_INFINITY
    resource.prlimit(user.process.pid, resource.RLIMIT_FSIZE, (4096, unlimited))
    user.start()
    user.wait_for_status("Failed")
    user.screenshot("in-memory")
    resource.prlimit(user.process.pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
    assert read_csv(user.export_results() / "summary.csv")
    assert user.stored_runs() == []
    user.press("ctrl+q")
    user.push("Close Anyway")
    user.expect_exit()


def test_the_window_answers_while_the_history_is_locked(user):
    path = user.home / "busy.db"
    user.launch("--history", path)
    user.open_example("Check MCMC chains")
    user.enabled("push button", "Start")
    with contextlib.closing(sqlite3.connect(path)) as database:
        database.execute("BEGIN EXCLUSIVE")
        user.press("ctrl+Return", "ctrl+h")
        user.wait_for_title("All Runs")
    user.wait_for_status("Finished")


def test_other_processes_share_the_history(user):
    start_training(user)
    user.wait_for_status("Running")
    arguments = "nmf", user.write("m.csv", MATRIX), "--rank", 2, "--seed"
    for process in [user.start_cli(*arguments, seed) for seed in range(N_OTHER_PROCESSES)]:
        process.communicate()
        assert process.returncode == 0
    user.press("ctrl+period")
    user.wait_for_status("Stopped")
    user.press("ctrl+h")
    user.wait_for(lambda: user.table().labels().count("Finished") == N_OTHER_PROCESSES, "them")
    assert len(user.stored_runs()) == N_OTHER_PROCESSES + 1


def test_a_history_is_imported_once(user):
    cluster = user.home / "cluster.db"
    fit_on_the_command_line(user, "--rank", 2, "--name", "From afar", "--history", cluster)
    user.launch()
    for outcome in "Runs added: 1", "Runs added: 0.*already: 1":
        user.choose("win.import-history")
        user.choose_path("^Import History$", cluster)
        user.return_from("^Import History$")
        user.find("label", outcome)
    user.click(user.find("label", "^From afar$"))
    user.find("image", "^Profile")
    assert len(user.stored_runs()) == 1
