"""The words of the conversation, and what a typed line means."""

import re
from dataclasses import replace

from campaign.base.errors import Refusal
from campaign.base.i18n import N_, _
from campaign.base.language import fold
from campaign.base.text import excerpt, not_found
from campaign.battles import orders, play, show_open
from campaign.battles.commands.orders import LEAD, ORDERS, SWAP, between_rounds
from campaign.battles.commands.seat import Seat, Word, people
from campaign.battles.orders import manoeuvre_names
from campaign.battles.play import current_position, roller_called
from campaign.battles.records import Position, Setup
from campaign.battles.show_open import one_person, request
from campaign.rules.battle import engine, heroes
from campaign.rules.battle.moves import Roller
from campaign.rules.battle.orders import check_between_rounds
from campaign.rules.notation import combat_skill, is_a_skill
from campaign.terminal import output
from campaign.terminal.output import Grid

_DICE = re.compile(r"[-+]?\d")
_ROLL_NAMES = {
    "damage": ("damage", "dano"),
    "battle": ("battle", "batalha"),
    "morale": ("morale", "moral"),
}
_SKILL = re.compile(r"([^\d=]+?)(?:[ =]([dD]\d\S*))?(?: (\d.*))?")

ROLL = Word(
    N_("roll, r"),
    N_("after a name: the tool rolls for that person"),
    lambda seat: _dice(replace(seat, who=seat.person())),
    personal=True,
)

SOAK = Word(
    N_("soak, absorb"),
    N_("a Benny against the wound, not for a reroll"),
    lambda seat: _benny(seat, soak=True),
    lambda state: state.rules.support.enabled,
    personal=True,
)
BACK = Word(
    N_("back, undo, u"), N_("take back the last answer"), lambda it: play.take_back(it.campaign)
)


def understand(seat: Seat) -> Position | None:
    """Does what the line says. It is dice, or starts with a word, or with a name."""
    line = seat.ask.ahead
    if not line and seat.position.battle.aftermath:
        return None  # One Enter too many must not close the battle.
    if not line or _DICE.match(line) or _drops_the_rolls_name(seat):
        return _dice(seat)
    if _word(line.split()[0]) or not (who := seat.person()):
        return obey(find(seat.ask.word(""), seat), seat)
    return _after_a_name(replace(seat, who=who))


def find(typed: str, seat: Seat) -> Word:
    if word := _word(typed):
        return word
    raise not_found(
        _(
            '"{text}" is not a roll, a name or a word that I know.',
            text=excerpt(typed),
        ),
        typed,
        [*(word.name for word in (*WORDS, *ORDERS)), *people(seat.state)],
        _("Type ? for help."),
    )


def obey(word: Word, seat: Seat) -> Position | None:
    if word.fits is between_rounds:
        check_between_rounds(seat.state)  # Before any question is asked in vain.
    return word.do(seat)


def reminder(position: Position) -> list[str]:
    """The lines that say what can be typed now."""
    state = position.state
    if position.battle.aftermath:
        words = _words(MENU, BACK, QUIT)
        return [_("Type {finish} to apply this, or: {words}", finish=FINISH.name, words=words)]
    lines = [_("Dice, NAME and dice, Enter, or: {words}", words=_words(MENU, BACK, AUTO, QUIT))]
    if position.choosers:
        lines.insert(
            0, _("To lead: NAME MANOEUVRE DICE. NAME alone lists the units. * counters the enemy.")
        )
    if state.turns[0].side == state.delegated:
        lines.append(_("Enter lets the tool roll."))
    if bennies := position.bennies:
        lines.append(
            _(
                "To spend a Benny, type {benny}, or NAME {benny} for an earlier roll.",
                benny=BENNY.name,
            )
        )
        if len({it.who for it in bennies}) < len(bennies):
            lines.append(_("To soak the wound instead, type {soak}.", soak=SOAK.name))
    if position.swaps:
        lines.append(_("To take the bonus, type NAME {swap}.", swap=SWAP.name))
    return lines


