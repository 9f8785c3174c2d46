"""Starts pitlab as a user would, and reads what it leaves behind."""

import contextlib
import csv
import json
import os
import signal
import sqlite3
import struct
import subprocess
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]
PITLAB = str(Path(os.environ.get("PITLAB", ROOT / "build" / "pitlab")).resolve())
SANITIZED = os.environ.get("PITLAB_SANITIZED") == "1"
ROUND = "jimafesosh:max_rounds=1"
# Only turns a hang into a failure; nothing is expected to come near it.
PATIENCE = 240 if SANITIZED else 60


def tournament(**changes):
    return {
        "experiment": "tournament",
        "game": ROUND,
        "agents": ["random", "alphabeta:depth=2", "mcts:iterations=20"],
        "games_per_pairing": 20,
        **changes,
    }


def sprt(**changes):
    return {
        "experiment": "sprt",
        "game": ROUND,
        "agents": ["alphabeta:depth=2", "random"],
        "elo0": 0,
        "elo1": 30,
        **changes,
    }


def tune(**changes):
    return {
        "experiment": "tune",
        "game": ROUND,
        "agent": "mcts:iterations=10",
        "parameters": {"exploration": {"min": 0.05, "max": 5, "scale": "log"}},
        "max_games": 400,
        "validation_games": 40,
        **changes,
    }


def train(**changes):
    return {
        "experiment": "train",
        "game": "kalah:holes=4,seeds=2",
        "agent": "alphabeta:depth=1",
        "max_games": 256,
        "checkpoint_games": 4,
        "validation_games": 40,
        "openings": {"random_plies": 1},
        **changes,
    }


def analysis(**changes):
    return {
        "experiment": "analysis",
        "game": ROUND,
        "agents": ["random"],
        "games_per_pairing": 200,
        **changes,
    }


def slow_if(is_slow, parameter):
    return pytest.param(parameter, marks=[pytest.mark.slow] if is_slow else [])


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.01)
    return result


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def descendants(pid):
    found = []
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        for listing in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in map(int, listing.read_text().split()):
                found += [child, *descendants(child)]
    return found


def process_state(pid):
    """The letter that ps shows; Z also for a process that is gone."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
    except (FileNotFoundError, ProcessLookupError):
        return "Z"


def is_alive(pid):
    return process_state(pid) != "Z"


def games_in_journal(journal, token):
    games, at, header = 0, 0, struct.Struct("<7q")
    while at + header.size <= len(journal):
        own_token, series, begin, end, size, *_ = header.unpack_from(journal, at)
        at += header.size + size
        if own_token == token and series == 0 and at <= len(journal):
            games += end - begin
    return games


class Run:
    """A run's folder."""

    def __init__(self, folder):
        self.folder = folder

    def table(self, name, **where):
        with (self.folder / f"{name}.csv").open(newline="", encoding="utf-8") as file:
            rows = list(csv.DictReader(file, strict=True))
        assert all(None not in row and None not in row.values() for row in rows), "ragged table"
        return [row for row in rows if all(row[key] == str(value) for key, value in where.items())]

    def row(self, name, **where):
        (only,) = self.table(name, **where)
        return only

    def text(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    @property
    def games_bytes(self):
        return (self.folder / "games.csv").read_bytes()

    def games_as_in(self, old):
        """The games, in the columns that the run `old` has. Later releases may add columns."""
        columns = old.table("games")[0]
        return [{key: game[key] for key in columns} for game in self.table("games")]

    def has_games_of(self, old):
        return self.games_as_in(old) == old.table("games")

    @property
    def summary(self):
        def refuse(constant):
            raise AssertionError(f"summary.json holds {constant}")

        return json.loads(self.text("summary.json"), parse_constant=refuse)

    @property
    def findings(self):
        return "\n".join(finding["text"] for finding in self.summary["findings"])

    @property
    def warnings(self):
        return "\n".join(self.summary["warnings"])

    def sql(self, statement):
        with contextlib.closing(sqlite3.connect(self.folder / "run.sqlite")) as store, store:
            return store.execute(statement).fetchall()

    def stored_games(self):
        """Those of run.sqlite and of its journal. Zero while the store is missing or locked."""
        address = (self.folder / "run.sqlite").as_uri() + "?mode=ro"
        try:
            with contextlib.closing(sqlite3.connect(address, uri=True, timeout=0)) as store:
                (games,) = store.execute(
                    "SELECT coalesce(sum(last_id + 1 - first_id), 0) FROM games"
                ).fetchone()
                with contextlib.suppress(FileNotFoundError):
                    journal = (self.folder / "run.sqlite-recent").read_bytes()
                    games += games_in_journal(
                        journal, *store.execute("SELECT token FROM seal").fetchone()
                    )
                return games
        except sqlite3.OperationalError:
            return 0


class Background(Run):
    """A run that is still going."""

    def __init__(self, folder, process, log):
        super().__init__(folder)
        self.process = process
        self.log = log

    def signal_all(self, number):
        pids = [self.process.pid, *descendants(self.process.pid)]
        for pid in pids:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, number)
        return pids

    def pause_beyond(self, games):
        """Leaves the run stopped, with more than so many games stored.

        It advances in short bursts, so that it cannot finish first on a fast machine.
        """

        def started():
            assert self.process.poll() is None, self.log.read_text()
            return (self.folder / "run.sqlite").exists()

        def burst():
            assert self.process.poll() is None, "the run ended too soon:\n" + self.log.read_text()
            self.signal_all(signal.SIGCONT)
            time.sleep(0.004 if SANITIZED else 0.002)
            self.signal_all(signal.SIGSTOP)
            time.sleep(0.02)
            return self.stored_games() > games

        wait_for(started)
        wait_for(burst)

    def finish(self, number=None):
        """Lets the run go on, after any signal, and returns its exit status."""
        if number is not None:
            self.process.send_signal(number)
        if self.process.poll() is None:
            self.signal_all(signal.SIGCONT)
        return self.process.wait(PATIENCE)

    def kill_all(self):
        pids = self.signal_all(signal.SIGKILL)
        self.process.wait(PATIENCE)
        wait_for(lambda: not any(map(is_alive, pids)))


