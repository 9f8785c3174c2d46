"""Copies the licences of the libraries in a wheel. Arguments: their conda prefix, and a folder."""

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


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
