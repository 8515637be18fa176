"""Format 3: the players' armies, former names, and a record of all that befalls the absent."""

import sqlalchemy as sa
from alembic import op

from campaign.store.old_log import OldStep

revision = "3"
down_revision = "2"

_NAME_ACCOUNT = """
    UPDATE service_entry SET casualty_id = :id WHERE id = (
        SELECT min(id) FROM service_entry WHERE unit_id = :unit_id AND step = :step
        AND kind = 'released' AND casualty_id IS NULL AND battle_id IS :battle_id
        AND soldiers_change = :count)
"""
_AS_IT_STOOD = "unit_id, army_id, name, type, ranged, soldiers, missions, trained, quality, power"
_FORSAKE = f"""
    INSERT INTO service_entry ({_AS_IT_STOOD}, quality_before, soldiers_change, missions_change,
        step, day, kind, casualty_id, away_change)
    SELECT {_AS_IT_STOOD}, quality, 0, 0,
        max(step, :step), (SELECT day FROM clock ORDER BY id DESC), 'forsaken', :id, -:count
    FROM service_entry WHERE unit_id = :unit_id ORDER BY id DESC LIMIT 1
"""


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
    op.add_column("service_entry", sa.Column("casualty_id", sa.Integer()))
    op.add_column("service_entry", sa.Column("away_change", sa.Integer()))
    op.add_column("casualty", sa.Column("percent", sa.Integer()))
    op.add_column("casualty", sa.Column("foe", sa.String()))
    op.add_column("casualty", sa.Column("moved", sa.Boolean()))
    for column in ("parry", "edges"):
        op.add_column("hero", sa.Column(column, sa.String(), nullable=False, server_default=""))
    index, linked = "ix_service_entry_battle_id", sa.text("battle_id IS NOT NULL")
    op.drop_index(index)
    op.create_index(index, "service_entry", ["battle_id"], sqlite_where=linked)
    op.add_column(
        "rule_set", sa.Column("for_one_battle", sa.Boolean(), nullable=False, server_default="0")
    )


def fill(step: OldStep) -> None:
    if step.action and step.action.startswith("battle."):
        added = [(now["id"],) for was, now in step.changes_in("rule_set") if now and not was]
        step.connection.executemany("UPDATE rule_set SET for_one_battle = 1 WHERE id = ?", added)
    if step.action is None:
        query = "SELECT id, unit_id, lost FROM casualty WHERE lost > 0"
        for number, unit_id, lost in step.connection.execute(query).fetchall():
            values = {"id": number, "unit_id": unit_id, "count": lost, "step": step.number}
            step.connection.execute(_FORSAKE, values)
    elif step.action.startswith("prisoners."):
        # Format 2 only counted down the account. The service record now has to tell it.
        statement = _FORSAKE if step.action == "prisoners.remove" else _NAME_ACCOUNT
        for was, now in list(step.changes_in("casualty")):
            if was and now:
                count = was["away"] - now["away"]
                step.connection.execute(statement, now | {"count": count, "step": step.number})
