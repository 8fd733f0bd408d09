"""A page's programs are saved under the names in their first lines, and its commands are run."""

import re

import pytest
from user import ROOT, run


@pytest.mark.parametrize("page", ["c", "fortran", "mpi"])
def test_page(page, tmp_path):
    text = (ROOT / "docs" / f"{page}.md").read_text()
    commands = 0
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```", text, re.M | re.S):
        if language == "console":
            for command, output in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", block, re.M):
                assert run(command, tmp_path) == output
                commands += 1
        else:
            (tmp_path / re.match(r"\S+ (\w+\.\w+)", block)[1]).write_text(block)
    assert commands > 0


def test_what_the_fortran_page_says_does_not_compile(tmp_path):
    calls = ["sb_sum(x, 1)", "sb_cumsum(x)", "sb_exp(x)"]
    lines = [
        "subroutine s(x)",
        "use samebits",
        "real x(*)",
        *[f"print *, {c}" for c in calls],
        "end",
    ]
    (tmp_path / "s.f90").write_text("\n".join(lines))
    errors = run("! gfortran -fsyntax-only -I$F s.f90 2>&1", tmp_path)
    assert errors.count("Error:") == len(calls)
