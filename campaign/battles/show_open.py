"""The open battle: what just happened, and what the table is waiting for."""

import re
import shutil
import textwrap
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from campaign.base.i18n import _, ngettext
from campaign.base.language import listed, signed
from campaign.base.text import fitting
from campaign.battles import show
from campaign.battles.awaited import ask, ask_briefly, benny_offer, name_of, roller_name
from campaign.battles.records import Position
from campaign.battles.show import SIDE_STYLE
from campaign.battles.telling import recovery_summary, tell
from campaign.rules import labels
from campaign.rules.battle import events, moves
from campaign.rules.battle.leading import ManoeuvreChoice, choices, leaders
from campaign.rules.battle.moves import Roller
from campaign.rules.battle.rolls import awaiting
from campaign.rules.battle.state import Awaited, State
from campaign.rules.forces import SIDES, is_incapacitated
from campaign.rules.ruleset import Rules
from campaign.terminal.output import Block, Grid, Line, heading, hint

# What shares the screen with the choices: the heading or the last roll above, the prompt below.
_LINES_OF_HEADING = 3
_LINES_OF_A_ROLL = 8
_LINES_BELOW = 4
_WIDEST_NAME = 24


_SHORT_ENOUGH = 12


def so_far(position: Position) -> Iterator[Block]:
    yield from show.whole_battle(position.battle)
    if not position.state.ending:
        yield ""
        yield from standing(position.state)


def standing(state: State) -> Iterator[Block]:
    """Everyone's wounds, Fatigue and Bennies, and the conditions, as they are now."""
    rows = []
    for side in SIDES:
        force = state.side(side).force
        for place, it in [(None, force.commander), *enumerate(force.heroes)]:
            doing = _doing(state, Roller(side, place))
            name = labels.character_name(it.name)
            rows.append((name, force.name, doing, it.wounds, it.fatigue or None, it.bennies))
    yield Grid([_("Hero"), _("Side"), "", _("Wounds"), _("Fatigue"), _("Bennies")], rows, indent=2)
    for side in SIDES:
        own = state.side(side)
        if named := [labels.condition_in_full(state.rules, it) for it in own.conditions]:
            yield Line(f"{own.force.name}: {'; '.join(named)}.", indent=2)


def outcome(position: Position, with_verdict: bool = True) -> Iterator[Block]:
    """What the last answer did. It may stop short of saying who has won."""
    battle = position.battle
    if position.withdrawn:
        yield from _withdrawn(position)
    if any(isinstance(entry.move, moves.Delegate) for entry in position.played):
        yield Line(_delegation(position.state), "italic", indent=2)
    told = _worth_telling(position.happened)
    happened = [it for it in told if with_verdict or not isinstance(it, events.Ended)]
    for recovering, run in groupby(happened, lambda it: isinstance(it, events.RecoveryRolled)):
        if not recovering:
            yield from show.narration(battle, run)
            continue
        for side in dict.fromkeys(it.side for it in run if isinstance(it, events.RecoveryRolled)):
            if summary := recovery_summary(battle, side):
                yield from show.told_lines(summary)


def waiting_for(position: Position) -> Iterator[Block]:
    yield from on_offer(position)
    yield from ahead(position)


def ahead(position: Position) -> Iterator[Block]:
    """The tokens and the rolls that are due, or the losses to come."""
    battle, state = position.battle, position.state
    yield ""
    if battle.aftermath and battle.ending:
        yield heading(_("The battle is decided. Finishing it will do this:"))
        yield from show.losses(battle, battle.aftermath)
        # Again, since on a small screen the losses have pushed it out of sight.
        yield ""
        yield heading(tell(battle, battle.ending).sentence)
    elif awaited := battle.awaiting:
        # While the players are choosing, their lists need the room.
        choosing = not state.between_rounds and awaited.roll != "battle" and position.choosers
        if not state.ending and not choosing:
            yield heading(_phase(awaited))
            sides = map(state.side, SIDES)
            yield show.token_bars((it.force.name, it.tokens, it.tokens_had) for it in sides)
        yield from rolls_due(position)


def last_chance(state: State, bennies: Sequence[Awaited]) -> Iterator[Block]:
    """The Bennies that could undo a defeat which has not been announced yet."""
    yield ""
    yield heading(_("A Benny could still change how this ends."))
    for benny in bennies:
        yield Line(benny_offer([benny]), "yellow", indent=2)
        yield from (Line(working, indent=2) for working in ask(state, benny).working)


