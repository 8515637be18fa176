"""`battle play`, through a real pseudo-terminal and, for its many words, through a pipe."""

import io
import signal

import pytest

from campaign.base.i18n import every_language
from campaign.base.language import fold
from campaign.battles import play
from campaign.battles.commands.conversation import completions
from campaign.battles.commands.orders import ORDERS
from campaign.battles.commands.words import WORDS
from campaign.battles.records import Setup
from campaign.rules.house.bundled import default_rules
from tests.support.processes import Terminal

pytestmark = pytest.mark.usefixtures("sample")


class Table(Terminal):
    def __init__(self, *arguments):
        super().__init__(arguments, NO_COLOR="1", TERM="dumb")
        self.screen = self._until_the_prompt()

    def type(self, *lines):
        for line in lines:
            self.sendline(str(line))
            self.screen = self._until_the_prompt()
        return self.screen

    def leave(self, keys):
        self.send(keys)
        status = self.wait()
        self.screen = " ".join(self.before.split())
        return status

    def _until_the_prompt(self):
        self.expect_exact("> ")
        assert max(map(len, self.before.splitlines())) <= 80
        return " ".join(self.before.split())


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
def test_three_rounds_with_four_heroes_a_benny_a_take_back_and_a_pause(cli, party, language):
    says = SPEECH[language]
    benny, back, rest, quit_, finish = says["words"]
    table = Table("--lang", language, "battle", "play", "Avelar", "Horde", "-d", "oath=morale+4")
    assert says["first"] in table.screen
    assert "●●●●●●●●●● 10 Horde ●●●●●●● 7" in table.screen
    assert says["ace"] in table.type("10,2")
    assert says["offer"] in table.type(9, "2,1", 14)  # Lia is untouched; Bento takes two wounds.
    assert says["soaked"] in table.type(benny, 5)
    table.type(7, 8, "1,3", 9)  # Urza and Brute, who falls.
    table.type(1, 5, 7)  # The Battle rolls, then Avelar's morale.
    assert table.leave(quit_ + "\n") == 0
    assert says["saved"] in table.screen

    table = Table("--lang", language, "battle", "play")
    assert says["resumed"] in table.screen
    table.type(rest, 9, 11, 2, 2, 7)
    assert table.leave("\x03") == 128 + signal.SIGINT
    assert says["saved"] in table.screen

    table = Table("--lang", language, "battle", "play")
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


EFFECTS = {
    "en": ("benny", "soak", "swap", "finish", "a marginal victory", "Fatigue"),
    "pt-BR": ("bene", "absorver", "trocar", "concluir", "vitória apertada", "Fadiga"),
}


@pytest.mark.parametrize("language", EFFECTS)
def test_the_adventure_edition_with_every_battle_effect(cli, party, language):
    benny, soak, swap, finish, marginal, fatigue = EFFECTS[language]
    stubborn = ["-a", "oath=morale+9", "-d", "oath=morale+9", "--without", "Brute"]
    table = Table(
        "--lang", language, "battle", "play", "Avelar", "Horde", "--rules", "swade", *stubborn
    )
    table.type("urza 9", "lia 9", "lia 3", "urza 5,6", "bento 9", "bento 7")
    assert marginal in table.type("gorak 7")
    table.type("inês 3", f"gorak {benny} 9", "5", "5")
    table.type("lia 9", "lia 1,1", "bento 9", "bento 12", "urza 9", "urza 3")
    assert swap in table.screen
    table.type("urza +2", "9", "2", "5")
    table.type("lia 1,1", "7", "1", "bento 2", f"bento {soak} 5")
    assert fatigue in table.type("urza 5")
    table.type("auto all")
    assert table.leave(finish + "\n") == 0

    battle = cli.json("battle show")
    events = [event for played in battle["rounds"][:3] for event in played["events"]]
    effects = {event["effect"] for event in events if event["kind"] == "effect"}
    assert effects == set(default_rules().effects)
    assert [it["who"] for it in events if it["kind"] == "bonus-taken"] == ["Urza"]
    assert [it["wounds"] for it in events if it["kind"] == "wounds"] == [2, 0]
    assert sum(it.get("attacker_returned", 0) for it in events) == 1


