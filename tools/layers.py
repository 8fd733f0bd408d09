"""Checks that includes go down the table in docs/architecture.md, and never up.

A folder's own subfolders are parts of it. The front ends see only the public headers.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FRONT_ENDS = ["cli", "python", "fortran", "examples", "include"]
TABLE = (ROOT / "docs" / "architecture.md").read_text()
LAYERS = re.findall(r"^\| `src/(\w+)/` \|", TABLE, re.MULTILINE)


def includes(folder: Path) -> Iterator[tuple[str, str]]:
    """Where each include of a layer's file is, and that layer."""
    for path in sorted(folder.rglob("*")):
        if path.suffix not in (".c", ".h", ".inc", ".cl"):
            continue
        for number, line in enumerate(path.read_text().splitlines(), 1):
            found = re.match(r'#\s*include ["<](?:\.\./)*(?:src/)?(\w+)/', line)
            if found and found[1] in LAYERS:
                yield f"{path.relative_to(ROOT)}:{number}", found[1]


def faults() -> Iterator[str]:
    for folder in FRONT_ENDS:
        for place, layer in includes(ROOT / folder):
            yield f"{place}: src/{layer} is private to the library"
    for folder in sorted(p.name for p in (ROOT / "src").iterdir() if p.is_dir()):
        if folder not in LAYERS:
            yield f"src/{folder} has no row in docs/architecture.md"
            continue
        for place, layer in includes(ROOT / "src" / folder):
            if LAYERS.index(layer) < LAYERS.index(folder):
                yield f"{place}: src/{layer} is above src/{folder}"


sys.exit("\n".join(faults()) or None)
