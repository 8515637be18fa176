import json
import sqlite3
from contextlib import closing

import pytest

from tests.support.remembered import remembered


@pytest.fixture
@remembered
def busy_war(war, cli):
    for line in (
        'battle record Avelar Horde --winner Avelar --losses "Shields=150"',
        "treasury add Avelar 5 Loot",
        "treasury add Horde 5 Loot",
        "treasury transfer Horde Avelar 2",
        "siege start Avelar Horde --place Keep --walls castle --food 9",
    ):
        cli(line)


@pytest.mark.parametrize(
    ("damage", "kind"),
    [
        ("DELETE FROM calendar", "clock"),
        ("DELETE FROM purse", "ledger"),
        ("UPDATE ledger_entry SET amount = 1 WHERE id = 4", "ledger-twin"),
        ("UPDATE casualty SET away = away + 1", "casualties"),
        ("UPDATE siege_army SET present = 0 WHERE side = 'defender'", "siege"),
        ("UPDATE war_entry SET happening = '{}'", "war-record"),
    ],
)
def test_check_finds_a_war_that_does_not_add_up(busy_war, cli, damage, kind):
    with closing(sqlite3.connect("campaign.db")) as connection, connection:
        connection.execute(damage)
    result = cli.run("check --json")
    assert result.status == 1
    assert kind in {it["kind"] for it in json.loads(result.out)["problems"]}
