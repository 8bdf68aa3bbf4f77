"""Alembic runs this inside the transaction that `Database.exclusive` has begun."""

from alembic import context

from paraph_store.tables import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata, render_as_batch=True)
with context.begin_transaction():
    context.run_migrations()
