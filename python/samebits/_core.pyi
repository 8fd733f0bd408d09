from collections.abc import Callable
from os import PathLike
from typing import Any, ClassVar, Literal, Protocol, Self, SupportsIndex, TypeAlias, final

import numpy as np
from numpy.typing import DTypeLike, NDArray

# A number, a list, a buffer, a DLPack array, or whatever numpy.asarray takes.
_Array: TypeAlias = Any
# A NumPy scalar or array, a DeviceArray, or `out`.
_Result: TypeAlias = Any
_Axis: TypeAlias = SupportsIndex | None
_Axes: TypeAlias = SupportsIndex | tuple[SupportsIndex, ...] | None
_DType: TypeAlias = DTypeLike | None
_Device: TypeAlias = Device | str | None
_Number: TypeAlias = float | np.number[Any] | np.bool_
_Words: TypeAlias = NDArray[np.int64]

__version__: str

class DeviceError(RuntimeError): ...
class KernelError(ValueError): ...

class _Total(Protocol):
    def __call__(
        self,
        a: _Array,
        axis: _Axes = None,
        dtype: _DType = None,
        out: _Array = None,
        keepdims: bool = False,
        initial: _Number | None = None,
        where: _Array = True,
        *,
        device: _Device = None,
    ) -> _Result: ...

sum: _Total
nansum: _Total
prod: _Total
nanprod: _Total

class _Average(Protocol):
    def __call__(
        self,
        a: _Array,
        axis: _Axes = None,
        dtype: _DType = None,
        out: _Array = None,
        keepdims: bool = False,
        *,
        where: _Array = True,
        device: _Device = None,
    ) -> _Result: ...

mean: _Average
nanmean: _Average

class _Spread(Protocol):
    def __call__(
        self,
        a: _Array,
        axis: _Axes = None,
        dtype: _DType = None,
        out: _Array = None,
        ddof: float = 0,
        keepdims: bool = False,
        *,
        where: _Array = True,
        correction: float | None = None,
        device: _Device = None,
    ) -> _Result: ...

var: _Spread
nanvar: _Spread
std: _Spread
nanstd: _Spread

class _Extreme(Protocol):
    def __call__(
        self,
        a: _Array,
        axis: _Axes = None,
        out: _Array = None,
        keepdims: bool = False,
        initial: _Number | None = None,
        where: _Array = True,
        *,
        device: _Device = None,
    ) -> _Result: ...

min: _Extreme
nanmin: _Extreme
max: _Extreme
nanmax: _Extreme

class _Index(Protocol):
    def __call__(
        self,
        a: _Array,
        axis: _Axis = None,
        out: _Array = None,
        *,
        keepdims: bool = False,
        where: _Array = True,
        device: _Device = None,
    ) -> _Result: ...

argmin: _Index
nanargmin: _Index
argmax: _Index
nanargmax: _Index

class _Prefixes(Protocol):
    def __call__(
        self,
        a: _Array,
        axis: _Axis = None,
        dtype: _DType = None,
        out: _Array = None,
        *,
        where: _Array = True,
        device: _Device = None,
    ) -> _Result: ...

cumsum: _Prefixes
nancumsum: _Prefixes

class _Truth(Protocol):
    def __call__(
        self,
        a: _Array,
        axis: _Axes = None,
        out: _Array = None,
        keepdims: bool = False,
        *,
        where: _Array = True,
        device: _Device = None,
    ) -> _Result: ...

all: _Truth
any: _Truth

class _Binary(Protocol):
    def __call__(
        self,
        x1: _Array,
        x2: _Array,
        /,
        out: _Array = None,
        *,
        where: _Array = True,
        dtype: _DType = None,
        device: _Device = None,
    ) -> _Result: ...

add: _Binary
sub: _Binary
mul: _Binary
div: _Binary
pow: _Binary
atan2: _Binary

class _Unary(Protocol):
    def __call__(
        self,
        x: _Array,
        /,
        out: _Array = None,
        *,
        where: _Array = True,
        dtype: _DType = None,
        device: _Device = None,
    ) -> _Result: ...

