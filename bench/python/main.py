"""Times the Python package beside NumPy, and beside the C library if its path is given."""

import argparse
import ctypes
import math
import subprocess
import sys
import timeit
from typing import Any

import numpy as np
import samebits

REDUCTIONS = "sum prod mean var std norm min max argmin argmax all any".split()
UNARY = "sqrt exp exp2 expm1 log log2 log1p sin cos tan tanh".split()
BINARY = {"add": "add", "subtract": "sub", "multiply": "mul", "divide": "div", "power": "pow"}
BINARY["arctan2"] = "atan2"
ROUNDS = 25


def best_times(statements: list[str], names: dict[str, Any], number: int) -> list[float]:
    """Seconds for each statement. They take turns, so that other load falls on all alike."""
    timers = [timeit.Timer(statement, globals=names) for statement in statements]
    rounds = [[timer.timeit(number) / number for timer in timers] for _ in range(ROUNDS)]
    return [min(times) for times in zip(*rounds, strict=True)]


def operands(shape: int | tuple[int, ...], dtype: str = "f8") -> dict[str, Any]:
    random = np.random.default_rng(1)
    x, y = np.exp(random.uniform(-0.01, 0.01, (2, *np.atleast_1d(shape)))).astype(dtype)
    return {"x": x, "y": y, "out": np.ones_like(x), "np": np, "sb": samebits}


def beside_numpy(label: str, call: str, names: dict[str, Any], number: int) -> None:
    name, arguments = call.split("(", 1)
    names["ours"] = getattr(samebits, name)
    names["theirs"] = getattr(np.linalg if name == "norm" else np, name)
    ours, theirs = best_times([f"ours({arguments}", f"theirs({arguments}"], names, number)
    print(f"{label:52} {ours * 1e6:10.3f} {theirs * 1e6:10.3f} {ours / theirs:6.2f}", flush=True)


def heading(title: str, peer: str) -> None:
    print(f"\n{title:52} {'us':>10} {peer:>10} {'ratio':>6}")


def small() -> None:
    heading("10 elements", "NumPy")
    names = operands(10)
    names.update(m=names["x"].reshape(2, 5), keys=np.arange(10) % 3, keep=names["x"] > 1)
    names.update(f=names["x"].astype("f4"), items=names["x"].tolist())
    names.update(row=names["y"][:5], t=names["y"].reshape(5, 2))
    calls = [f"{name}(x)" for name in [*REDUCTIONS, "nansum", "nanmax", "cumsum", *UNARY]]
    calls += [f"{name}(x, y)" for name in ["dot", *BINARY]]
    calls += ["bincount(keys)", "bincount(keys, x)", "sum(items)", "sum(keys)", "sum(m, axis=0)"]
    calls += ["sum(x, where=keep)", "exp(f)", "exp(1.5)", "exp(keys)", "add(x, 1.5)"]
    calls += ["add(x, y, out=out)", "add(m, m)", "dot(f, f)", "dot(m, row)", "dot(m, t)"]
    for call in calls:
        beside_numpy(call, call, names, 300)


def axes() -> None:
    heading("sum of about 2^22 elements along an axis", "NumPy")
    shapes = [
        (1 << 22,),
        (2048, 2048),
        (2000, 2100),
        (20000, 210),
        (1 << 21, 2),
        (1 << 19, 8),
        (1 << 16, 64),
        (2, 1 << 21),
    ]
    shapes += [(8, 1 << 19), (64, 1 << 16), (128, 256, 128), (512, 4, 2048)]
    for dtype in ["f8", "f4", "i8"]:
        for shape in shapes:
            x = np.random.default_rng(1).standard_normal(shape)
            names = {"x": (x * 1000).astype(dtype)}
            for axis in range(len(shape)):
                beside_numpy(f"{dtype} {shape} axis {axis}", f"sum(x, {axis})", names, 1)


def layouts() -> None:
    heading("crops, windows and broadcasts of about 10^5 elements", "NumPy")
    shapes = {
        "points": (30000, 4),
        "image": (2000, 65),
        "frames": (8000, 4, 4),
        "batch": (32, 16, 14, 14),
        "pools": (150, 2, 150, 2),
        "layers": (1000, 2, 76),
        "planes": (3, 60000),
    }
    crops = ["points[:, :3]", "image[:, 1:]", "frames[:, :3, :3]"]
    calls = [f"{name}({crop})" for crop in crops for name in ["sum", "var", "max", "argmax"]]
    calls += [f"{name}(batch, (0, 2, 3))" for name in ["mean", "var"]]
    calls += [f"{name}(pools, (1, 3))" for name in ["mean", "max"]]
    calls += ["sum(layers, 1)", "cumsum(layers, 1)", "sum(planes[:, ::2], 0)"]
    calls += ["std(planes[:, ::2], 0)", "cumsum(planes, 0, 'f8')", "exp(image[:, 1:])"]
    calls += ["add(image, image[:, :1])", "add(frames, frames[:, :1])"]
    for dtype in ["f8", "f4"]:
        names = {name: operands(shape, dtype)["x"] for name, shape in shapes.items()}
        for call in calls:
            beside_numpy(f"{dtype} {call}", call, names, 3)


