"""Format 2: the calendar, purses, casualties and sieges."""

from typing import Any

import sqlalchemy as sa
from alembic import op


def upgrade() -> None:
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
