"""Reductions of text tables, and the rules that decide what is a row."""

import itertools
import random

import numpy as np
import pytest
from oracle import ARITHMETIC, BITWISE, printed
from program import answer, refusal, run


def as_text(rows, delimiter=",", end="\n"):
    return "".join(delimiter.join(map(str, row)) + end for row in rows)


def random_table(rng, reals, shape):
    def value():
        if rng.random() < reals:
            return rng.gauss(0, 1) * 2.0 ** rng.randint(-40, 70)
        return rng.choice([rng.randint(-9, 9), rng.randrange(-(2**63), 2**64), 2**53 + 1])

    return np.array([[value() for _ in range(shape[1])] for _ in range(shape[0])], object)


@pytest.mark.parametrize("reals", [0, 0.3, 1])
def test_every_operator_matches_the_oracle(save, reals):
    rng = random.Random(reals)
    ops = [*ARITHMETIC, "dot", *([] if reals else BITWISE)]
    for op, axes in itertools.product(ops, [[], [0], [-1], [1, 0]]):
        shape = rng.randint(1, 9), rng.randint(1, 4)
        x = random_table(rng, reals, shape)
        y = random_table(rng, reals, shape) if op == "dot" else None
        files = [save(as_text(t, rng.choice(",;\t "))) for t in (x, y) if t is not None]
        got = answer(op, *files, *(f"--axis={a}" for a in axes))
        assert got == printed(op, x, axes, y), (op, x, axes)


def test_the_order_of_many_rows_does_not_matter():
    rng = random.Random(3)
    rows = [*random_table(rng, 0, (20_000, 1)).tolist(), [0.5]]
    for op in ["sum", "mean", "max"]:
        expected = printed(op, np.array(rows, object))
        for order in (rows, rows[::-1], rng.sample(rows, len(rows))):
            assert answer(op, stdin=as_text(order, end="\r\n")) == expected


@pytest.mark.parametrize("op", ARITHMETIC)
def test_special_values_behave_as_in_arrays(save, op):
    rows = list(itertools.product([0.0, -0.0, -1.0, np.inf, -np.inf, np.nan], repeat=3))[:-1]
    for options in ([], ["--skip-nan"]):
        from_array = answer(op, save(np.array(rows)), "--axis", 1, *options)
        assert answer(op, "--axis", 1, *options, stdin=as_text(rows)) == from_array


