"""The C half of the sweep (job.h), through ctypes."""

import ctypes
from collections.abc import Callable
from ctypes import byref, c_char_p, c_double, c_int, c_size_t, c_ssize_t, c_void_p
from itertools import count, takewhile
from pathlib import Path

from cells import FAMILIES, Operation

Timer = Callable[[int], float]  # the seconds that so many calls take

C_TYPES = "i8 i16 i32 i64 u8 u16 u32 u64 f32 f64".split()


class Job(ctypes.Structure):
    _fields_ = [
        *[(name, c_int) for name in ("family", "op", "type", "result")],
        *[(name, c_void_p) for name in ("x", "y", "z", "out", "key")],
        *[(name, c_size_t) for name in ("lines", "length")],
        *[(name, c_ssize_t) for name in ("stride", "step")],
        ("results", c_size_t),
        *[(name, c_ssize_t) for name in ("out_stride", "out_step")],
        *[(name, c_void_p) for name in ("mask", "keep")],
        *[(name, ctypes.c_bool) for name in ("along_first", "skip_nan")],
    ]


class Native:
    def __init__(self, build: Path) -> None:
        self.c = ctypes.CDLL(str(build / "libsweep.so"))
        self.c.seconds_for.restype = c_double
        self.c.seconds_for.argtypes = [c_void_p, c_void_p, c_size_t]
        self.c.fill_lines.argtypes = [c_void_p, c_int, c_size_t, c_size_t, *[c_void_p] * 3]
        self.c.segments_fill.restype = c_size_t
        self.c.segments_fill.argtypes = [c_void_p, c_size_t, c_size_t, ctypes.c_bool]
        self.c.sb_op_name.restype = self.c.sb_function_name.restype = c_char_p

    def operations(self) -> list[Operation]:
        return [
            Operation(name.decode(), family, code)
            for family, namer in [("reduce", self.c.sb_op_name), ("map", self.c.sb_function_name)]
            for code, name in enumerate(takewhile(bool, map(namer, count())))
        ] + [Operation(family, family) for family in FAMILIES[2:]]

    def result_type(self, operation: Operation, type_: str) -> str:
        if operation.family in ("map", "copy"):
            return type_
        return str(C_TYPES[self.c.sb_op_result_type(operation.code, C_TYPES.index(type_))])

    def timer(self, way: str, job: Job) -> Timer | None:
        """None if that way has not been built, or cannot express the job."""
        prepare = getattr(self.c, f"prepare_{way}", None)
        if prepare is None:
            return None
        prepare.restype = c_void_p
        runner = prepare(byref(job))
        return (lambda calls: self.c.seconds_for(runner, byref(job), calls)) if runner else None
