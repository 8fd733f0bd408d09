"""Reductions of .npy files and raw binary."""

import itertools
import struct

import numpy as np
import pytest
from oracle import ARITHMETIC, BITWISE, printed
from program import answer, npy_bytes, refusal, table

CODES = ["i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f4", "f8"]


def random_array(rng, code, shape):
    if code[0] == "f":
        return np.ldexp(rng.standard_normal(shape), rng.integers(-30, 30, shape)).astype(code)
    info = np.iinfo(code)
    return rng.integers(info.min, info.max, shape, dtype=code, endpoint=True)


def random_layout(rng, array):
    dtype = array.dtype.newbyteorder(rng.choice(["<", ">"]))
    return array.astype(dtype, order=rng.choice(["C", "F"]))


@pytest.mark.parametrize("code", CODES)
def test_every_operator_matches_the_oracle(save, code):
    rng = np.random.default_rng(CODES.index(code))
    ops = [*ARITHMETIC, "dot", *([] if code[0] == "f" else BITWISE)]
    for op, whole in itertools.product(ops, [True, False]):
        shape = tuple(rng.integers(1, 5, rng.integers(1, 5)))
        x = random_layout(rng, random_array(rng, code, shape))
        y = random_layout(rng, random_array(rng, code, shape)) if op == "dot" else None
        chosen = rng.permutation(x.ndim)[: 0 if whole else rng.integers(1, 3)]
        axes = [int(a - x.ndim * rng.integers(2)) for a in chosen]
        rest = [*([] if y is None else [save(y)]), *(f"--axis={a}" for a in axes)]
        expected = printed(op, x, axes, y)
        assert answer(op, save(x), *rest) == expected, (op, x, axes)
        assert answer(op, "-", *rest, stdin=npy_bytes(x)) == expected, (op, x, axes)


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_npy_versions(save, version):
    assert answer("sum", save(np.arange(5.0), version=version)) == "10"


@pytest.mark.parametrize(
    ("op", "array", "options", "expected"),
    [
        ("sum", np.array(2.5), [], "2.5"),
        ("sum", np.array([True, False, True]), [], "2"),
        ("sum", np.zeros(0), [], "0"),
        ("prod", np.zeros(0), [], "1"),
        ("mean", np.zeros(0), [], "nan"),
        ("min", np.zeros(0, "f4"), [], "inf"),
        ("max", np.zeros(0, "i1"), [], "-128"),
        ("and", np.zeros(0, "u2"), [], "65535"),
        ("sum", np.zeros((0, 2)), ["--axis", 0], "0\n0"),
        ("sum", np.zeros((0, 2)), ["--axis", 1], ""),
        ("sum", np.zeros((0, 2)), ["--column", 2], "0"),
        ("sum", np.array([-0.0]), [], "-0"),
        ("sum", np.array([0.1, 0.2]), ["--hex"], "0x1.3333333333334p-2"),
        ("sum", np.array([0.1], "f4"), [], "0.1"),
        ("sum", np.array([0.1], "f4"), ["--result", "f64"], "0.10000000149011612"),
        ("sum", np.array([100, 100], "i1"), ["--result", "i8"], "-56"),
        ("sum", np.array([2**64 - 1] * 2, "u8"), [], str(2**65 - 2)),
        ("sum", np.array([2**64 - 1] * 2, "u8"), ["--result", "u64"], str(2**64 - 2)),
        ("prod", np.array([3**36, -(3**36)]), [], str(-(3**72))),
        ("prod", np.array([2**62, 2**62]), [], repr(2.0**124)),
        ("sum", np.array([1, 2]), ["--initial", 2**60 + 1], str(2**60 + 4)),
        ("sum", np.array([-(2**60)]), ["--initial", 2**60 + 1], "1"),
        ("sum", np.array([1, 2]), ["--initial", 0.5], "3.5"),
        ("sum", np.zeros(1, "f4"), ["--initial", "1.00000005960464477539062501"], "1.0000001"),
        ("mean", np.array([1.0, 2.0]), ["--initial", 6], "3"),
        ("max", np.array([1, 2], "u1"), ["--initial", 9], "9"),
        ("sum", np.array([1, np.nan, 2]), [], "nan"),
        ("mean", np.array([1, np.nan, 2]), ["--skip-nan"], "1.5"),
        ("min", np.array([np.nan]), ["--skip-nan"], "nan"),
        ("argmax", np.array([np.nan, 1, 2, 2]), ["--skip-nan", "--hex"], "2"),
    ],
)
def test_edges_agree_on_every_route(save, op, array, options, expected):
    assert answer(op, save(array), *options) == expected
    assert answer(op, *options, stdin=npy_bytes(array)) == expected
    if array.ndim == 1:
        assert answer(op, save(array.reshape(1, -1)), "--axis", 1, *options) == expected