def _words(*words: Word) -> str:
    return " · ".join([*(word.name for word in words), "?"])


def _word(typed: str) -> Word | None:
    return next((word for word in (*WORDS, *ORDERS) if word.answers_to(typed)), None)


def _after_a_name(seat: Seat) -> Position | None:
    rest, rules = seat.ask.ahead, seat.state.rules
    if not rest:
        output.show(one_person(seat.state, roller_called(seat.campaign, seat.who)))
        return None
    if _DICE.match(rest) or _drops_the_rolls_name(seat):
        return _dice(seat)
    word = _word(rest.split()[0])
    # A manoeuvre goes first: "rally" is one, as well as a word of the GM's.
    if not word or not word.personal:
        if not seat.ask.name(manoeuvre_names(rules), take=False) and (found := _skill(rest)):
            return _roll_skill(seat, *found)
        if rules.leading.enabled or seat.ask.name(manoeuvre_names(rules), take=False):
            return LEAD.do(seat)
        raise Refusal(
            _(
                '"{text}" cannot follow a name. Give the dice, or one of: {words}',
                text=excerpt(rest),
                words=", ".join(it.name for it in (*WORDS, *ORDERS) if it.personal),
            )
        )
    seat.ask.word("")
    return obey(word, seat)


def _drops_the_rolls_name(seat: Seat) -> bool:
    """Takes "damage" from `damage 10`, if that is the roll which is due."""
    word, _space, dice = seat.ask.ahead.partition(" ")
    who = roller_called(seat.campaign, seat.who) if seat.who and _DICE.match(dice) else None
    due = next((it for it in seat.position.due if who in (None, it.who)), None)
    if not due or not _DICE.match(dice) or fold(word) not in _ROLL_NAMES.get(due.roll, ()):
        return False
    seat.ask.ahead = dice
    return True


def _skill(line: str) -> tuple[str, str, str] | None:
    """Of `persuasion d8 9`: the skill, its die and the dice. The last two may be empty."""
    found = _SKILL.fullmatch(line)
    if not found or not (found[2] or is_a_skill(found[1])):
        return None
    return found[1], found[2] or "", found[3] or ""


def _roll_skill(seat: Seat, skill: str, die: str, dice: str) -> Position:
    seat.ask.rest()
    who = roller_called(seat.campaign, seat.who)
    hero = seat.state.side(who.side).fighter(who.hero)
    if not die and not combat_skill(skill):  # Only the combat skills are on the hero's sheet.
        chosen = hero.fights_with
        question = _("Which die does {hero} have in {skill}?", hero=hero.name, skill=skill)
        die = str(chosen.trait) if fold(chosen.name) == fold(skill) else seat.ask.text(question)
    typed = f"{skill.capitalize()}={die}" if die else skill
    return orders.roll_with_skill(seat.campaign, seat.who, typed, dice)


def _dice(seat: Seat) -> Position:
    """With nothing typed, the tool rolls. The bonus that a hero may swap for is no roll."""
    typed = seat.ask.rest()
    if typed == f"+{seat.state.rules.support.raise_bonus}" and heroes.open_choices(seat.state):
        return orders.take_bonus(seat.campaign, seat.who)
    return play.roll(seat.campaign, typed or None, whole_recovery=True, who=seat.who)


def _benny(seat: Seat, soak: bool = False) -> Position:
    who: str | Roller = seat.person()
    if not who and (saving := engine.saving_bennies(seat.state)):
        who = saving[0].who  # The winner may have rolled last, but has no use for a Benny.
    if seat.ask.ahead:
        return play.spend_benny(seat.campaign, seat.ask.rest(), who, soak)
    output.show(request(seat.state, play.benny_bought(seat.campaign, who, soak)))
    dice = seat.ask.always(_("The new dice (Enter: the tool rolls)"))
    try:
        return play.spend_benny(seat.campaign, dice or None, who, soak)
    except Refusal as refusal:  # Or the table might think that the question still stands.
        raise Refusal(f"{refusal.message} " + _("The Benny was not spent.")) from refusal


