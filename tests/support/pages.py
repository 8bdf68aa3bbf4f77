"""The manual's pages and their fenced examples."""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

FENCE = re.compile(
    r"(?P<not_run><!-- not run: .+? -->\s*?\n)?^ *```(?P<language>\w*)\n(?P<code>(?s:.*?))^ *```$", re.MULTILINE
)


@dataclass(frozen=True)
class Block:
    """A block is run unless `<!-- not run: reason -->` stands right above it."""

    language: str
    code: str
    line: int
    runs: bool


def blocks(page):
    text = page.read_text(encoding="utf-8")
    return [
        Block(
            language=(language := {"bash": "sh", "shell": "sh", "py": "python"}.get(m["language"], m["language"])),
            code=textwrap.dedent(m["code"]),
            line=text.count("\n", 0, m.start("code")) + 1,
            runs=language in ("sh", "python") and not m["not_run"],
        )
        for m in FENCE.finditer(text)
    ]
