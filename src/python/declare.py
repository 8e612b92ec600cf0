"""Writes the module from which cffi learns the library's functions, types and constants.

    declare.py OUTPUT COMPILER INCLUDE-FOLDER...

It reads the real headers, so whatever is added to them can be called at once.
"""

import re
import subprocess
import sys
from pathlib import Path

import cffi

LINE_MARKER = re.compile(r'# \d+ "(.*)"')
INLINE_FUNCTION = re.compile(r"^static inline .*?^}", re.MULTILINE | re.DOTALL)
INTEGER_MACRO = re.compile(r"#define (?:GrB|GxB|WEFT)_\w+ \d+$")


def own_lines(compiler: str, folders: list[str]) -> list[str]:
    """The preprocessed weft.h, without what the system's headers bring."""
    text = subprocess.run(
        [compiler, "-E", "-dD", "-x", "c", "-", *(f"-I{folder}" for folder in folders)],
        input="#include <weft.h>\n",
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout
    lines = []
    is_own = False
    for line in text.splitlines():
        if marker := LINE_MARKER.match(line):
            is_own = marker[1].startswith(tuple(folders))
        elif is_own and (not line.startswith("#") or INTEGER_MACRO.match(line)):
            lines.append(line)
    return lines


def main(output: str, compiler: str, *folders: str) -> None:
    lines = own_lines(compiler, [str(Path(folder).resolve()) for folder in folders])
    builder = cffi.FFI()
    text = INLINE_FUNCTION.sub("", "\n".join(lines))
    # Other libraries give an array's address as a number, and a cast of each would show in a call.
    builder.cdef(text.replace("void *address;", "uintptr_t address;"))
    builder.set_source("declarations", None)
    builder.emit_python_code(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
