"""Records what a release plays, for later ones to be held to. $PITLAB names the release.

cli_record_runs.py digests > tests/runs/shipped-games.json
cli_record_runs.py finished tests/runs/format-N
cli_record_runs.py killed tests/runs/killed-format-N
"""

import hashlib
import json
import shutil
import sys
import tempfile
from pathlib import Path

from cli_harness import ROOT, Lab, analysis, sprt, tournament, tune
from cli_scaling import smallest, without_comments

SHIPPED = sorted(path.relative_to(ROOT).as_posix() for path in ROOT.glob("configs/**/*.json"))
SLOW = "mcts:iterations=1500"
RUNS = {
    "finished": {
        "tournament": tournament(game=["choko:quiet_limit=10", "kalah"], games_per_pairing=4),
        "sprt": sprt(elo1=100),
        "tune": tune(max_games=80, validation_games=8),
        "analysis": analysis(game="jimafesosh:max_rounds=3", games_per_pairing=16),
    },
    "killed": {
        "tournament": tournament(agents=[SLOW, "random"], games_per_pairing=100),
        "tune": tune(agent=SLOW, method="spsa", max_games=80, validation_games=8),
    },
}


def digest(run):
    return hashlib.sha256(run.games_bytes).hexdigest()[:16]


def shipped_digests(lab):
    shutil.copytree(ROOT / "configs", lab.folder / "configs")
    for name in SHIPPED:
        if "time_ms" not in (text := (ROOT / name).read_text()):
            lab.write(smallest(lab, without_comments(text), name), name)
            yield name, digest(lab.run_file(name, Path(name).with_suffix(".run")))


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
        if sys.argv[1] == "digests":
            print(json.dumps(dict(shipped_digests(lab)), indent=2))
        for kind, config in RUNS.get(sys.argv[1], {}).items():
            record(lab, config, sys.argv[1] == "killed", Path(sys.argv[2], kind))
