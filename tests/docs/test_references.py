"""What the pages point to exists: commands, options, make targets, files and headings."""

import re
import shlex

import click
import pytest

from paraph_server.cli.main import main
from tests.support.pages import FENCE, PAGES, ROOT, blocks

pytestmark = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def prose(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def command_lines(page, program):
    """The arguments of each use of the program, in shell blocks and in inline code."""
    shell = "\n".join(block.code for block in blocks(page) if block.language == "sh").replace("\\\n", " ")
    lines = [*shell.splitlines(), *re.findall(r"`([^`\n]+)`", prose(page))]
    uses = (re.search(rf"(?:^|[ /(]){program} +([a-z][^|;&#)>]*)", line) for line in lines)
    return [shlex.split(use[1].replace('"', "").replace("'", "")) for use in uses if use]


def test_commands_and_options_exist(page):
    for words in command_lines(page, "paraph"):
        command, context = main, click.Context(main)
        while isinstance(command, click.Group) and words and not words[0].startswith("-"):
            name = words.pop(0)
            assert name in command.list_commands(context), f"There is no command {name}."
            command = command.get_command(context, name)
        if isinstance(command, click.Group):
            command = command.get_command(context, "list") or command
        known = {name for option in command.get_params(context) for name in option.opts + option.secondary_opts}
        given = {word.partition("=")[0] for word in words if re.match("--?[a-z]", word)}
        assert given <= known, f"{command.name} lacks {given - known}."


def test_make_targets_exist(page):
    for words in command_lines(page, "make"):
        assert re.search(rf"^{re.escape(words[0])}\b.*:", (ROOT / "Makefile").read_text(), re.MULTILINE), words


def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!\w+:)([^) ]+)\)", prose(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.+)", prose(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-") for text in headings], link
