import stat

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from paraph_store.errors import StoreError
from paraph_store.settings import Settings
from paraph_store.tables import metadata
from tests.support.stores import new_store


def refusal(folder, **settings):
    with pytest.raises(StoreError) as refused:
        new_store(folder, **settings)
    return refused.value


def test_the_migrations_make_the_tables(tmp_path):
    with new_store(tmp_path).database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_new_data_folder_is_private(tmp_path):
    new_store(tmp_path / "data")
    assert not any(stat.S_IMODE(path.stat().st_mode) & 0o077 for path in tmp_path.rglob("*"))


def test_a_wrong_or_lost_encryption_key_is_refused_and_never_replaced(tmp_path):
    new_store(tmp_path)
    assert refusal(tmp_path, encryption_key="not the key that was made").code == "wrong_encryption_key"
    key = (tmp_path / "encryption.key").read_text().strip()
    (tmp_path / "encryption.key").unlink()
    assert refusal(tmp_path).code == "missing_encryption_key"
    new_store(tmp_path, encryption_key=key)
    assert not (tmp_path / "encryption.key").exists()


@pytest.mark.parametrize("change", ["installation SET format = 99", "alembic_version SET version_num = 'later'"])
def test_data_from_a_newer_version_is_refused(tmp_path, change):
    with new_store(tmp_path).database.write() as connection:
        connection.execute(text(f"UPDATE {change}"))
    assert refusal(tmp_path).code == "newer_format"


@pytest.mark.parametrize("setting", [{"database_url": "mysql://u:hunter2@h/d"}, {"storage_url": "ftp://host/path"}])
def test_an_unusable_url_is_named_without_its_password(tmp_path, setting):
    message = refusal(tmp_path, **setting).message
    assert f"PARAPH_{next(iter(setting)).upper()}" in message
    assert "hunter2" not in message


@pytest.mark.parametrize("name", ["ENCRYPTION_KEY", "NEW_ENCRYPTION_KEY", "API_KEY", "DEVICE"])
def test_a_bad_setting_is_named_without_its_value(monkeypatch, name):
    monkeypatch.setenv(f"PARAPH_{name}", "hunter2")
    with pytest.raises(StoreError, match=f"PARAPH_{name}") as refused:
        Settings.load()
    assert "hunter2" not in refused.value.message


@pytest.mark.parametrize("content", ["", " \n", "short"])
def test_an_empty_or_short_key_file_sets_nothing_up(tmp_path, content):
    (tmp_path / "key").write_text(content)
    assert refusal(tmp_path, encryption_key_file=tmp_path / "key").code == "weak_encryption_key"
    (tmp_path / "key").write_text("a key that is long enough")
    new_store(tmp_path, encryption_key_file=tmp_path / "key")


def test_an_empty_password_file_is_refused(tmp_path):
    (tmp_path / "password").touch()
    given = {"database_url": "postgresql://u@127.0.0.1:1/d", "database_password_file": tmp_path / "password"}
    assert "is empty" in refusal(tmp_path, **given).message
