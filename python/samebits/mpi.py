"""Exact sums across the ranks of an mpi4py communicator, with the same bits for any partition.

Every rank must make the same call, and every rank gets the result. Only int64 words are sent.
A rank whose data is bad still takes part, and then raises its error; the others raise ValueError.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from mpi4py import MPI
from numpy.typing import DTypeLike, NDArray

from . import _core
from ._core import Accumulator, Bins, Device

__all__ = ["dot", "mean", "merge", "merge_bins", "sum", "totals"]

_Axes = int | tuple[int, ...] | None
_Words = NDArray[np.int64]
_SUM_WORDS, _DOT_WORDS = 73, 139
_MOST_DIMENSIONS = 32


def _transport(comm: MPI.Intracomm) -> tuple[Callable[[memoryview, int], None], int]:
    def allreduce(words: memoryview, maximum: int) -> None:
        with words:  # so that no traceback keeps the library's memory
            comm.Allreduce(MPI.IN_PLACE, [words, MPI.INT64_T], MPI.MAX if maximum else MPI.SUM)

    return allreduce, 0 if comm.Is_inter() else comm.Get_size()


def _merged(
    comm: MPI.Intracomm, count: int, words: int, make: Callable[[], list[_Words]]
) -> _Words:
    """The `count` rows that `make` gives, merged in one Allreduce."""
    try:
        parts = make()
    except BaseException:
        _core._merge_rows(_transport(comm), (count, words))
        raise
    return _core._merge_rows(_transport(comm), (count, words), parts)


def _all_have(comm: MPI.Intracomm, shape: tuple[int, ...]) -> bool:
    lengths = np.full(_MOST_DIMENSIONS, -1, np.int64)
    lengths[: len(shape)] = shape
    most = np.stack([lengths, -lengths])
    comm.Allreduce(MPI.IN_PLACE, [most, MPI.INT64_T], MPI.MAX)
    return bool((most[0] == -most[1]).all())


def _reduced(comm: MPI.Intracomm, *arrays: Any, axis: _Axes, **options: Any) -> _Words:
    words = _SUM_WORDS if len(arrays) == 1 else _DOT_WORDS
    if axis is None:
        return _merged(comm, 1, words, lambda: [_rows(*arrays, **options)]).reshape(words)
    # A rank that fails cannot know how many results there are, so the ranks first agree on that.
    try:
        rows = _rows(*arrays, axis=axis, **options)
    except BaseException:
        _all_have(comm, ())
        raise
    if not _all_have(comm, rows.shape):
        raise ValueError("another rank failed, or the ranks' results have different shapes")
    return _merged(comm, rows.size // words, words, lambda: [rows]).reshape(rows.shape)


def _rows(*arrays: Any, **options: Any) -> _Words:
    if len(arrays) == 2 and arrays[1] is None:
        raise TypeError("a dot needs two arrays")
    return _core._rows(*arrays, **options)


def sum(
    comm: MPI.Intracomm,
    a: Any,
    axis: _Axes = None,
    dtype: DTypeLike | None = None,
    *,
    where: Any = True,
    skip_nan: bool = False,
    device: Device | str | None = None,
) -> Any:
    """The sum over `axis` and over the ranks. axis=() adds elementwise."""
    rows = _reduced(comm, a, axis=axis, where=where, skip_nan=skip_nan, device=device)
    return _core._sums_of_rows(rows, dtype)


def mean(
    comm: MPI.Intracomm,
    a: Any,
    axis: _Axes = None,
    dtype: DTypeLike | None = None,
    *,
    where: Any = True,
    skip_nan: bool = False,
    device: Device | str | None = None,
) -> Any:
    """The mean over `axis` and over the ranks."""
    rows = _reduced(comm, a, axis=axis, where=where, skip_nan=skip_nan, device=device)
    return _core._means_of_rows(rows, dtype)


def dot(
    comm: MPI.Intracomm,
    a: Any,
    b: Any,
    axis: _Axes = None,
    dtype: DTypeLike | None = None,
    *,
    where: Any = True,
    skip_nan: bool = False,
    device: Device | str | None = None,
) -> Any:
    """The sum of the exact products a * b over `axis` and over the ranks."""
    rows = _reduced(comm, a, b, axis=axis, where=where, skip_nan=skip_nan, device=device)
    return _core._sums_of_rows(rows, dtype)


def totals(
    comm: MPI.Intracomm,
    sums: Iterable[Any] = (),
    dots: Iterable[tuple[Any, Any]] = (),
    dtype: DTypeLike | None = None,
    *,
    device: Device | str | None = None,
) -> list[Any]:
    """The sum of each array in `sums`, then the dot of each pair in `dots`, in one Allreduce."""
    arrays, pairs = list(sums), list(dots)

    def make() -> list[_Words]:
        rows = [_rows(a, device=device) for a in arrays]
        return rows + [_rows(a, b, device=device) for a, b in pairs]

    rows = _merged(comm, len(arrays) + len(pairs), _DOT_WORDS if pairs else _SUM_WORDS, make)
    return list(_core._sums_of_rows(rows, dtype))


def merge(comm: MPI.Intracomm, accumulators: Iterable[Accumulator]) -> list[Accumulator]:
    """Each accumulator merged with its fellows on the other ranks, in one Allreduce."""
    mine = list(accumulators)
    rows = _merged(comm, len(mine), _DOT_WORDS, lambda: [Accumulator.to_row(a) for a in mine])
    return [Accumulator.from_row(row) for row in rows]


def merge_bins(comm: MPI.Intracomm, bins: Bins) -> None:
    """Replaces `bins` by the sum of every rank's, in two Allreduces."""
    _core._merge_bins(_transport(comm), bins)