def next_step(position: Position) -> Iterator[Block]:
    """As `waiting_for`, with the commands that answer it."""
    state = position.state
    yield from waiting_for(position)
    yield ""
    if position.battle.aftermath:
        yield from hint(_("To change a unit's losses:"), _("campaign battle losses UNIT N"))
        yield from hint(_("To apply all this:"), "campaign battle finish")
    else:
        answer = _("Type what the dice show, or leave DICE out and the tool rolls:")
        yield from hint(answer, _("campaign battle roll DICE") + _who(len(position.due) > 1))
    if state.between_rounds and position.choosers:
        yield from hint(_("To lead a unit:"), _("campaign battle lead HERO MANOEUVRE UNIT"))
    if bennies := position.bennies:
        by_name = not position.benny or any(it.who != position.benny.who for it in bennies)
        either = len({it.who for it in bennies}) < len(bennies)
        line = _("campaign battle benny DICE") + _who(by_name) + " [--soak]" * either
        yield from hint(_("To spend the Benny:"), line)
    if position.swaps:
        yield from hint(_("To take the bonus instead:"), _("campaign battle swap HERO"))


def verdict(position: Position) -> Iterator[Block]:
    if ending := position.battle.ending:
        yield from show.narration(position.battle, [ending])


def closed(position: Position) -> Iterator[Block]:
    """What finishing adds to all that the table has already seen."""
    if position.battle.toll:
        from campaign.story.news import toll_lines

        yield from toll_lines(position.battle.toll)
    yield ""
    yield from show.report_hint(position.battle)


def finished(position: Position) -> Iterator[Block]:
    battle = position.battle
    if battle.ending and battle.aftermath:
        yield heading(tell(battle, battle.ending).sentence)
        yield from show.losses(battle, battle.aftermath)
    yield ""
    yield from show.report_hint(battle)


def on_offer(position: Position) -> Iterator[Block]:
    """The Benny for the last roll in full, then earlier rolls' Bennies, then heroes' choices."""
    state, last = position.state, position.benny
    bennies = position.bennies
    offers = [benny_offer([it for it in bennies if it.who == last.who])] if last else []
    if earlier := [roller_name(state, it.who) for it in bennies if not last or it.who != last.who]:
        offers.append(_("A Benny could still help {names}.", names=listed(dict.fromkeys(earlier))))
    if choosing := position.swaps:
        offers.append(
            ngettext(
                "{names} may swap the battle effect for {bonus} to the Battle roll.",
                "{names} may each swap the battle effect for {bonus} to the Battle roll.",
                len(choosing),
                names=listed(str(it.who) for it in choosing),
                bonus=signed(state.rules.support.raise_bonus),
            )
        )
    yield from (Line(offer, "yellow", indent=2) for offer in offers)


def _worth_telling(happened: Sequence[events.Event]) -> list[events.Event]:
    told = list(happened)
    if any(isinstance(it, events.ManoeuvreRolled) for it in told):  # The roll tells the order too.
        told = [it for it in told if not isinstance(it, events.ManoeuvreOrdered)]
    # This round's heading has come already, with its first prompt.
    first = next((it for it in told if isinstance(it, events.RoundBegan | events.Rolled)), None)
    if isinstance(first, events.RoundBegan):
        told.remove(first)
    return told


def _who(several: bool) -> str:
    return " " + _("[--who NAME]") if several else ""


def _phase(awaited: Awaited) -> str:
    if awaited.roll == "battle":
        return _("Round {number}: the Battle rolls", number=awaited.round)
    if awaited.roll == "morale":
        return _("Round {number}: morale", number=awaited.round)
    return _("Round {number}: the heroes", number=awaited.round)


def _withdrawn(position: Position) -> Iterator[Block]:
    undone = _worth_telling([it for entry in position.withdrawn for it in entry.events])
    first = next(iter(undone), None)
    if isinstance(position.withdrawn[0].move, moves.SpendBenny):
        what = _("The Benny is given back.")
    elif first and not isinstance(position.withdrawn[0].move, moves.Delegate):
        what = _("Taken back: {answer}", answer=tell(position.battle, first).sentence)
    else:
        what = _delegation(position.state)
    yield Line(what, "italic", indent=2)


def _delegation(state: State) -> str:
    if state.delegated:
        return _("The tool rolls for {side}.", side=state.side(state.delegated).force.name)
    return _("The table rolls for both sides.")


def _doing(state: State, who: Roller) -> str:
    own = state.side(who.side)
    hero = own.fighter(who.hero)
    leading = [
        f"{labels.manoeuvre_name(state.rules, plan.manoeuvre)} ({plan.troop.name})"
        for plan in own.plans
        if plan.hero == who.hero
    ]
    if who.hero is None or leading:
        return "; ".join([_("in command")] * (who.hero is None) + leading)
    if is_incapacitated(state.rules, hero):
        return _("incapacitated")
    return _("resting") if hero.resting else labels.skill_with_die(hero.fights_with)


