"""Settings, tables, migrations, encryption and files."""