@pytest.mark.parametrize("delimiter", [",", ", ", ";", "\t", "  ", " \t"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_dialects(delimiter, end):
    rows = [["name", "count", "Price"], ["a", 1, 0.25], ["b", 2, -4], ["c", 3, 1e3]]
    in_quotes = [[f'"{c}"' for c in row] for row in rows]
    plain = as_text(rows, delimiter, end)
    for text in [
        plain,
        plain.rstrip(),
        "\ufeff" + plain,
        as_text(in_quotes, delimiter, end),
        as_text(rows, delimiter, delimiter + end),
        f'# it\'s "made" up{end}{end}' + as_text(rows, delimiter, f"{end} {end}# note{end}"),
    ]:
        assert answer("sum", "--column", "price", stdin=text) == "996.25"
        assert answer("dot", "--column", 2, "--column", 3, stdin=text) == "2992.25"


# The text, the options, the sum, and what the note must say.
ACCEPTED = [
    ("1\n2\n", "", "3", None),
    ("1,2\n3,4", "", "10", None),
    ("1 2 3", "", "6", None),
    ("a,b\n1,2\n", "", "3", None),
    ("1,2,\n3,4,\n", "", "10", None),
    ("a,b\n1,2,\n3,4,\n", "", "10", None),
    ("1\t\t2\n10\t3\n11\t4\n", "", "31", None),
    ("a|b\n1|2\n", "--delimiter |", "3", None),
    ("Total energy\n1\n2\n", "--header", "3", None),
    ("value\n1\n2\n", "", "3", "line 1, 'value', is taken for the header"),
    (",a,b\n0,1,2\n1,3,4\n", "--column b", "6", None),
    ("x,X\n1,2\n", "--column X", "2", None),
    ("größe,b\n1,2\n", "--column größe", "1", None),
    ("New York,1\nLos Angeles,2\n", "--column 2", "3", None),
    ("when,v\n2020-01-01 12:00,1\n2020-01-02 13:00,2\n", "--column 2", "3", None),
    ("1,NA\n2,5\n3,6\n", "--column 1", "6", None),
    # Titles
    ("Sales, 2024, final\n\na,b\n1,2\n", "", "3", "starts at line 3"),
    ("Sales,,\n,,\na,b,c\n1,2,3\n4,5,6\n", "", "21", "starts at line 3"),
    ("Sales,\n,\n1.5,2\n3,4\n", "", "10.5", "starts at line 3"),
    ("My title\n1.5,2\n3,4\n", "", "10.5", "title 'My title'"),
    ("Title\nvalue\n1\n2\n", "--column value", "3", "starts at line 2"),
    ("rows,2\n\na,b\n1,2\n3,4\n", "--column b", "6", "starts at line 3"),
    ("sep=;\na;b;c\n1;2;3\n", "", "6", "starts at line 2"),
    ('9 9\n"\n1,2\n', "--skip-lines 2", "3", None),
    # Headers that look like numbers
    ("land,2019,2020\nfr,1,2\nde,3,4\n", "--header --column 2020", "6", None),
    ("2019,2020\n1,2\n", "--no-header", "4042", None),
    ("0,1,2\n3,4,5\n", "", "15", None),
    # Comments
    ("# x y\n1 2\n3 4\n", "--column y", "6", None),
    ("#id,v\n1,2\n3,4\n", "--column v", "6", None),
    ("#####\n#made by hand\n1\n#\n2 # two\n", "", "3", None),
    ("1 2 # a b\n3 4\n", "", "10", None),
    ("% note\n1 2\n", "--comment %", "3", None),
    ("a,v\n#N/A,1\nx,2\n", "--column v", "3", None),
    ("a,v\n#12,1\nx,2\n", "--column v --comment none", "3", None),
    ("a,v\n#12,1\nx,2\n", "--column v --comment #", "2", None),
    ("a,v\n# of items,1\nx,2\n", "--column v", "2", "line 2"),
    ('a,b,v\n#12,"x,y",1\nx,y,2\n', "--column v", "2", "line 2"),
    ("1\n#####\n2\n", "", "3", "line 2"),
    ("# note\n" * 3000 + "a;b\n1;2\n", "", "3", None),
    # Gaps
    ("1\n\n2\n", "", "3", "line 2 is blank"),
    ("1\n2\n\n\n", "", "3", None),
    ("a,b\n1,\n,\n,4\n", "--skip-nan", "5", None),
    ("a\tb\n\t1\n2\t\n", "--skip-nan --column b", "1", None),
    ("a,b\n1,2\n,\n,\n", "", "3", "from line 3 on"),
    ("", "", "0", "no rows"),
    ("a,b\n", "--column b", "0", "no rows"),
    ("a,v\nx,1\nTotal,1\n", "--column v", "2", "line 3 is labelled 'Total'"),
    # Quotes
    ('a,v\n"x, ""y""\nz",1\n5" disk,2\n', "--column v", "3", None),
    ('v,a\n1,"x\n2,y"\n', "--column v --multiline", "1", None),
    ('v,"size\n1,5"\n2,6\n3,7\n', "--column v", "5", "runs on to line 2"),
    # Decimal commas
    ("a;b\n1,5;2\n1,250;3\n", "", "7.75", None),
    ("1,5\n2,25\n", "--decimal ,", "3.75", None),
    ('a,b\n"1,5",2\n', "--decimal , --delimiter ,", "3.5", None),
    ("1,234\n", "--delimiter ,", "235", None),
    # Types
    (f"{2**53 + 1}\nnan\n", "--skip-nan", str(2**53 + 1), None),
    (f"{2**53 + 1}\n0.0\n", "", str(2**53), None),
    ("200\n100\n", "--result u8", "44", None),
    ("16777216\n1\n1e-9\n", "--result f32", "16777218", None),
    ("1\n2\n", "--initial -0.5", "2.5", None),
]


@pytest.mark.parametrize(("text", "options", "total", "note"), ACCEPTED, ids=lambda v: str(v)[:24])
def test_accepted(text, options, total, note):
    assert answer("sum", *options.split(), stdin=text, note=note) == total


# The text, the options, and what the message must say.
REFUSED = [
    ("name,v\nx,1\n", "", ["line 2, column 1", "--column", "1 'name', 2 'v'"]),
    ("a,b\n1,2\n", "--column c", ["no column 'c'", "1 'a', 2 'b'"]),
    ("1,5\n2,6\n", "--column 5", ["numbered 1 to 2"]),
    ("0,5\n2,6\n", "--column 0", ["numbered 1 to 2"]),
    ("a,a\n1,2\n", "--column a", ["columns 1 and 2"]),
    ("hello\n", "", ["line 1, column 1", "--header"]),
    ("", "--column a", ["empty"]),
    ("a,b\n1,2\n", "--no-header", ["line 1, column 1"]),
    # A bad first row is neither a header nor a title.
    ("a,b\nx,y\n1,2\n3,4\n5,6\n", "", ["line 2, column 1"]),
    ("value\noops\n1\n2\n", "", ["line 2, column 1"]),
    ("1,oops\n2,3\n4,5\n", "", ["line 1, column 2", "--no-header"]),
    ("x,2020-01,oops\nx,2020-02,3\nx,2020-03,5\n", "--column 3", ["line 1, column 3"]),
    ("1.2.3\n4\n5\n", "", ["line 1, column 1"]),
    ("NA\n4\n5\n", "", ["line 1, column 1"]),
    ("x,\ny,4\nz,5\n", "--column 2", ["line 1, column 2", "--skip-nan"]),
    ("1,2\na,b\n3,4\n", "--column b", ["line 1", "--skip-lines"]),
    ("land,2019,2020\nfr,1,2\n", "--column 2", ["line 1", "--header"]),
    (",0,1\n0,5,6\n", "--column 2", ["line 1", "--header"]),
    ("0,1,2\n0.5,1.5,2.5\n", "", ["line 1", "--header"]),
    # Ragged rows
    ("1,2\n3,4,5\n6,7,8\n", "", ["line 1"]),
    ("7\n3,4.5\n6,7\n", "", ["line 1"]),
    ("a,b\n1,2\n3\n4,5\n", "--column a", ["line 3", "1 cell(s)"]),
    ("a,b\n1,2\n3,4\n5,1,234\n", "--column b", ["line 4", "3 cell(s)"]),
    ("a,b\nx,1,234\ny,2,345\n", "--column 2", ["line 1"]),
    ("1,\n" * 2000 + "1,2\n", "", ["line 2001, column 2"]),
    # Comments that may be rows
    ("1\n#N/A\n2\n", "", ["line 2, column 1"]),
    ("1\n#12\n2\n", "", ["line 2", "--comment"]),
    ("#ff0000,1\nred,2\n", "--column 2", ["line 1", "--comment"]),
    # Gaps
    ("a,b\n1,\n", "", ["line 2, column 2", "--skip-nan"]),
    ("1\t2\n\t4\n5\t6\n", "", ["line 2, column 1", "--skip-nan"]),
    ("a,b\n1,2\n,\n3,4\n", "", ["line 3, column 1", "--skip-nan"]),
    ('1\n""\n2\n', "", ["line 2, column 1", "--skip-nan"]),
    # Quotes
    ('v,a\n1,"x\n2,y\n3,z\n', "--column v", ["line 2", "not closed"]),
    ('v,a\n1,"x\n2,"y"\n', "--column v", ["line 2", "quote"]),
    ('v,a\n1,"\n2,"\n3,z\n', "--column v", ["line 2", "--multiline"]),
    ('"x,1\ny,2\nz,3\n', "--column 2", ["line 1", "not closed"]),
    ('a,v\n"x\ny",1\nz,oops\n', "--column v", ["line 4, column 2"]),
    # Commas inside numbers
    ("1,234\n12,345\n", "", ["line 1", "ambiguous"]),
    ("1,05\n2,5\n", "", ["line 1", "ambiguous"]),
    ("value\n1,5\n2,5\n", "", ["line 2", "ambiguous"]),
    ("value\n1,5\n2,5\n", "--column value", ["line 2"]),
    ("a;b\n1,234;5\n", "", ["line 2, column 1", "ambiguous", "--decimal"]),
    ('a,b\n"1,234",5\n', "", ["line 2, column 1", "ambiguous"]),
    ('a,b\n"1,234.5",5\n', "", ["line 2, column 1", "thousands"]),
    ("a;b\n1.200;1,5\n", "--column a", ["line 2, column 1", "decimal commas"]),
    ("1\n2.5\n", "--result i64", ["line 2, column 1", "integer"]),
]


@pytest.mark.parametrize(("text", "options", "parts"), REFUSED, ids=lambda v: str(v)[:24])
def test_refused(text, options, parts):
    message = refusal("sum", *options.split(), stdin=text)
    assert all(part in message for part in parts), message


def test_no_damage_to_one_row_loses_it_in_silence():
    """Each row holds its own power of two, so the sum tells which rows were counted."""
    rng = random.Random(4)
    for _ in range(400):
        delimiter = rng.choice(",;\t ")
        labels = rng.choice([[], ["x"], ["7"], ["x", "2020-01"]])
        header = rng.choice([[], [[*"ab"[: len(labels)], "v"]]])
        lines = as_text([[*labels, 2 ** (k + 10)] for k in range(5)], delimiter).splitlines()
        k = rng.choice([0, 0, 2, 4])
        at = rng.choice([0, rng.randint(0, len(lines[k]) - 5)]) if labels else 0
        lines[k] = lines[k][:at] + rng.choice(['"', "#", "x", "?", delimiter]) + lines[k][at:]
        text = as_text(header, delimiter) + "\n".join(lines)
        status, out, err = run("sum", "--column", len(labels) + 1, stdin=text)
        commented_out = lines[k].startswith("# ")
        assert status in (0, 2)
        assert err or out == f"{31 << 10}\n" or commented_out, text


def test_two_tables(save):
    a, b = save("x,y\n1,2\n3,4\n"), save("y;z\n5;6\n7;8\n")
    assert answer("dot", a, b, "--column", "y") == "38"
    assert answer("dot", a, b, "--column", "x", "--column", "z") == "30"
    assert "ends after 1 row" in refusal("dot", a, save("1,2\n"))
    assert "has 1" in refusal("dot", a, save("1\n2\n"))
    assert answer("dot", "--column=1", "--column=2", stdin=f"{2**60},inf\n") == "inf"
    assert answer("dot", "--column=1", "--column=2", "--skip-nan", stdin="2,3\n4,\n") == "6"
