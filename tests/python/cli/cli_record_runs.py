"""Stores runs of a release, which every later one must open. $PITLAB names the release.

cli_record_runs.py finished tests/runs/format-N
cli_record_runs.py killed tests/runs/killed-format-N
cli_record_runs.py lenient tests/runs/lenient-format-2
cli_record_runs.py training tests/runs/training-format-2
"""

import shutil
import sys
import tempfile
from pathlib import Path

from cli_harness import Lab, analysis, sprt, tournament, train, tune

SLOW = "mcts:iterations=1500"
RUNS = {
    "finished": {
        "tournament": tournament(game=["choko:quiet_limit=10", "kalah"], games_per_pairing=4),
        "sprt": sprt(elo1=100),
        "tune": tune(max_games=80, validation_games=8),
        "analysis": analysis(game="jimafesosh:max_rounds=3", games_per_pairing=16),
    },
    # Release 1.1.0 accepted an inactive option, and a network of other rules.
    "lenient": {
        "tournament": tournament(
            game="kalah:seeds=3",
            agents=["mcts:iterations=9,cutoff_plies=4", "alphabeta:depth=1,network=kalah"],
            games_per_pairing=4,
        ),
    },
    "training": {"train": train(max_games=32, hidden=2, validation_games=4)},
    "killed": {
        "tournament": tournament(agents=[SLOW, "random"], games_per_pairing=100),
        "tune": tune(agent=SLOW, method="spsa", max_games=80, validation_games=8),
    },
}


def record(lab, config, killed, folder):
    whole = stored = lab.run(config, folder.name)
    if killed:
        stored = lab.start(config, f"killed-{folder.name}", threads=1)
        stored.pause_beyond(4)
        stored.kill_all()
    folder.mkdir(parents=True)
    for path in [whole.folder / "games.csv", *stored.folder.glob("run.sqlite*")]:
        if not path.name.endswith("-shm"):
            shutil.copy(path, folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, Lab(Path(scratch)) as lab:
        for kind, config in RUNS[sys.argv[1]].items():
            record(lab, config, sys.argv[1] == "killed", Path(sys.argv[2], kind))
