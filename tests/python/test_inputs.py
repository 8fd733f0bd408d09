"""Lists, buffers, DLPack on the host, and masked arrays."""

import array
import collections
import contextlib
import ctypes
import gc
import sys
import tracemalloc

import exact
import numpy as np
import pytest
import samebits as sb
from exact import DTYPES, assert_same, numbers
from producer import Legacy, Producer, Versioned

X = numbers((6, 8))
PARTS = [X, X.T, X[::-1, ::3], X[2, 3, ...], X[:0], np.broadcast_to(X[0], (3, 8))]
KINDS = pytest.mark.parametrize("kind", [Legacy, Versioned])


class Convertible:
    def __init__(self, value):
        self.value = value

    def __array__(self, dtype=None, copy=None):
        return self.value


def test_lists_buffers_and_layouts():
    packed = np.zeros(X.shape, "u1,f8")
    packed["f1"] = X
    unaligned = np.frombuffer(b"\0" + X.tobytes(), offset=1)
    given = [X.tolist(), tuple(X), array.array("d", X.flat), (ctypes.c_double * X.size)(*X.flat)]
    given += [memoryview(X[::-1]), X.astype(">f8"), packed["f1"], unaligned, Convertible(X)]
    for x in given:
        assert_same(sb.sum(x), exact.total(X))
    assert_same(sb.sum(b"\x01\xff"), np.uint64(256))
    assert_same(sb.sum(range(5)), np.int64(10))
    assert_same(sb.sum(np.float16([2048, 1])), np.float32(2049))
    out = array.array("d", [0, 0])
    assert sb.sqrt([4, 9], out) is out and out.tolist() == [2, 3]


@pytest.mark.parametrize("length", [0, 3])
def test_out_may_have_the_other_byte_order(length):
    x, out = np.full((length, 2), 2.0), np.zeros(length, ">f8")
    assert sb.sum(x, axis=1, out=out) is out and out.tolist() == [4] * length
    assert sb.add(x[:, 0], 1, out=out) is out and out.tolist() == [3] * length


def test_nothing_is_copied():
    x = np.ones((400, 500))
    given = [x, x.T[::-2], x.astype(">f8"), memoryview(x), Producer(x.T), x > 0]
    tracemalloc.start()
    for a in given:
        sb.sum(a), sb.Accumulator(a)
    sb.exp(x, out=x), sb.add(x, x[0], out=Producer(x)), sb.dot(x, x, axis=(0, 1))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50_000


@pytest.mark.parametrize(
    "x",
    [
        [1j],
        X.astype("g"),
        [2**70],
        ["1"],
        None,
        iter([1]),
        np.zeros(1, "m8[s]"),
        np.zeros(1, "f8,f8"),
    ],
)
def test_other_types_are_refused(x):
    with pytest.raises(TypeError, match="does not support dtype"):
        sb.sum(x)


def test_a_list_that_holds_itself():
    items = []
    items.append(items)
    with pytest.raises(ValueError):
        sb.sum(items)


@KINDS
def test_dlpack(kind):
    for part in PARTS:
        x = Producer(part, kind)
        assert_same(sb.sum(x), exact.total(part))
        assert_same(sb.cumsum(x), sb.cumsum(part))
        assert x.lent == 0
    for dtype in [*DTYPES, "f2"]:
        x = (numbers(5, "u1") % 100).astype(dtype)
        assert_same(sb.max(Producer(x, kind)), sb.max(x))
    assert_same(sb.sum(Producer(X, kind, strides=None), 0), exact.reduced("sum", X, 0))
    assert sb.sum(Producer(X[:0], kind, data=None)) == 0
    out = Producer(np.empty(8), kind)
    assert sb.sum(X, 0, out=out) is out
    assert_same(out.array, exact.reduced("sum", X, 0))


def test_a_capsule_is_used_once():
    capsule = X.__dlpack__()
    assert sb.sum(capsule) == exact.total(X)
    with pytest.raises(ValueError, match="has been used"):
        sb.sum(capsule)


