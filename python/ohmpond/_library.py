"""The C library, declared by its own public header. cffi releases the GIL around every call."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import cffi

StrPath = str | os.PathLike[str]

_HERE = Path(__file__).parent
_FOR_THE_PREPROCESSOR = r"(?ms)^#ifdef __cplusplus.*?^#endif|^#[^\n]*"

ffi: Any = cffi.FFI()
ffi.cdef(re.sub(_FOR_THE_PREPROCESSOR, "", (_HERE / "ohmpond.h").read_text("utf-8")) + "void free(void *);")
lib: Any = ffi.dlopen(str(_HERE / "libohmpond.so"))


class Error(Exception):
    """A call failed, as when a run diverges or the disk is full."""


class InputError(Error, ValueError):
    """A spec, file or argument is wrong."""


class TooLargeError(Error, MemoryError):
    """The job does not fit in memory."""


def failure(error: Any) -> Error:
    kind = {lib.OHP_BAD_INPUT: InputError, lib.OHP_TOO_LARGE: TooLargeError}.get(error.status, Error)
    # A spec made from keywords is one line that the user never sees.
    return kind(ffi.string(error.message).decode(errors="replace").removeprefix("spec:1: "))


def call(function: Any, *arguments: Any) -> None:
    error = ffi.new("ohp_error *")
    if function(*arguments, error):
        raise failure(error)


def take_text(pointer: Any) -> str:
    """Reads and frees the string that a call left in a char **."""
    return str(ffi.string(ffi.gc(pointer[0], lib.free)).decode(errors="replace"))


def call_for_text(function: Any, *arguments: Any) -> str:
    text = ffi.new("char **")
    call(function, *arguments, text)
    return take_text(text)


def c_string(text: StrPath | None) -> Any:
    if text is None:
        return ffi.NULL
    if b"\0" in (encoded := os.fsencode(text)):
        raise InputError(f"{text!r} has a null character")
    return ffi.new("char[]", encoded)


def c_strings(texts: Iterable[StrPath | None]) -> list[Any]:
    """Keep the list for as long as C may read them: a struct or an array does not own what it points to."""
    return [c_string(text) for text in texts]


def version() -> str:
    return str(ffi.string(lib.ohp_version()).decode())
