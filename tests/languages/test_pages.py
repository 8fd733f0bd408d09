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