def test_a_killed_terminal_loses_nothing(cli):
    table = Table("battle", "play", "Avelar", "Horde")
    table.type(5, 4)
    table.kill()
    assert cli.json("battle show")["awaiting"]["roll"] == "morale"


def test_an_answer_to_a_stale_prompt_is_not_used(cli, sample):
    table = Table("battle", "play", "Avelar", "Horde")
    play.roll(sample, "5")
    assert "Gorak rolls Battle" in table.type(41)
    table.leave("\x04")
    assert cli.json("battle show")["awaiting"]["who"] == "Gorak"


@pytest.fixture
def converse(cli, monkeypatch):
    def converse(*lines, setup="Avelar Horde --without Bento"):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        result = cli.run(f"battle play {setup} --seed 1")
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
        (["withdraw Lia"], "Lia Avelar resting"),
        (["lia commander"], "Lia takes command"),
        (["urza 7", "lia roll", "urza 19", "urza benny 5"], "A Benny soaks 1 wound"),
        (["auto all", "f"], "promotion from"),
        (["a", "2", "auto", "4", "show", "?"], "Lia Avelar Shooting d10 0 3"),
        (["rest 1", "rest urza", "rest brute", "5", "2", "2", "overrule"], "Horde stands firm"),
    ],
)
def test_orders_by_menu_or_on_one_line(cli, party, converse, lines, record):
    assert converse(*lines).err == ""
    assert record in cli("battle show")


@pytest.mark.parametrize(
    ("lines", "complaint"),
    [
        (["beny"], 'Did you mean "benny"'),
        (["finish"], "still to roll"),
        (["lift a"], "no condition"),
        (["gorak 5"], "Gorak has no roll to make now"),
        (["lia dances"], "cannot follow a name"),
        (["lia charge"], "--rules epic"),
        (["urzza 5"], 'Did you mean "Urza"'),
    ],
)
def test_a_slip_is_explained_and_the_conversation_goes_on(cli, party, converse, lines, complaint):
    assert complaint in converse(*lines, "tokens", "", "13").err
    assert cli.json("battle show")["awaiting"]["who"] == "Urza"


def test_the_benny_that_could_save_the_battle_goes_to_the_loser(cli, converse):
    setup = "Avelar Horde --rules swade"
    screen = converse("tokens a -8", "2", "9", "benny 23", setup=setup).out
    assert "A Benny could still change how this ends" in screen
    assert "destroyed" not in screen
    assert cli.json("battle show")["winner"] is None


def test_dice_typed_after_a_defeat_accept_it(cli, converse):
    screen = converse("5", "2", "2", "6,6", setup="Avelar Horde").out
    assert screen.index("could still change") < screen.index("Horde retreats")
    assert cli.json("battle show")["state"] == "decided"


def test_dice_are_never_taken_for_a_part_of_a_name(cli, converse):
    cli("hero add Horde 'Orc 11'")
    assert converse("orc 11 2", "benny 11", setup="Avelar Horde").err == ""
    (played,) = cli.json("battle show")["rounds"]
    assert [it["best"] for it in played["events"][-1]["check"]["throws"]] == [2, 11]


def test_an_ally_changes_sides_in_two_lines(cli, alliance, converse):
    lines = [
        "withdraw crowz",
        "withdraw gold company",
        "reinforce legion gold",
        "tokens sun order +1",
    ]
    assert 'Did you mean "Crows"' in converse(*lines, setup="Alliance Legion").err
    battle = cli.json("battle show")
    assert battle["defender"]["armies"] == ["Legion", "Gold Company"]
    assert battle["prelude"][-1]["kind"] == "tokens"


def test_a_slip_at_the_bennys_question_says_that_it_was_not_spent(converse):
    assert "was not spent" in converse("2", "benny", "gorak 5", setup="Avelar Horde").err