sqrt: _Unary
exp: _Unary
exp2: _Unary
expm1: _Unary
log: _Unary
log2: _Unary
log1p: _Unary
sin: _Unary
cos: _Unary
tan: _Unary
tanh: _Unary
erf: _Unary
erfc: _Unary

def norm(
    x: _Array,
    ord: Literal[2, "fro"] | None = None,
    axis: _Axes = None,
    keepdims: bool = False,
    *,
    dtype: _DType = None,
    out: _Array = None,
    where: _Array = True,
    device: _Device = None,
) -> _Result: ...
def dot(
    a: _Array,
    b: _Array,
    out: _Array = None,
    *,
    axis: _Axes = None,
    dtype: _DType = None,
    keepdims: bool = False,
    initial: _Number | None = None,
    where: _Array = True,
    device: _Device = None,
) -> _Result: ...
def bincount(
    x: _Array,
    weights: _Array = None,
    minlength: SupportsIndex = 0,
    *,
    dtype: _DType = None,
    out: _Array = None,
    where: _Array = True,
    device: _Device = None,
) -> _Result: ...
def fma(
    x1: _Array,
    x2: _Array,
    x3: _Array,
    /,
    out: _Array = None,
    *,
    where: _Array = True,
    dtype: _DType = None,
    device: _Device = None,
) -> _Result: ...
def devices() -> list[Device]: ...
def to_device(a: _Array, device: Device | str) -> _Result: ...
def set_threads(count: SupportsIndex) -> None: ...
def threads() -> int: ...
def isa() -> str: ...
def _rows(
    a: _Array,
    b: _Array = None,
    *,
    axis: _Axes = None,
    where: _Array = True,
    skip_nan: bool = False,
    device: _Device = None,
) -> _Words: ...

_Transport: TypeAlias = tuple[Callable[[memoryview, int], None], int]

def _merge_rows(
    transport: _Transport, shape: tuple[int, int], parts: list[_Words] | None = None
) -> _Words: ...
def _merge_bins(transport: _Transport, bins: Bins) -> None: ...
def _sums_of_rows(rows: _Words, dtype: _DType = None) -> _Result: ...
def _means_of_rows(rows: _Words, dtype: _DType = None) -> _Result: ...

@final
class Device:
    def __new__(cls, name: str, stream: int | None = None) -> Self: ...
    @property
    def name(self) -> str: ...
    @property
    def model(self) -> str: ...
    @property
    def driver(self) -> str: ...
    @property
    def memory(self) -> int: ...
    def wait(self) -> None: ...

@final
class DeviceArray:
    __hash__: ClassVar[None]  # type: ignore[assignment]
    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def ndim(self) -> int: ...
    @property
    def size(self) -> int: ...
    @property
    def dtype(self) -> np.dtype[Any]: ...
    @property
    def device(self) -> Device: ...
    def item(self) -> Any: ...
    def __array__(self, dtype: _DType = None, copy: bool | None = None) -> NDArray[Any]: ...
    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any: ...
    def __dlpack_device__(self) -> tuple[int, int]: ...
    def __float__(self) -> float: ...
    def __int__(self) -> int: ...
    def __bool__(self) -> bool: ...
    def __eq__(self, other: object, /) -> Any: ...
    def __ne__(self, other: object, /) -> Any: ...
    def __lt__(self, other: object, /) -> Any: ...
    def __le__(self, other: object, /) -> Any: ...
    def __gt__(self, other: object, /) -> Any: ...
    def __ge__(self, other: object, /) -> Any: ...

