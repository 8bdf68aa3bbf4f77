import secrets
import shutil
import signal

import psycopg
import pytest
from sqlalchemy import MetaData, create_engine, insert, select

from paraph_store import schema
from paraph_store.database import Database, database_url
from paraph_store.encryption import Cipher
from tests.support.old_data_folder import ENCRYPTION_KEY, FOLDERS
from tests.support.servers import free_port, settings_from
from tests.support.servers_backing import Postgres


@pytest.fixture(scope="session")
def postgres(tmp_path_factory):
    log = tmp_path_factory.mktemp("postgres") / "log"
    with Postgres(log, free_port(), "paraph", "paraph", secrets.token_hex(8)) as started:
        yield started
        # With no last checkpoint, which takes seconds.
        started.stop(signal.SIGQUIT)


@pytest.fixture(params=["sqlite", "postgresql"])
def first_format(request, tmp_path):
    """The settings of data in format 1, with rows in every table and the key in its file."""
    shutil.copytree(FOLDERS / "format-1" / "data", tmp_path / "data")
    (tmp_path / "data" / "encryption.key").write_text(ENCRYPTION_KEY)
    given = {"data_dir": tmp_path / "data"}
    engine, tables = create_engine(database_url(settings_from(given))), MetaData()
    tables.reflect(engine)
    with engine.begin() as source:
        _fill_the_empty_tables(source, tables.tables)
        if request.param == "postgresql":
            given["database_url"] = _new_database(request.getfixturevalue("postgres"))
            _copy(source, tables, Database(database_url(settings_from(given))))
    engine.dispose()
    return settings_from(given)


def _fill_the_empty_tables(connection, tables):
    uid, digest = connection.scalar(select(tables["writers"].c.uid)), Cipher(ENCRYPTION_KEY.encode()).digest
    claim = {"slot": digest("tenant", "retry"), "request": digest("line", digest(b"file"))}
    rates = {"accept": 0.9, "reject": 0.1, "false_accept_rate": 0.01}
    rows = {
        "replies": claim | {"writer_uid": uid, "reply": {"first": True}, "created_at": 0},
        "discards": {"writer_uid": uid, "name": "stray", "due": 2e10},
        "presence": {"id": "gone", "lane": "quick", "until": 0},
        "calibrations": rates | {"modality": "pen", "verifier": "paraph", "references": 1},
    }
    for name, row in rows.items():
        connection.execute(insert(tables[name]), row)


def _new_database(postgres):
    name = f"test_{secrets.token_hex(4)}"
    with psycopg.connect(**postgres.address, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return "postgresql://{user}:{password}@{host}:{port}/".format(**postgres.address) + name


def _copy(source, tables, database):
    with database.exclusive() as target:
        schema.upgrade(target, "0001")
        for table in tables.sorted_tables:
            if table.name != "alembic_version":
                target.execute(insert(table), [row._asdict() for row in source.execute(select(table))])
        target.exec_driver_sql("SELECT setval('audit_id_seq', max(id)) FROM audit")
    database.engine.dispose()