def test_a_turn_on_one_line_is_taken_back_whole_and_comes_once_a_round(alliance, converse):
    lines = ["iara charge 7", "show", "iara rally 5", "back"]
    result = converse(*lines, setup="Alliance Legion --rules epic")
    assert "too late for Iara" in result.err
    assert "Charge (Medium Cavalry)" in result.out.partition("> show")[2]
    assert "success" in result.out.partition("Taken back:")[2].partition("Round 1")[0]


def test_a_commander_is_reminded_of_the_second_unit_and_may_pass(cli, converse):
    cli("hero edit Avelar Inês --player")
    for name in ("Urza", "Brute"):
        cli(f"hero add Horde {name}")
    result = converse("inês charge 9", "inês none", setup="Avelar Horde --rules epic")
    before, after = result.out.split("> inês none")
    assert "Still to choose: Inês (second unit)." in before
    assert before.endswith("Gorak ")  # Bare dice would be the enemy's.
    assert (result.err, "Still to choose" in after) == ("", False)


def test_the_odds_are_asked_in_mid_round(converse):
    assert "%" in converse("5", "odds", setup="Avelar Horde").out.partition("> odds")[2]


def test_five_players_choose_on_one_screen_and_each_turn_is_one_line(
    cli, alliance, converse, monkeypatch
):
    monkeypatch.setenv("LINES", "24")
    turns = [
        "old tom volley archer 7",
        "iara bombard 5,2",
        "bento 13",
        "ulfgar hold the line heavy infantry 9",
        "morgana rally crows/cavalry 3",
    ]
    result = converse(*turns, setup="Alliance Legion --rules epic")
    assert "Error" not in result.err
    first = result.out[result.out.index("Round 1") : result.out.index(" > ") + 3].splitlines()
    assert len(first) <= 24
    assert max(map(len, first)) <= 80
    for hero in ("Old Tom", "Iara", "Bento", "Ulfgar", "Morgana"):
        assert sum(line.startswith(f"  {hero}: ") for line in first) == 1
        assert result.out.count(f"\n  {hero}: ") == 1
    assert result.out.count("Round 1: the heroes") == result.out.count("NAME alone") == 1
    assert "Left of the limit: Battle 3," in result.out.split(" > ")[1]
    (played,) = cli.json("battle show")["rounds"]
    led = {it["who"]: it["manoeuvre"] for it in played["events"] if it["kind"] == "manoeuvre"}
    assert led == {"Old Tom": "volley", "Iara": "bombard", "Ulfgar": "hold", "Morgana": "rally"}


@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("ul", ["Ulfgar "]),
        ("old t", ["Old Tom "]),
        ("rei", ["reinforce "]),
        ("iara bo", ["iara bombard "]),
        ("old tom volley ", ["old tom volley Infantry "]),
        ("withdraw north c", ["withdraw North Clans "]),
        ("xyz", []),
    ],
)
def test_tab_completes_what_can_come_next(sample, alliance, typed, completed):
    setup = Setup(attacker="Alliance", defender="Legion", rules=("epic",))
    found = completions(play.start(sample, setup).state, typed)
    assert [typed[: len(typed) - it.replaces] + it.text for it in found] == completed


def test_a_real_terminal_edits_completes_and_remembers_lines(cli):
    game = Terminal(["battle", "play", "Avelar", "Horde"], TERM="xterm")
    up, left = "\x1b[A", "\x1b[D"
    for keys in (f"tokens horde 1{left}-\r", f"{up}\r", "gor\t5\r", "\x04"):
        game.expect_exact("\x1b[?2004h")  # The editor is ready.
        game.send(keys)
    assert game.wait() == 0
    battle = cli.json("battle show")
    assert (battle["defender"]["tokens"], battle["awaiting"]["who"]) == (5, "Inês")
    assert len(battle["table"]["due"]) == 1


def test_no_word_means_two_things_in_any_language():
    spellings = [
        {fold(it) for it in ",".join(every_language(word.spellings)).split(",")}
        for word in (*WORDS, *ORDERS)
    ]
    assert sum(map(len, spellings)) == len(set().union(*spellings))


def test_options_without_sides_are_a_usage_error(cli):
    assert cli.run("battle play -d fortified").status == 2
