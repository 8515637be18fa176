"""Format 3: which armies are the players', former names, and counts typed as a change."""

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"


def upgrade() -> None:
    for table in ("army", "faction", "hero_entry"):
        op.add_column(table, sa.Column("player", sa.Boolean()))
    op.add_column(
        "campaign", sa.Column("no_players", sa.Boolean(), nullable=False, server_default="0")
    )
    for table in ("army", "faction"):
        op.add_column(
            table, sa.Column("former_names", sa.JSON(), nullable=False, server_default="[]")
        )
    op.add_column("service_entry", sa.Column("signed", sa.Boolean()))
