"""The words of the conversation, and what a typed line means."""

import re
from dataclasses import replace

from campaign.base.errors import Refusal
from campaign.base.i18n import N_, _
from campaign.base.language import fold
from campaign.base.text import excerpt, fitting, not_found
from campaign.battles import orders, play, show_open
from campaign.battles.awaited import name_of
from campaign.battles.commands.seat import Seat, Word, names_of, people
from campaign.battles.names import called, characters, partly_called
from campaign.battles.orders import manoeuvre_names
from campaign.battles.play import current_position, on_the_field, roller_called
from campaign.battles.records import Position, Setup
from campaign.battles.show_open import one_person, request
from campaign.members.queries import list_armies
from campaign.rules import labels
from campaign.rules.battle import engine, heroes
from campaign.rules.battle.moves import Roller
from campaign.rules.battle.orders import check_between_rounds
from campaign.rules.battle.state import State
from campaign.rules.forces import SIDES
from campaign.rules.notation import combat_skill, is_a_skill, parse_condition
from campaign.terminal import output
from campaign.terminal.output import Grid

STORY = Word(
    N_("story, note"),
    N_("write a line of story"),
    lambda seat: orders.tell_story(seat.campaign, seat.ask.text(_("What happened?"))),
)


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
SWAP = Word(
    N_("swap, instead"),
    N_("take the plain bonus, not the battle effect"),
    lambda seat: orders.take_bonus(seat.campaign, seat.who or seat.ask.rest()),
    lambda state: state.rules.support.enabled,
    personal=True,
)
BACK = Word(
    N_("back, undo, u"), N_("take back the last answer"), lambda it: play.take_back(it.campaign)
)


def _condition(seat: Seat) -> Position:
    side, rules = seat.side(), seat.state.rules
    known = [parse_condition(rules, key) for key in rules.conditions if key not in rules.walls]
    options = [(labels.condition_in_full(rules, it), it.name) for it in known]
    question = _('Which, or your own: "flank march=+2", "oath=morale+2"?')
    return orders.set_condition(seat.campaign, side, seat.ask.last_choice(question, options))


def _lift(seat: Seat) -> Position:
    side = seat.side()
    force = seat.state.side(side).force
    if not force.conditions:
        raise Refusal(_("{side} {side:has|have} no condition to remove.", side=force.name))
    options = [(labels.condition_name(seat.state.rules, it), it.name) for it in force.conditions]
    return orders.lift_condition(seat.campaign, side, seat.ask.last_choice(_("Which?"), options))


def _bonus(seat: Seat) -> Position:
    side = seat.side()
    value = seat.ask.word(_("How much: +2 to Battle, -1, or morale+2?"))
    number = value.lower().removeprefix("morale").removeprefix("moral")
    reason = seat.ask.optional(_("Why? (optional)"))
    return orders.give_bonus(seat.campaign, side, number, reason, len(number) < len(value))


def _tokens(seat: Seat) -> Position:
    side = seat.side()
    change = seat.ask.word(_("How many: +1 gives, -2 takes?"))
    return orders.change_tokens(
        seat.campaign, side, change, seat.ask.optional(_("Why? (optional)"))
    )


def _hero(seat: Seat) -> Position:
    hero = seat.member(_("Which hero?"), orders.heroes_at_hand(seat.campaign))
    skill = seat.ask.optional(_('With which skill: Shooting, "Riding=d8"? (optional)'))
    return orders.order_hero(seat.campaign, hero, skill=skill or None)


def _rest(seat: Seat) -> Position:
    heroes = [hero for side in SIDES for hero in seat.state.side(side).force.heroes]
    hero = seat.member(_("Which hero?"), [hero for hero in heroes if not hero.resting])
    return orders.order_hero(seat.campaign, hero, rest=True)


def _commander(seat: Seat) -> Position:
    hero = seat.member(_("Who takes command?"), orders.heroes_at_hand(seat.campaign))
    return orders.change_commander(seat.campaign, hero, seat.ask.rest() or None)


def _lead(seat: Seat) -> Position:
    """`iara charge Lancers 9`. The unit and the dice may be left out."""
    state, ask = seat.state, seat.ask
    orders.check_can_lead(state)  # Before any question is asked in vain.
    named = [hero for hero in characters(state).values() if hero.name]
    hero = seat.person() or seat.member(_("Who leads?"), named)
    if not ask.ahead:
        output.show(one_person(state, roller_called(seat.campaign, hero)))
        ask.ahead = ask.text(_("Which manoeuvre, and which unit?"))
    manoeuvre = ask.name(manoeuvre_names(state.rules)) or ask.word("")
    troops = [troop for side in SIDES for troop in state.side(side).force.troops]
    unit = ask.name([*names_of(troops), *(troop.name for troop in troops)])
    if not unit and ask.ahead and not ask.ahead[0].isdigit():
        unit = ask.word("")
    return orders.lead(seat.campaign, hero, manoeuvre, unit, ask.rest() or None)


def _withdraw(seat: Seat) -> Position:
    """An army leaves the field. Of a hero, the word means a rest."""
    forces = [seat.state.side(side).force for side in SIDES]
    armies = [army.name for force in forces for army in force.armies]
    allies = [army.name for force in forces if len(force.armies) > 1 for army in force.armies]
    typed = seat.who or seat.ask.ahead.strip('"')
    heroes = [hero for force in forces for hero in force.heroes]
    could_be_a_hero = not allies or (typed and partly_called(heroes, typed))
    if called(heroes, typed) or (could_be_a_hero and not fitting(typed, armies)):
        return _rest(seat)
    army = seat.who or seat.ask.last_choice(_("Which army?"), [(it, it) for it in allies])
    return orders.withdraw(seat.campaign, army)


