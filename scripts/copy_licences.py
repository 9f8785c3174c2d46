"""Copies the licences of the libraries in a wheel. Arguments: their conda prefix, and a folder."""

import importlib.metadata
import json
import shutil
import sys
from pathlib import Path

BUNDLED = (
    "cli11 cpp-httplib eigen fmt libboost-headers libhwy libzlib nlohmann_json spdlog xxhash zstd"
)


def main(prefix: Path, licences: Path) -> None:
    records = (json.loads(path.read_text()) for path in prefix.glob("conda-meta/*.json"))
    folders = {record["name"]: record["link"]["source"] for record in records}
    for name in BUNDLED.split():
        shutil.copytree(Path(folders[name], "info/licenses"), licences / name)
    shutil.copytree(Path(folders["libgcc"], "share/licenses/gcc-libs"), licences / "libgcc")

    nanobind = {path.name: path for path in importlib.metadata.files("nanobind") or ()}
    # robin_map comes without a licence file, but has the whole text in its first comment.
    robin_map = nanobind["robin_map.h"].read_text().partition("*/")[0] + "*/\n"
    for name, text in (("nanobind", nanobind["LICENSE"].read_text()), ("robin_map", robin_map)):
        (licences / name).mkdir()
        (licences / name / "LICENSE").write_text(text)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
