"""Uses the driver between Python's threads, signals, forks and child processes."""
import concurrent.futures
import ctypes
import os
import signal
import subprocess
import sys

plugin = ctypes.CDLL(sys.argv[1])
alarms = []
signal.signal(signal.SIGALRM, lambda *_: alarms.append(1))
signal.setitimer(signal.ITIMER_REAL, 0.001, 0.001)
with concurrent.futures.ThreadPoolExecutor(4) as pool:
    list(pool.map(plugin.square, range(8)))
signal.setitimer(signal.ITIMER_REAL, 0)
assert alarms

if os.fork() == 0:
    os._exit(plugin.try_context() == 0)
assert os.wait()[1] == 0
assert subprocess.run(["sh", "-c", "exit 3"]).returncode == 3

try:
    os.kill(os.getpid(), signal.SIGINT)
    while True:
        plugin.square(2)
except KeyboardInterrupt:
    print("fine")
