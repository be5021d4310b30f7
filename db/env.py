"""Alembic's entry point. EventMine migrates a workspace when it opens it, inside its own transaction."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], render_as_batch=True)
context.run_migrations()