@final
class Accumulator:
    __hash__: ClassVar[None]  # type: ignore[assignment]
    def __new__(cls, a: _Array = None) -> Self: ...
    @property
    def count(self) -> int: ...
    def add(
        self, a: _Array, *, where: _Array = True, skip_nan: bool = False, device: _Device = None
    ) -> Self: ...
    def add_dot(
        self,
        a: _Array,
        b: _Array,
        *,
        where: _Array = True,
        skip_nan: bool = False,
        device: _Device = None,
    ) -> Self: ...
    def merge(self, other: Accumulator) -> Self: ...
    def sum(self, dtype: _DType = None) -> Any: ...
    def mean(self, dtype: _DType = None) -> np.floating[Any]: ...
    def var(
        self, squares: Accumulator, ddof: int = 0, dtype: _DType = None
    ) -> np.floating[Any]: ...
    def std(
        self, squares: Accumulator, ddof: int = 0, dtype: _DType = None
    ) -> np.floating[Any]: ...
    def norm(self, dtype: _DType = None) -> np.floating[Any]: ...
    def copy(self) -> Self: ...
    def to_bytes(self) -> bytes: ...
    @staticmethod
    def from_bytes(data: bytes | bytearray | memoryview) -> Accumulator: ...
    def to_row(self) -> _Words: ...
    @staticmethod
    def from_row(row: _Array) -> Accumulator: ...
    def __add__(self, other: Accumulator, /) -> Self: ...
    def __radd__(self, other: int, /) -> Self: ...
    def __iadd__(self, other: _Array, /) -> Self: ...  # type: ignore[misc]
    def __float__(self) -> float: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __setstate__(self, state: bytes, /) -> None: ...

@final
class BitField:
    def __new__(
        cls,
        length: SupportsIndex,
        words: _Array = None,
        bitorder: Literal["little", "big"] = "little",
        *,
        device: _Device = None,
    ) -> Self: ...
    @staticmethod
    def pack(a: _Array, *, device: _Device = None) -> BitField: ...
    @property
    def words(self) -> _Array: ...
    @property
    def bitorder(self) -> Literal["little", "big"]: ...
    @property
    def device(self) -> Device: ...
    def unpack(self) -> _Result: ...
    def set(self, indices: _Array) -> None: ...
    def clear(self, indices: _Array) -> None: ...
    def fill(self, value: bool) -> None: ...
    def count(self) -> int: ...
    def find(self, value: bool = True, start: SupportsIndex = 0) -> int: ...
    def copy(self) -> Self: ...
    def __array__(self, dtype: _DType = None, copy: bool | None = None) -> NDArray[Any]: ...
    def __len__(self) -> int: ...
    def __getitem__(self, index: SupportsIndex, /) -> bool: ...
    def __setitem__(self, index: SupportsIndex, value: bool, /) -> None: ...
    def __invert__(self) -> Self: ...
    def __and__(self, other: BitField, /) -> Self: ...
    def __rand__(self, other: BitField, /) -> Self: ...
    def __iand__(self, other: BitField, /) -> Self: ...
    def __or__(self, other: BitField, /) -> Self: ...
    def __ror__(self, other: BitField, /) -> Self: ...
    def __ior__(self, other: BitField, /) -> Self: ...
    def __xor__(self, other: BitField, /) -> Self: ...
    def __rxor__(self, other: BitField, /) -> Self: ...
    def __ixor__(self, other: BitField, /) -> Self: ...
    def __sub__(self, other: BitField, /) -> Self: ...
    def __rsub__(self, other: BitField, /) -> Self: ...
    def __isub__(self, other: BitField, /) -> Self: ...

@final
class Bins:
    def __new__(
        cls, keys: SupportsIndex, width: SupportsIndex | None = None, *, device: _Device = None
    ) -> Self: ...
    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def device(self) -> Device: ...
    def add(
        self, keys: _Array, values: _Array, *, where: _Array = True, skip_nan: bool = False
    ) -> None: ...
    def merge(self, other: Bins) -> None: ...
    def clear(self) -> None: ...
    def sum(self, dtype: _DType = None, out: _Array = None) -> _Result: ...

@final
class Kernel:
    def __new__(cls, parameters: str, body: str, helpers: str | None = None) -> Self: ...
    @staticmethod
    def load(path: str | bytes | PathLike[Any], name: str | None = None) -> Kernel: ...
    def build(self, device: _Device = None) -> None: ...
    def __call__(
        self,
        n: SupportsIndex,
        /,
        *arguments: Any,
        device: _Device = None,
        initial: dict[str, Any] | None = None,
        first: int = 0,
        group: int = 0,
        check: bool = False,
    ) -> Any: ...
