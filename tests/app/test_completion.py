"""What Tab offers, and the placeholders from which that follows."""

import re
import shlex

import pytest
from click.shell_completion import ShellComplete

from campaign.app.root import root
from campaign.base.language import speaking
from tests.support import catalogues
from tests.support.commands import every_command


def offered(line):
    *before, typed = shlex.split(line + "|")
    found = ShellComplete(root, {}, "campaign", "").get_completions(before, typed[:-1])
    return [it.value for it in found if it.type == "plain"]


@pytest.fixture
def war(cli, sample):
    cli("army edit Avelar --faction Alliance")
    cli("calendar set 1 April 1312")
    cli("siege start Horde Avelar --place 'Grey Keep' --walls castle --food 30")


def test_what_is_offered(war):
    expected = {
        "army show A": ["Avelar", "Alliance"],
        "army remove A": ["Avelar"],
        "army merge Horde A": ["Avelar"],
        "army add A": [],
        "army edit Horde --faction ": ["Alliance"],
        "unit show Kn": ["Knights"],
        "unit show Alliance Kn": ["Knights"],
        "unit show Hor Kn": [],
        "unit merge Wolves Kn": ["Knights"],
        "unit move Knights --to ": ["Avelar", "Horde"],
        "hero edit Gor": ["Gorak"],
        "hero heal Gor": ["Gorak"],
        "hero edit Gorak --state c": ["captive"],
        "hero edit Gorak --gender ": ["m", "f"],
        "army edit Horde --colour gr": ["green", "grey"],
        "treasury transfer Horde Al": ["Alliance"],
        "treasury add Horde 5 t": [],
        "siege lift ": ["Grey Keep"],
        "siege show keep": ["Grey Keep"],
        "siege start H": ["Horde"],
        "odds Avelar Horde -d cas": ["Castle"],
        "odds Avelar Horde -d town-": ["town-walls"],
        "rules use swade ep": ["epic"],
        "rules set toke": ["tokens"],
        "rules set tokens toke": [],
        "rules set types.heavy-cavalry.v": ["types.heavy-cavalry.value"],
        "battle fight Avelar Horde --rules sw": ["swade"],
        "battle fight Avelar Horde --without Gor": ["Gorak"],
        "battle auto def": ["defender"],
        "battle end t": ["truce"],
        "battle amend 1 --fate ro": ["routed"],
    }
    assert {line: offered(line) for line in expected} == expected


@pytest.mark.parametrize("code", ["en", "pt-BR"])
def test_each_word_that_is_offered_is_taken(cli, war, code):
    lines = (
        "siege edit --walls ",
        "army edit Horde --colour ",
        "hero edit Gorak --state ",
        "battle record Avelar Horde --winner Avelar --fate ",
        "rules use ",
    )
    for line in lines:
        with speaking(code):
            words = offered(line)
        assert len(words) > 2
        for word in words:
            cli([*line.split(), word, "--dry-run"])


def test_the_default_rules_complete_outside_a_campaign():
    assert offered("battle lead Lia ch") == ["Charge"]
    assert (offered("init --rules ep"), offered("army show ")) == (["epic"], [])


def test_every_placeholder_is_translated():
    translated = {it.id for _name, it in catalogues.translations() if not it.context}
    for context in every_command():
        shown = [it.make_metavar(context) for it in context.command.params if _is_shown(it)]
        for word in re.findall("[A-Z]{2,}", " ".join(shown)):
            assert word in translated, context.command_path


def _is_shown(parameter):
    return not getattr(parameter, "is_flag", False) and parameter.name != "lang"
