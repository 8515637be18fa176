"""Format 2: the answers that imports remember."""

import sqlalchemy as sa
from alembic import op


def upgrade() -> None:
    op.create_table(
        "column_answer",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("field", sa.String(), nullable=False),
        sa.Column("among", sa.String(), nullable=False),
        sa.Column("chosen", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
