"""pitlab replaces and deletes only what it wrote."""

import os
import shutil

import pytest
from cli_harness import ROOT, ROUND, Run, analysis, sprt, tournament, train, tune

MINE = "\\begin{tabular}{l} mine \\end{tabular}\n"
FAMILY = tournament(agents=[{"type": "mcts", "iterations": [5, 10]}], games_per_pairing=4)


def test_a_file_in_the_way_stops_a_run_or_a_joint_report_before_it_starts(lab):
    lab.run(FAMILY, "one")
    for name in ("tables.tex", "scaling.tex", "games.csv"):
        lab.write(MINE, f"{name}.paper/{name}")
        for flags in ([], ["--overwrite"]):
            assert f"{name} is in the way" in lab.refuse(
                "run", "config.json", "--out", f"{name}.paper", *flags
            )
            assert f"{name} is in the way" in lab.refuse(
                "report", "one", "--out", f"{name}.paper", *flags
            )


@pytest.mark.slow
@pytest.mark.parametrize(
    "config",
    [
        FAMILY,
        sprt(),
        tune(method="grid"),
        train(),
        analysis(game=["jimafesosh:max_rounds=9", ROUND]),
    ],
)
def test_every_file_that_a_report_writes_is_looked_for_first(lab, config):
    run = lab.run(config)
    for path in run.folder.glob("[!.]*.*"):
        if path.name != "run.sqlite":
            lab.write(MINE, f"paper/{path.name}")
            assert "in the way" in lab.call("run", "config.json", "--out", "paper", status=2).stderr
            assert os.listdir(lab.folder / "paper") == [path.name]
            (lab.folder / "paper" / path.name).unlink()


@pytest.mark.slow
def test_other_files_outlast_every_command(lab):
    names = ["scaling.tex", "learning.csv", "figures/learning.pdf", "networks/mine.safetensors"]
    for name in names:
        lab.write(MINE, f"run/{name}")
    run = lab.run(tournament(games_per_pairing=2))
    for command in (["grade"], ["plot"], ["report"], ["plot"], ["report", "--overwrite"], ["plot"]):
        lab.call(*command, "run")
    lab.run(analysis(games_per_pairing=2), "run", "--overwrite")
    assert [run.text(name) for name in names] == [MINE] * 4
    assert os.listdir(run.folder / "figures") == ["learning.pdf"]
    assert not (run.folder / "report.html").exists()
    for command, name in [
        ("grade", "grades.json"),
        ("fit", "weights.csv"),
        ("plot", "figures/margins.png"),
    ]:
        lab.write(MINE, f"run/{name}")
        assert f"{name} is in the way" in lab.call(command, "run", status=2).stderr
        assert run.text(name) == MINE


def test_an_edited_table_is_moved_aside_and_not_lost(lab):
    run = lab.run(tournament())
    written = run.text("tables.tex")
    lab.write(MINE, "run/tables.tex")
    lab.call("report", "run")
    assert (run.text("tables.tex"), run.text("edited-1/tables.tex")) == (written, MINE)


def test_overwrite_replaces_a_damaged_run_but_not_another_database(lab):
    run = lab.run(tournament())
    (run.folder / "run.sqlite").write_bytes(b"rubbish")
    assert lab.run(sprt(), "run", "--overwrite").summary["experiment"] == "sprt"
    lab.write("my own", "other/run.sqlite")
    assert "in the way" in lab.refuse("run", "config.json", "--out", "other", "--overwrite")


def test_a_record_cannot_reach_outside_its_folder(lab):
    lab.run(tournament())
    lab.write(MINE, "thesis.tex")
    with (lab.folder / "run/.pitlab-files").open("a") as record:
        record.write(f"report 0 ../thesis.tex\nreport 0 {lab.folder}/thesis.tex\n")
    lab.call("report", "run")
    assert (lab.folder / "thesis.tex").read_text() == MINE


@pytest.mark.parametrize("hidden", [[".pitlab-files"], [".pitlab-files", ".tables-stamp"]])
def test_a_folder_without_a_record_goes_on_working(lab, hidden):
    run = lab.run(tune())
    lab.call("grade", "run", "--max-games", 2)
    for name in hidden:
        (run.folder / name).unlink()
    lab.write(MINE, "run/scaling.tex")
    lab.call("grade", "run", "--max-games", 2)
    lab.run(tune(validation_games=60))
    assert run.text("scaling.tex") == MINE and not (run.folder / "edited-1").exists()


