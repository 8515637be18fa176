"""A declared break has its upgrade step, and excuses what it names and nothing else."""

import re
from pathlib import Path

import pytest

from tests.released.breaks import BREAKS, Break
from tests.support import released, released_replay
from tests.support.released_replay import Replay

CHANGELOG = Path(__file__).parents[2] / "CHANGELOG.md"
RELEASE, TRANSCRIPT = released.FIXTURES / "released-2", "aborting-the-open-battle"
LOSSES = "unit losses Avelar Guard --soldiers"


def test_each_break_has_its_heading_in_the_changelog_and_names_a_frozen_line():
    for declared in BREAKS:
        headings = re.findall(r"^#+ (.+)$", CHANGELOG.read_text("utf-8"), re.MULTILINE)
        assert declared.heading in headings, declared
        assert any(
            declared.covers(release, path.stem, frozen["line"])
            for release in released.RELEASES
            for path in release.glob(f"*/{declared.transcript}.json")
            for frozen in released.load(path)["answers"]
        ), declared


@pytest.fixture
def replay_with(cli, monkeypatch):
    """Replays a transcript as far as its line of losses, with one break declared there."""

    def replay(**change):
        declared = Break(RELEASE.name, TRANSCRIPT, f"{LOSSES} *", "A heading", **change)
        monkeypatch.setattr(released_replay, "BREAKS", [*BREAKS, declared])
        replay = Replay(cli, RELEASE, TRANSCRIPT)
        del replay.answers[2:]
        replay.hold()

    return replay


def test_the_line_to_type_now_is_held_to_the_old_answer_but_for_the_named_keys(replay_with):
    with pytest.raises(AssertionError, match="power was") as failed:
        replay_with(now=f"{LOSSES} 2", keys=("soldiers",))
    assert "soldiers was" not in str(failed.value)


def test_a_line_can_be_declared_refused(replay_with):
    replay_with(now=f"! {LOSSES} 99999")
    with pytest.raises(AssertionError, match=f"{LOSSES} 1"):
        replay_with(now=f"! {LOSSES} 1")
