"""For each interface, a timer of our call and one of what a user would otherwise run."""

import subprocess
import sys
import timeit
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from native import Native, Timer
from operands import Operands

# The second is not made for awkward data.
Pair = tuple[Timer, Callable[[], Timer | None]]

NUMPY_NAMES = {"sub": "subtract", "mul": "multiply", "div": "divide", "pow": "power"}
NUMPY_NAMES |= {"atan2": "arctan2", "keyed": "bincount"}
TAKE_WHERE = "sum prod mean var std min max all any".split()


def python_call(o: Operands, module: str) -> str | None:
    """The statement, in terms of x, y, keep, key and out; None if NumPy has no such call."""
    name = NUMPY_NAMES.get(o.operation.name, o.operation.name)
    axis = ", axis=-1" if o.along_axis else ""
    if o.job.skip_nan:
        name = f"nan{name}"
    if o.job.mask:
        if name not in TAKE_WHERE:
            return None
        axis += ", where=keep" + (", initial=1" if name in ("min", "max") else "")
    if name == "norm" and module == "np":
        return f"np.linalg.norm(x{axis})"
    if name == "dot" and o.inputs[0].ndim > 1:
        sums = "i" if o.along_axis else ""
        ours = f"sb.dot(x, y, axis={-1 if o.along_axis else (0, 1)})"
        return ours if module == "sb" else f"np.einsum('ij,ij->{sums}', x, y)"
    if name == "bincount":
        return f"{module}.bincount(key, x)" if o.inputs[0].dtype.kind == "f" else None
    if name == "copy" or not hasattr(np, name) and name != "norm":
        return None
    out = ", out=out" if o.operation.family in ("map", "cumsum") else ""
    return f"{module}.{name}({', '.join('xy'[: len(o.inputs)])}{axis}{out})"


def statement_timer(statement: str, names: dict[str, Any]) -> Timer:
    return timeit.Timer(statement, globals=names).timeit


def python(o: Operands) -> Pair | None:
    ours, theirs = python_call(o, "sb"), python_call(o, "np")
    if not ours or not theirs:
        return None
    names = {"np": np, "sb": import_module("samebits"), "key": o.key, "out": o.out}
    names["keep"] = o.keep
    names |= dict(zip("xy", o.inputs, strict=False))
    return statement_timer(ours, names), lambda: statement_timer(theirs, names)


def command_timer(*command: str | Path) -> Timer:
    def run() -> None:
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

    return timeit.Timer(run).timeit


AWK = {
    "sum": "{s += $1} END {print s}",
    "max": "NR == 1 || $1 > m {m = $1} END {print m}",
    "var": "{s += $1; q += $1 * $1} END {print q / NR - (s / NR) ^ 2}",
    "cumsum": '{printf "%.17g\\n", s += $1}',
}
MOST_LINES = 10**5


def program(o: Operands, build: Path, folder: Path) -> Pair | None:
    """Text beside awk; and past what anyone keeps as text, a .npy file beside NumPy."""
    x, name = o.inputs[0], o.operation.name
    if name not in AWK or x.ndim > 1 or not x.flags.contiguous or x.dtype not in ("f8", "i4"):
        return None
    if x.size <= MOST_LINES:
        path = folder / "x.txt"
        path.write_text("".join(f"{value}\n" for value in x.tolist()))
        plain = command_timer("awk", AWK[name], path)
    elif name != "cumsum":
        path = folder / "x.npy"
        np.save(path, x)
        script = f"import numpy, sys; print(numpy.load(sys.argv[1], mmap_mode='r').{name}())"
        plain = command_timer(sys.executable, "-c", script, path)
    else:
        return None
    return command_timer(build / "samebits", name, path), lambda: plain


def compiled(interface: str, o: Operands, native: Native) -> Pair | None:
    def plain() -> Timer | None:
        way = "plain" + ("_masked" if o.job.mask else "_skipping" if o.job.skip_nan else "")
        loop = native.timer("intrinsic" if interface == "fortran" else way, o.job)
        trip = native.timer("round_trip", o.job) if interface == "device" else None
        return (lambda calls: loop(calls) + trip(calls)) if loop and trip else loop

    ours = native.timer(interface, o.job)
    return (ours, plain) if ours else None
