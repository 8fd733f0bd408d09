"""Each limit of docs/program.md: an input that reaches it works, and one past it is refused."""

import struct

from program import answer, refusal

MIB = 1 << 20


def npy(dimensions=1, header_bytes=256):
    header = f"{{'descr': '|u1', 'fortran_order': False, 'shape': ({'1,' * dimensions})}}"
    start = b"\x93NUMPY\x02\x00" + struct.pack("<I", header_bytes)
    return start + header.encode().ljust(header_bytes) + b"\x07"


def test_a_line_and_so_a_cell():
    # The rows above keep the long one out of the sample, which is read many times.
    start = b"x,1\n" * 1001
    longest = b"x" * (64 * MIB - 2) + b",7\n"
    assert answer("sum", "--column=2", "--no-header", stdin=start + longest) == "1008"
    message = refusal("sum", "--column=2", "--no-header", stdin=start + b"x" + longest)
    assert "line 1002 is longer than the limit of 64 MiB" in message


def test_a_number_may_fill_a_long_cell():
    assert answer("sum", stdin="9007199254740993." + "0" * MIB + "1") == "9007199254740994"


def test_columns():
    assert answer("sum", stdin="1 " * 200_000 + "\n" + "2 " * 200_000) == "600000"
    assert answer("sum", "--delimiter=;", stdin="1;" * (MIB - 1) + "1") == str(MIB)
    assert "the limit of 1048576 columns" in refusal("sum", stdin="1;" * MIB + "1")


def test_chosen_columns():
    assert answer("stats", *["--column=1"] * 256, stdin="7\n").count("\n") == 256
    assert "at most 256 --column" in refusal("stats", *["--column=1"] * 257, stdin="7\n")


def test_dimensions():
    axes = [f"--axis={k}" for k in range(32)]
    assert answer("sum", *axes, stdin=npy(32)) == "7"
    assert "at most 32 --axis" in refusal("sum", *axes, "--axis=0", stdin=npy(32))
    assert "more than 32 dimensions" in refusal("sum", stdin=npy(33))


def test_the_header_of_an_array():
    assert answer("sum", stdin=npy(1, MIB)) == "7"
    assert "the limit is 1048576" in refusal("sum", stdin=npy(1, MIB + 1))


def test_subjects_of_an_audit():
    assert "at most 16 devices and libraries" in refusal("audit", *["--device=cpu"] * 17)
