"""Threads, other processes, Dask, and the code of the manual."""

import ast
import doctest
import inspect
import multiprocessing
import runpy
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import exact
import numpy as np
import pytest
import samebits as sb
from exact import numbers

ROOT = Path(__file__).parents[2]
PART = numbers(1000)
LARGE = np.tile(PART, 512)
TOTAL = 512 * exact.total(PART)


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.filterwarnings("ignore:.*multi-threaded")
def test_multiprocessing_after_threads_have_run(method):
    sb.set_threads(3)
    assert sb.threads() == 3 and sb.sum(LARGE) == TOTAL
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map_async(sb.sum, [LARGE, LARGE[::-1]]).get(60) == [TOTAL, TOTAL]
        assert sum(pool.map_async(sb.Accumulator, np.array_split(LARGE, 3)).get(60)).sum() == TOTAL
    sb.set_threads(0)


def test_threads_may_share_an_accumulator():
    acc = sb.Accumulator()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(acc.add, np.array_split(LARGE, 50)))
    assert acc == sb.Accumulator(LARGE)


@pytest.mark.parametrize("function", [sb.sum, sb.exp, sb.cumsum, sb.Accumulator])
def test_the_gil_is_released(function):
    """With no forced switches, the other thread runs only if a call lets it."""
    go, ran, interval = threading.Event(), [], sys.getswitchinterval()
    other = threading.Thread(target=lambda: ran.append(go.wait()))
    sys.setswitchinterval(1000)
    try:
        other.start()
        go.set()
        assert any(function(LARGE) is not None and ran for _ in range(2000))
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_importing_loads_nothing_but_numpy():
    code = """if True:
        import numpy, sys
        before = set(sys.modules)
        import samebits
        samebits.sum([1.0])
        print(*sorted(set(sys.modules) - before))
        assert not any(n in open("/proc/self/maps").read() for n in ("libcuda", "libOpenCL"))"""
    assert subprocess.check_output([sys.executable, "-c", code]) == b"samebits samebits._core\n"


def test_the_stubs_have_each_functions_signature():
    stubs = ast.parse(Path(sb.__file__).with_name("_core.pyi").read_text())
    functions = {f.name: f.args for f in stubs.body if isinstance(f, ast.FunctionDef)}
    calls = {c.name: c.body[0] for c in stubs.body if isinstance(c, ast.ClassDef)}
    for line in stubs.body:
        if isinstance(line, ast.AnnAssign) and ast.unparse(line.annotation) in calls:
            functions[line.target.id] = calls[line.annotation.id].args
    assert set(functions) == {name for name, f in vars(sb._core).items() if inspect.isbuiltin(f)}
    for name, arguments in functions.items():
        for argument in arguments.posonlyargs + arguments.args + arguments.kwonlyargs:
            argument.annotation = None
        written = ast.unparse(arguments).removeprefix("self, ")
        assert f"({written})" == str(inspect.signature(getattr(sb._core, name)))


def test_a_dask_sum_does_not_depend_on_its_chunks(capsys):
    pytest.importorskip("dask.array")
    runpy.run_path(str(ROOT / "examples" / "dask_sum.py"), run_name="__main__")
    rows = [line.split() for line in capsys.readouterr().out.splitlines()[1:]]
    assert len({row[-1] for row in rows}) == 1 < len({row[-2] for row in rows})


def test_the_manual(monkeypatch):
    monkeypatch.setattr(sb, "devices", lambda: [sb.Device("cpu")])  # on_device.py has the others
    text = (ROOT / "docs" / "python.md").read_text().replace("```", "")
    test = doctest.DocTestParser().get_doctest(text, {}, "python.md", None, 0)
    results = doctest.DocTestRunner().run(test)
    assert results.attempted and not results.failed