def rolls_due(position: Position) -> Iterator[Block]:
    state, rolls, choosers = position.state, position.due, position.choosers
    announced = list(_announced(state))
    yield from announced
    if choosers and rolls[0].roll != "battle":
        above = _LINES_OF_HEADING + len(announced) if state.between_rounds else _LINES_OF_A_ROLL
        settled = [awaited for awaited in rolls if awaited.who not in choosers]
        yield from _with_choices(state, settled, choosers, above)
        return
    yield from request(state, rolls[0])
    if others := rolls[1:]:
        yield _("Also to roll, in any order:")
        width = min(max(len(name_of(state, it)) for it in others), _WIDEST_NAME)
        for awaited in others:
            row = f"{name_of(state, awaited):{width}}  {ask_briefly(state, awaited)}"
            yield Line(row, SIDE_STYLE[awaited.side], indent=2)
    if choosers:
        yield _("Before the Battle rolls, a unit may still be led:")
        yield from _with_choices(state, [], choosers, _LINES_OF_A_ROLL)


def request(state: State, awaited: Awaited) -> Iterator[Block]:
    told = ask(state, awaited)
    yield Line(told.sentence, f"bold {SIDE_STYLE[awaited.side]}")
    yield from (Line(working, indent=2) for working in told.working)


def one_person(state: State, who: Roller) -> Iterator[Block]:
    """That person's roll, and every choice in full."""
    awaited, options = awaiting(state, who), choices_of(state, who)
    if awaited:
        yield from request(state, awaited)
    if options:
        yield from in_full(state, who, options)
    if not awaited and not options:
        yield _("{who} has no roll to make now.", who=roller_name(state, who))


def _announced(state: State) -> Iterator[Block]:
    for side in SIDES if state.between_rounds else ():
        own = state.side(side)
        if planned := dict.fromkeys(plan.manoeuvre for plan in own.plans if plan.by_tool):
            names = listed(labels.manoeuvre_name(state.rules, it).lower() for it in planned)
            text = _("{side} {side:announces|announce}: {names}.", side=own.force.name, names=names)
            yield Line(text, f"bold {SIDE_STYLE[side]}")


def _with_choices(
    state: State,
    settled: Sequence[Awaited],
    choosers: Mapping[Roller, Sequence[ManoeuvreChoice]],
    above: int,
) -> Iterator[Block]:
    """A paragraph for each player who may still lead, and one for the rest of each side."""
    room = shutil.get_terminal_size().lines - above - _LINES_BELOW
    for side in SIDES:
        own = [it for it in settled if it.side == side]
        brief = ((it.who, ask_briefly(state, it, with_unit=False)) for it in own)
        rows = _wrapped(_named(state, who, text) for who, text in brief)
        room -= len(rows)
        yield from (Line(row, SIDE_STYLE[side], wrap=False) for row in rows)
    paragraphs = {who: _paragraph(state, who, options) for who, options in choosers.items()}
    # On a small screen the longest list gives way first, to one unit for each manoeuvre.
    for who in sorted(paragraphs, key=lambda it: -len(paragraphs[it])):
        if sum(map(len, paragraphs.values())) > room:
            paragraphs[who] = _paragraph(state, who, choosers[who], only_the_best=True)
    while sum(map(len, paragraphs.values())) > max(room, len(paragraphs)):
        longest = max(paragraphs.values(), key=len)
        longest[-2:] = [longest[-2].rpartition(" ")[0] + " …"]
    for who, rows in paragraphs.items():
        yield from (Line(row, SIDE_STYLE[who.side], wrap=False) for row in rows)
    if key := _choices_key(state.rules, [it for options in choosers.values() for it in options]):
        yield Line(key, "dim", indent=2)


def _paragraph(
    state: State, who: Roller, options: Sequence[ManoeuvreChoice], only_the_best: bool = False
) -> list[str]:
    # A commander may lead any unit of the side, and a list of them all would help nobody.
    is_commander = who.hero is None
    shown = best_of_each(options) if only_the_best or is_commander else options
    awaited = awaiting(state, who)
    in_person = [ask_briefly(state, awaited)] if awaited and not is_commander else []
    first, *rest = [*in_person, *in_brief(state, who, shown)]
    more = ["…"] if len(shown) < len(options) else []
    return _wrapped([_named(state, who, first), *rest, *more])


def _named(state: State, who: Roller, text: str) -> str:
    return f"{roller_name(state, who)}: ".replace(" ", "\u00a0") + text


def _wrapped(pieces: Iterable[str]) -> list[str]:
    return textwrap.wrap(
        "\u00a0· ".join(pieces),
        shutil.get_terminal_size().columns,
        initial_indent="  ",
        subsequent_indent="      ",
        break_on_hyphens=False,
    )


