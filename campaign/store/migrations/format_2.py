"""Format 2: the war between battles, and more ways to fight."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from campaign.store.migrations.format_2_parts import past

revision = "2"
down_revision = "1"
fill = past.fill


# Plain SQL adds a column with a foreign key in place, where alembic would copy the whole table.
NEW_COLUMNS = {
    "army": (
        "conditions JSON DEFAULT '[]' NOT NULL",
        "colour VARCHAR",
        "arms INTEGER REFERENCES picture (id)",
        "merged_into INTEGER REFERENCES army (id)",
    ),
    "hero": (
        "fatigue INTEGER DEFAULT '0' NOT NULL",
        "state VARCHAR DEFAULT 'active' NOT NULL",
        "played_by VARCHAR DEFAULT '' NOT NULL",
        "conditions JSON DEFAULT '[]' NOT NULL",
    ),
    "battle": ("day INTEGER",),
    "battle_army": ("faction VARCHAR DEFAULT '' NOT NULL",),
    "mission": ("day INTEGER", "worth INTEGER DEFAULT '1' NOT NULL"),
    "service_entry": (
        "day INTEGER",
        "date VARCHAR",
        "trained BOOLEAN DEFAULT '1' NOT NULL",
        "joined_missions INTEGER",
        "extra_soldiers INTEGER",
        "extra_missions INTEGER",
    ),
}


def upgrade() -> None:
    _roster_tables()
    _import_tables()
    _war_tables()
    _story_tables()


def _roster_tables() -> None:
    for column in ("mission_id", "related_unit_id"):
        index = f"ix_service_entry_{column}"
        op.drop_index(index)
        op.create_index(
            index, "service_entry", [column], sqlite_where=sa.text(f"{column} IS NOT NULL")
        )
    _create(
        "picture",
        sa.Column("media_type", sa.String(), nullable=False),
        sa.Column("data", sa.String(), nullable=False),
    )
    _create(
        "faction",
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("name_key", sa.String(), nullable=False, unique=True),
        sa.Column("colour", sa.String()),
        sa.Column("arms", sa.Integer(), sa.ForeignKey("picture.id")),
    )
    _create(
        "allegiance",
        sa.Column("step", sa.Integer(), nullable=False),
        sa.Column("day", sa.Integer()),
        sa.Column("army_id", sa.Integer(), sa.ForeignKey("army.id"), nullable=False, index=True),
        sa.Column("faction", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
    )
    _create(
        "article",
        sa.Column("name_key", sa.String(), nullable=False, unique=True),
        sa.Column("article", sa.String(), nullable=False),
    )
    _create(
        "hero_entry",
        sa.Column("step", sa.Integer(), nullable=False),
        sa.Column("day", sa.Integer()),
        sa.Column("hero_id", sa.Integer(), sa.ForeignKey("hero.id"), nullable=False, index=True),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("battle_id", sa.Integer(), sa.ForeignKey("battle.id"), index=True),
        sa.Column("reason", sa.String()),
        sa.Column("army_id", sa.Integer(), sa.ForeignKey("army.id"), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("rank", sa.String(), nullable=False),
        sa.Column("state", sa.String(), nullable=False),
        sa.Column("wounds", sa.Integer(), nullable=False),
        sa.Column("wounds_change", sa.Integer(), nullable=False),
        sa.Column("fatigue", sa.Integer(), nullable=False),
        sa.Column("fatigue_change", sa.Integer(), nullable=False),
    )
    for table, columns in NEW_COLUMNS.items():
        for column in columns:
            op.execute(f"ALTER TABLE {table} ADD COLUMN {column}")


def _create(table: str, *columns: sa.Column[int] | sa.Column[str]) -> None:
    op.create_table(table, sa.Column("id", sa.Integer(), primary_key=True), *columns)


def _import_tables() -> None:
    op.create_table(
        "column_answer",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("field", sa.String(), nullable=False),
        sa.Column("among", sa.String(), nullable=False),
        sa.Column("chosen", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )


def _war_tables() -> None:
    _table("calendar", *_texts("document"), *_numbers("seed"))
    _table("clock", *_numbers("step", "day", "played"), indexed=["step"])
    _table("purse", _link("army"), *_numbers("income"), sa.UniqueConstraint("army_id"))
    _table(
        "ledger_entry",
        *_numbers("step"),
        sa.Column("day", sa.Integer()),
        *_texts("date"),
        _link("army"),
        *_texts("army_name", "faction", "kind"),
        *_numbers("amount"),
        *_texts("reason", "other"),
        sa.Column("twin", sa.Integer()),
        sa.Column("struck", sa.Boolean(), nullable=False),
    )
    op.create_index("ledger_balance", "ledger_entry", ["army_id", "struck", "amount"])
    _table(
        "siege",
        *_numbers("step", "day"),
        *_texts("place", "besieger", "defender", "state"),
        sa.Column("walls", sa.String()),
        *_numbers("food", "days", "hungry_weeks"),
        sa.Column("end_day", sa.Integer()),
        _link("battle", nullable=True),
    )
    _table(
        "siege_army",
        _link("siege"),
        _link("army"),
        *_texts("side"),
        sa.Column("present", sa.Boolean(), nullable=False),
        _link("mission", nullable=True),
        indexed=["siege_id"],
    )
    _table(
        "casualty",
        *_texts("kind"),
        _link("battle", nullable=True),
        _link("siege", nullable=True),
        _link("unit", "first_unit_id"),
        _link("unit"),
        _link("army", "captor_id", nullable=True),
        sa.Column("due", sa.Integer()),
        *_numbers("soldiers", "away", "returned", "lost"),
        sa.CheckConstraint("away >= 0 AND returned >= 0 AND lost >= 0", name="casualty_counts"),
        indexed=["battle_id"],
    )
    op.create_index(
        "casualty_away",
        "casualty",
        ["unit_id", "captor_id", "due", "away"],
        sqlite_where=sa.text("away > 0"),
    )
    _table(
        "war_entry",
        *_numbers("step", "day"),
        _link("siege", nullable=True),
        _link("battle", nullable=True),
        *_texts("happening"),
        indexed=["siege_id", "battle_id"],
    )


def _table(name: str, *parts: Any, indexed: list[str] | None = None) -> None:
    op.create_table(name, *_numbers("id"), *parts, sa.PrimaryKeyConstraint("id"))
    for column in indexed or ():
        op.create_index(f"ix_{name}_{column}", name, [column])


def _numbers(*names: str) -> list[sa.Column[int]]:
    return [sa.Column(name, sa.Integer(), nullable=False) for name in names]


def _texts(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.String(), nullable=False) for name in names]


def _link(table: str, name: str = "", nullable: bool = False) -> sa.Column[int]:
    target = sa.ForeignKey(f"{table}.id")
    return sa.Column(name or f"{table}_id", sa.Integer(), target, nullable=nullable)


def _story_tables() -> None:
    op.create_table(
        "note",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("step", sa.Integer(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("date", sa.String(), nullable=False),
        sa.Column("day", sa.Integer()),
        sa.Column("secret", sa.Boolean(), nullable=False),
        sa.Column("removed", sa.Boolean(), nullable=False),
    )
    op.create_table(
        "note_army",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("note_id", sa.Integer(), sa.ForeignKey("note.id"), nullable=False, index=True),
        sa.Column("army_id", sa.Integer(), sa.ForeignKey("army.id"), nullable=False),
    )
    op.create_table(
        "chapter",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("step", sa.Integer(), nullable=False),
        sa.Column("title", sa.String(), nullable=False),
        sa.Column("day", sa.Integer()),
    )
