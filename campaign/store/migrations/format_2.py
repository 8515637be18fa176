"""Format 2: the war between battles, and more ways to fight."""

from campaign.store.migrations.format_2_parts import imports, roster, story, war
from campaign.store.migrations.format_2_parts.past import fill as fill

revision = "2"
down_revision = "1"


def upgrade() -> None:
    for part in (roster, imports, war, story):
        part.upgrade()
