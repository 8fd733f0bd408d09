"""Lays out the arrays of a cell. The axis to reduce or scan is always the last."""

import math
from ctypes import byref
from dataclasses import dataclass
from typing import Any

import numpy as np
from cells import DATA, FAMILIES, Operation
from native import C_TYPES, Job, Native
from numpy.typing import NDArray

Array = NDArray[Any]

FRESH = 10**5  # drawing is slow, so longer arrays repeat this many elements
ROW = 10
BINS = 100
LONGEST_SEGMENT = 20


def dtype_of(type_: str) -> str:
    return f"{type_[0]}{int(type_[1:]) // 8}"


@dataclass
class Operands:
    operation: Operation
    inputs: list[Array]
    key: Array
    out: Array
    along_axis: bool
    job: Job
    keep: Array | None = None


class Memory:
    """Pages are slow to fault in, and large arrays to fill, so one cell's serve the next."""

    def __init__(self, native: Native, largest: int) -> None:
        self.native = native
        self.rooms = [np.empty(16 * largest + 2**16, np.uint8) for _ in range(7)]
        self.holds: dict[int, object] = {}

    def room(self, k: int, type_: str, n: int) -> Array:
        """Each starts on a cache line, and at a place of its own in a page."""
        start = -self.rooms[k].ctypes.data % 4096 + 704 * k
        return (
            self.rooms[k][start:-8192]
            .view(np.uint8)[: n * int(type_[1:]) // 8]
            .view(dtype_of(type_))
        )

    def arrange(self, k: int, type_: str, n: int, layout: str) -> Array:
        if layout in ("contiguous", "strided"):
            step = 1 + (layout == "strided")
            return self.room(k, type_, step * n)[::step]
        if layout == "rows":
            return self.room(k, type_, n).reshape(-1, ROW)
        height = max(d for d in range(1, math.isqrt(n) + 1) if n % d == 0)
        return self.room(k, type_, n).reshape(height, -1).T

    def draw(self, job: Job, data: str, lines: int, length: int) -> Array:
        fresh = np.zeros((3, lines, length), dtype_of(C_TYPES[job.type]))
        places = [operand.ctypes.data for operand in fresh]
        self.native.c.fill_lines(byref(job), DATA.index(data), lines, length, *places)
        return fresh

    def fill(self, o: Operands, data: str) -> None:
        """Each result's own terms are of the kind."""
        x = o.inputs[0]
        lines, length = x.shape if o.along_axis else (1, x.size)
        shape = min(lines, max(FRESH // length, 1)), min(length, FRESH)
        fresh = last = self.draw(o.job, data, *shape)
        # Many ties do not add up to one.
        if length > FRESH and data == "tied" and o.operation.name in ("sum", "dot", "mean", "acc"):
            fresh = self.draw(o.job, "cancelling", *shape)
        for k, operand in enumerate(o.inputs):
            contents = (x.shape, x.strides, x.dtype, o.along_axis, last[k].tobytes())
            if self.holds.get(k) == contents:
                continue
            self.holds[k] = contents
            if o.along_axis:
                operand.reshape(-1, *shape)[...] = fresh[k]
            else:
                blocks = operand.T.reshape(-1, shape[1])
                blocks[:-1], blocks[-1] = fresh[k], last[k]

    def mask(self, o: Operands, layout: str) -> None:
        """Half of the elements, and the first of each line. It is in C order, as the library asks,
        so for columns the view is the table as it is stored."""
        x = o.inputs[0]
        o.job.along_first = layout == "columns"
        room = self.room(5, "u8", x.size).view(bool)
        o.keep = room.reshape(x.shape, order="F" if o.job.along_first else "C")
        bits = self.room(6, "u8", -(-x.size // 8))
        if self.holds.get(5) != (x.size, layout):
            self.holds[5] = (x.size, layout)
            o.keep[...] = np.random.default_rng(x.size).integers(0, 2, x.shape, bool)
            o.keep[..., 0] = True
            bits[...] = np.packbits(room, bitorder="little")
        o.job.mask, o.job.keep = bits.ctypes.data, o.keep.ctypes.data

    def keys(self, family: str, n: int) -> tuple[Array, int]:
        """Keys or offsets, and how many results they make."""
        key = self.room(3, "i64", n + 1)
        fresh = self.holds.get(3) != (family, n)
        self.holds[3] = (family, n)
        if family == "keyed":
            bins = min(n, BINS)
            if fresh:
                drawn = np.random.default_rng(n).integers(0, bins, min(n, FRESH))
                key[:n].reshape(-1, drawn.size)[...] = drawn
            return key[:n], bins
        if fresh:
            self.segments = self.native.c.segments_fill(key.ctypes.data, n, LONGEST_SEGMENT, False)
        return key[: self.segments + 1], self.segments

    def operands(self, op: Operation, type_: str, n: int, layout: str, data: str) -> Operands:
        count = 1 + (op.name == "dot")
        if op.family == "map":
            count = self.native.c.sb_function_operands(op.code)
        inputs = [self.arrange(k, type_, n, layout) for k in range(count)]
        x, result = inputs[0], self.native.result_type(op, type_)
        along_axis = layout in ("rows", "columns") or (op.name, layout) == ("cumsum", "transposed")
        key, results = np.empty(0), x.shape[0] if along_axis else 1
        if op.family in ("keyed", "segments"):
            key, results = self.keys(op.family, n)
        out = self.room(4, result, n if op.family == "bits-xor" else results)
        job = Job(FAMILIES.index(op.family), op.code, C_TYPES.index(type_), C_TYPES.index(result))
        if op.family in ("map", "copy", "cumsum"):
            out = self.room(4, result, n).reshape(x.shape)
            if layout == "columns":
                out = self.arrange(4, result, n, layout)
            job.out_stride, job.out_step = (out.strides[d] // out.itemsize for d in (0, -1))
        job.x, job.y, job.z = (inputs[min(k, count - 1)].ctypes.data for k in range(3))
        job.key = key.ctypes.data if key.size else None
        job.out, job.results = out.ctypes.data, out.size
        job.lines, job.length = n // x.shape[-1], x.shape[-1]
        job.stride, job.step = (x.strides[d] // x.itemsize for d in (0, -1))
        operands = Operands(op, inputs, key, out, along_axis, job)
        self.fill(operands, "ordinary" if data == "masked" else data)
        if data == "masked":
            self.mask(operands, layout)
        job.skip_nan = data == "nans-skipped"
        return operands
