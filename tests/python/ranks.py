"""Run by mpiexec on 4 ranks. It tests samebits.mpi on the first 1, 2, 3 and 4 of them."""

import re
from pathlib import Path

import exact
import numpy as np
import pytest
import samebits as sb
import samebits.mpi
from exact import assert_same, numbers
from mpi4py import MPI

X, Y = numbers((40, 3)), numbers((40, 3), seed=1)
KEYS = np.arange(40) % 5


class Counting:
    """A communicator whose only collective is Allreduce, and which counts those."""

    def __init__(self, comm):
        self.comm, self.calls = comm, 0
        self.Is_inter, self.Get_size = comm.Is_inter, comm.Get_size

    def Allreduce(self, *arguments):
        self.calls += 1
        self.comm.Allreduce(*arguments)


def collectives(comm, count, function, *arguments, **options):
    counting = Counting(comm)
    result = function(counting, *arguments, **options)
    assert counting.calls == count
    return result


def check_sums(comm, mine):
    x, y = X[mine], Y[mine]
    assert_same(collectives(comm, 1, sb.mpi.sum, x), exact.total(X))
    assert_same(
        collectives(comm, 2, sb.mpi.sum, x, 0, "f4"), exact.reduced("sum", X, 0, dtype="f4")
    )
    assert_same(sb.mpi.mean(comm, x, where=x > 0), exact.reduced("mean", X[X > 0]))
    assert_same(sb.mpi.sum(comm, X[comm.rank], ()), exact.reduced("sum", X[: comm.size], 0))
    assert_same(collectives(comm, 1, sb.mpi.dot, x, y), exact.dot(X, Y))
    assert sb.mpi.sum(comm, np.inf if comm.rank == 0 else 1.0) == np.inf
    totals = collectives(comm, 1, sb.mpi.totals, [x, y.tolist()], [(x, y), (y, y)])
    assert totals == [exact.total(X), exact.total(Y), exact.dot(X, Y), exact.dot(Y, Y)]
    merged = collectives(comm, 1, sb.mpi.merge, [sb.Accumulator(x), sb.Accumulator().add_dot(x, y)])
    assert merged == [sb.Accumulator(X), sb.Accumulator().add_dot(X, Y)]
    assert sb.mpi.totals(comm) == [] and sb.mpi.sum(comm, x[:, :0], 0).shape == (0,)


def check_bins(comm, mine):
    bins = sb.Bins(6, 3)
    bins.add(KEYS[mine], X[mine])
    collectives(comm, 2, sb.mpi.merge_bins, bins)
    expected = [[exact.total(column[KEYS == k]) for column in X.T] for k in range(6)]
    assert_same(bins.sum(), np.array(expected))
    sb.mpi.merge_bins(comm, sb.Bins(2))


def check_failures(comm, mine):
    """A mistake on the last rank is an error on all, and leaves them in step."""
    x, last = X[mine], comm.rank == comm.size - 1
    bad, bins = x.astype(complex) if last else x, sb.Bins(2)
    bins.add([1], [1.0])
    for function, *arguments in [
        (sb.mpi.sum, bad),
        (sb.mpi.mean, bad, 0),
        (sb.mpi.dot, x, None if last else x),
        (sb.mpi.totals, [x, x], [(x, bad)]),
        (sb.mpi.merge, [sb.Accumulator(), 1.0 if last else sb.Accumulator()]),
        (sb.mpi.merge_bins, None if last else bins),
    ]:
        with pytest.raises(TypeError) if last else pytest.raises(ValueError, match="another rank"):
            function(comm, *arguments)
    assert bins.sum()[1] == 1
    if comm.size > 1:
        with pytest.raises(ValueError, match="different shapes"):
            sb.mpi.sum(comm, np.ones((2, 3) if last else (3, 2)), ())
        with pytest.raises(ValueError, match="tables differ"):
            sb.mpi.merge_bins(comm, sb.Bins(2 + last))

    broken = Counting(comm)
    broken.Allreduce = lambda *_: 1 / 0
    for function, argument in [(sb.mpi.sum, x), (sb.mpi.merge_bins, bins)]:
        with pytest.raises(ZeroDivisionError):
            function(broken, argument)
    assert_same(sb.mpi.sum(comm, x), exact.total(X))


def check_manual(comm, mine):
    text = (Path(__file__).resolve().parents[2] / "docs" / "python.md").read_text()
    names = {"comm": comm, "x": X[mine, 0], "y": Y[mine, 0], "keys": KEYS[mine]}
    exec(re.search(r"## MPI.*?```python(.*?)```", text, re.S)[1], names)
    assert names["total"] == exact.total(X[:, 0]) and names["xy"] == exact.dot(X[:, 0], Y[:, 0])


world = MPI.COMM_WORLD
assert world.size == 4
for size in (1, 2, 3, 4):
    comm = world.Split(0 if world.rank < size else MPI.UNDEFINED)
    if comm != MPI.COMM_NULL:
        owner = np.random.default_rng(size).integers(0, min(size, 3), 40)  # rank 3 has nothing
        for check in (check_sums, check_bins, check_failures, check_manual):
            check(comm, owner == comm.rank)
