"""sum, mean and count with --by."""

import os
import pty
import random
import subprocess

import numpy as np
import pytest
from oracle import reduce, show
from program import answer, command, refusal, table

BY = ["--column", "v", "--by", "k"]


def grouped(op, pairs, single=False):
    groups = {}
    for label, value in pairs:
        groups.setdefault(label, []).append(value)
    results = {k: len(v) if op == "count" else reduce(op, v, single) for k, v in groups.items()}
    return "\n".join(f"{label},{show(result)}" for label, result in results.items())


@pytest.mark.parametrize("op", ["sum", "mean", "count"])
def test_groups_come_in_order_of_first_appearance(op):
    draw = random.Random(op)
    labels = ["x" * draw.randrange(20) + f"g{k}" + "y" * draw.randrange(9) for k in range(300)]
    values = [0.1, -7, 2**53 + 1, -(2**63), 2**64 - 1, 1e300, -1e300, 5e-324, 3]
    pairs = [(draw.choice(labels), draw.choice(values)) for _ in range(900)]
    assert answer(op, *BY, stdin="k,v\n" + table(pairs)) == grouped(op, pairs)


def test_groups_keep_their_sums_as_more_arrive():
    count = 70_000
    text = "k,v\n" + "".join(table((f"g{k}", v) for k in range(count)) for v in (1e30, 1, -1e30))
    assert answer("sum", *BY, stdin=text) + "\n" == table((f"g{k}", 1) for k in range(count))


def test_a_group_hides_nothing():
    groups = {"a": [-2.9e20, 1, 2.9e20], "b": ["inf", 10], "c": ["nan", 1], "d": [1e308] * 2}
    text = "k,v\n" + table((k, v) for k in groups for v in groups[k]) + "e,-0.0\nf,nan\n"
    assert answer("sum", *BY, stdin=text) == "a,1\nb,inf\nc,nan\nd,inf\ne,-0\nf,nan"
    means = answer("mean", *BY, "--skip-nan", stdin=text)
    assert means == "a,0.3333333333333333\nb,inf\nc,1\nd,1e+308\ne,-0\nf,nan"


def test_options_apply_to_each_group():
    text = "k,v\na,100\nb,\n,5\na,100\n,\n"
    assert "line 3, column 2" in refusal("sum", *BY, stdin=text)
    for arguments, expected in [
        ("sum", "a,200 b,0 ,5"),
        ("count", "a,2 b,0 ,1"),
        ("sum --initial 1 --hex", "a,0xc9 b,0x1 ,0x6"),
        ("sum --result i8", "a,-56 b,0 ,5"),
        ("mean --initial 0 --result f32", "a,66.666664 b,0 ,2.5"),
    ]:
        assert answer(*arguments.split(), *BY, "--skip-nan", stdin=text).split() == expected.split()


def test_labels_are_text():
    text = 'k,v\n1,1\n1.0,2\n01,4\n"1",8\n 1 ,16\n'
    assert answer("sum", *BY, stdin=text) == "1,25\n1.0,2\n01,4"
    assert answer("count", "--by", "k", stdin="k,note\nx,hello\ny,there\nx,you\n") == "x,2\ny,1"
    assert answer("sum", *BY, stdin="k,v\n", note="no rows") == ""
    assert "no column 'z'" in refusal("sum", "--column", "v", "--by", "z", stdin=text)


@pytest.mark.parametrize("other", ["new york", "New\u00a0York", "New  York.", "\uff2eew York"])
def test_labels_that_look_alike_stay_apart_with_a_note(other):
    text = f"k,v\nx,1\nNew York,2\n{other},3\n"
    assert answer("sum", *BY, stdin=text, note="'New York' and") == f"x,1\nNew York,2\n{other},3"


def test_accents_written_in_two_ways_get_a_note():
    text = "k,v\nZ\u00fcrich,1\nZu\u0308rich,2\n"
    assert answer("sum", *BY, stdin=text, note="accents are separate") == text[4:-1]


def test_a_row_of_totals_gets_a_note():
    assert answer("count", "--by", "k", stdin="k,v\nx,1\nTotal,1\n", note="'Total'")


def test_labels_are_safe_in_a_spreadsheet():
    spellings = {
        "=1+2": "'=1+2",
        "+A1": "'+A1",
        "-2+3": "'-2+3",
        "@SUM(A1)": "'@SUM(A1)",
        '" =A1"': "'=A1",
        "-inf": "'-inf",
        "-2.5": "-2.5",
        "a;=A1": '"a;=A1"',
        "a\t=A1": '"a\t=A1"',
        '"=""a"",b"': '"\'=""a"",b"',
        '"two\nlines"': '"two\nlines"',
        "\x1b[2J\u009b\u00e9": "\\x1b[2J\\xc2\\x9b\u00e9",
    }
    got = answer("sum", *BY, "--delimiter", ",", stdin="k,v\n" + table((k, 1) for k in spellings))
    assert got + "\n" == table((k, 1) for k in spellings.values())


def test_labels_are_safe_on_a_terminal():
    screen, terminal = pty.openpty()
    text = 'k,v\n"a\nb\x07",1\n\u202ee\u0301\u65e5,2\n'.encode() + b"\x9b,3\n"
    environment = {**os.environ, "LC_ALL": "C.UTF-8"}
    subprocess.run(command("sum", *BY), input=text, stdout=terminal, env=environment, check=True)
    shown = b""
    while not shown.endswith(b"3\r\n"):
        shown += os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert shown.decode().split() == ["a\\x0ab\\x07,1", "\\xe2\\x80\\xaee\u0301\u65e5,2", "\\x9b,3"]


@pytest.mark.parametrize("dtype", [">f8", "f4", "i8"])
def test_groups_of_an_array(dtype, save):
    rng = np.random.default_rng(1)
    x = np.stack([rng.integers(-20, 20, 200), rng.normal(size=200) * 2e18], axis=1).astype(dtype)
    pairs = [(int(label), value) for label, value in x.tolist()]
    for op in ("sum", "mean", "count"):
        assert answer(op, save(x), "--column", 2, "--by", 1) == grouped(op, pairs, dtype == "f4")


def test_an_array_has_one_zero_and_one_nan(save):
    x = np.array([[-0.0, 1], [np.nan, 2], [0.0, 4], [-np.nan, 8], [0.1, np.nan]], "f4")
    assert answer("sum", save(x), "--column", 2, "--by", 1, "--skip-nan") == "0,5\nnan,10\n0.1,0"
    assert answer("sum", save(x[:0]), "--column", 2, "--by", 1) == ""
