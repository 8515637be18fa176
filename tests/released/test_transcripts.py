"""Given the files of any release, every later one answers as that release did, or adds keys."""

from pathlib import Path

import pytest

from campaign.app import campaigns
from campaign.app.campaigns import upgrade_file
from tests.released.breaks import NO_LONGER_WRITTEN
from tests.support import released
from tests.support.released_replay import Replay, differences
from tests.support.remembered import remembered

TRANSCRIPTS = [
    pytest.param(release, path.stem, id=f"{release.name}/{path.stem}")
    for release in released.RELEASES
    for path in sorted(release.glob("transcripts/*.json"))
    if path.stem != released.STORY
]
# Many transcripts begin on one file. The first really upgrades it, and the others get the result.
upgrade_once = remembered(upgrade_file)


def upgrade(path, copy=None):
    return upgrade_file(path, copy) if copy else upgrade_once(path)


@pytest.mark.parametrize(("release", "name"), TRANSCRIPTS)
def test_a_released_file_gives_the_answers_that_it_gave(cli, monkeypatch, release, name):
    monkeypatch.setattr(campaigns, "upgrade_file", upgrade)
    Replay(cli, release, name).hold()


@pytest.mark.parametrize("release", released.RELEASES, ids=lambda it: it.name)
def test_the_released_story_gets_the_same_answers_and_keeps_both_schemas(cli, release):
    """One test, since playing the story is most of its cost."""
    replay = Replay(cli, release, released.STORY)
    answers = [replay.ask(it) for it in replay.answers]
    then = released.load(release / "schemas.json")
    now = {
        "stored": released.stored_schema("campaign.db"),
        "public": released.public_schema(answers),
    }
    gone = [it for it in only_in(then, now) if not it.startswith(NO_LONGER_WRITTEN)]
    assert not gone, "Released fields are gone."
    if release.name == f"released-{released.format_of(Path('campaign.db'))}":
        added = only_in({"stored": now["stored"]}, then)
        assert not added, "A stored addition needs a new format, so that an older release says so."
    for frozen, answer in zip(replay.answers, answers, strict=True):
        replay.compare(frozen, answer)


def only_in(these, those):
    return [
        f"{schema} {kind}: {field}"
        for schema, kinds in these.items()
        for kind, fields in kinds.items()
        for field in fields
        if field not in those[schema].get(kind, ())
    ]


@pytest.mark.parametrize(
    ("now", "then", "holds"),
    [
        ({"a": 1, "new": 2}, {"a": 1}, True),
        ({"a": "u1"}, {"a": released.ANY}, True),
        ({"b": None}, {"a": None}, False),
        ({}, {"a": released.ANY}, False),
        ([1, 2], [1], False),
        ([{"a": 0.100000000001}], [{"a": 0.1}], False),
        (1, True, False),
        (None, [], False),
    ],
)
def test_an_answer_may_gain_keys_and_differ_in_nothing_else(now, then, holds):
    assert (not list(differences(now, then))) == holds
