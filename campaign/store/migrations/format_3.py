"""Format 3: which armies are the players', former names, and counts typed as a change."""

import sqlalchemy as sa
from alembic import op

from campaign.store.old_log import OldStep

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
    op.add_column(
        "battle", sa.Column("rules_format", sa.Integer(), nullable=False, server_default="2")
    )
    op.add_column("service_entry", sa.Column("signed", sa.Boolean()))
    op.add_column(
        "rule_set", sa.Column("for_one_battle", sa.Boolean(), nullable=False, server_default="0")
    )


def fill(step: OldStep) -> None:
    if step.action and step.action.startswith("battle."):
        added = [(now["id"],) for was, now in step.changes_in("rule_set") if now and not was]
        step.connection.executemany("UPDATE rule_set SET for_one_battle = 1 WHERE id = ?", added)
