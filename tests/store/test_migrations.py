import shutil

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import MetaData, select

from paraph_store import schema, writers
from paraph_store.core import FORMAT, open_store
from paraph_store.database import Database, database_url
from paraph_store.errors import StoreError
from paraph_store.tables import installation, metadata

REVISIONS = [script.revision for script in ScriptDirectory(str(schema.MIGRATIONS)).walk_revisions()][::-1]
NEXT = f"""
from alembic import op
revision, down_revision = "next", "{REVISIONS[-1]}"
def upgrade():
    {{}}
"""


def contents(database, tables=None):
    """Every row, in the columns of `tables`; by default, in today's."""
    with database.read() as connection:
        if tables is None:
            (found := MetaData()).reflect(connection)
            tables = [table for table in found.sorted_tables if table.name not in ("alembic_version", "installation")]
        return {table: sorted(map(repr, connection.execute(select(table)))) for table in tables}


def add_migration(folder, monkeypatch, code):
    shutil.copytree(schema.MIGRATIONS, folder / "migrations")
    (folder / "migrations/versions/next.py").write_text(NEXT.format(code))
    monkeypatch.setattr(schema, "MIGRATIONS", folder / "migrations")


def test_every_migration_keeps_every_row(first_format):
    database = Database(database_url(first_format))
    before = contents(database)
    assert all(before.values())
    for revision in REVISIONS[1:]:
        with database.exclusive() as connection:
            schema.upgrade(connection, revision)
        assert contents(database, before) == before, revision
    with open_store(first_format).database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
        # Training processes do not migrate, so this number is all that keeps an older one out.
        assert connection.scalar(select(installation.c.format)) == FORMAT


@pytest.mark.parametrize("first_format", ["sqlite"], indirect=True)
def test_rebuilding_the_writers_table_deletes_nothing_and_deletions_still_cascade(first_format, tmp_path, monkeypatch):
    before = contents(open_store(first_format).database)
    add_migration(tmp_path, monkeypatch, 'with op.batch_alter_table("writers", recreate="always"): pass')
    database = open_store(first_format).database
    assert contents(database, before) == before
    with database.write() as connection:
        for uid in connection.scalars(select(metadata.tables["writers"].c.uid)).all():
            writers.remove(connection, writers.get(connection, uid))
        assert connection.execute(select(metadata.tables["samples"])).all() == []


@pytest.mark.parametrize("first_format", ["sqlite"], indirect=True)
def test_a_migration_that_orphans_rows_is_undone(first_format, tmp_path, monkeypatch):
    database = Database(database_url(first_format))
    before = contents(database)
    add_migration(tmp_path, monkeypatch, 'op.execute("DELETE FROM writers")')
    with pytest.raises(StoreError, match="undone"):
        open_store(first_format)
    assert contents(database, before) == before


def test_a_process_with_the_wrong_key_upgrades_nothing(first_format):
    (first_format.data_dir / "encryption.key").write_text("not the key that was used")
    with pytest.raises(StoreError, match="not this database's"):
        open_store(first_format)
    with Database(database_url(first_format)).read() as connection:
        assert MigrationContext.configure(connection).get_current_revision() == REVISIONS[0]
