"""Compiles OpenCL C for R600, NVPTX, SPIR-V and Vulkan.

    code, reflection = ocl_opt.compile("kernel void k() {}", target="vulkan")

It loads the file that OCL_OPT_LIBRARY names, or else the libocl_opt.so beside it, or else the
system's. Other threads run during a compile.
"""

from __future__ import annotations

import ctypes
import dataclasses
import enum
import functools
import json
import math
import os
import warnings
from collections.abc import Mapping
from ctypes import POINTER, c_char_p, c_int, c_size_t, c_uint64, c_void_p
from pathlib import Path
from typing import Any, Literal

__all__ = ["BuildWarning", "CompileError", "ErrorKind", "Isolation", "Target", "compile", "version"]

Target = Literal["r600", "nvcl", "cuda", "spirv", "vulkan"]


class ErrorKind(enum.Enum):
    """Whose fault it is that a compile failed."""

    BAD_INPUT = 1
    UNSUPPORTED = 2
    MISSING_TOOL = 3
    BUG = 4


class CompileError(Exception):
    """A compile gave no code. `log` has the messages, with their places in the sources."""

    def __init__(self, kind: ErrorKind, log: str) -> None:
        super().__init__(kind, log)
        self.kind = kind
        self.log = log

    def __str__(self) -> str:
        return self.log.rstrip()


class BuildWarning(UserWarning):
    """The build log of a compile that succeeded."""


@dataclasses.dataclass(frozen=True)
class Isolation:
    """The child process that does the work, so that a crash or a hang is only an error."""

    seconds: float = 60
    memory_bytes: int = 4 << 30
    program: str | os.PathLike[str] | None = None

    def __post_init__(self) -> None:
        if not (0 < self.seconds * 1000 < 2**64 and 0 < self.memory_bytes < 2**64):
            raise ValueError("a limit must be above 0, and fit in 64 bits")


def compile(
    source: str | bytes | Mapping[str, str | bytes],
    target: Target,
    options: str = "",
    *,
    headers: Mapping[str, str | bytes] | None = None,
    isolation: Isolation | None = None,
) -> tuple[bytes, dict[str, Any]]:
    """Returns the code and the reflection, or raises CompileError. Warnings are a BuildWarning.

    `source` is one text, or several by their names, which are then linked. `options` is the text
    that clBuildProgram takes.
    """
    sources = {"source.cl": source} if isinstance(source, (str, bytes)) else source
    program = _Program(
        target=_c_string(target),
        options=_c_string(options),
        sources=_files(sources),
        source_count=len(sources),
        headers=_files(headers or {}),
        header_count=len(headers or {}),
    )
    if isolation:
        path = None if isolation.program is None else _c_string(os.fsencode(isolation.program))
        limits = _Isolation(path, math.ceil(isolation.seconds * 1000), isolation.memory_bytes)
        program.isolation = ctypes.pointer(limits)
    pointer = _library().ocl_opt_compile(program)
    try:
        result = pointer.contents
        log = result.log.decode()
        if result.status:
            raise CompileError(ErrorKind(result.status), log)
        if log:
            warnings.warn(log.rstrip(), BuildWarning, stacklevel=2)
        return ctypes.string_at(result.code, result.code_length), json.loads(result.reflection)
    finally:
        _library().ocl_opt_free(pointer)


def version() -> str:
    """The version of the library."""
    return str(_library().ocl_opt_version().decode())


# These mirror ocl_opt.h.
class _File(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("text", c_char_p), ("length", c_size_t)]


class _Isolation(ctypes.Structure):
    _fields_ = [("program", c_char_p), ("milliseconds", c_uint64), ("memory_bytes", c_uint64)]


class _Program(ctypes.Structure):
    _fields_ = [
        ("target", c_char_p),
        ("options", c_char_p),
        ("sources", POINTER(_File)),
        ("source_count", c_size_t),
        ("headers", POINTER(_File)),
        ("header_count", c_size_t),
        ("isolation", POINTER(_Isolation)),
    ]


class _Result(ctypes.Structure):
    _fields_ = [
        ("status", c_int),
        ("code", c_void_p),
        ("code_length", c_size_t),
        ("reflection", c_char_p),
        ("log", c_char_p),
    ]


@functools.cache
def _library() -> ctypes.CDLL:
    beside = Path(__file__).with_name("libocl_opt.so")
    default = str(beside) if beside.exists() else beside.name
    try:
        library = ctypes.CDLL(os.environ.get("OCL_OPT_LIBRARY") or default)
    except OSError as cause:
        advice = "help: install ocl-opt's package, or set OCL_OPT_LIBRARY to libocl_opt.so"
        raise CompileError(ErrorKind.MISSING_TOOL, f"error: {cause}\n{advice}\n") from cause
    library.ocl_opt_compile.argtypes = [POINTER(_Program)]
    library.ocl_opt_compile.restype = POINTER(_Result)
    library.ocl_opt_free.argtypes = [POINTER(_Result)]
    library.ocl_opt_free.restype = None
    library.ocl_opt_version.restype = c_char_p
    return library


def _encode(text: str | bytes) -> bytes:
    return text.encode() if isinstance(text, str) else text


def _c_string(text: str | bytes) -> bytes:
    if b"\0" in _encode(text):
        raise ValueError(f"{text!r} has a null byte")
    return _encode(text)


def _files(texts: Mapping[str, str | bytes]) -> ctypes.Array[_File]:
    encoded = {name: _encode(text) for name, text in texts.items()}
    files = [_File(_c_string(name), text, len(text)) for name, text in encoded.items()]
    return (_File * len(files))(*files)
