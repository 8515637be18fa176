"""The files of format 1 hold all that it can store. They are read here without the program."""

import pytest

from tests.support import released

RELEASE = released.FIXTURES / "released-1"
WAR, OPEN, REDO = (RELEASE / "campaigns" / it / "campaign.db" for it in ("war", "open", "redo"))
MOVES = {
    *("roll", "benny", "condition", "send-hero", "order-hero", "tokens", "reinforce", "retreat"),
    *("overrule-morale", "disengage", "story", "overrule-losses", "waive-mission", "delegate"),
}
EVENTS = {
    *("round", "hero", "damage", "battle", "losses", "morale", "fought-on", "end", "recovery"),
    *("condition", "hero-joined", "hero-ordered", "tokens", "reinforced", "morale-overruled"),
    *("story", "losses-overruled", "mission-waived"),
}
AMENDMENTS = {
    *("name", "place", "date", "winner", "fate", "counts", "losses", "joined", "left", "struck")
}


def kinds(schema, family):
    return {it.split()[1] for it in schema if it.startswith(f"{family} ")}


def test_the_war_holds_all_14_kinds_of_move_and_18_kinds_of_event():
    entries = released.stored(WAR, "battle_entry", "entry")
    assert (len(MOVES), len(EVENTS)) == (14, 18)
    assert {it["move"]["kind"] for it in entries} == MOVES
    assert {event["kind"] for it in entries for event in it["events"]} == EVENTS


def test_the_war_holds_every_kind_of_correction():
    assert {it["kind"] for it in released.stored(WAR, "correction", "amendment")} == AMENDMENTS


def test_the_snapshots_of_the_schemas_have_every_kind():
    schemas = released.load(RELEASE / "schemas.json")
    assert kinds(schemas["stored"], "move") == MOVES
    for schema in schemas.values():
        assert (kinds(schema, "event"), kinds(schema, "amendment")) == (EVENTS, AMENDMENTS)


def test_no_table_of_the_open_campaign_is_empty():
    for table in released.column(OPEN, "SELECT name FROM sqlite_master WHERE type = 'table'"):
        assert released.column(OPEN, f"SELECT 1 FROM {table}"), table


@pytest.mark.parametrize(
    ("path", "rows"),
    [
        (WAR, "battle WHERE opening LIKE 'zlib:%'"),
        (WAR, "battle WHERE opening LIKE '{%'"),
        (WAR, "battle WHERE forces IS NOT NULL"),
        (WAR, "battle WHERE history_only"),
        (WAR, "battle WHERE state = 'aborted'"),
        (WAR, "mission WHERE removed"),
        (WAR, "import_baseline WHERE source LIKE 'x%'"),
        (WAR, "import_baseline WHERE source = ''"),
        (OPEN, "battle WHERE state = 'open'"),
        (OPEN, "step WHERE action = 'restore'"),
        (REDO, "step WHERE undone"),
    ],
    ids=lambda it: it if isinstance(it, str) else it.parent.name,
)
def test_the_campaigns_hold_each_kind_of_row(path, rows):
    assert released.column(path, f"SELECT 1 FROM {rows}")


def test_every_campaign_and_the_backup_are_still_of_format_1():
    assert [released.format_of(it) for it in RELEASE.rglob("*.db")] == [1] * 4
