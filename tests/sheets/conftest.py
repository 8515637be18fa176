from contextlib import closing
from pathlib import Path

import pytest

from campaign.store import backups
from campaign.store.database import connect
from tests.support.remembered import remembered


@pytest.fixture
@remembered
def empty(cli):
    """A new campaign, with the day's backup."""
    cli("init War")
    with closing(connect(path := Path("campaign.db"))) as connection:
        backups.take(path, "daily", backups.owner_of(connection))