@pytest.mark.parametrize("order", ["C", "F"])
def test_columns(save, order):
    path = save(np.array([[1, 2, 3], [4, 5, 6]], order=order))
    assert answer("sum", path, "--column", 3) == "9"
    assert answer("dot", path, "--column", 1, "--column", 2) == "22"
    for column in [0, 4, "x"]:
        assert "has 3, numbered from 1" in refusal("sum", path, "--column", column)


@pytest.mark.parametrize("length", [1 << 16, 3 << 16, (3 << 16) + 1])
def test_a_pipe_gives_what_a_file_gives(save, length):
    x = 1 + np.random.default_rng(length).standard_normal(length) / 1000
    x[: 1 << 16 : 2] = x[1 << 16 : 2 << 16] = np.nan
    x[[-5, -1]] = 2
    path = save(x)
    for op, options in itertools.product(ARITHMETIC, [[], ["--skip-nan"]]):
        piped = answer(op, "--dtype", "f64", *options, stdin=x.tobytes())
        assert piped == answer(op, path, "--axis", 0, *options), op


def test_more_elements_and_results_than_are_taken_at_once(save):
    x = np.zeros(((1 << 20) + 5, 17), "u1")
    x[-2, 3] = 7
    path = save(x)
    assert answer("argmax", path) == str(x.argmax())
    assert answer("max", path, "--axis", 1) == "0\n" * (len(x) - 2) + "7\n0"


@pytest.mark.parametrize(
    ("name", "code"),
    [("f64", "f8"), ("float32", "f4"), (">f8", ">f8"), (">f64", ">f8"), ("<int16", "<i2")]
    + [("i8", "i1"), ("<i8", "<i8"), (">u8", ">u8"), ("uint8", "u1"), ("u4", "u4")],
)
def test_raw_binary(save, name, code):
    data = np.array([1, 2, 100], code).tobytes()
    assert answer("prod", save(data), "--dtype", name) == "200"
    assert answer("prod", "--dtype", name, stdin=data) == "200"


def test_text_is_never_taken_for_raw_bytes(save):
    for data in [b"1,2\n3,4\n", "größe\n1.5\n2.5\n".encode(), b"12345678"]:
        assert "looks like text" in refusal("sum", "--dtype", "u8", stdin=data)
        assert answer("sum", "--dtype", "u8", "--raw", stdin=data) == str(sum(data))
    assert "looks like text" in refusal("sum", save(bytes(8), "a.CSV"), "--dtype", "f64")
    assert "UTF-16" in refusal("sum", "--dtype", "u8", stdin="1\n2\n".encode("utf-16"))


def npy_with(header, data=b""):
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header.encode() + data


def npy_of_shape(shape):
    return npy_with(f"{{'descr': '<f8', 'fortran_order': False, 'shape': {shape}}}", bytes(8))


def test_a_header_may_be_spelled_freely_and_leave_the_data_unaligned(save):
    header = '{"shape":(2L,),"fortran_order":True,"descr":">f8"}\n'
    assert answer("sum", save(npy_with(header, struct.pack(">2d", 1.5, 2)))) == "3.5"


