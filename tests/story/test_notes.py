import pytest

from tests.support.cli import contents

pytestmark = pytest.mark.usefixtures("sample")


def test_a_note_needs_no_calendar(cli):
    note = cli.json("note add 'Famine in the north' --about Avelar --date 'Late autumn'")
    assert note == {
        "id": 1,
        "text": "Famine in the north",
        "date": "Late autumn",
        "about": ["Avelar"],
        "secret": False,
        "reminder": False,
    }
    assert "Note 1 · Late autumn · Avelar Famine in the north" in cli("note list")
    assert cli.json("note list Horde") == []


def test_a_secret_note_is_read_only_with_gm(cli):
    assert "spy" not in cli("note add 'The spy is Lia' --secret")
    for line in ("note list", "note list --json", "log", "status"):
        assert "spy" not in cli(line)
    assert cli.json("note list --gm")[0]["text"] == "The spy is Lia"


def test_a_note_is_edited_removed_and_brought_back(cli):
    cli("note add Rain --about Avelar")
    before = contents()
    assert cli.json("note edit 1 Snow --about Horde")["about"] == ["Horde"]
    assert cli.json("note edit 1 --about none")["about"] == []
    cli("note remove 1")
    assert "There is no note 1" in cli.refused("note edit 1 Hail")
    for _step in range(3):
        cli("undo")
    assert contents() == before
    assert "cannot be empty" in cli.refused("note add ' '")


def test_a_note_dated_ahead_is_a_reminder_until_its_day(cli):
    cli("calendar set 1312-03-01")
    assert cli.json("note add 'The fair' --date 'March 5'")["reminder"]
    cli("note add Rain")
    assert [it["text"] for it in cli.json("note list")] == ["Rain", "The fair"]
    cli("advance 4")
    assert not any(it["reminder"] for it in cli.json("note list"))


def test_chapters_are_closed_in_turn(cli):
    assert cli.json("chapter close First") == {"id": 1, "title": "First", "state": "closed"}
    assert "Nothing has happened" in cli.refused("chapter close Second")
    cli("chapter edit 1 'The crossing'")
    assert [(it["title"], it["state"]) for it in cli.json("chapter list")] == [
        ("The crossing", "closed"),
        ("", "open"),
    ]
    assert "no closed chapter 2" in cli.refused("chapter edit 2 Next")
