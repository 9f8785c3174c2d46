"""Helpers with which the benchmark scripts run and time pitlab."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple


class Usage(NamedTuple):
    wall_seconds: float
    cpu_seconds: float
    peak_megabytes: float


@contextmanager
def scratch_folder(config: object) -> Iterator[Path]:
    """A temporary folder that holds `config` as run.json."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "run.json").write_text(json.dumps(config))
        yield Path(folder)


def json_output(program: str | Path, *arguments: str | Path) -> Any:
    return json.loads(subprocess.check_output([program, *arguments, "--json"]))


def run_experiment(program: str | Path, config: object, *arguments: str) -> Any:
    """Runs a config in a temporary folder, without showing its progress. Returns its summary."""
    with scratch_folder(config) as folder:
        command = [str(program), "run", f"{folder}/run.json", "--out", f"{folder}/run", "--json"]
        done = subprocess.run([*command, *arguments], check=True, capture_output=True)
    return json.loads(done.stdout)


def measure(
    program: Path, arguments: Sequence[str], config: object = None, empty_cache: bool = True
) -> Usage:
    """Times one command, in a temporary folder that holds `config` as run.json."""
    command = [str(program.resolve()), *arguments]
    with scratch_folder(config) as folder:
        env = os.environ | ({"PITLAB_CACHE": str(folder)} if empty_cache else {})
        quiet = subprocess.DEVNULL
        start = time.perf_counter()
        with subprocess.Popen(command, cwd=folder, env=env, stdout=quiet, stderr=quiet) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            raise RuntimeError(f"{command} failed")
        seconds = time.perf_counter() - start
    return Usage(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
