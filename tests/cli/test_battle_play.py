"""`battle play`, through a real pseudo-terminal and, for its many words, through a pipe."""

import io
import os
import signal

import pytest

from campaign.actions.battle import play
from campaign.cli.conversation.orders import ORDERS
from campaign.cli.conversation.words import WORDS
from campaign.i18n import every_language
from campaign.text import fold
from tests.support.cli import PROGRAM
from tests.support.party import add_party

pytestmark = pytest.mark.usefixtures("sample")


class Terminal:
    def __init__(self, *arguments):
        pexpect = pytest.importorskip("pexpect.pty_spawn", reason="needs a pseudo-terminal")
        self.process = pexpect.spawn(
            PROGRAM[0],
            [*PROGRAM[1:], *arguments],
            env=os.environ | {"NO_COLOR": "1", "TERM": "dumb"},
            encoding="utf-8",
            dimensions=(24, 80),
            timeout=120,
        )
        self.process.delaybeforesend = None
        self.screen = self._until_the_prompt()

    def type(self, *lines):
        for line in lines:
            self.process.sendline(str(line))
            self.screen = self._until_the_prompt()
        return self.screen

    def leave(self, keys):
        self.process.send(keys)
        self.screen = " ".join(self.process.read().split())
        self.process.close()
        return self.process.exitstatus

    def _until_the_prompt(self):
        self.process.expect_exact("> ")
        assert max(map(len, self.process.before.splitlines())) <= 80
        return " ".join(self.process.before.split())


SPEECH = {
    "en": {
        "words": ("benny", "back", "rest Urza", "quit", "finish"),
        "first": "Lia rolls Shooting for Avelar: d10 and the wild d6. +3 tokens ahead, +2 Veteran",
        "ace": "cannot stop at 10",
        "offer": "Bento may soak that with a Benny, and has 3.",
        "soaked": "A Benny soaks 1 wound.",
        "saved": "All is saved",
        "resumed": "Round 2: the heroes",
        "rout": "Horde is routed!",
        "last chance": "Gorak may reroll that with a Benny",
        "retreat": "Horde retreats in good order.",
    },
    "pt-BR": {
        "words": ("bene", "voltar", "descanso Urza", "sair", "concluir"),
        "first": "Lia (Avelar) rola Atirar: d10 e o d6 selvagem. +3 por marcadores a mais",
        "ace": "não para em 10",
        "offer": "Bento pode absorver com um Bene, e tem 3.",
        "soaked": "Com um Bene, absorve 1 ferimento.",
        "saved": "Está tudo salvo",
        "resumed": "Rodada 2: os heróis",
        "rout": "debandada",
        "last chance": "Gorak pode rerrolar com um Bene",
        "retreat": "Horde bate em retirada, em boa ordem.",
    },
}


@pytest.mark.parametrize("language", SPEECH)
def test_three_rounds_with_four_heroes_a_benny_a_take_back_and_a_pause(cli, sample, language):
    add_party(sample)
    says = SPEECH[language]
    benny, back, rest, quit_, finish = says["words"]
    table = Terminal("--lang", language, "battle", "play", "Avelar", "Horde", "-d", "oath=morale+4")
    assert says["first"] in table.screen
    assert "●●●●●●●●●● 10 Horde ●●●●●●● 7" in table.screen
    assert says["ace"] in table.type("10,2")
    assert says["offer"] in table.type(9, "2,1", 14)  # Lia is untouched; Bento takes two wounds.
    assert says["soaked"] in table.type(benny, 5)
    table.type(7, 8, "1,3", 9)  # Urza and Brute, who falls.
    table.type(1, 5, 7)  # The Battle rolls, then Avelar's morale.
    assert table.leave(quit_ + "\n") == 0
    assert says["saved"] in table.screen

    table = Terminal("--lang", language, "battle", "play")
    assert says["resumed"] in table.screen
    table.type(rest, 9, 11, 2, 2, 7)
    assert table.leave("\x03") == 128 + signal.SIGINT
    assert says["saved"] in table.screen

    table = Terminal("--lang", language, "battle", "play")
    assert says["rout"] in table.type(9, 11, 2, 2, 1)
    assert says["last chance"] in table.type(back, 2)
    assert says["retreat"] not in table.screen
    assert says["retreat"] in table.type("")
    table.type(6, "1 4 5 6", "")  # Recovery, then one Enter too many.
    assert table.leave(finish + "\n") == 0

    battle = cli.json("battle show")
    assert (battle["state"], battle["winner"], len(battle["rounds"])) == ("finished", "attacker", 3)
    assert (battle["defender"]["fate"], battle["defender"]["tokens"]) == ("retreated", 3)
    assert battle["defender"]["outcome"]["tokens_recovered"] == 3
    assert {it["name"]: it["wounds"] for it in cli.json("hero list") if it["wounds"]} == {
        "Bento": 1,
        "Brute": 1,
    }


