"""Standing in for SuiteSparse:GraphBLAS under its Python bindings."""

import ctypes
import functools
import sys
from importlib.metadata import version

from weft._library import LIBRARY_FOLDER


@functools.cache
def use_as_graphblas() -> None:
    """Puts python-graphblas on Weft. Call it before importing that."""
    if "suitesparse_graphblas" in sys.modules:
        raise RuntimeError(
            "python-graphblas is already bound to SuiteSparse; call use_as_graphblas() before "
            "importing it, or start the program with `weft run python`"
        )
    wanted = version("suitesparse-graphblas")
    library = LIBRARY_FOLDER / "weft" / "compat" / f"libgraphblas.so.{wanted.split('.')[0]}"
    if not library.exists():
        raise RuntimeError(f"Weft stands in for suitesparse-graphblas 9 and 10, not {wanted}")
    # The loader looks for a name among the global libraries before a module's own.
    ctypes.CDLL(str(library), ctypes.RTLD_GLOBAL)
