"""Compiling the few loops that arrays cannot express."""

from collections.abc import Callable
from typing import TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., object])


def compiled(function: Function) -> Function:
    """Machine code that is cached on disk and releases the GIL. It assumes finite numbers."""
    return cast(Function, numba.njit(cache=True, nogil=True, fastmath=True)(function))