def choices_of(state: State, who: Roller) -> Sequence[ManoeuvreChoice]:
    """There are none once that person has rolled, or the heroes' step is over."""
    return choices(state, who.side, who.hero) if who.hero in leaders(state, who.side) else ()


def in_full(state: State, who: Roller, options: Sequence[ManoeuvreChoice]) -> Iterator[Block]:
    """A line for each unit, then what each manoeuvre does."""
    rules, troops = state.rules, state.side(who.side).force.troops
    for place, group in _by_unit(options).items():
        alike: dict[str, list[str]] = {}
        for it in group:
            chances = f"{it.success * 100:.0f}/{it.with_raise:.0%}"
            alike.setdefault(chances, []).append(_marked(rules, it))
        listing = "; ".join(f"{', '.join(names)} {chances}" for chances, names in alike.items())
        own = _is_own(state, who, place)
        unit = troops[place].name if own else unit_name(state, who, place)
        yield Line(f"{unit} {group[0].die}: {listing}", indent=2)
    yield Line(" ".join([_("Chances of a success/a raise."), *_counter_note(options)]), "dim", 2)
    for name, rule in rules.manoeuvres.items():
        if all(it.manoeuvre != name for it in options):
            continue
        gives = _(
            "{manoeuvre}: {help}, or {more} with a raise; risk {risk}.",
            manoeuvre=labels.manoeuvre_name(rules, name),
            help=labels.help_text(rule.affects, rule.success),
            more=f"{rule.with_raise:+}",
            risk=rule.risk,
        )
        yield Line(gives, indent=2)


def in_brief(state: State, who: Roller, options: Sequence[ManoeuvreChoice]) -> Iterator[str]:
    """Such as "Lancers d8 81%: charge 49%, harry". What any unit can do is left to the key."""
    rules = state.rules
    for place, group in _by_unit(options).items():
        best = max(choice.success for choice in group)
        names = [
            _marked(rules, it) + (f"\u00a0{it.success:.0%}" if it.success < best else "")
            for it in group
            if rules.manoeuvres[it.manoeuvre].needs or it.hindered.countered or len(group) == 1
        ]
        unit = f"{unit_name(state, who, place)} {group[0].die} {best:.0%}"
        yield unit.replace(" ", "\u00a0") + (f": {', '.join(names)}" if names else "")


def best_of_each(options: Sequence[ManoeuvreChoice]) -> list[ManoeuvreChoice]:
    """For each manoeuvre, only the unit that is led when none is named."""
    names = dict.fromkeys(choice.manoeuvre for choice in options)
    alike = ([choice for choice in options if choice.manoeuvre == name] for name in names)
    return [max(group, key=lambda choice: choice.success) for group in alike]


def _choices_key(rules: Rules, options: Sequence[ManoeuvreChoice]) -> str:
    """What `in_brief` leaves unsaid."""
    common = [str(rule.name).lower() for rule in rules.manoeuvres.values() if not rule.needs]
    notes = [_("Any unit: {names}.", names=listed(common))] if common else []
    return " ".join([*notes, *_counter_note(options)])


def _by_unit(options: Sequence[ManoeuvreChoice]) -> dict[int, list[ManoeuvreChoice]]:
    units: dict[int, list[ManoeuvreChoice]] = {}
    for choice in options:
        units.setdefault(choice.troop, []).append(choice)
    return units


def _marked(rules: Rules, choice: ManoeuvreChoice) -> str:
    everyone = [labels.manoeuvre_name(rules, it) for it in rules.manoeuvres]
    name = _shortened(labels.manoeuvre_name(rules, choice.manoeuvre), everyone)
    return name.lower() + "*" * choice.counters


def _counter_note(options: Sequence[ManoeuvreChoice]) -> list[str]:
    return [_("* counters an enemy manoeuvre.")] if any(it.counters for it in options) else []


def unit_name(state: State, who: Roller, place: int) -> str:
    """The least that this leader must type to choose the unit."""
    own = state.side(who.side)
    troop = own.force.troops[place]
    name = _shortened(troop.name, [it.name for it in own.force.troops if it.army == troop.army])
    if _is_own(state, who, place):
        return name
    return f"{_shortened(troop.army, [army.name for army in own.force.armies])}/{name}"


def _is_own(state: State, who: Roller, place: int) -> bool:
    """Whether the unit can be named without its army."""
    own = state.side(who.side)
    return len(own.force.armies) == 1 or own.force.troops[place].army == own.fighter(who.hero).army


def _shortened(name: str, among: Collection[str]) -> str:
    """One word of a long name, if typing that word is enough to choose it."""
    words = re.findall(r"[^\W\d]{4,}", name) if len(name) > _SHORT_ENOUGH else []
    return next((word for word in words if fitting(word, among) == [name]), name)