def _reinforce(seat: Seat) -> Position:
    side, present = seat.side(), on_the_field(seat.state)
    own = {army.uid for army in seat.state.side(side).force.armies}
    armies = [it.name for it in list_armies(seat.campaign) if it.uid not in present - own]
    question = _('Which army, or "Raiders: 500 light cavalry"?')
    army = seat.ask.last_choice(question, [(name, name) for name in armies])
    return orders.reinforce(seat.campaign, side, army)


def _overrule(seat: Seat) -> Position:
    failed = [side for side in SIDES if seat.state.side(side).failed_morale]
    obvious = len(failed) == 1 and not seat.ask.ahead
    return orders.overrule_morale(seat.campaign, failed[0] if obvious else seat.side())


def _losses(seat: Seat) -> Position:
    troops = [troop for side in SIDES for troop in seat.state.side(side).force.troops]
    unit = seat.member(_("Which unit?"), troops)
    return orders.set_losses(
        seat.campaign, unit, seat.ask.text(_("How many soldiers did it lose?"))
    )


def _waive(seat: Seat) -> Position:
    options: list[tuple[str, str | None]] = [*seat.sides, (_("both"), None)]
    return orders.waive_losses(seat.campaign, seat.ask.last_choice(_("Whose losses?"), options))


def between_rounds(state: State) -> bool:
    return state.between_rounds


def _over(state: State) -> bool:
    return state.ending is not None


LEAD = Word(
    N_("lead, manoeuvre"),
    N_("a hero leads a unit"),
    _lead,
    lambda state: state.rules.leading.enabled and state.between_rounds,
    personal=True,
)
ORDERS = (
    Word(N_("condition, plan"), N_("set a plan or a condition"), _condition, between_rounds),
    Word(N_("lift, remove"), N_("remove one"), _lift, between_rounds),
    Word(N_("bonus, penalty"), N_("a modifier for one round"), _bonus, between_rounds),
    Word(N_("tokens, token"), N_("give or take tokens"), _tokens, between_rounds),
    Word(N_("hero, send"), N_("send a hero in, or change a skill"), _hero, between_rounds, True),
    Word(N_("rest, pause"), N_("take a hero out of the fray"), _rest, between_rounds, True),
    Word(N_("reinforce, reinforcements"), N_("bring more troops"), _reinforce, between_rounds),
    Word(
        N_("retreat, flee"),
        N_("a whole side retreats"),
        lambda seat: orders.retreat(seat.campaign, seat.side_as_typed()),
        between_rounds,
    ),
    Word(
        N_("nightfall, night"),
        N_("darkness ends the fighting"),
        lambda seat: orders.disengage(seat.campaign, "nightfall"),
        between_rounds,
    ),
    Word(
        N_("truce, parley"),
        N_("a truce ends the fighting"),
        lambda seat: orders.disengage(seat.campaign, "truce"),
        between_rounds,
    ),
    Word(
        N_("overrule, rally"),
        N_("overrule a failed morale roll"),
        _overrule,
        lambda state: any(state.side(side).failed_morale for side in SIDES),
    ),
    Word(N_("losses, loss"), N_("change a unit's losses"), _losses, _over),
    Word(N_("waive, spare"), N_("waive a side's losses"), _waive, _over),
    Word(
        N_("skirmish, no-mission"),
        N_("count the battle as no mission"),
        lambda seat: orders.waive_mission(seat.campaign),
        lambda state: _over(state) and state.counts_mission,
    ),
    STORY,
    Word(N_("commander, command"), N_("change a commander"), _commander, between_rounds, True),
    Word(N_("withdraw, leave"), N_("one ally leaves the field"), _withdraw, between_rounds, True),
    LEAD,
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


def timely_words(position: Position) -> str:
    """The few words that make sense now."""
    state, decided = position.state, position.battle.aftermath is not None
    bennies = position.bennies
    offered = {
        BENNY: bennies,
        SOAK: len({it.who for it in bennies}) < len(bennies),
        SWAP: position.swaps,
        MENU: any(word.fits(state) for word in ORDERS if word is not STORY),
        BACK: True,
        AUTO: not decided,
        QUIT: True,
    }
    return " · ".join([*(word.name for word, timely in offered.items() if timely), "?"])


def reminder(position: Position) -> str:
    state, words = position.state, timely_words(position)
    if position.battle.aftermath:
        return _("Type {finish} to apply this, or: {words}", finish=FINISH.name, words=words)
    if position.choosers:
        turn = _("A turn: NAME MANOEUVRE UNIT DICE, or NAME DICE. NAME alone lists every choice.")
        who = name_of(state, position.due[0])
        return turn + "\n" + _("Enter rolls for {who}, or: {words}", who=who, words=words)
    if state.turns[0].side == state.delegated:
        return _("Enter lets the tool roll, or: {words}", words=words)
    if len(position.due) > 1:
        return _("Dice, NAME and dice, Enter, or: {words}", words=words)
    return _("Dice, Enter to roll, or: {words}", words=words)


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
