"""A UGI engine for Kalah that fails in the way named by its first argument.

It notes its process id, and that of any child, in the file `pids`.
"""

import os
import signal
import subprocess
import sys

fault = sys.argv[1]
with open("pids", "a+") as pids:
    pids.seek(0)
    started_before = bool(pids.read())
    print(os.getpid(), file=pids)
    if fault == "hang":
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        print(subprocess.Popen(["sleep", "600"]).pid, file=pids)
if fault == "exit" or (fault == "start_once" and started_before):
    sys.exit(3)

for line in sys.stdin:
    command = line.split()[0]
    if command == "ugi" and fault != "silent":
        print("option name Skill type spin default 1 min 0 max 20\nugiok", flush=True)
    elif command == "isready":
        print("readyok", flush=True)
    elif command == "go" and fault == "crash":
        os._exit(1)
    elif command == "go" and fault == "leave_child":
        subprocess.Popen(["sleep", "600"])
        os._exit(0)
    elif command == "go" and fault == "illegal":
        print("bestmove 99", flush=True)
    elif command == "go" and fault == "hang":
        open("hanging", "w").close()
        signal.pause()
    elif command == "go" and fault == "flood":
        while True:
            print("info string " + "x" * 100_000)