@pytest.mark.parametrize(
    "error, message, x",
    [
        (TypeError, "complex", Producer(X.astype("c16"))),
        (TypeError, "16 bits", Producer(X, code=4, bits=16)),
        (TypeError, "128 bits", Producer(X, lanes=2)),
        (BufferError, "not 2", Producer(X, version=(2, 0))),
        (BufferError, "device type 10", Producer(X, device=(10, 0))),
        (ValueError, "dimensions", Producer(X, ndim=33)),
        (ValueError, "impossible", Producer(X, shape=(ctypes.c_int64 * 2)(-1, 2))),
        (ValueError, "impossible", Producer(X, strides=(ctypes.c_int64 * 2)(2**62, 1))),
        (ValueError, "impossible", Producer(X, data=None)),
    ],
)
def test_dlpack_refusals(error, message, x):
    with pytest.raises(error, match=message):
        sb.sum(x)
    assert x.lent == 0


def test_an_out_must_be_the_callers_own_memory():
    for out in (Producer(np.empty(1), flags=1), Producer(np.empty(1), flags=2), bytes(1)):
        with pytest.raises(ValueError, match="read-only"):
            sb.cumsum([1], out=out)
    with pytest.raises(TypeError, match="must be an array"):
        sb.cumsum([1], out=Convertible(np.empty(1)))


@pytest.mark.parametrize("op", ["sum", "prod", "mean", "var", "min", "max", "all", "any"])
def test_reductions_honour_a_mask(op):
    x = np.ma.masked_greater([[1.0, 3, 99], [99, 99, 99]], 50)
    function, peer = getattr(sb, op), getattr(x, op)
    assert function(x) == function(Convertible(x)) == peer()
    for axis in (0, 1):
        assert function(x, axis).tolist() == peer(axis).tolist()
    assert function(x, 1, keepdims=True).tolist() == peer(1, keepdims=True).tolist()
    assert function(x[1]) is np.ma.masked
    assert function(x, where=[False, True, True]) == function([3.0])
    assert function(np.ma.array([1.0, 3])) == peer()


def test_other_uses_of_a_mask():
    x = np.ma.masked_greater([1.0, 99, 3], 50)
    assert sb.argmax(x) == sb.Accumulator(x).mean() == 2
    assert sb.sum(x, where=sb.BitField.pack([0, 1, 1])) == 3
    calls = [sb.cumsum, sb.exp, sb.BitField.pack, lambda a: sb.dot(a, a), lambda a: sb.sum([[a]])]
    calls += [lambda a: sb.bincount([0, 0, 0], a), lambda a: sb.sum([1, np.ma.masked])]
    calls += [lambda a: sb.sum(a.data, where=a > 0), lambda a: sb.exp(a.data, out=a)]
    calls += [lambda a: sb.sum(a, where=a > 0), lambda a: sb.to_device(a, "cpu")]
    calls += [lambda a: sb.Accumulator().add_dot(a, a.data), lambda a: sb.sum([Convertible(a)])]
    calls += [lambda a: sb.sum(collections.deque([a]))]
    for call in calls:
        with pytest.raises(TypeError, match="mask"):
            call(x)


def test_no_reference_or_memory_is_kept():
    x, masked = X.copy(), np.ma.masked_less(X, 0)

    def work():
        sb.sum(x, 0, where=x > 0), sb.sum([x], dtype="f4"), sb.fma([1], [2], [3.0], where=[1])
        sb.cumsum(x.T), sb.bincount([1, 2], minlength=1), sb.mean(masked), sb.max(x.__dlpack__())
        sb.Accumulator(x).to_row(), ~sb.BitField.pack(x), sb.Bins(2).add([1], 1.0), sb.exp(x, x * 1)
        with contextlib.suppress(ValueError):
            sb.dot(x, x.astype("f4"))

    def counts():
        for _ in range(300):
            work()
        gc.collect()
        (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
        return np.array([sys.getallocatedblocks(), *map(sys.getrefcount, (x, x.dtype, None, True))])

    assert (abs(counts() - counts()) < 150).all()
