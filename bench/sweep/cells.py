"""What the sweep covers, and what counts as a cliff."""

import csv
from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields
from pathlib import Path

TYPES = "f64 f32 i64 i32 i16 i8 u64 u32 u16 u8".split()
DEVICE_TYPES = "f64 f32 i32".split()
SIZES = [1, 10, 10**3, 10**5, 10**8]
LAYOUTS = "contiguous strided transposed rows columns".split()
AWKWARD = "cancelling tied wide-range subnormal nan-laden".split()
LEFT_OUT = "masked nans-skipped".split()  # ordinary data, of which some is to be left out
DATA = ["ordinary", *AWKWARD, *LEFT_OUT]
INTERFACES = "host view kernel python fortran program device".split()
FAMILIES = "reduce map cumsum keyed segments acc copy bits-xor bits-count".split()

FIXED_NS = 50
OVER_PLAIN = 3
OVER_ORDINARY = 10


@dataclass(frozen=True)
class Operation:
    name: str
    family: str
    code: int = 0  # its sb_op or sb_function

    def takes(self, type_: str, n: int, layout: str, data: str) -> bool:
        floats = type_[0] == "f"
        if data not in ("ordinary", "masked") and not (floats and self.depends_on_data()):
            return False
        if data in LEFT_OUT and self.family not in ("reduce", "cumsum", "keyed"):
            return False
        if n < 10**3 and layout not in LAYOUTS[:2] or n == 1 and layout != "contiguous":
            return False
        if self.family.startswith("bits"):
            return type_ == "u64" and layout == "contiguous"
        if self.name in ("and", "or", "xor") and floats or self.family == "map" and not floats:
            return False
        reach = {"reduce": 5, "cumsum": 5, "map": 3, "copy": 3}.get(self.family, 2)
        return layout in LAYOUTS[:reach]

    def depends_on_data(self) -> bool:
        return self.name not in ("all", "any", "copy")


def covers(cell: "Cell") -> bool:
    """The rest would take hours: to compile for a device, or to run the same loops again."""
    interface, n, layout, data = cell.interface, cell.n, cell.layout, cell.data
    if interface == "device" and cell.type not in DEVICE_TYPES and "bits" not in cell.family:
        return False
    if data in LEFT_OUT:
        if n == SIZES[-1]:
            return interface == "view" and cell.type in DEVICE_TYPES and layout == "contiguous"
        return interface in ("view", "python", "device")
    if n < SIZES[-1]:
        return True
    if layout == "contiguous":
        return data == "ordinary" or interface == "host"
    return data == "ordinary" and interface == "view"


@dataclass(frozen=True)
class Cell:
    interface: str
    family: str
    operation: str
    type: str
    n: int
    layout: str
    data: str
    ns: float
    beside_ns: float  # the plain operation or, if the data is awkward, ours on ordinary data

    @property
    def excess(self) -> float:
        """The time over what is allowed."""
        if self.data in AWKWARD:
            return self.ns / (OVER_ORDINARY * self.beside_ns)
        return self.ns / (OVER_PLAIN * self.beside_ns + FIXED_NS)

    @property
    def is_cliff(self) -> bool:
        return self.excess > 1

    def __str__(self) -> str:
        return f"{self.interface} {self.operation} {self.type} {self.n} {self.layout} {self.data}"


def save(cells: Iterable[Cell], path: Path) -> None:
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, [field.name for field in fields(Cell)])
        writer.writeheader()
        writer.writerows(map(asdict, cells))
