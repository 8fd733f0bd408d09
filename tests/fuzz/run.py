"""Runs the fuzzers in turn: run.py BUILD SECONDS [NAME]...

Each keeps its inputs in BUILD/corpus/NAME, and leaves one that fails in BUILD.
"""

import re
import struct
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def read(*patterns):
    return [path.read_bytes() for pattern in patterns for path in sorted(ROOT.glob(pattern))]


def npy(descr, order, shape, version=1):
    header = f"{{'descr': '{descr}', 'fortran_order': {order}, 'shape': {shape}, }}\n".encode()
    length = struct.pack("<H" if version == 1 else "<I", len(header))
    return b"\x93NUMPY" + bytes([version, 0]) + length + header + bytes(range(48))


ARRAYS = [
    npy("<f8", False, (2, 3)),
    npy(">f4", True, (3, 2, 2), 2),
    npy("<i8", False, (6,), 3),
    npy("|b1", True, (4, 12)),
    npy("<u2", False, (0, 5))[:-48],
    npy("<f8", False, ())[:-40],
]
TABLES = [
    b"a,b\nx,1.5\ny,-2e3\nx,nan\n",
    b'\xef\xbb\xbfTitle;;\r\n;;\r\na;b;c\r\n"x ""y""\r\nz";1,5;\r\nTotal;0x1p-3;7\r\n',
    b"# a b\n1 2  # note\n\n3\t18446744073709551615\n",
    b"0\n1\n3\n",
    b"a\tb\r2020\t#N/A\r=1\t1,234\r",
]
CELLS = b"12 -0 1.5e-7 0x1.8p3 1.0D+05 -inf NaN 1,234.5 #DIV/0! 9007199254740993.0 5e-324".split()
KERNELS = [
    b"const float x[], double y[], bitfield b, bins t, int n,"
    b"sum double s, prod float p, all bool ok\f"
    b"const int w[] = {1, 2}; long a[2][3] = {0};\n"
    b"for (int k = 0; k < n; k++) { if (k % 3) continue; a[k & 1][2] += w[k & 1] << k; }\n"
    b"switch (i) { case 1: y[i] = twice(exp(x[i])); break; default: return; }\n"
    b"y[n] = copysign(round(x[n]), fabs(y[0])) + isnan(x[0]) * isinf(y[1]);"
    b"y[2] = signbit(fmin(1, -0.f));"
    b"y[1] = max(abs(n), 2u) + isfinite(min(x[1], 1));\n"
    b"s = fma(x[i], 2.0, s); p *= x[i]; ok = ok && (i ? !n : n > 0xfu);"
    b"scatter(t, i, 1); bit_set(b, i);\f"
    b"double twice(double v) { do v *= 2; while (v < 1e-3f); return (float)v; }"
]
# The statements in the tests of the language, with the parameters that most of them expect.
KERNELS += [
    b"const double x[], double y[], int count[], bitfield keep, int n, sum double e, max int m\f"
    + body
    + b"\fdouble half(double v) { return v / 2; } void clear(double v[]) { v[0] = 0; }"
    for body in re.findall(rb'"([^"\\\n]*[;}])"', b"".join(read("tests/kernels/test_*.c")))
]
SEEDS = {
    "cell": CELLS,
    "kernel": KERNELS + read("examples/*.kernel", "cli/check/*.kernel"),
    "npy": [bytes([k]) + array for k in range(13) for array in ARRAYS],
    "saved": read("tests/saved/*.acc"),
    "table": [bytes([k, 0]) + table for k in range(12) for table in TABLES],
}
# The short strings of these sources are the words that a parser looks for.
WORDS_FROM = {"kernel": "src/lang/*.[ch]", "npy": "cli/read/npy.c", "table": "cli/read/*.c"}


def fuzz(build, seconds, name):
    corpus = build / "corpus" / name
    corpus.mkdir(parents=True, exist_ok=True)
    for k, seed in enumerate(SEEDS[name]):
        (corpus / f"seed-{k}").write_bytes(seed)
    options = [f"-max_total_time={seconds}", f"-artifact_prefix={build}/{name}-", "-max_len=3000"]
    options += ["-rss_limit_mb=1024", "-malloc_limit_mb=256", "-timeout=10", "-close_fd_mask=3"]
    options += ["-len_control=20"]
    if name in WORDS_FROM:
        words = re.findall(rb'"[^"\\\s%]{1,24}"', b"".join(read(WORDS_FROM[name])))
        corpus.with_suffix(".dict").write_bytes(b"\n".join(sorted(set(words))))
        options.append(f"-dict={corpus}.dict")
    result = subprocess.run(
        [build / f"fuzz_{name}", *options, corpus],
        stderr=subprocess.PIPE,
        text=True,
        errors="replace",
    )
    lines = [
        line for line in result.stderr.splitlines() if not re.match(r'#\d+\t(NEW|RED)|"|\t', line)
    ]
    summary = [line for line in lines if "\tDONE" in line]
    print(f"{name}:", *(lines if result.returncode else summary), sep="\n", flush=True)
    return result.returncode != 0


if __name__ == "__main__":
    failures = [fuzz(Path(sys.argv[1]), sys.argv[2], name) for name in sys.argv[3:] or SEEDS]
    sys.exit(any(failures))