def _auto(seat: Seat) -> Position:
    options: list[tuple[str, str | None]] = [*seat.sides, (_("the rest of the battle"), None)]
    if seat.state.delegated:
        options.append((_("nothing: the table rolls again"), "none"))
    side = seat.ask.last_choice(_("What shall the tool roll?"), options)
    if side is None or side.lower() in ("all", "rest", "tudo", "resto"):
        return play.roll_the_rest(seat.campaign)
    return play.delegate(seat.campaign, side)


def _orders(seat: Seat) -> Position | None:
    fitting = [word for word in ORDERS if word.fits(seat.state)]
    if not seat.state.between_rounds and not seat.state.ending:
        output.show([_("Most orders are given between rounds. For now:")])
    options = [(f"{word.name}: {_(word.meaning)}", word) for word in fitting]
    chosen = seat.ask.choice(_("Which order? (Enter: none)"), options)
    return obey(find(chosen, seat) if isinstance(chosen, str) else chosen, seat)


def _odds(seat: Seat) -> None:
    # Imported here, because it brings in numpy.
    from campaign.odds.actions import Questions, get_odds
    from campaign.odds.show import odds_in_brief

    with output.progress(_("Working out the odds…")):
        found = get_odds(seat.campaign, Setup(attacker="", defender=""), Questions())
    output.show(odds_in_brief(found))


def _show(seat: Seat) -> None:
    position = current_position(seat.campaign)
    output.show([*show_open.standing(position.state), *show_open.waiting_for(position)])


def _help(seat: Seat) -> None:
    lines = [
        ("9", _("the best die, or the damage total, before any modifier")),
        ("11,3", _("the trait die and the wild die, aces added up")),
        ("2,6,4", _("recovery dice, all on one line")),
        ("Enter", _("the tool rolls")),
        ("Lia 9", _("anyone's roll, out of turn; a name alone shows it")),
        (_("Lia persuasion d8 9"), _("with another skill; a player's name does for the hero's")),
    ]
    if seat.state.rules.leading.enabled:
        lines.append((_("Lia charge Knights 9"), _("lead a unit, and roll; the dice may wait")))
    lines += [(_(word.spellings), _(word.meaning)) for word in WORDS if word.fits(seat.state)]
    at_once = _("An order also fits on one line: tokens defender -2 the bridge burns")
    keys = _("Tab completes names and words, and ↑ brings back an earlier line.")
    output.show([Grid(["", ""], lines, indent=2), at_once, keys])


def _finish(seat: Seat) -> Position:
    if seat.state.turns:
        raise Refusal(_("There are dice still to roll. Type auto to leave them to the tool."))
    return play.finish(seat.campaign)


def _quit(_seat: Seat) -> None:
    raise EOFError


BENNY = Word(N_("benny, b"), N_("reroll the last roll, or soak the damage"), _benny, personal=True)

MENU = Word(N_("orders, o"), N_("conditions, heroes, reinforcements, retreat, story..."), _orders)
AUTO = Word(N_("auto, a"), N_("leave a side, or the rest, to the tool"), _auto)
FINISH = Word(N_("finish, f"), N_("apply losses and missions"), _finish)
QUIT = Word(N_("quit, exit, q"), N_("leave; every answer is already saved"), _quit)
WORDS = (
    *(ROLL, BENNY, SOAK, SWAP, BACK, MENU, AUTO),
    Word(N_("odds, chances"), N_("each side's chance of winning from here"), _odds),
    Word(N_("show, status"), N_("wounds, Bennies and conditions"), _show),
    *(FINISH, QUIT),
    Word(N_("help, h, ?"), N_("this list"), _help),
)
