"""The commands that run the service. Their imports are inside them, so that `--help` is quick."""

import signal
import threading
from datetime import UTC, datetime
from typing import TYPE_CHECKING

import click

from paraph_server.cli.output import Failure, json_option, print_json, print_table, say

if TYPE_CHECKING:
    from paraph_store.core import Store
    from paraph_store.keys import Scope

_SCOPES = ("enroll", "verify", "review", "synthesize", "admin")


@click.command()
@click.option("--host", default="127.0.0.1", help="The address to listen on.")
@click.option("--port", default=8000, type=click.IntRange(0, 65535), help="0 picks a free one.")
def serve(host: str, port: int) -> None:
    """Start the API and the web console.

    Trainings run in local child processes, unless PARAPH_BROKER_URL names a Redis server for `paraph worker`.
    """
    from paraph_server import server

    try:
        listener = server.listen(host, port)
    except OSError as error:
        raise Failure("cannot_listen", f"Cannot listen on {host}:{port}: {error.strerror}. Try --port.") from error
    store = _open_for_service()
    reachable = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    url = f"http://{reachable}:{listener.getsockname()[1]}"

    def announce() -> None:
        if key := _show_first_key(store):
            say(f"Console, signed in: {url}/#key={key}")
        say(f"Paraph is ready at {url}")

    # uvicorn raises the signal again once it has shut down, and that is no failure.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: None)
    server.run(store, listener, announce)


@click.command()
@click.option(
    "--concurrency", type=click.IntRange(0, 256), help="Quick trainings at once.  [default: one a core, to 4]"
)
@click.option("--slow-concurrency", type=click.IntRange(0, 256), help="Slow trainings at once.  [default: 1]")
@click.option("--check", is_flag=True, help="Start nothing; succeed if a worker is alive on this host.")
def worker(concurrency: int | None, slow_concurrency: int | None, check: bool) -> None:
    """Start a Celery worker that runs trainings.

    It needs the API's PARAPH_BROKER_URL, PARAPH_DATABASE_URL, PARAPH_STORAGE_URL and PARAPH_ENCRYPTION_KEY.
    """
    from paraph_store.settings import Settings
    from paraph_workers.supervisor import Supervisor
    from paraph_workers.sweeper import Sweeper

    if check:
        _require_worker()
        return
    if Settings.load().broker_url is None:
        raise Failure("no_broker", "Set PARAPH_BROKER_URL. Without a broker, `paraph serve` runs the trainings itself.")
    store = _open_for_service(workers=concurrency, slow_workers=slow_concurrency)
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    supervisor = Supervisor(store)
    chores = (supervisor, Sweeper(store, supervisor.wake))
    for chore in chores:
        chore.start()
    say("The worker is ready.")
    stopping.wait()
    for chore in chores:
        chore.stop()


@click.command()
def init() -> None:
    """Make the files that PARAPH_DATABASE_PASSWORD_FILE and PARAPH_BROKER_PASSWORD_FILE name, if missing."""
    from paraph_store.secret_files import ensure_secret, read_password
    from paraph_store.settings import Settings

    settings = Settings.load()
    for path in filter(None, (settings.database_password_file, settings.broker_password_file)):
        ensure_secret(path)
        read_password(path)
        say(f"{path} is ready.")


@click.command()
def migrate() -> None:
    """Create or upgrade the database. At first start, make the encryption key and show an admin key."""
    _show_first_key(_open_for_service())
    say("The database is up to date.")


@click.command("rotate-key")
def rotate_key() -> None:
    """Change the encryption key, to PARAPH_NEW_ENCRYPTION_KEY or else to a random one.

    A key file is replaced. Restart the API and the workers afterwards. If this is interrupted, run it again.
    """
    from paraph_store import key_file
    from paraph_store.rotation import rotate
    from paraph_store.settings import Settings

    rotate(settings := Settings.load())
    if settings.encryption_key:
        say("The key is changed. Set PARAPH_ENCRYPTION_KEY to the new one, and restart the API and the workers.")
    else:
        say(f"The new key is in {key_file.location(settings)}. Back it up, and restart the API and the workers.")
    say("Keep the old key for as long as you keep backups that were made with it.")


