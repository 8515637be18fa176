"""What a release showed at the terminal, in each language.

Wording and layout are no promise, so they are free to change. Two things are held. Each line still
exits as it did, and still says something, since a view can fail on an old file where its JSON does
not. And a stored battle is the GM's history, so its telling keeps every number and name.
"""

import re

import pytest

from tests.support import released
from tests.support.released_replay import Replay

SEEN = [
    pytest.param(release, path.stem, id=f"{release.name}/{path.stem}")
    for release in released.RELEASES
    for path in sorted(release.glob("terminal/*.json"))
]
NAMES = """
    SELECT name FROM army UNION SELECT name FROM hero UNION SELECT name FROM service_entry
    UNION SELECT name FROM battle UNION SELECT place FROM battle
"""


def facts(text, names):
    """Names are taken word by word, since a line may break inside one."""
    numbers = re.findall(r"\d+(?:[.,]\d+)*", text)
    return {*numbers, *names.intersection(re.findall(r"\w+", text))}


@pytest.mark.parametrize(("release", "name"), SEEN)
def test_each_line_exits_as_it_did_and_a_battle_keeps_its_numbers_and_names(cli, release, name):
    replay = Replay(cli, release, name, folder="terminal")
    names = set(" ".join(released.column(replay.original, NAMES)).split())
    for frozen in replay.answers:
        now = replay.printed(frozen)
        assert (now.err if now.status else now.out).strip(), frozen["line"]
        if frozen["line"].startswith("battle show"):
            assert not facts(frozen["out"], names) - facts(now.out, names), frozen["line"]


def test_the_facts_of_a_telling_are_its_numbers_and_names():
    told = "Inês rolls 7. The Old\nGuard lose 40 of 2,264."
    assert facts(told, {"Inês", "Old", "Guard", "Lia"}) == {
        *("Inês", "Old", "Guard", "7", "40", "2,264")
    }
