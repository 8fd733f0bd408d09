"""Times every operation, type, interface, size, layout and kind of data, and lists the cliffs."""

import argparse
import math
import re
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path

import cells
import interfaces
import numpy as np
import report
from cells import Cell
from native import Native, Timer
from operands import Memory, Operands

SAMPLE_SECONDS = 5e-5
ROUNDS = 5
ENOUGH_SECONDS = 0.02  # a call that takes this long is timed once
RETRIES = 2  # of a cell that looks like a cliff
WARMING_SECONDS = 0.03  # before each: a short call can be 100 ns slower for its first 10 ms


def race(timers: list[Timer]) -> list[float]:
    """The least ns a call of each. They take turns, so that other load falls on all alike."""
    calls, best = [1] * len(timers), [math.inf] * len(timers)
    for k, timer in enumerate(timers):
        while (took := timer(calls[k])) < SAMPLE_SECONDS:
            calls[k] *= 4
        best[k] = took / calls[k]
    for _ in range(ROUNDS):
        for k, timer in enumerate(timers):
            if best[k] < ENOUGH_SECONDS:
                best[k] = min(best[k], timer(calls[k]) / calls[k])
    return [seconds * 1e9 for seconds in best]


def measure(cell: Cell, ours: Timer, plain: Timer | None) -> Cell:
    for _ in range(1 + RETRIES):
        ns, *beside = race([ours, plain] if plain else [ours])
        cell = replace(cell, ns=min(cell.ns, ns), beside_ns=min([cell.beside_ns, *beside]))
        if not cell.is_cliff:
            break
        ours(int(WARMING_SECONDS * 1e9 / cell.ns))
    return cell


def sweep(options: argparse.Namespace, folder: Path) -> Iterator[Cell]:
    native = Native(options.build)
    if "device" in options.interfaces:
        native.c.open_device(options.device.encode())
    memory = Memory(native, max(options.sizes))
    ordinary: dict[Cell, float] = {}
    wanted = {*options.data, *("ordinary" for data in options.data if data in cells.AWKWARD)}
    kinds = sorted(wanted, key=cells.DATA.index)

    def timers(interface: str, o: Operands) -> interfaces.Pair | None:
        if interface == "python":
            return interfaces.python(o)
        if interface == "program":
            return interfaces.program(o, options.build, folder)
        return interfaces.compiled(interface, o, native)

    for type_, n, layout, data, op in product(
        options.types, options.sizes, cells.LAYOUTS, kinds, native.operations()
    ):
        operands = None
        for interface in options.interfaces if op.takes(type_, n, layout, data) else []:
            usual = Cell(
                interface, op.family, op.name, type_, n, layout, "ordinary", math.inf, math.inf
            )
            if not options.only.search(str(usual)) or not cells.covers(replace(usual, data=data)):
                continue
            operands = operands or memory.operands(op, type_, n, layout, data)
            if not (pair := timers(interface, operands)):
                continue
            if data in cells.AWKWARD:
                cell = measure(replace(usual, data=data, beside_ns=ordinary[usual]), pair[0], None)
            else:
                cell = measure(replace(usual, data=data), pair[0], pair[1]())
            if data == "ordinary":
                ordinary[usual] = cell.ns
            yield cell


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="samebits-sweep", description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument(
        "--only",
        type=re.compile,
        default=re.compile(""),
        help="a regular expression, sought in names such as 'view sum f64 1000 strided'",
    )
    parser.add_argument(
        "--interfaces", nargs="+", choices=cells.INTERFACES, default=cells.INTERFACES[:2]
    )
    parser.add_argument("--types", nargs="+", choices=cells.TYPES, default=cells.TYPES)
    parser.add_argument(
        "--sizes", nargs="+", type=int, choices=cells.SIZES, default=cells.SIZES[:-1]
    )
    parser.add_argument("--data", nargs="+", choices=cells.DATA, default=cells.DATA)
    parser.add_argument("--device", default="opencl", help="for the interface `device`")
    parser.add_argument("--all", action="store_true", help="list every cell, not just the cliffs")
    parser.add_argument("--csv", type=Path, help="save every cell here")
    parser.add_argument(
        "--page", type=Path, help="write tables at the end of this page, and a plot beside it"
    )
    return parser.parse_args()


def main() -> None:
    options = parse_arguments()
    with tempfile.TemporaryDirectory() as folder, np.errstate(all="ignore"):
        measured = list(sweep(options, Path(folder)))
    if options.csv:
        cells.save(measured, options.csv)
    if options.page:
        report.write(measured, options.page)
    print(f"{'':50} {'ns':>12} {'beside':>12}    over the limit")
    for cell in sorted(measured, key=lambda cell: -cell.excess):
        if options.all or cell.is_cliff:
            print(f"{cell!s:50} {cell.ns:12.0f} {cell.beside_ns:12.0f} {cell.excess:6.2f}")
    print(f"{sum(cell.is_cliff for cell in measured)} cliffs in {len(measured)} cells")


if __name__ == "__main__":
    main()
