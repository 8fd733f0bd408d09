"""What docs/fortran.md says of gfortran. test_fortran.f90 has the results themselves."""

import pytest
from user import HERE, run


@pytest.mark.parametrize("flags", ["-O0", "-Ofast -fno-finite-math-only"])
def test_descriptors(flags, tmp_path):
    source = HERE / "test_descriptors.f90"
    run(f"gfortran -std=f2018 {flags} -I$F {source} -lsamebits_fortran -lsamebits", tmp_path)
    run("ulimit -s 1024 && ./a.out", tmp_path)


def test_assumed_size_does_not_compile(tmp_path):
    values = ["sum(x)", "max(t)", "dot(x, x)", "sum(x, 1)", "cumsum(x)", "exp(x)", "mpi_sum(x, 0)"]
    calls = ["acc_add_array(acc, x)", "acc_add_dot(acc, x, x)", "scatter_sum(x, key, r, stat)"]
    lines = [
        "subroutine s(x, t, key, stat)",
        "use samebits",
        "use samebits_mpi",
        "real x(*), t(2, *), r(2)",
        "integer key(*), stat",
        "type(sb_acc) acc",
        *[f"print *, sb_{value}" for value in values],
        *[f"call sb_{call}" for call in calls],
        "end",
    ]
    (tmp_path / "s.f90").write_text("\n".join(lines))
    errors = run("! mpifort -fsyntax-only -I$F $F/samebits_mpi.f90 s.f90 2>&1", tmp_path)
    assert errors.count("Error:") == len(values) + len(calls)
