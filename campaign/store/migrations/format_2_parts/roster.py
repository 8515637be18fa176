"""Format 2: factions, colours, days of the calendar, and the heroes' service record."""

import sqlalchemy as sa
from alembic import op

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