@click.command("adopt-storage")
@click.confirmation_option("--yes", "-y", prompt="Files that this storage lacks will count as lost. Go on?")
def adopt_storage() -> None:
    """Accept the file storage as this database's, though it lacks the mark that says so.

    For files that were moved without their mark, or that are lost for good.
    """
    from paraph_store import storage
    from paraph_store.core import open_store
    from paraph_store.errors import FilesUnavailableError

    try:
        storage.adopt(open_store())
    except FilesUnavailableError as error:
        raise Failure("storage_unavailable", f"The file storage cannot be written: {error}") from error
    say("The storage is marked as this database's.")


@click.group()
def keys() -> None:
    """Make, list and revoke API keys. Run this where the service's PARAPH_* settings are set."""


@keys.command()
@click.option("--name", default="", help="What the key is for.")
@click.option("--tenant", default="default", help="The key sees only this tenant's writers.")
@click.option("--scope", "scopes", type=click.Choice(_SCOPES), multiple=True, required=True, help="Repeat for several.")
@json_option
def create(name: str, tenant: str, scopes: tuple["Scope", ...], as_json: bool) -> None:
    """Make a key and print it. It is stored hashed, and cannot be shown again."""
    from paraph_store import keys
    from paraph_store.core import open_store

    with open_store().database.write() as connection:
        key, secret = keys.create(connection, name, tenant, scopes)
    if as_json:
        print_json(vars(key) | {"key": secret})
    else:
        click.echo(f"Key {key.id}, for tenant {tenant}. It is shown only once:", err=True)
        say(secret)


@keys.command("list")
@json_option
def list_keys(as_json: bool) -> None:
    """List the keys, without their secrets."""
    from paraph_store import keys
    from paraph_store.core import open_store

    with open_store().database.read() as connection:
        found = keys.every(connection)
    if as_json:
        print_json([vars(key) for key in found])
    else:
        rows = [(k.id, k.name, k.tenant, ",".join(k.scopes), _day(k.created_at), _day(k.revoked_at)) for k in found]
        print_table(("ID", "NAME", "TENANT", "SCOPES", "CREATED", "REVOKED"), rows)


@keys.command()
@click.argument("key_id", required=False)
@click.option("--all", "everything", is_flag=True, help="Every key, as after restoring a backup.")
@click.option("--keep", "kept", metavar="ID", multiple=True, help="With --all, spare this key. Repeatable.")
def revoke(key_id: str | None, everything: bool, kept: tuple[str, ...]) -> None:
    """Stop a key from working, at once."""
    from paraph_store import keys
    from paraph_store.core import open_store

    if everything == bool(key_id) or (kept and not everything):
        raise click.UsageError("Give one key's id, or --all. --keep goes with --all.")
    with open_store().database.write() as connection:
        in_use = {key.id for key in keys.every(connection) if key.revoked_at is None}
        if unknown := ({key_id} if key_id else set(kept)) - in_use:
            raise Failure(
                "key_not_found", f"No key in use has the id {min(unknown)}. `paraph keys list` shows the ids."
            )
        chosen = [key_id] if key_id else sorted(in_use - set(kept))
        for each in chosen:
            keys.revoke(connection, each)
    for each in chosen:
        say(f"Key {each} is revoked.")
    if everything:
        say("Make new keys with `paraph keys create`.")


def _open_for_service(**overrides: int | None) -> "Store":
    from paraph_store.core import open_store
    from paraph_store.settings import Settings
    from paraph_workers.logs import configure_logs

    configure_logs()
    settings = Settings.load().model_copy(
        update={name: value for name, value in overrides.items() if value is not None}
    )
    if settings.broker_url:
        from paraph_workers.broker import broker_url

        broker_url(settings)
    return open_store(settings)


def _require_worker() -> None:
    from paraph_store import presence
    from paraph_store.core import open_store

    with open_store(migrate=False).database.read() as connection:
        if not presence.any_on_this_host(connection):
            raise Failure("no_worker", "No worker on this host has reported to the database lately.")


def _show_first_key(store: "Store") -> str | None:
    from paraph_store import keys

    if keys.from_environment(store.settings):
        return None
    with store.database.write() as connection:
        if keys.every(connection):
            return None
        _, secret = keys.create(connection, "first", keys.DEFAULT_TENANT, ["admin"])
    say(f"Your admin API key, shown only this once:\n\n    export PARAPH_API_KEY={secret}\n")
    return secret


def _day(moment: float | None) -> str | None:
    return None if moment is None else f"{datetime.fromtimestamp(moment, UTC):%Y-%m-%d}"