class Lab(contextlib.ExitStack):
    """A working directory; leaving it ends the processes started there."""

    def __init__(self, folder):
        super().__init__()
        self.folder = folder

    def call(self, *arguments, status=0, launcher=(), **options):
        if "input" not in options:
            options["stdin"] = subprocess.DEVNULL
        done = subprocess.run(
            [*launcher, PITLAB, *map(str, arguments)],
            cwd=self.folder,
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE,
            check=False,
            **options,
        )
        assert done.returncode == status, f"exit {done.returncode}:\n{done.stderr}"
        return done

    def json(self, *arguments):
        return json.loads(self.call(*arguments, "--json").stdout)

    def write(self, content, name="config.json"):
        if isinstance(content, dict):
            content = json.dumps(content, indent=2, ensure_ascii=False)
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def run(self, config, out="run", *flags, threads=2, **options):
        return self.run_file(self.write(config), out, *flags, threads=threads, **options)

    def run_file(self, name, out, *flags, threads=2, **options):
        self.call("run", name, "--out", out, "--threads", threads, *flags, **options)
        return Run(self.folder / out)

    def refuse(self, *arguments, **options):
        """Returns the message of a command that must exit 2 and write nothing."""
        before = snapshot(self.folder)
        done = self.call(*arguments, status=2, **options)
        assert done.stdout == ""
        assert snapshot(self.folder) == before
        return done.stderr

    def refuse_run(self, config, out="run", **options):
        return self.refuse("run", self.write(config), "--out", out, **options)

    def spawn(self, command, **options):
        process = subprocess.Popen(command, cwd=self.folder, **options)
        self.enter_context(process)
        self.callback(lambda: process.poll() is None and Background(None, process, None).kill_all())
        return process

    def start(self, config, out="run", threads=2, launcher=()):
        log = self.folder / "background.log"
        command = [*launcher, PITLAB, "run", self.write(config, "background.json")]
        with log.open("w") as file:
            process = self.spawn(
                [*command, "--out", out, "--threads", str(threads)],
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=file,
                # A shell leaves SIGINT ignored in the jobs that it starts in the background.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
        return Background(self.folder / out, process, log)
