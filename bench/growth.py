"""How time and memory grow: each job at a usual size, and at ten times that.

PYTHONPATH=build/python python3 bench/growth.py build/samebits [WORD]...
"""

import math
import os
import random
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

Maker = Callable[[int], bytes]


def rows(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def tall(n: int) -> bytes:
    return b"k,a,b\n" + rows(f"g{i % 50},{i * 0.37},{i}" for i in range(1000)) * (n // 1000)


def labelled(n: int) -> bytes:
    return b"k,a\n" + rows(f"label{i * 7919 % n},{i}.5" for i in range(n))


def wide(n: int) -> bytes:
    return rows([",".join(f"c{k}" for k in range(n))] + [",".join(["1.5"] * n)] * 4)


def array(*others: int) -> Maker:
    def make(n: int) -> bytes:
        shape = (n // math.prod(others), *others)
        header = f"{{'descr': '<f8', 'fortran_order': False, 'shape': {shape}}}".ljust(118).encode()
        values = struct.pack("1000d", *(random.random() for _ in range(1000)))
        return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header + values * (n // 1000)

    return make


# The name, the usual size, the input, and the command, in which @ is the input.
COMMANDS: list[tuple[str, int, Maker, str]] = [
    ("rows", 300_000, tall, "sum @ --column a"),
    ("rows", 300_000, tall, "stats @"),
    ("rows", 300_000, tall, "mean @ --column a --by k"),
    ("rows", 300_000, tall, "cumsum @ --column a"),
    ("rows", 300_000, tall, "diff @ @"),
    ("groups", 100_000, labelled, "sum @ --column a --by k"),
    ("columns", 10_000, wide, "sum @ --axis 0"),
    ("columns", 10_000, wide, "stats @"),
    ("columns", 10_000, wide, "cumsum @ --axis 0"),
    ("columns", 10_000, wide, "diff @ @"),
    ("digits in a cell", 10**6, lambda n: b"0." + b"3" * n, "sum @"),
    ("lines in a cell", 10**5, lambda n: b'a,b\n1,"' + b"x\n" * n + b'"\n', "sum @ --column a"),
    ("comments above", 10**5, lambda n: b"# note\n" * n + b"1\n2\n", "sum @"),
    ("elements", 10**6, array(), "var @"),
    ("elements", 10**6, array(), "cumsum @ -o -"),
    ("elements", 10**6, array(100), "sum @ --axis 0"),
    ("elements", 10**6, array(100), "cumsum @ --axis 0 -o -"),
    ("elements", 10**6, array(), "map exp @ -o -"),
    ("elements", 10**6, array(), "diff @ @"),
]

SET_UP = """
import ctypes, sys, time, numpy as np, samebits as sb
n = int(sys.argv[1]); rng = np.random.default_rng(1)
x, key, cuts = rng.random(n), rng.integers(0, n // 10, n), np.arange(0, n + 1, 10)
spread = x * 2.0 ** (key % 1800 - 900) if "spread" in sys.argv[2] else x
kernel = sb.Kernel("const double x[], sum double s", "s += x[i] * x[i];"); kernel(1, x)
def segment_sum(x):
    sums, size = np.empty(n // 10), ctypes.c_size_t
    call = ctypes.CDLL(sys.argv[3]).sb_segment_sum_f64
    assert call(x.ctypes, size(n), cuts.ctypes, sums.ctypes, size(n // 10)) == 0
open("/proc/self/clear_refs", "w").write("5")
def peak(): return int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
before, start = peak(), time.process_time()
eval(sys.argv[2])
print(time.process_time() - start, peak() - before)
"""
CALLS = [
    "sb.bincount(key, x)",
    "sb.bincount(key, spread)",
    "segment_sum(x)",
    "segment_sum(spread)",
    "kernel(n, x)",
]


def measure_command(program: str, content: bytes, command: str) -> list[float]:
    """Seconds and peak KiB. A child of ours would start from our peak, so GNU time runs it."""
    with tempfile.TemporaryDirectory() as folder:
        path, peak = Path(folder, "input"), Path(folder, "peak")
        path.write_bytes(content)
        words = [str(path) if word == "@" else word for word in command.split()]
        timed = ["time", "-f", "%M", "-o", str(peak), program, *words]
        child = subprocess.Popen(timed, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        usage = os.wait4(child.pid, 0)[2]
        return [usage.ru_utime + usage.ru_stime, float(peak.read_text())]


def measure_call(library: Path, call: str, n: int) -> list[float]:
    """The same, above what the operands take."""
    output = subprocess.check_output([sys.executable, "-c", SET_UP, str(n), call, library])
    return [float(word) for word in output.split()]


def report(name: str, small: list[float], large: list[float]) -> None:
    times = f"{small[0] * 1e3:7.1f} {large[0] * 1e3:7.1f} {large[0] / small[0]:5.1f}"
    print(f"{name:48}{times}  {small[1] / 1024:6.1f} {large[1] / 1024:6.1f}", flush=True)


def main(program: str, *only: str) -> None:
    os.environ["SAMEBITS_THREADS"] = "1"
    print(f"{'':48}{'ms':>7} {'at 10x':>7} ratio  {'MiB':>6} at 10x")
    for what, size, make, command in COMMANDS:
        name = f"{command}, {size} {what}"
        if all(word in name for word in only):
            report(name, *(measure_command(program, make(n), command) for n in (size, 10 * size)))
    library = Path(program).resolve().with_name("libsamebits.so")
    for call in CALLS:
        if all(word in call for word in only):
            report(
                f"{call}, 1000000 terms", *(measure_call(library, call, n) for n in (10**6, 10**7))
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
