"""Format 1: the first."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "army",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("uid", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("name_key", sa.String(), nullable=False),
        sa.Column("notes", sa.String(), nullable=False),
        sa.Column("secret", sa.String(), nullable=False),
        sa.Column("gone", sa.String()),
        sa.Column("faction", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("uid"),
    )
    op.create_index(
        "army_name", "army", ["name_key"], unique=True, sqlite_where=sa.text("gone IS NULL")
    )
    op.create_table(
        "engaged",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("member", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("member"),
    )
    op.create_table(
        "import_baseline",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("source", sa.String(), nullable=False),
        sa.Column("row_key", sa.String(), nullable=False),
        sa.Column("subject_uid", sa.String(), nullable=False),
        sa.Column("cells", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("baseline_row", "import_baseline", ["source", "row_key"], unique=True)
    op.create_table(
        "rule_set",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("document", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "step",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("at", sa.String(), nullable=False),
        sa.Column("action", sa.String(), nullable=False),
        sa.Column("details", sa.String(), nullable=False),
        sa.Column("undone", sa.Boolean(), nullable=False),
        sa.Column("patch", sa.LargeBinary()),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_step_undone", "step", ["undone"])
    op.create_table(
        "battle",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("step", sa.Integer(), nullable=False),
        sa.Column("state", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("place", sa.String(), nullable=False),
        sa.Column("date", sa.String(), nullable=False),
        sa.Column("attacker", sa.String(), nullable=False),
        sa.Column("defender", sa.String(), nullable=False),
        sa.Column("winner", sa.String()),
        sa.Column("seed", sa.Integer()),
        sa.Column("rule_set_id", sa.Integer(), nullable=False),
        sa.Column("opening", sa.String(), nullable=False),
        sa.Column("aftermath", sa.String()),
        sa.Column("forces", sa.String()),
        sa.Column("history_only", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["rule_set_id"], ["rule_set.id"]),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index(
        "one_open_battle", "battle", ["state"], unique=True, sqlite_where=sa.text("state = 'open'")
    )
    op.create_table(
        "campaign",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("uid", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("rule_set_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["rule_set_id"], ["rule_set.id"]),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "hero",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("uid", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("name_key", sa.String(), nullable=False),
        sa.Column("notes", sa.String(), nullable=False),
        sa.Column("secret", sa.String(), nullable=False),
        sa.Column("gone", sa.String()),
        sa.Column("army_id", sa.Integer(), nullable=False),
        sa.Column("commander", sa.Boolean(), nullable=False),
        sa.Column("player", sa.Boolean(), nullable=False),
        sa.Column("wild_card", sa.Boolean(), nullable=False),
        sa.Column("rank", sa.String(), nullable=False),
        sa.Column("battle", sa.String(), nullable=False),
        sa.Column("spirit", sa.String(), nullable=False),
        sa.Column("vigor", sa.String(), nullable=False),
        sa.Column("fighting", sa.String(), nullable=False),
        sa.Column("shooting", sa.String()),
        sa.Column("arcane", sa.String()),
        sa.Column("toughness", sa.Integer()),
        sa.Column("bennies", sa.Integer(), nullable=False),
        sa.Column("wounds", sa.Integer(), nullable=False),
        sa.CheckConstraint("bennies >= 0 AND wounds >= 0", name="hero_counts"),
        sa.ForeignKeyConstraint(["army_id"], ["army.id"]),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("uid"),
    )
    op.create_index(
        "hero_name",
        "hero",
        ["army_id", "name_key"],
        unique=True,
        sqlite_where=sa.text("gone IS NULL"),
    )
    op.create_index(
        "one_commander",
        "hero",
        ["army_id"],
        unique=True,
        sqlite_where=sa.text("commander AND gone IS NULL"),
    )
    op.create_table(
        "mission",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("step", sa.Integer(), nullable=False),
        sa.Column("army_id", sa.Integer(), nullable=False),
        sa.Column("title", sa.String(), nullable=False),
        sa.Column("place", sa.String(), nullable=False),
        sa.Column("date", sa.String(), nullable=False),
        sa.Column("removed", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["army_id"], ["army.id"]),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "step_subject",
        sa.Column("step_id", sa.Integer(), nullable=False),
        sa.Column("uid", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["step_id"], ["step.id"]),
        sa.PrimaryKeyConstraint("step_id", "uid"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "unit",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("uid", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("name_key", sa.String(), nullable=False),
        sa.Column("notes", sa.String(), nullable=False),
        sa.Column("secret", sa.String(), nullable=False),
        sa.Column("gone", sa.String()),
        sa.Column("army_id", sa.Integer(), nullable=False),
        sa.Column("type", sa.String(), nullable=False),
        sa.Column("ranged", sa.String()),
        sa.Column("soldiers", sa.Integer(), nullable=False),
        sa.Column("missions", sa.Integer(), nullable=False),
        sa.Column("trained", sa.Boolean(), nullable=False),
        sa.CheckConstraint("soldiers >= 0 AND missions >= 0", name="unit_counts"),
        sa.ForeignKeyConstraint(["army_id"], ["army.id"]),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("uid"),
    )
    op.create_index(
        "unit_name",
        "unit",
        ["army_id", "name_key"],
        unique=True,
        sqlite_where=sa.text("gone IS NULL"),
    )
    op.create_table(
        "battle_army",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("battle_id", sa.Integer(), nullable=False),
        sa.Column("army_id", sa.Integer(), nullable=False),
        sa.Column("side", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["army_id"], ["army.id"]),
        sa.ForeignKeyConstraint(["battle_id"], ["battle.id"]),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_battle_army_army_id", "battle_army", ["army_id"])
    op.create_index("ix_battle_army_battle_id", "battle_army", ["battle_id"])
    op.create_table(
        "battle_entry",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("battle_id", sa.Integer(), nullable=False),
        sa.Column("entry", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["battle_id"], ["battle.id"]),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_battle_entry_battle_id", "battle_entry", ["battle_id"])
    op.create_table(
        "correction",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("step", sa.Integer(), nullable=False),
        sa.Column("battle_id", sa.Integer()),
        sa.Column("mission_id", sa.Integer()),
        sa.Column("amendment", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["battle_id"], ["battle.id"]),
        sa.ForeignKeyConstraint(["mission_id"], ["mission.id"]),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_correction_battle_id", "correction", ["battle_id"])
    op.create_index("ix_correction_mission_id", "correction", ["mission_id"])
    op.create_table(
        "mission_unit",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("mission_id", sa.Integer(), nullable=False),
        sa.Column("unit_id", sa.Integer(), nullable=False),
        sa.Column("soldiers", sa.Integer(), nullable=False),
        sa.Column("lost", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["mission_id"], ["mission.id"]),
        sa.ForeignKeyConstraint(["unit_id"], ["unit.id"]),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_mission_unit_mission_id", "mission_unit", ["mission_id"])
    op.create_table(
        "service_entry",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("step", sa.Integer(), nullable=False),
        sa.Column("unit_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("battle_id", sa.Integer()),
        sa.Column("mission_id", sa.Integer()),
        sa.Column("related_unit_id", sa.Integer()),
        sa.Column("reason", sa.String()),
        sa.Column("kept_missions", sa.Boolean()),
        sa.Column("army_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("type", sa.String(), nullable=False),
        sa.Column("ranged", sa.String()),
        sa.Column("soldiers", sa.Integer(), nullable=False),
        sa.Column("soldiers_change", sa.Integer(), nullable=False),
        sa.Column("missions", sa.Integer(), nullable=False),
        sa.Column("missions_change", sa.Integer(), nullable=False),
        sa.Column("quality", sa.String(), nullable=False),
        sa.Column("quality_before", sa.String()),
        sa.Column("power", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["army_id"], ["army.id"]),
        sa.ForeignKeyConstraint(["battle_id"], ["battle.id"]),
        sa.ForeignKeyConstraint(["mission_id"], ["mission.id"]),
        sa.ForeignKeyConstraint(["related_unit_id"], ["unit.id"]),
        sa.ForeignKeyConstraint(["unit_id"], ["unit.id"]),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_service_entry_battle_id", "service_entry", ["battle_id"])
    op.create_index("ix_service_entry_mission_id", "service_entry", ["mission_id"])
    op.create_index("ix_service_entry_related_unit_id", "service_entry", ["related_unit_id"])
    op.create_index("ix_service_entry_unit_id", "service_entry", ["unit_id"])