GAMES = ["kalah:holes=3", "hex:size=3"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "config",
    [
        tournament(game=GAMES, agents=["mcts", "random"], budget={"iterations": [2, 4]}),
        tune(game=GAMES, agent="mcts:iterations=4", parameters="all", max_games=800),
        analysis(
            game={"type": GAMES[0], "komi": [0.5, 4.5]},
            agents=[{"type": "mcts", "iterations": [2, 16]}],
            recommend=True,
        ),
    ],
    ids=lambda config: config["experiment"],
)
def test_every_table_is_recognised_in_a_copy_without_the_hidden_files(lab, config):
    run = lab.run(config)
    shutil.copytree(run.folder, lab.folder / "copy", ignore=shutil.ignore_patterns(".*"))
    assert lab.json("report", "copy")["findings"] == run.summary["findings"]


def test_a_users_file_in_the_folder_of_an_earlier_release_is_safe(lab):
    shutil.copytree(ROOT / "tests/runs/format-2/tournament", lab.folder / "run")
    lab.write(MINE, "run/tables.tex")
    assert "tables.tex is in the way" in lab.refuse("report", "run")


def test_a_joint_report_of_other_runs_is_replaced_only_when_asked(lab):
    for seed, name in enumerate("abc"):
        lab.run(tournament(seed=seed, games_per_pairing=2), name)
    lab.call("report", "a", "b", "--out", "joint")
    lab.call("report", "b", "a", "--out", "joint")
    lab.call("grade", "joint")
    assert "--overwrite" in lab.refuse("report", "b", "c", "--out", "joint")
    lab.call("report", "b", "c", "--out", "joint", "--overwrite")
    assert Run(lab.folder / "joint").summary["graded_games"] is None
    assert "never overwritten" in lab.refuse("report", "b", "c", "--out", "a", "--overwrite")


def test_an_export_never_replaces_another_rule_sets_files(lab):
    for _ in range(2):
        lab.call("solve", "choko:sticks=2", "--all", "--export", "data")
    before = (lab.folder / "data/single_counts.csv").read_bytes()
    done = lab.call("solve", "choko:sticks=2,quiet_limit=3", "--all", "--export", "data", status=2)
    assert "never replaced" in done.stderr
    assert (lab.folder / "data/single_counts.csv").read_bytes() == before


def test_a_read_only_store_is_not_called_damaged(lab):
    run = lab.run(tournament())
    (run.folder / "run.sqlite").chmod(0o444)
    lab.write(tournament(games_per_pairing=40))
    without_privilege = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    for flags in ([], ["--overwrite"]):
        assert "is read-only" in lab.refuse(
            "run", "config.json", "--out", "run", *flags, launcher=without_privilege
        )


@pytest.mark.slow
def test_exact_values_outlast_the_tables_that_gave_them(lab):
    game = "choko:sticks=5,quiet_limit=2"
    with_tables, without = (
        {"env": os.environ | {"PITLAB_CACHE": str(lab.folder / name)}} for name in "ab"
    )
    few = ["--memory-mb", 1]  # So that no table is built unasked.
    run = lab.run(analysis(game=game, games_per_pairing=4), **without)
    lab.call("grade", "run", *few, **without)
    ungraded = int(run.row("grades")["ungraded_moves"])
    lab.call("report", "run", **without)
    assert ungraded > 0 and run.summary["ungraded_moves"] == ungraded
    assert f"{ungraded} of" in run.warnings and run.row("advantage")["exact_margin"] == ""
    lab.call("solve", game, "--all", **with_tables)
    found = []
    for cache in (with_tables, without):
        lab.call("grade", "run", *few, **cache)
        lab.call("report", "run", **cache)
        found.append(
            (run.text("grades.csv"), run.text("blunders.csv"), run.row("advantage")["exact_margin"])
        )
    assert found[0] == found[1] and found[0][2] != "" and run.summary["ungraded_moves"] == 0


def test_figures_that_no_record_vouches_for_are_moved_aside(lab):
    run = lab.run(tournament())
    (run.folder / "figures").mkdir()
    page = "default-src 'none'; img-src data: (figures/ratings.svg, .pdf, .png)"
    lab.write(page, "run/report.html")
    lab.write(MINE, "run/figures/ratings.pdf")
    (run.folder / ".pitlab-files").unlink()
    lab.run(tournament(), "run", "--overwrite")
    assert run.text("edited-1/figures/ratings.pdf") == MINE
