"""Turns the sweep's cells into the tables that end a page, and a plot."""

import math
import random
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import median

from cells import AWKWARD, INTERFACES, LEFT_OUT, SIZES, Cell

MARKER = "<!-- `make sweep` writes the rest of this page. -->"
WORST = 12


def size_name(n: int) -> str:
    return str(n) if n <= 10 else f"10^{round(math.log10(n))}"


def grouped(cells: list[Cell], key: Callable[[Cell], str]) -> dict[str, list[Cell]]:
    groups = defaultdict(list)
    for cell in cells:
        groups[key(cell)].append(cell)
    return groups


def summary(cells: list[Cell]) -> str:
    if not cells:
        return ""
    cliffs = sum(cell.is_cliff for cell in cells)
    middle = f"{median(cell.ns / cell.beside_ns for cell in cells):.2g}".replace("e+01", "0")
    return f"{middle} (**{cliffs}**/{len(cells)})" if cliffs else middle


def table(heading: list[str], rows: list[list[str]]) -> list[str]:
    rule = "|---|" + "--:|" * (len(heading) - 1)
    lines = ["| " + " | ".join(row) + " |" for row in [heading, *rows]]
    return [lines[0], rule, *lines[1:], ""]


def by_size(title: str, groups: dict[str, list[Cell]]) -> list[str]:
    rows = [
        [name]
        + [summary([c for c in cells if c.n == n and c.data == "ordinary"]) for n in SIZES]
        + [summary([c for c in cells if c.data == data]) for data in LEFT_OUT]
        + [summary([c for c in cells if c.data in AWKWARD])]
        for name, cells in groups.items()
    ]
    return table([title, *map(size_name, SIZES), *LEFT_OUT, "awkward"], rows)


def worst(cells: list[Cell]) -> list[str]:
    """One for each operation, so that its other types and sizes do not crowd out the rest."""
    each = [max(group, key=lambda c: c.excess) for group in grouped(cells, name_of).values()]
    rows = [
        [
            str(c).replace(f" {c.n} ", f" {size_name(c.n)} "),
            f"{c.ns:,.0f}",
            f"{c.beside_ns:,.0f}",
            f"{c.excess:.2f}",
        ]
        for c in sorted(each, key=lambda c: -c.excess)[:WORST]
    ]
    return table(["worst cells on the CPU", "ns", "beside", "time / limit"], rows)


def name_of(cell: Cell) -> str:
    if cell.family == "map":
        exact = cell.operation in ("add", "sub", "mul", "div", "sqrt", "fma")
        return "arithmetic" if exact else "functions"
    alike = {
        "max": "min",
        "argmax": "argmin",
        "std": "var",
        "any": "all",
        "or": "and",
        "xor": "and",
    }
    return "bits" if cell.family.startswith("bits") else alike.get(cell.operation, cell.operation)


def plot(by_interface: dict[str, list[Cell]], path: Path) -> None:
    import matplotlib.pyplot as plt

    figure, axes = plt.subplots(2, 1, figsize=(10, 6.5), sharex=True, layout="constrained")
    jitter = random.Random(0)
    for ax, ordinary in zip(axes, (True, False), strict=True):
        for k, n in enumerate(SIZES):
            points = [
                (place + (k - 2 + jitter.uniform(-0.4, 0.4)) / 6, cell.excess)
                for place, cells in enumerate(by_interface.values())
                for cell in cells
                if cell.n == n and (cell.data in AWKWARD) != ordinary
            ]
            ax.scatter([x for x, _ in points], [y for _, y in points], 4, lw=0, label=size_name(n))
        ax.axhline(1, color="black", lw=1)
        ax.set(yscale="log", ylabel="time / limit")
    axes[0].set_title("Ordinary data. The limit is 3 times the plain operation, plus 50 ns.")
    axes[1].set_title("Awkward data. The limit is 10 times our time on ordinary data.")
    axes[1].set_xticks(range(len(by_interface)), list(by_interface))
    axes[1].legend(title="elements", ncols=len(SIZES), markerscale=3, loc="lower right")
    figure.savefig(path, dpi=90)


def write(cells: list[Cell], page: Path) -> None:
    groups = grouped(cells, lambda cell: cell.interface)
    by_interface = {name: groups[name] for name in INTERFACES if name in groups}
    on_cpu = [cell for cell in cells if cell.interface != "device"]
    lines = [
        f"{sum(c.is_cliff for c in on_cpu):,} of {len(on_cpu):,} cells on the CPU are cliffs.",
        "",
        *by_size("interface", by_interface),
        *by_size("host and view calls", grouped(groups["host"] + groups["view"], name_of)),
        *worst(on_cpu),
        "![Each cell's time over its limit, by interface and size](sweep.png)",
    ]
    kept, _ = page.read_text().split(MARKER)
    page.write_text("\n".join([kept + MARKER, "", *lines, ""]))
    plot(by_interface, page.with_name("sweep.png"))