def test_a_killed_terminal_loses_nothing(cli):
    table = Terminal("battle", "play", "Avelar", "Horde")
    table.type(5, 4)
    table.process.close(force=True)
    assert cli.json("battle show")["awaiting"]["roll"] == "morale"


def test_an_answer_to_a_stale_prompt_is_not_used(cli, sample):
    table = Terminal("battle", "play", "Avelar", "Horde")
    play.roll(sample, "5")
    assert "Gorak rolls Battle" in table.type(41)
    table.leave("\x04")
    assert cli.json("battle show")["awaiting"]["who"] == "Gorak"


@pytest.fixture
def converse(cli, monkeypatch):
    def converse(*lines):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        result = cli.run("battle play Avelar Horde --without Bento --seed 1")
        assert result.status == 0
        return result

    return converse


@pytest.mark.parametrize(
    ("lines", "record"),
    [
        (["tokens horde -2 the bridge burns"], "leaving 5. (the bridge burns)"),
        (["o", "4", "2", "+1", ""], "Horde gains 1 token"),
        (["marcadores defensor", "-1", "a ponte"], "leaving 6. (a ponte)"),
        (["condition", "1", "3"], "Avelar has: Heavy artillery"),
        (['plan a "flank march=+2"', "lift a", "1"], "no longer has: flank march"),
        (["bonus d morale+2 oath"], "Horde has: oath (+2 to morale)"),
        (["hero", "bento", "atirar"], "Bento takes the field"),
        (["hero Lia Riding=d8"], "Lia will fight with Riding d8"),
        (["reinforce d Raiders: 500 light cavalry"], "worth 2 tokens"),
        (["retirada horde"], "The retreat is sounded"),
        (["truce", "losses Guard 25"], "losses of Guard at 25"),
        (["nightfall", "waive both", "skirmish"], "waives the losses of Horde"),
        (["story Rain falls."], "Rain falls."),
        (["auto all", "f"], "promotion from"),
        (["a", "2", "auto", "4", "show", "?"], "Lia Avelar Shooting d10 0 3"),
        (["rest 1", "rest urza", "rest brute", "5", "2", "2", "overrule"], "Horde stands firm"),
    ],
)
def test_orders_by_menu_or_on_one_line(cli, sample, converse, lines, record):
    add_party(sample)
    assert converse(*lines).err == ""
    assert record in cli("battle show")


@pytest.mark.parametrize(
    ("lines", "complaint"),
    [
        (["beny"], 'Did you mean "benny"'),
        (["finish"], "still to roll"),
        (["lift a"], "no condition"),
    ],
)
def test_a_slip_is_explained_and_the_conversation_goes_on(cli, sample, converse, lines, complaint):
    add_party(sample)
    assert complaint in converse(*lines, "tokens", "", "13").err
    assert cli.json("battle show")["awaiting"]["who"] == "Urza"


def test_no_word_means_two_things_in_any_language():
    spellings = [
        {fold(it) for it in ",".join(every_language(word.spellings)).split(",")}
        for word in (*WORDS, *ORDERS)
    ]
    assert sum(map(len, spellings)) == len(set().union(*spellings))


def test_options_without_sides_are_a_usage_error(cli):
    assert cli.run("battle play -d fortified").status == 2
