"""The `paraph` command. Each subcommand is imported only when it runs, so that `--help` is quick."""

from pkgutil import resolve_name
from typing import Any, NamedTuple, cast

import click

from paraph_server.cli.output import Exit, explained


class Entry(NamedTuple):
    target: str
    summary: str


SECTIONS = {
    "Start here": {
        "demo": Entry("demo:demo", "Enrol, synthesize and verify the bundled examples."),
    },
    "Work on files, with no server": {
        "augment": Entry("augment.command:augment", "Turn a folder of signatures into a larger dataset."),
        "inspect": Entry("inspect:inspect", "Show how files are read, and their quality."),
        "evaluate": Entry("evaluate:evaluate", "Measure error rates on your own labelled signatures."),
        "calibrate": Entry("evaluate:calibrate", "Fit the thresholds to your own labelled signatures."),
    },
    "Talk to a server": {
        "enroll": Entry("enroll:enroll", "Add signatures to a writer and train a generator."),
        "import": Entry("importing:import_folder", "Enrol every writer in a folder."),
        "synthesize": Entry("synthesize:synthesize", "Save synthetic samples of a writer."),
        "verify": Entry("verify:verify", "Check a signature against a writer's references."),
        "writers": Entry("writers:writers", "List, show, retrain, export and delete writers."),
        "reviews": Entry("reviews:reviews", "List, approve and reject pending samples."),
        "jobs": Entry("jobs:jobs", "List, follow and cancel trainings."),
    },
    "Run the service": {
        "serve": Entry("service:serve", "Start the API and the web console."),
        "worker": Entry("service:worker", "Start a Celery worker that runs trainings."),
        "keys": Entry("service:keys", "Make, list and revoke API keys."),
        "init": Entry("service:init", "Make the passwords of a new deployment."),
        "migrate": Entry("service:migrate", "Create or upgrade the database."),
        "rotate-key": Entry("service:rotate_key", "Change the encryption key."),
        "adopt-storage": Entry("service:adopt_storage", "Accept the file storage as it is."),
    },
}
COMMANDS = {name: entry for section in SECTIONS.values() for name, entry in section.items()}


class Paraph(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            raise click.NoSuchCommand(cmd_name, possibilities=COMMANDS, ctx=ctx)
        return cast(click.Command, resolve_name(f"paraph_server.cli.{COMMANDS[cmd_name].target}"))

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        for title, section in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(width), entry.summary) for name, entry in section.items()])

    def invoke(self, ctx: click.Context) -> Any:  # noqa: ANN401
        try:
            with explained():
                return super().invoke(ctx)
        except KeyboardInterrupt:
            click.echo("\nInterrupted.", err=True)
            ctx.exit(Exit.INTERRUPTED)


@click.group("paraph", cls=Paraph, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="paraph", message="paraph %(version)s")
def main() -> None:
    """Synthesize and verify handwritten signatures from a few specimens."""


if __name__ == "__main__":
    main()
