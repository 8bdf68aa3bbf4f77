"""Draws the SVG on standard input. Writes a PNG, or nothing if the SVG cannot be drawn."""

import sys

import resvg_py

from paraph.io.formats.child import limit_own_memory
from paraph.limits import MAX_SIDE

_CSS_DPI = 96


def main() -> None:
    limit_own_memory()
    text = sys.stdin.buffer.read().decode()
    try:
        png = resvg_py.svg_to_bytes(text, width=MAX_SIDE, height=MAX_SIDE, dpi=_CSS_DPI, skip_system_fonts=True)
    except BaseException:  # A panic in the renderer arrives as no ordinary exception.
        return
    sys.stdout.buffer.write(png)


if __name__ == "__main__":
    main()