GOOD = npy_bytes(np.arange(4.0))
BAD_FILES = [
    (GOOD[:-1], "truncated"),
    (GOOD[:-8], "truncated"),
    (GOOD[:7], "truncated"),
    (GOOD[:40], "truncated"),
    (GOOD + GOOD, "more data"),
    (b"\x93NUMPY\x04\x00" + GOOD[8:], "format 4.0"),
    (b"\x93NUMPY\x02\x00\xff\xff\xff\xff", "limit"),
    (npy_of_shape((10**15,)), "truncated"),
    (npy_of_shape((2**61,)), "too large"),
    (npy_of_shape((2**64 + 1,)), "too large"),
    (npy_of_shape((0, 2**40, 2**40)), "too large"),
    (npy_of_shape((-1,)), "damaged"),
    (npy_of_shape((1,) * 33), "more than 32 dimensions"),
    (npy_with("{'descr': '<f8', 'shape': ()}"), "lacks 'fortran_order'"),
    (npy_with("{'shape': (), 'shape': ()}"), "stray key"),
    (npy_with("{'descr': '<f8"), "damaged"),
    (npy_bytes(np.array([None])), "Python objects"),
    (npy_bytes(np.zeros(1, "f8,i4")), "structured"),
    (npy_bytes(np.zeros(1, complex)), "complex"),
    (npy_bytes(np.zeros(1, "f2")), "'<f2'"),
    (npy_bytes(np.array(["a"])), "strings"),
    (b"PK\x03\x04" + bytes(30), ".npz or .xlsx"),
    (b"\x1f\x8b\x08" + bytes(30), "gzip"),
    (GOOD[-32:], "--dtype"),
]


@pytest.mark.parametrize(("data", "cause"), BAD_FILES, ids=[cause for _, cause in BAD_FILES])
def test_bad_files_are_refused(save, data, cause):
    assert cause in refusal("sum", save(data))
    assert cause in refusal("sum", stdin=data)
    assert cause in refusal("sum", "--column", 1, stdin=data)


def test_requests_that_do_not_suit_the_array(save):
    floats, integers = save(np.zeros((2, 3))), save(np.zeros((2, 3), "i1"))
    assert "whole number" in refusal("sum", save(bytes(9)), "--dtype", "f64")
    assert "whole number" in refusal("sum", "--dtype", "f64", stdin=bytes(9))
    assert "not a .npy" in refusal("sum", save(b"", "empty.npy"))
    assert "holds f64" in refusal("sum", floats, "--dtype", "f32")
    assert "out of range" in refusal("sum", floats, "--axis", -3)
    assert "twice" in refusal("sum", floats, "--axis", 1, "--axis", -1)
    assert "shape" in refusal("dot", floats, save(np.zeros((3, 2))))
    assert "shape" in refusal("dot", save(bytes(8)), "-", "--dtype", "f64", stdin=bytes(16))
    assert "one type" in refusal("dot", floats, integers)
    assert "one of each" in refusal("dot", floats, save("1\n"))
    assert "does not fit" in refusal("min", integers, "--initial", 128)
    assert "no elements" in refusal("argmin", save(np.zeros(0)))
    assert "but NaNs" in refusal("argmin", save(np.full((1, 1), np.nan)), "--axis=1", "--skip-nan")
    refusal("xor", floats)
    refusal("sum", floats, "--result", "i64")
    refusal("argmin", floats, "--initial", 1)
    refusal("argmin", save(np.zeros(300)), "--result", "u8")


def test_every_operator_takes_cells_as_it_does_elements():
    """The program tallies a table's cells itself, and the library reduces an array."""
    listed = answer("--help").split("\nOP:")[1].split("\n")[0]
    x = np.array([[3, -5, 0], [-2, 7, 0], [6, 1, 4], [-9, 0, 0]])
    for op in listed.split():
        chosen = ["--column", 1, "--column", 2] if op == "dot" else ["--axis", 0]
        assert answer(op, *chosen, stdin=table(x)) == answer(op, *chosen, stdin=npy_bytes(x)), op
