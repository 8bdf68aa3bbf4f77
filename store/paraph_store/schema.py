"""Creating and upgrading the tables."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from alembic.util import CommandError
from sqlalchemy import Connection

from paraph_store.errors import StoreError, too_new

MIGRATIONS = Path(__file__).with_name("migrations")


def is_current(connection: Connection) -> bool:
    head = ScriptDirectory.from_config(_config(connection)).get_current_head()
    return MigrationContext.configure(connection).get_current_revision() == head


def upgrade(connection: Connection, revision: str = "head") -> None:
    """Call inside `Database.exclusive`."""
    try:
        command.upgrade(_config(connection), revision)
    except CommandError as error:
        raise too_new() from error
    if connection.dialect.name == "sqlite" and (
        orphan := connection.exec_driver_sql("PRAGMA foreign_key_check").first()
    ):
        message = f"The upgrade was undone, because it left rows of the table {orphan.table} without their owner."
        raise StoreError("migration_failed", message)


def _config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config