def statistics() -> None:
    heading("bincount and variance", "NumPy")
    random = np.random.default_rng(3)
    for n in [1000, 1 << 20]:
        names, number = operands(n), max(1, 20000 // n)
        for keys in [16, 1000, 1 << 18]:
            names["keys"] = random.integers(0, keys, n)
            for call in ["bincount(keys)", "bincount(keys, x)"]:
                beside_numpy(f"{call}, {n} into {keys}", call, names, number)
        names.update(f=names["x"].astype("f4"), m=names["x"].reshape(-1, 8))
        for call in ["var(x)", "std(x)", "var(f)", "var(m, 0)", "var(m, 1)"]:
            beside_numpy(f"{call}, {n}", call, names, number)


def large(path: str) -> None:
    heading("2^20 elements", "C")
    library, n = ctypes.CDLL(path), 1 << 20
    names = operands(n)
    names.update(keys=np.random.default_rng(2).integers(0, 1000, n), library=library)
    names.update({f"{k}_at": ctypes.c_void_p(names[k].ctypes.data) for k in "x y out keys".split()})
    names.update(n=ctypes.c_size_t(n), zero=ctypes.c_size_t(0), bins=ctypes.c_size_t(1000))
    pairs = [(f"{name}(x)", f"{name}_f64(x_at, n, zero)") for name in REDUCTIONS[:-1]]
    pairs += [("dot(x, y)", "dot_f64(x_at, y_at, n)")]
    pairs += [
        (f"bincount(keys, x{length})", "scatter_sum_f64(x_at, keys_at, n, out_at, bins)")
        for length in ["", ", 1000"]
    ]
    names.update(tail=np.random.default_rng(2).geometric(0.02, n))
    names.update(tail_at=ctypes.c_void_p(names["tail"].ctypes.data))
    pairs += [("bincount(tail, x)", "scatter_sum_f64(x_at, tail_at, n, out_at, bins)")]
    names.update(stray=names["keys"].copy(), more=ctypes.c_size_t(20001))
    names["stray"][n // 2] = 20000
    names.update(stray_at=ctypes.c_void_p(names["stray"].ctypes.data))
    pairs += [("bincount(stray, x)", "scatter_sum_f64(x_at, stray_at, n, out_at, more)")]
    pairs += [
        (f"{name}(x, out=out)", f"{name}_f64(x_at, out_at, n)")
        for name in ["cumsum", *UNARY, "erf", "erfc"]
    ]
    pairs += [(f"{name}(x)", f"{name}_f64(x_at, out_at, n)") for name in ["cumsum", "sqrt", "exp"]]
    pairs += [
        (f"{name}(x, y, out=out)", f"{c_name}_f64(x_at, y_at, out_at, n)")
        for name, c_name in BINARY.items()
    ]
    for python, c in pairs:
        ours, theirs = best_times([f"sb.{python}", f"library.sb_{c}"], names, 1)
        print(f"{python:52} {ours * 1e6:10.1f} {theirs * 1e6:10.1f} {ours / theirs:6.2f}")


def importing() -> None:
    code = "import numpy, time; t = time.time(); import samebits; print(time.time() - t)"
    best = math.inf
    for _ in range(5):
        best = min(best, float(subprocess.check_output([sys.executable, "-c", code])))
    print(f"\nimporting, after NumPy: {best * 1e3:.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--library", help="the path of libsamebits.so")
    sections = {"small": small, "axes": axes, "layouts": layouts, "statistics": statistics}
    sections["import"] = importing
    parser.add_argument("section", nargs="?", choices=[*sections, "large"])
    options = parser.parse_args()
    print(f"NumPy {np.__version__}, {samebits.isa()}, {samebits.threads()} threads")
    if options.library:
        sections["large"] = lambda: large(options.library)
    for name, section in sections.items():
        if options.section in (None, name):
            section()


if __name__ == "__main__":
    main()
