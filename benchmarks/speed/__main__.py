"""Run with `python -m benchmarks.speed [SECTION ...]` on an idle machine. Prints Markdown tables."""

import click

from benchmarks.speed import commands, load, peers, routes, scale

SECTIONS = {
    "peers": peers.measure,
    "routes": routes.measure,
    "commands": commands.measure,
    "load": load.measure,
    "scale": scale.measure,
}


@click.command()
@click.argument("sections", nargs=-1, type=click.Choice(list(SECTIONS)))
def main(sections: tuple[str, ...]) -> None:
    for name in sections or SECTIONS:
        print(f"\n## {name}\n\n| Work | Result |\n|---|---|")
        for work, result in SECTIONS[name]():
            print(f"| {work} | {result} |", flush=True)


main()
