"""The elementwise functions. Their accuracy is tested in C."""

import decimal
from fractions import Fraction
from math import factorial

import numpy as np
import oracle
import pytest
import samebits as sb
from exact import assert_same, numbers

X = numbers((3, 4))


def series(x, term):
    return sum(term(x, k) for k in range(40))


def test_each_name_is_its_function():
    with decimal.localcontext(prec=60):
        x, y, two = decimal.Decimal(0.375), decimal.Decimal(1.5), decimal.Decimal(2)

        def atan(t):
            return series(t, lambda t, k: (-1) ** k * t ** (2 * k + 1) / (2 * k + 1))

        sin = series(x, lambda t, k: (-1) ** k * t ** (2 * k + 1) / factorial(2 * k + 1))
        cos = (1 - sin * sin).sqrt()
        pi = 16 * atan(1 / decimal.Decimal(5)) - 4 * atan(1 / decimal.Decimal(239))
        erf = series(x, lambda t, k: (-1) ** k * t ** (2 * k + 1) / factorial(k) / (2 * k + 1))
        erf *= 2 / pi.sqrt()
        unary = dict(sqrt=x.sqrt(), exp=x.exp(), exp2=two**x, expm1=x.exp() - 1, log=x.ln())
        unary |= dict(log2=x.ln() / two.ln(), log1p=(1 + x).ln(), sin=sin, cos=cos, tan=sin / cos)
        unary |= dict(tanh=1 - 2 / ((2 * x).exp() + 1), erf=erf, erfc=1 - erf)
        binary = dict(power=x**y, arctan2=atan(x / y), divide=x / y, subtract=x - y)
    for dtype in (np.float32, np.float64):
        for name, value in (unary | binary).items():
            operands = [dtype(x), dtype(y)][: 1 + (name in binary)]
            expected = dtype(oracle.nearest(Fraction(value), dtype is np.float32))
            assert_same(getattr(sb, name)(*operands), expected)
    assert sb.fma(0.1, 10, -1) == 2.0**-54


@pytest.mark.parametrize("name", ["add", "subtract", "multiply", "divide"])
def test_broadcasting(name):
    operands = [X, X[::-1, ::-1], X[0], X[:, :1], X[:1, None], X.astype(">f8"), X[0].tolist()]
    operands += [X.astype("f4"), numbers(4, "i2"), numbers(4, "i8"), 0.1, 3, np.empty((0, 1, 1))]
    for y in operands:
        for x in (X, X.astype("f4")):
            assert_same(getattr(sb, name)(x, y), getattr(np, name)(x, y))
            assert_same(getattr(sb, name)(y, x), getattr(np, name)(y, x))


def test_a_converted_operand_is_left_alone_and_gives_an_ordinary_result():
    whole = numbers((3, 4), "i4")
    for x in (whole, whole.T, whole[::-1, ::2], np.broadcast_to(whole[0], (3, 4)), whole[:0]):
        before = x.copy()
        for y in (
            0.5,
            np.full(x.shape, 0.5),
            np.full((1, *x.shape), 0.5),
            np.full(x.shape, 2, "f4"),
        ):
            for result, expected in [(sb.add(x, y), x + y), (sb.subtract(y, x), y - x)]:
                assert_same(result, expected)
                assert result.flags.writeable and result.flags.owndata
        assert_same(sb.divide(x, 2, where=x > 0), np.where(x > 0, x / 2, 0))
        assert_same(x, before)


def test_result_types():
    assert sb.sqrt(np.int16([4])).dtype == sb.sqrt(np.int8([4])).dtype == "f4"
    assert sb.sqrt(np.int32([4])).dtype == sb.divide(np.int8([4]), 3).dtype == "f8"
    assert sb.add(np.int8([4]), 0.5).dtype == sb.add(np.float32([1]), np.float64(1)).dtype == "f8"
    assert_same(sb.sqrt(4), np.float64(2))
    assert_same(sb.power(2, 10, dtype=float), np.float64(1024))
    assert_same(sb.sqrt(np.float32([2]), out=np.empty(1)), np.sqrt([2]))


def test_out_and_where():
    keep = X > 0
    for out in (
        np.ones((3, 4)),
        np.ones((2, 3, 4)),
        np.ones((3, 4), ">f8"),
        np.ones((3, 4), "u1,f8")["f1"],
    ):
        assert sb.multiply(X, 3, out, where=keep) is out
        assert (out == np.where(keep, X * 3, 1)).all()
    assert_same(sb.multiply(X.T, 3, where=keep.T), np.where(keep, X * 3, 0).T)
    assert_same(sb.sqrt(4, where=[True, False]), np.array([2.0, 0]))
    x = X.ravel().copy()
    sb.add(x[:-1], 1, out=(x[1:],))
    assert_same(x[1:], X.ravel()[:-1] + 1)


@pytest.mark.parametrize(
    "error, message, call",
    [
        (ValueError, "broadcast", "add(X, X.T)"),
        (ValueError, "out has shape", "exp(X, out=np.empty(4))"),
        (TypeError, "not int64", "exp(X, out=np.empty((3, 4), int))"),
        (TypeError, "rounded twice", "exp(X, dtype='f4')"),
        (TypeError, "but out is", "exp(X, out=np.empty((3, 4), 'f4'), dtype='f8')"),
        (TypeError, "of integers", "add([1], 2)"),
        (TypeError, "missing", "power(X)"),
        (OverflowError, "too large", "exp(10**400)"),
    ],
)
def test_refusals(error, message, call):
    with pytest.raises(error, match=message):
        eval(f"sb.{call}")
