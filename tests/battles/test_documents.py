"""Only the fields that are listed as public reach the JSON."""

from dataclasses import fields

from campaign.base.immutable import immutable
from campaign.battles.documents import PUBLIC, plain
from campaign.rules.battle.events import StoryTold


def test_a_new_field_of_an_event_is_not_public_by_accident():
    @immutable(kw_only=True)
    class Whispered(StoryTold):
        secret: str

    told = plain(Whispered(round=2, text="Rain.", secret="The duke lies."))
    assert told == {"round": 2, "kind": "story", "text": "Rain."}


def test_every_public_field_exists():
    for record, names in PUBLIC.items():
        assert set(names.split()) <= {"kind", *(it.name for it in fields(record))}, record
