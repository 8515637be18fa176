"""The files of each release hold all that it can store. They are read here without the program."""

import pytest

from tests.support import released

FIRST, SECOND = (released.FIXTURES / f"released-{it}" for it in (1, 2))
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
# The other six kinds, such as a pay day, are told and not stored as happenings.
HAPPENINGS = {
    *("dead", "wounded", "captured", "surrendered", "returned", "released", "removed"),
    *("healed", "fit", "worsened", "desertion"),
    *("began", "joined", "left", "walls", "breach", "sickness", "last-food"),
    *("hunger", "held", "surrender", "assault", "sortie", "taken", "lifted"),
}
NEW_MOVES = {"take-bonus", "lead", "choose-for-all", "withdraw", "change-commander"}
NEW_EVENTS = {
    *("effect", "bonus-taken", "wounds", "manoeuvre-ordered", "manoeuvre", "clash", "withdrew"),
    "commander",
}
ROWS = [
    ("war", "battle WHERE opening LIKE 'zlib:%'"),
    ("war", "battle WHERE opening LIKE '{%'"),
    ("war", "battle WHERE forces IS NOT NULL"),
    ("war", "battle WHERE history_only"),
    ("war", "battle WHERE state = 'aborted'"),
    ("war", "mission WHERE removed"),
    ("war", "import_baseline WHERE source LIKE 'x%'"),
    ("war", "import_baseline WHERE source = ''"),
    ("open", "battle WHERE state = 'open'"),
    ("open", "step WHERE action = 'restore'"),
    ("redo", "step WHERE undone"),
]
NEW_ROWS = [
    ("war", "army WHERE merged_into"),
    ("war", "army WHERE arms AND colour IS NOT NULL"),
    ("war", "faction WHERE arms AND colour IS NOT NULL"),
    ("war", "casualty WHERE away AND captor_id IS NULL"),
    ("war", "casualty WHERE away AND captor_id AND siege_id"),
    ("war", "casualty WHERE lost"),
    ("war", "ledger_entry WHERE struck"),
    ("war", "note WHERE secret"),
    ("war", "note WHERE removed"),
    ("war", "note WHERE day > (SELECT max(day) FROM clock)"),
    ("war", "siege WHERE battle_id"),
    ("war", "war_entry WHERE happening LIKE 'zlib:%'"),
    ("epic", "battle WHERE state = 'open'"),
    ("upgraded", "step WHERE undone"),
]


def campaign(release, name="war"):
    return release / "campaigns" / name / "campaign.db"


def kinds(schema, family):
    return {it.split()[1] for it in schema if it.startswith(f"{family} ")}


@pytest.mark.parametrize(
    ("release", "moves", "events"),
    [(FIRST, MOVES, EVENTS), (SECOND, MOVES | NEW_MOVES, EVENTS | NEW_EVENTS)],
    ids=(FIRST.name, SECOND.name),
)
class TestEveryKind:
    def test_the_war_holds_every_move_event_and_correction(self, release, moves, events):
        entries = released.stored(campaign(release), "battle_entry", "entry")
        amendments = released.stored(campaign(release), "correction", "amendment")
        assert {it["move"]["kind"] for it in entries} == moves
        assert {event["kind"] for it in entries for event in it["events"]} == events
        assert {it["kind"] for it in amendments} == AMENDMENTS

    def test_the_schemas_have_all_that_typed_dice_can_make(self, release, moves, events):
        stored, public = released.load(release / "schemas.json").values()
        assert kinds(stored, "move") == moves - {"choose-for-all"}
        assert kinds(stored, "event") == events
        assert kinds(public, "event") == events - {"manoeuvre-ordered"}
        assert kinds(stored, "amendment") == kinds(public, "amendment") == AMENDMENTS


def test_the_second_war_holds_every_kind_of_happening():
    happenings = released.stored(campaign(SECOND), "war_entry", "happening")
    assert {it["kind"] for it in happenings} == HAPPENINGS


@pytest.mark.parametrize(
    ("table", "name", "values"),
    [
        ("ledger_entry", "kind", "hand transfer ransom income pay recruits merge"),
        ("casualty", "kind", "wounded captured surrendered"),
        ("siege", "state", "open lifted taken"),
        ("hero", "state", "active captive dead retired"),
    ],
)
def test_the_second_war_holds_every_value(table, name, values):
    found = released.column(campaign(SECOND), f"SELECT {name} FROM {table}")
    assert set(found) == set(values.split())


@pytest.mark.parametrize(("release", "name"), [(FIRST, "open"), (SECOND, "open"), (SECOND, "epic")])
def test_no_table_of_a_campaign_with_an_open_battle_is_empty(release, name):
    path = campaign(release, name)
    for table in released.column(path, "SELECT name FROM sqlite_master WHERE type = 'table'"):
        assert released.column(path, f"SELECT 1 FROM {table}"), table


@pytest.mark.parametrize(
    ("release", "name", "rows"),
    [*((FIRST, *it) for it in ROWS), *((SECOND, *it) for it in ROWS + NEW_ROWS)],
    ids=lambda it: getattr(it, "name", it),
)
def test_the_campaigns_hold_each_kind_of_row(release, name, rows):
    assert released.column(campaign(release, name), f"SELECT 1 FROM {rows}")


def test_the_unbalanced_campaign_has_more_soldiers_than_were_ever_raised():
    query = "SELECT soldiers FROM unit WHERE name IN ('Blues1', 'Blues2') ORDER BY name"
    assert released.column(campaign(SECOND, "unbalanced"), query) == [1200, 2000]


@pytest.mark.parametrize(("release", "formats"), [(FIRST, [1] * 4), (SECOND, [2] * 7)])
def test_every_campaign_and_the_backup_are_still_of_their_format(release, formats):
    assert [released.format_of(it) for it in release.rglob("*.db")] == formats
