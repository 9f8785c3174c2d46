"""The wheel's `pitlab` command. It is outside the package, so it can catch a failed import."""

import gc
import os
import signal
import sys
from pathlib import Path


def main() -> int:
    try:
        from pitlab import _core
        from pitlab._players import Plugins
    except ImportError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    os.environ.setdefault("PITLAB_PYTHON", sys.executable)
    # Python ignores this signal, but `pitlab list | head` should end quietly.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    # A Python agent's module may be in the config file's folder.
    plugins = Plugins(folders=[Path(word).parent for word in sys.argv[1:] if os.path.isfile(word)])
    try:
        return _core.command_line([os.fsencode(argument) for argument in sys.argv[1:]], plugins)
    except _core.InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    finally:
        gc.freeze()  # At exit, Python would spend a tenth of a second collecting Numba's objects.
